//! Battles between all enemies that end their marches in touch.

mod contacts;

use std::cmp::Reverse;

use self::contacts::{Camp, Camps, contacts};
use super::ambush::Ambush;
use super::combat::{Combat, Engagement, Modifiers};
use super::prelude::*;
use super::rout::Rout;

pub struct Encounters {
    pub rule: RuleId,
    /// How far apart enemies still fight: 0 or 1.
    pub range: u32,
    /// Who starts a battle, if not everyone.
    pub started_by: Option<When>,
}

impl Mechanic for Encounters {
    const KEY: &str = "encounters";
    const RULEBOOK: &[(&str, &str)] =
        &[("range", "farthest apart that enemies fight: {}"), ("started-by", "a unit starts a battle if {}")];
    const NEEDS: &[Need] = &[Need::Mechanic(Combat::KEY), Need::Phase(Phase::Battle)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Battle, Self::fight)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            range: params.maybe_number("range", 0, 1).unwrap_or(1),
            started_by: params.maybe_who("started-by"),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.battles = Trigger::Contact { range: self.range };
    }
}

/// A stack, with the allies that stand beside it.
struct Force {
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
        // A later mechanic may have taken the battles over.
        let (Trigger::Contact { .. }, Some(combat)) = (rules.features.battles, rules.get::<Combat>()) else { return };
        let contacts = contacts(&stage.world, self.range);
        let mut camps = Camps::new(&stage.world, &contacts);
        for (ours, theirs) in contacts {
            if !(camps.stands(ours) && camps.stands(theirs)) {
                continue;
            }
            let force = |camp, enemy| self.force(&stage.world, combat, camp, camps.side(&stage.world, camp, enemy));
            let forces = (force(ours, theirs.1), force(theirs, ours.1));
            if let Some((engagement, rule)) = self.join(stage, &rules, forces)
                && let Some(battle) = combat.give_battle(stage, &engagement, rule)
            {
                if let Some(rout) = rules.get::<Rout>() {
                    battle.losers().iter().for_each(|fighter| rout.begin(stage, combat, fighter));
                }
                camps.thin(&stage.world, &battle);
            }
        }
    }

    fn force(&self, world: &World, combat: &Combat, (at, faction): Camp, mut units: Vec<UnitId>) -> Force {
        units.sort_by_key(|id| {
            let unit = world.unit(*id);
            (unit.faction != faction, Reverse(unit.troops.size()), &unit.id)
        });
        let routing = world.rules().get::<Rout>().map(|rout| rout.tag).unwrap_or_default();
        Force {
            at,
            willing: self
                .started_by
                .as_ref()
                .is_none_or(|who| units.iter().any(|unit| Profile::of(world, *unit).is(who))),
            strength: units.iter().map(|unit| combat.strength(world, *unit, |troop| troop.attack)).sum(),
            routing: units.iter().all(|unit| world.unit(*unit).traits.meets(routing)),
            marched: units.iter().map(|unit| world.unit(*unit).spent).max().unwrap_or_default(),
            units,
        }
    }

    /// Decides who attacks: an ambusher, else the side that is not routing, marched further, or is
    /// stronger. Two routing forces mostly let each other be.
    fn join<'r>(
        &'r self,
        stage: &mut Stage,
        rules: &'r Ruleset,
        (a, b): (Force, Force),
    ) -> Option<(Engagement, &'r RuleId)> {
        let (dice, led) = (stage.dice()?, |force: &Force| (force.units[0], force.strength));
        let ambush = |ours: &Force, theirs| {
            rules
                .get::<Ambush>()
                .filter(|ambush| !ours.routing && ambush.is_sprung(&stage.world, dice, led(ours), led(theirs)))
        };
        let eagerness = |(force, ambush): &(Force, Option<_>)| {
            (force.willing, ambush.is_some(), !force.routing, force.marched, force.strength)
        };
        let (ours, theirs) = (ambush(&a, &b), ambush(&b, &a));
        let (a, b) = ((a, ours), (b, theirs));
        let ((attacker, ambush), (defender, _)) = if eagerness(&a) >= eagerness(&b) { (a, b) } else { (b, a) };
        if !attacker.willing || attacker.routing && !rules.get::<Rout>()?.rallies(stage, attacker.units[0]) {
            return None;
        }
        let (kind, modifiers, rule) = match ambush {
            Some(ambush) => (BattleKind::Ambush, ambush.modifiers(), &ambush.rule),
            None => (BattleKind::Encounter, Modifiers::NONE, &self.rule),
        };
        Some((
            Engagement { at: defender.at, kind, attackers: attacker.units, defenders: defender.units, modifiers },
            rule,
        ))
    }
}
