//! The tables of a ruleset file that pick and tune mechanics.

use daymarch_engine::rules::mechanics::*;
use daymarch_engine::rules::{BoardKind, Relation, TagKind, TroopId};
use daymarch_engine::world::Troops;
use daymarch_engine::{Phase, Ruleset};

use super::tuning::Tuning;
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
    "link",
    "formula",
    "order-pool",
    "zones",
    "anchorage",
    "duel",
    "changes",
    "groups",
    "blockade",
    "flight",
    "teleport",
    "stowage",
    "migration",
    "occupation",
    "building",
    "swaps",
    "retreat",
    "neutrals",
    "pitched",
    "siege",
    "holding",
];

const SHORTFALLS: &[(&str, Shortfall)] = &[
    ("halt", Shortfall::Halt),
    ("enter-if-any-left", Shortfall::EnterIfAnyLeft),
    ("enter-if-unmoved", Shortfall::EnterIfUnmoved),
];

pub(super) fn read(file: Table<'_>, names: Names<'_>) -> Mechanics {
    file.need("movement");
    let tuning = |key| Tuning::new(file, key, names);
    let (factions, places) = (&names.vocabulary.faction_values, &names.vocabulary.place_values);
    Mechanics {
        movement: tuning("movement")
            .read(|t| Movement {
                rule: t.rule("rule"),
                scaled_by: t.maybe_value("scaled-by"),
                turncards: t.flag("turncards"),
                shortfall: t.get("shortfall").and_then(|word| word.choice(SHORTFALLS)).unwrap_or_default(),
                stopping: t.maybe("stopping", 0, 100).unwrap_or(0),
                indivisible: t.flag("indivisible"),
                fleets: t.maybe_who("fleets"),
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
            assault: t.maybe("assault", 0, 100),
            range: t.maybe("range", 0, 1).unwrap_or(1),
            quays: t.when("quays"),
            shares: t.flag("shares"),
            beachhead: t.maybe_who("beachhead").map(|who| (who, t.rule("beachhead-rule"))),
            limit: t.maybe("limit", 1, 1_000_000).map(|limit| (limit, t.rule("limit-rule"))),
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
        encounters: tuning("encounters").read(|t| Encounters {
            rule: t.rule("rule"),
            range: t.maybe("range", 0, 1).unwrap_or(1),
            started_by: t.maybe_who("started-by"),
        }),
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
        links: file
            .each("link")
            .iter()
            .take(names.vocabulary.links.len())
            .map(|link| Tuning::within(*link, names).when("both"))
            .collect(),
        formulas: file
            .each("formula")
            .into_iter()
            .filter_map(|node| Tuning::within(node, names).read(formula))
            .collect(),
        order_pool: tuning("order-pool").read(|t| OrderPool {
            rule: t.rule("rule"),
            orders: t.value_of("orders", factions),
            fatigue_rule: t.rule("fatigue-rule"),
            forced_rule: t.rule("forced-rule"),
            stock: t.value_of("forced-stock", factions),
            forced_price: t.number("forced-price", 0, 1_000_000),
            forced_orders: t.number("forced-orders", 1, 100),
        }),
        zones: tuning("zones").read(|t| Zones {
            rule: t.rule("rule"),
            river_rule: t.rule(if t.get("river-rule").is_some() { "river-rule" } else { "rule" }),
            exerted_by: t.who("exerted-by"),
            ignored_by: t.maybe_who("ignored-by"),
            water: t.terrain("water"),
        }),
        anchorage: tuning("anchorage").read(|t| Anchorage {
            rule: t.rule("rule"),
            ships: t.who("ships"),
            tag: t.tags("trait", TagKind::UnitTrait),
            water: t.terrain("water"),
        }),
        duel: tuning("duel").read(|t| Duel {
            rule: t.rule("rule"),
            health: t.value("health"),
            damage: t.number("damage", 1, 1000),
        }),
        changes: tuning("changes").read(|t| Changes {
            rule: t.rule("rule"),
            cost: t.percent("cost"),
            fixed: t.tags("fixed", TagKind::UnitTrait),
            fixed_cost: t.percent("fixed-cost"),
        }),
        groups: tuning("groups").read(|t| Groups {
            rule: t.rule("rule"),
            leaders: t.who("leaders"),
            members: t.who("members"),
            bonus: t.points("bonus"),
        }),
        blockade: tuning("blockade").read(|t| Blockade {
            rule: t.rule("rule"),
            pin_rule: t.rule("pin-rule"),
            stops: t.who("stops"),
            walls: t.terrain("walls"),
            garrison: t.tags("garrison", TagKind::UnitTrait),
            strength: t.number("strength", 1, 1_000_000_000),
            per: t.maybe("per", 1, 1_000_000).unwrap_or(1),
        }),
        flight: tuning("flight").read(|t| Flight {
            spell: spell(t),
            tag: t.tags("trait", TagKind::UnitTrait),
            fliers: t.who("fliers"),
        }),
        teleport: tuning("teleport").read(|t| Teleport { spell: spell(t), closed: t.any("closed") }),
        stowage: tuning("stowage").read(|t| Stowage {
            rule: t.rule("rule"),
            goods: t.items("goods").filter_map(|node| Tuning::within(node, names).read(goods)).collect(),
        }),
        migration: tuning("migration").read(|t| Migration {
            rule: t.rule("rule"),
            value: t.value_of("value", places),
            range: t.number("range", 1, 16),
            closed: t.any("closed"),
        }),
        occupation: tuning("occupation").read(|t| Occupation {
            rule: t.rule("rule"),
            takes: t.when("takes"),
            strength: t.number("strength", 0, 1_000_000_000),
        }),
        building: tuning("building").read(building),
        swaps: tuning("swaps").read(|t| Swaps { rule: t.rule("rule") }),
        retreat: tuning("retreat").read(|t| Retreat {
            rule: t.rule("rule"),
            refuge_rule: t.rule("refuge-rule"),
            harry_rule: t.rule("harry-rule"),
            cavalry: t.tags("cavalry", TagKind::Class),
            harry: t.percent("harry"),
        }),
        neutrals: tuning("neutrals").read(|t| Neutrals {
            rule: t.rule("rule"),
            meeting_rule: t.rule("meeting-rule"),
            value: t.value_of("value", places),
            troop: t
                .need("troop")
                .and_then(|node| names.vocabulary.troop_named(node, node.text()?))
                .unwrap_or(TroopId(0)),
        }),
        pitched: tuning("pitched").read(|t| Pitched {
            rule: t.rule("rule"),
            table_rule: t.rule("table-rule"),
            table_above: t.number("table-above", 0, 1_000_000_000),
            losses: t.percent("losses"),
            landing_rule: t.rule("landing-rule"),
            against_landing: t.number("against-landing", 1, 1000),
            sea: t.terrain("sea"),
        }),
        siege: tuning("siege").read(|t| Siege {
            rule: t.rule("rule"),
            fortress: t.terrain("fortress"),
            value: t.value_of("value", places),
            turns: t.number("turns", 1, 1000),
        }),
        holding: tuning("holding").read(|t| Holding {
            rule: t.rule("rule"),
            loss_rule: t.rule("loss-rule"),
            land: t.terrain("land"),
        }),
    }
}

fn formula(t: &Tuning<'_, '_>) -> Formula {
    let vocabulary = t.names.vocabulary;
    let term = |node: Node<'_>| {
        node.table(&["times-value", "times-faction-value", "times-trait", "over", "at-least"])?;
        let [term] = node.entries()[..] else { return node.fail("A term has one key.") };
        let figure =
            |entry: &Node<'_>| vocabulary.tag_named(*entry, TagKind::UnitTrait, entry.key).zip(entry.number(0..=1000));
        Some(match term.key {
            "times-value" => Term::TimesValue(Names::value(&vocabulary.unit_values, term, term.text()?)?),
            "times-faction-value" => {
                Term::TimesFactionValue(Names::value(&vocabulary.faction_values, term, term.text()?)?)
            }
            "times-trait" => Term::TimesTrait(term.entries().iter().filter_map(figure).collect()),
            "over" => Term::Over(term.number(1..=1_000_000)?),
            _ => Term::AtLeast(term.number(0..=1_000_000)?),
        })
    };
    t.rule("rule");
    Formula { when: t.who("when"), terms: t.items("terms").filter_map(term).collect() }
}

fn building(t: &Tuning<'_, '_>) -> Building {
    let vocabulary = t.names.vocabulary;
    let pays = |entry: &Node<'_>| vocabulary.terrain_word(*entry, entry.key).zip(entry.number(0..=1_000_000));
    Building {
        rule: t.rule("rule"),
        treasury: t.value_of("treasury", &vocabulary.faction_values),
        income: t.get("income").map(|income| income.entries()).unwrap_or_default().iter().filter_map(pays).collect(),
        sites: t.when("sites"),
        most: t.maybe("most", 1, Troops::MAX).unwrap_or(Troops::MAX),
        waits: t.flag("waits"),
    }
}

fn spell(t: &Tuning<'_, '_>) -> Spell {
    Spell {
        rule: t.rule("rule"),
        casters: t.who("casters"),
        targets: t.who("targets"),
        power: t.value("power"),
        troops_a_point: t.number("troops-a-point", 1, 1_000_000),
        chance: t.percent("chance"),
    }
}

fn goods(t: &Tuning<'_, '_>) -> Goods {
    let vocabulary = t.names.vocabulary;
    let holds = t.need("holds").map(|holds| holds.entries()).unwrap_or_default();
    Goods {
        carried: t.value("value"),
        stored: t.value_of("value", &vocabulary.place_values),
        holds: holds
            .iter()
            .filter_map(|entry| vocabulary.troop_named(*entry, entry.key).zip(entry.number(0..=1_000_000)))
            .collect(),
        barred: t.get("barred").map(|_| (t.when("barred"), t.rule("barred-rule"))),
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
    for key in ["order-pool", "duel", "groups", "flight", "teleport"] {
        needs(key, live, "live turns");
    }
    let territories = rules.boards == [BoardKind::Territories];
    needs("neutrals", territories, "`boards = [\"territories\"]`, since only territories have a value");
    for key in ["retreat", "siege", "neutrals"] {
        needs(key, rules.mechanics.pitched.is_some(), "`[pitched]`");
    }
    needs("neutrals", rules.mechanics.holding.is_some(), "`[holding]`");
    needs(
        "movement",
        rules.mechanics.movement.stopping == 0 || live && listed(Phase::Upkeep),
        "live turns and the phase `upkeep` for `stopping`",
    );
    for key in ["pursuit", "scouting", "swaps", "retreat", "pitched"] {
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
        ("occupation", Phase::Capture),
        ("holding", Phase::Capture),
        ("building", Phase::Income),
        ("building", Phase::Build),
        ("retreat", Phase::Retreat),
        ("neutrals", Phase::Neutrals),
        ("pitched", Phase::Battle),
    ];
    for (key, phase) in phases {
        needs(
            key,
            listed(phase) || live && phase.is_ordered(),
            &format!("the phase `{}` in `turn.phases`", phase.word()),
        );
    }
}
