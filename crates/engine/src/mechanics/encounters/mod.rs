//! A trigger: battles between all enemies that end their marches in touch.

mod contacts;

use std::cmp::Reverse;

use self::contacts::{Camp, Contacts};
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

impl HasAftermath for Encounters {
    fn aftermath(&self) -> &Aftermath {
        &self.aftermath
    }
}

impl StartsBattles for Encounters {
    fn aftermath_of(&self, _: &Ruleset, kind: BattleKind) -> Option<Aftermath> {
        matches!(kind, BattleKind::Encounter | BattleKind::Ambush).then(|| self.aftermath.clone())
    }
}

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
        ("retreat-rule", retreats::<Self>()),
        ("advance", Need::That(|rules| rules.get::<Self>().is_some_and(|own| own.range > 0), "a `range` of 1")),
        ("advanced-by", advances::<Self>()),
        ("advance-rule", advances::<Self>()),
    ];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Battle, Self::fight)];
    const HOOKS: &[Hook<Self>] = hooks![StartsBattles];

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

/// A stack with the allies that stand in it, and then the faction's other stacks that touch the same enemy.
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
        let (mut contacts, mut camps) = Contacts::new(&stage.world, self.range, !leaves_shared);
        while let Some((ours, theirs)) = contacts.next(&stage.world, &camps) {
            let troops = |camp, enemy: Camp| all_troops(&stage.world, camps.side(&stage.world, camp, enemy.1));
            let is_in_touch = |camp: Camp, enemy: Camp| {
                is_uniform
                    || are_in_touch(stage.lens(), (&troops(camp, enemy), camp.0), (&troops(enemy, camp), enemy.0))
            };
            if !is_in_touch(ours, theirs) {
                continue;
            }
            let [a, b] = [(ours, theirs), (theirs, ours)].map(|(camp, enemy)| {
                let others = camps.beside(&stage.world, camp, enemy.0, self.range);
                let others = others.into_iter().filter(|other| is_in_touch(*other, enemy));
                let others = others.flat_map(|other| stage.world.by_id(camps.side(&stage.world, other, enemy.1)));
                let mut host = self.host(&stage.world, camp, camps.side(&stage.world, camp, enemy.1), others);
                host.willing &=
                    is_uniform || any_pair(stage.lens(), &troops(camp, enemy), &troops(enemy, camp), Troop::can_hit);
                host
            });
            let posts: Vec<_> =
                a.units.iter().chain(&b.units).map(|unit| (*unit, stage.world.unit(*unit).at)).collect();
            let Some(engagement) = self.join(stage, &rules, a, b) else { continue };
            if let Some(battle) = fight(stage, &engagement, &self.aftermath) {
                camps.thin(&stage.world, &battle, &posts);
            } else if let Some(battle) = stage.world.waiting_at(engagement.at) {
                camps.close(&stage.world, battle);
            }
        }
    }

    fn host(
        &self,
        world: &World,
        (at, faction): Camp,
        mut units: Vec<UnitId>,
        others: impl Iterator<Item = UnitId>,
    ) -> Host {
        units.sort_by_key(|id| {
            let unit = world.unit(*id);
            (unit.faction != faction, Reverse(unit.troops.size()), &unit.id)
        });
        units.extend(others);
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
