//! A trigger: battles between all enemies that end their marches in touch.

mod contacts;

use std::cmp::Reverse;

use self::contacts::{Camp, Camps, contacts};
use super::ambush::Ambush;
use super::pitched::Pitched;
use super::prelude::*;
use super::rout::Rout;

pub struct Encounters {
    pub rule: RuleId,
    /// How far apart enemies still fight: 0 or 1.
    pub range: u32,
    /// Who starts a battle, if not everyone.
    pub started_by: Option<When>,
    aftermath: Aftermath,
}

const BEATS: Need = Need::That(|rules| rules.leaves_beaten(&[BattleKind::Encounter], &Side::BOTH), SURVIVORS);

const ADVANCES: Need = Need::That(
    |rules| rules.get::<Encounters>().is_some_and(|own| own.aftermath.advance != Advancing::Never),
    "`advance`",
);

impl Mechanic for Encounters {
    const KEY: &str = "encounters";
    const RULEBOOK: &[(&str, &str)] = &[
        ("range", "farthest apart that enemies fight: {}"),
        ("started-by", "a unit starts a battle if {}"),
        ("no beaten", "the beaten stay where they are"),
    ];
    const NEEDS: &[Need] =
        &[Need::That(|rules| rules.settles_all(&[BattleKind::Encounter]), RESOLVER), Need::Phase(Phase::Battle)];
    const KEY_NEEDS: &[(&str, Need)] = &[
        (
            "",
            Need::That(
                |rules| !rules.has(Pitched::KEY) || rules.get::<Self>().is_some_and(|own| own.range > 0),
                "a `range` of 1, since `[pitched]` takes the enemies that are in one place",
            ),
        ),
        ("beaten", BEATS),
        ("retreat-rule", BEATS),
        (
            "retreat-rule",
            Need::That(
                |rules| {
                    rules.get::<Self>().is_some_and(|own| own.aftermath.beaten != Beaten::Stay)
                        || rules.has("odds-table")
                },
                RETREATS,
            ),
        ),
        ("advance", Need::That(|rules| rules.get::<Self>().is_some_and(|own| own.range > 0), "a `range` of 1")),
        ("advanced-by", ADVANCES),
        ("advance-rule", ADVANCES),
    ];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Battle, Self::fight)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            range: params.maybe_number("range", 0, 1).unwrap_or(1),
            started_by: params.maybe_who("started-by"),
            aftermath: Aftermath::read(
                params,
                Beaten::Stay,
                &[("never", Advancing::Never), ("always", Advancing::Always)],
            ),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.battles = Trigger::Contact { range: self.range };
        rules.features.started.push(BattleKind::Encounter);
    }
}

/// A stack, with the allies that stand beside it.
struct Host {
    at: Place,
    /// The stack's largest unit is first.
    units: Vec<UnitId>,
    strength: u128,
    routing: bool,
    /// Whether it would start a battle.
    willing: bool,
    marched: Points,
}

impl Encounters {
    fn fight(&self, stage: &mut Stage, _: &[Command]) {
        let rules = stage.world.shared_rules();
        let (is_uniform, leaves_shared) = (all_touch(&rules.vocabulary), rules.has(Pitched::KEY));
        let mut contacts = contacts(&stage.world, self.range);
        contacts.retain(|(ours, theirs)| !leaves_shared || ours.0 != theirs.0);
        let mut camps = Camps::new(&stage.world, &contacts);
        for (ours, theirs) in contacts {
            if !(camps.stands(ours) && camps.stands(theirs)) {
                continue;
            }
            let host = |camp, enemy| self.host(&stage.world, camp, camps.side(&stage.world, camp, enemy));
            let (mut a, mut b) = (host(ours, theirs.1), host(theirs, ours.1));
            if !is_uniform {
                let [first, second] = [&a, &b].map(|host| all_troops(&stage.world, host.units.iter().copied()));
                if !are_in_touch(stage.lens(), (&first, a.at), (&second, b.at)) {
                    continue;
                }
                a.willing &= any_pair(stage.lens(), &first, &second, Troop::can_hit);
                b.willing &= any_pair(stage.lens(), &second, &first, Troop::can_hit);
            }
            self.rally(&stage.world, &camps, &mut a, ours, theirs, is_uniform);
            self.rally(&stage.world, &camps, &mut b, theirs, ours, is_uniform);
            let posts: Vec<_> =
                a.units.iter().chain(&b.units).map(|unit| (*unit, stage.world.unit(*unit).at)).collect();
            if let Some(engagement) = self.join(stage, &rules, a, b)
                && let Some(battle) = fight(stage, &engagement, &self.aftermath)
            {
                camps.thin(&stage.world, &battle, &posts);
            }
        }
    }

    fn host(&self, world: &World, (at, faction): Camp, mut units: Vec<UnitId>) -> Host {
        units.sort_by_key(|id| {
            let unit = world.unit(*id);
            (unit.faction != faction, Reverse(unit.troops.size()), &unit.id)
        });
        Host {
            at,
            willing: self
                .started_by
                .as_ref()
                .is_none_or(|who| units.iter().any(|unit| Profile::of(world, *unit).is(who))),
            strength: units.iter().map(|unit| might(world, *unit)).sum(),
            routing: world.rules().get::<Rout>().is_some_and(|rout| rout.has_all(world, &units)),
            marched: units.iter().map(|unit| world.unit(*unit).spent).max().unwrap_or_default(),
            units,
        }
    }

    /// Brings in the faction's other stacks that are in touch with the same enemy.
    fn rally(&self, world: &World, camps: &Camps, host: &mut Host, ours: Camp, theirs: Camp, is_uniform: bool) {
        let troops = |camp, enemy| all_troops(world, camps.side(world, camp, enemy));
        for camp in camps.beside(world, ours, theirs.0, self.range) {
            let is_in_touch = || {
                are_in_touch(Lens::truth(world), (&troops(camp, theirs.1), camp.0), (&troops(theirs, ours.1), theirs.0))
            };
            if is_uniform || is_in_touch() {
                let units = world.by_id(camps.side(world, camp, theirs.1));
                host.strength += units.iter().map(|unit| might(world, *unit)).sum::<u128>();
                host.units.extend(units);
            }
        }
    }

    /// Decides who attacks: an ambusher, else the side that is not routing, marched further, or is
    /// stronger. Two routing forces mostly let each other be.
    fn join(&self, stage: &mut Stage, rules: &Ruleset, a: Host, b: Host) -> Option<Engagement> {
        let dice = stage.dice()?;
        let ambush = |ours: &Host, theirs: &Host| {
            rules.get::<Ambush>().filter(|ambush| ambush.is_sprung(&stage.world, dice, &ours.units, &theirs.units))
        };
        let eagerness = |(host, ambush): &(Host, Option<_>)| {
            (host.willing, ambush.is_some(), !host.routing, host.marched, host.strength)
        };
        let (ours, theirs) = (ambush(&a, &b), ambush(&b, &a));
        let (a, b) = ((a, ours), (b, theirs));
        let ((attacker, ambush), (defender, _)) = if eagerness(&a) >= eagerness(&b) { (a, b) } else { (b, a) };
        if !attacker.willing
            || rules.get::<Rout>().is_some_and(|rout| {
                !rout.is_tempted(attacker.strength, defender.strength) && rout.holds_back(stage, &attacker.units)
            })
        {
            return None;
        }
        let (kind, rule) =
            ambush.map_or((BattleKind::Encounter, &self.rule), |ambush| (BattleKind::Ambush, &ambush.rule));
        Some(Engagement::new(defender.at, kind, attacker.units, defender.units, rule))
    }
}
