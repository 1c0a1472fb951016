//! The tables of a ruleset file that pick and tune mechanics.

use std::cell::RefCell;

use daymarch_engine::rules::mechanics::*;
use daymarch_engine::rules::{BoardKind, PaceId, Relation, TagKind, Tags, ValueId, When, Words};
use daymarch_engine::{Phase, Points, RuleId, Ruleset};

use super::{Names, Vocab, rules};
use crate::document::{Node, Table};

pub(super) const KEYS: &[&str] = &[
    "movement",
    "towing",
    "occupancy",
    "stacking",
    "contact",
    "pursuit",
    "flanking",
    "carriage",
    "airlift",
    "combat",
    "attack",
    "encounters",
    "ambush",
    "rout",
    "conquest",
    "supply",
    "fatigue",
    "scouting",
];

pub(super) fn read(file: Table<'_>, names: Names<'_>) -> Mechanics {
    file.need("movement");
    let tuning = |key| Tuning::new(file, key, names);
    Mechanics {
        movement: tuning("movement")
            .read(|t| Movement {
                rule: t.rule("rule"),
                scaled_by: t.maybe_value("scaled-by"),
                turncards: t.flag("turncards"),
            })
            .unwrap_or_default(),
        towing: tuning("towing").read(|t| Towing {
            vehicles: t.tags("vehicles", TagKind::Class),
            loads: t.items("loads").map(|class| names.vocabulary.tag_set(class, TagKind::Class)).collect(),
            tag: t.tags("makes", TagKind::Mover),
        }),
        occupancy: tuning("occupancy").read(|t| Occupancy {
            rule: t.rule("rule"),
            closed_by: t.items("closed-by").filter_map(|relation| relation.choice(&Relation::WORDS)).collect(),
            crossed_by: t.maybe_who("crossed-by"),
        }),
        stacking: tuning("stacking").read(|t| Stacking {
            rule: t.rule("rule"),
            limit: t.number("limit", 1, 1_000_000),
            crossed_by: t.maybe_who("crossed-by"),
        }),
        contact: tuning("contact").read(|t| Contact { rule: t.rule("rule") }),
        pursuit: tuning("pursuit").read(|t| Pursuit {
            rule: t.rule("rule"),
            chase_rule: t.rule("chase-rule"),
            pace: t.pace("pace"),
            range: t.number("range", 1, 16),
            evasion: t.percent("evasion"),
        }),
        flanking: tuning("flanking").read(|t| Flanking {
            rule: t.rule("rule"),
            posts: t.terrain("posts"),
            post_strength: t.number("post-strength", 0, 1_000_000),
            chance: t.percent("chance"),
            huge: t.number("huge", 1, 1000),
            huge_chance: t.percent("huge-chance"),
        }),
        carriage: tuning("carriage").read(|t| Carriage {
            rule: t.rule("rule"),
            landing_rule: t.rule("landing-rule"),
            carriers: t.who("carriers"),
            passengers: t.who("passengers"),
            cost: t.points("cost"),
            assault: t.percent("assault"),
        }),
        airlift: tuning("airlift").read(|t| Airlift {
            rule: t.rule("rule"),
            carriers: t.who("carriers"),
            passengers: t.who("passengers"),
            needs: t.points("needs"),
            landing_rule: t.rule("landing-rule"),
            lands: t.need("lands").map(|list| rules::when(list, names)).unwrap_or_default(),
            drop_rule: t.rule("drop-rule"),
            droppable: t
                .items("droppable")
                .filter_map(|node| names.vocabulary.troop_named(node, node.text()?))
                .collect(),
        }),
        combat: tuning("combat").read(|t| Combat {
            rule: t.rule("rule"),
            rounds: t.number("rounds", 1, 100),
            lethality: t.percent("lethality"),
            breaks_at: t.percent("breaks-at"),
            annihilation: t.percent("annihilation"),
            morale: t.maybe_value("morale"),
            fatigue: t.maybe_value("fatigue"),
        }),
        attack: tuning("attack").read(|t| {
            let strikers = t.maybe_who("strikers");
            let strike_rule = t.rule(if strikers.is_some() { "strike-rule" } else { "rule" });
            Attack { rule: t.rule("rule"), strikers, strike_rule }
        }),
        encounters: tuning("encounters").read(|t| Encounters { rule: t.rule("rule") }),
        ambush: tuning("ambush").read(|t| Ambush {
            rule: t.rule("rule"),
            strength: t.number("strength", 0, 1000),
            losses: t.percent("losses"),
            shock: t.percent("shock"),
        }),
        rout: tuning("rout").read(|t| Rout {
            rule: t.rule("rule"),
            tag: t.tags("trait", TagKind::UnitTrait),
            turns: t.value("turns"),
            heavy: t.percent("heavy"),
            low_morale: t.number("low-morale", 0, 1000),
            morale_loss: t.number("morale-loss", 0, 1000),
            desertion: t.percent("desertion"),
            attacks: t.percent("attacks"),
        }),
        conquest: tuning("conquest").read(|t| Conquest { rule: t.rule("rule"), settlements: t.terrain("settlements") }),
        supply: tuning("supply").read(|t| Supply {
            rule: t.rule("rule"),
            hunger_rule: t.rule("hunger-rule"),
            sources: t.terrain("sources"),
            depots: t.terrain("depots"),
            posts: t.terrain("posts"),
            closed: t.terrain("closed"),
            range: t.number("range", 1, 1000),
            forage: t.number("forage", 0, 1_000_000),
            stores: t.value("stores"),
            hunger: t.value("hunger"),
            morale: t.value("morale"),
            morale_loss: t.number("morale-loss", 0, 1000),
            desertion: t.percent("desertion"),
        }),
        fatigue: tuning("fatigue").read(|t| Fatigue {
            rule: t.rule("rule"),
            value: t.value("value"),
            strain: t.value("strain"),
            rest: t.number("rest", 0, 1000),
            restores: t.maybe_value("restores").map(|value| (value, t.number("restores-by", 0, 1000))),
        }),
        scouting: tuning("scouting").read(|t| Scouting {
            rule: t.rule("rule"),
            by_distance: t.chances("by-distance"),
            limit: t.number("limit", 1, 1000),
            per_observer_size: t.number("per-observer-size", -100, 100),
            per_target_size: t.number("per-target-size", -100, 100),
            per_skill: t.number("per-skill", -100, 100),
            commander: t.maybe_value("commander").map(|value| (value, t.number("per-commander", -100, 100))),
            least: t.number("least", 0, 50),
            most: t.number("most", 50, 100),
        }),
    }
}

/// Notes each mechanic that lacks the phase, mode, board or other mechanic that it works with.
pub(super) fn check_fit(file: Table<'_>, rules: &Ruleset) {
    let needs = |key, met: bool, what: &str| {
        if let Some(mechanic) = file.get(key).filter(|_| !met) {
            mechanic.defect(format!("`{key}` needs {what}."));
        }
    };
    let (live, listed) = (rules.turn.mode.is_live(), |phase| rules.turn.phases.contains(&phase));
    for key in ["pursuit", "scouting"] {
        needs(key, !live, "sealed turns");
    }
    for key in ["attack", "encounters"] {
        needs(key, rules.mechanics.combat.is_some(), "`[combat]`");
    }
    needs("ambush", rules.mechanics.scouting.is_some(), "`[scouting]`");
    let turncards = rules.mechanics.movement.turncards;
    needs("movement", !turncards || rules.boards == [BoardKind::FlatHex], "`boards = [\"flat-hex\"]` for turncards");
    needs("turn", live || listed(Phase::Scouting), "the phase `scouting`, in which factions look around");
    let phases = [
        ("movement", Phase::March),
        ("carriage", Phase::Load),
        ("carriage", Phase::Unload),
        ("airlift", Phase::Airlift),
        ("attack", Phase::Attack),
        ("encounters", Phase::Battle),
        ("conquest", Phase::Capture),
        ("supply", Phase::Supply),
        ("fatigue", Phase::Upkeep),
        ("rout", Phase::Upkeep),
    ];
    for (key, phase) in phases {
        needs(
            key,
            listed(phase) || live && phase.is_ordered(),
            &format!("the phase `{}` in `turn.phases`", phase.word()),
        );
    }
}

/// One mechanic's table. The keys that it may have are those that its reader asks for.
struct Tuning<'d, 'r> {
    node: Option<Node<'d>>,
    entries: Vec<Node<'d>>,
    names: Names<'r>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'d, 'r> Tuning<'d, 'r> {
    fn new(file: Table<'d>, key: &'static str, names: Names<'r>) -> Self {
        Self { node: file.get(key), entries: file.entries(key), names, asked: RefCell::default() }
    }

    fn read<T>(self, read: impl FnOnce(&Self) -> T) -> Option<T> {
        let node = self.node.filter(Node::is_table)?;
        let mechanic = read(&self);
        node.table(&self.asked.borrow()).map(|_| mechanic)
    }

    fn get(&self, key: &'static str) -> Option<Node<'d>> {
        self.asked.borrow_mut().push(key);
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    fn need(&self, key: &'static str) -> Option<Node<'d>> {
        self.get(key)
            .or_else(|| self.node.and_then(|node| node.fail(format!("`{key}` is missing from `{}`.", node.key))))
    }

    fn items(&self, key: &'static str) -> impl Iterator<Item = Node<'d>> {
        self.need(key).into_iter().flat_map(|list| list.items())
    }

    fn flag(&self, key: &'static str) -> bool {
        self.get(key).and_then(|node| node.flag()).unwrap_or(false)
    }

    fn number<N: TryFrom<i128> + PartialOrd + Copy + std::fmt::Display>(&self, key: &'static str, min: N, max: N) -> N {
        self.need(key).and_then(|node| node.number(min..=max)).unwrap_or(min)
    }

    fn percent(&self, key: &'static str) -> u32 {
        self.number(key, 0, 100)
    }

    fn chances(&self, key: &'static str) -> Vec<i32> {
        let Some(node) = self.need(key) else { return Vec::new() };
        if !(1..=17).contains(&node.items().len()) {
            node.defect(format!("`{key}` must have from 1 to 17 figures."));
        }
        node.items().iter().filter_map(|chance| chance.number(0..=200)).collect()
    }

    fn points(&self, key: &'static str) -> Points {
        self.need(key).and_then(|node| self.names.points(node)).unwrap_or_default()
    }

    fn rule(&self, key: &'static str) -> RuleId {
        self.need(key).and_then(|node| self.names.clause(node)).unwrap_or_default()
    }

    fn terrain(&self, key: &'static str) -> Words {
        self.need(key).map(|node| self.names.vocabulary.terrain_set(node)).unwrap_or_default()
    }

    fn tags(&self, key: &'static str, kind: TagKind) -> Tags {
        self.need(key).map(|node| self.names.vocabulary.tag_set(node, kind)).unwrap_or_default()
    }

    fn pace(&self, key: &'static str) -> PaceId {
        let vocabulary = self.names.vocabulary;
        let pace = self.need(key).and_then(|node| {
            let word = node.text()?;
            vocabulary.tag_named(node, TagKind::Pace, word).and(vocabulary.find_pace(word))
        });
        pace.unwrap_or(PaceId(0))
    }

    fn maybe_value(&self, key: &'static str) -> Option<ValueId> {
        self.get(key).and_then(|node| Names::value(&self.names.vocabulary.unit_values, node, node.text()?))
    }

    fn value(&self, key: &'static str) -> ValueId {
        self.need(key).and(self.maybe_value(key)).unwrap_or(ValueId(0))
    }

    /// Conditions that pick units.
    fn maybe_who(&self, key: &'static str) -> Option<When> {
        let node = self.get(key)?;
        let who = rules::when(node, self.names);
        if !who.is_about_unit() {
            node.defect(format!("`{key}` picks units, so its conditions cannot ask about the ground."));
        }
        Some(who)
    }

    fn who(&self, key: &'static str) -> When {
        self.need(key).and(self.maybe_who(key)).unwrap_or_default()
    }
}
