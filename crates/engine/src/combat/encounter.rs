//! The battles of a sealed turn: enemies that end their marches in touch fight.

use std::cmp::Reverse;

use super::BattleKind;
use super::attrition::{Engagement, strength};
use super::contacts::{Camp, Camps, contacts};
use crate::dice::Purpose;
use crate::fog::Lookout;
use crate::movement::Profile;
use crate::stage::Stage;
use crate::{Dice, FactionId, Place, Points, UnitId, World};

pub(crate) fn fight_encounters(stage: &mut Stage) {
    let (Some(rules), Some(dice)) = (stage.world.rules().mechanics.encounters.clone(), stage.dice()) else { return };
    let ambush_rule = stage.world.rules().mechanics.ambush.as_ref().map(|ambush| ambush.rule.clone());
    let contacts = contacts(&stage.world, rules.range);
    let mut camps = Camps::new(&stage.world, &contacts);
    for (ours, theirs) in contacts {
        if !(camps.stands(ours) && camps.stands(theirs)) {
            continue;
        }
        let (a, b) = (Force::of(&stage.world, &camps, ours, theirs.1), Force::of(&stage.world, &camps, theirs, ours.1));
        let Some(engagement) = join(stage, dice, a, b) else { continue };
        let rule = ambush_rule.as_ref().filter(|_| engagement.kind == BattleKind::Ambush).unwrap_or(&rules.rule);
        if let Some(battle) = stage.give_battle(&engagement, rule) {
            battle.losers().iter().for_each(|fighter| stage.rout(fighter));
            camps.thin(&stage.world, &battle);
        }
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

impl Force {
    fn of(world: &World, camps: &Camps, camp @ (at, faction): Camp, enemy: FactionId) -> Self {
        let mut units = camps.side(world, camp, enemy);
        units.sort_by_key(|id| {
            let unit = world.unit(*id);
            (unit.faction != faction, Reverse(unit.troops.size()), &unit.id)
        });
        let routing = world.rules().mechanics.rout.as_ref().map(|rout| rout.tag).unwrap_or_default();
        let starters = world.rules().mechanics.encounters.as_ref().and_then(|rules| rules.started_by.as_ref());
        Self {
            at,
            willing: starters.is_none_or(|who| units.iter().any(|unit| Profile::of(world, *unit).is(who))),
            strength: units.iter().map(|unit| strength(world, *unit, |troop| troop.attack)).sum(),
            routing: units.iter().all(|unit| world.unit(*unit).traits.meets(routing)),
            marched: units.iter().map(|unit| world.unit(*unit).spent).max().unwrap_or_default(),
            units,
        }
    }

    /// Whether this force comes upon another unseen, and is large enough to make use of it.
    fn ambushes(&self, other: &Self, world: &World, dice: Dice) -> bool {
        let mechanics = &world.rules().mechanics;
        let (Some(ambush), Some(scouting)) = (&mechanics.ambush, &mechanics.scouting) else { return false };
        if self.routing || self.strength * 100 < other.strength * u128::from(ambush.strength) {
            return false;
        }
        let (ours, theirs) = (self.units[0], other.units[0]);
        let lookout = |unit| Lookout::of(world, scouting, unit);
        let distance = world.board().distance(self.at, other.at);
        let reported = || world.knowledge(world.unit(theirs).faction).saw(theirs, ours);
        !lookout(theirs).spots(&lookout(ours), distance, "alarm", world, dice) && !reported()
    }
}

/// Decides who attacks: an ambusher, else the side that is not routing, marched further, or is
/// stronger. Two routing forces mostly let each other be.
fn join(stage: &mut Stage, dice: Dice, a: Force, b: Force) -> Option<Engagement> {
    let unseen = (a.ambushes(&b, &stage.world, dice), b.ambushes(&a, &stage.world, dice));
    let eagerness = |force: &Force, unseen| (force.willing, unseen, !force.routing, force.marched, force.strength);
    let (attacker, defender, ambush) = match eagerness(&a, unseen.0) >= eagerness(&b, unseen.1) {
        true => (a, b, unseen.0),
        false => (b, a, unseen.1),
    };
    if !attacker.willing {
        return None;
    }
    if let Some(rout) = stage.world.rules().mechanics.rout.as_ref().filter(|_| attacker.routing)
        && stage.test(Purpose::Rally, attacker.units[0], 0, rout.attacks * 10) != Some(true)
    {
        return None;
    }
    let kind = if ambush { BattleKind::Ambush } else { BattleKind::Encounter };
    Some(Engagement { at: defender.at, kind, attackers: attacker.units, defenders: defender.units })
}
