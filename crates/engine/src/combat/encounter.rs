//! The battles of a sealed turn: enemies that end their marches in touch fight.

use std::collections::{BTreeMap, BTreeSet};

use super::BattleKind;
use super::attrition::{Engagement, strength};
use crate::fog::Lookout;
use crate::movement::Profile;
use crate::stage::Stage;
use crate::{Dice, FactionId, Place, Points, UnitId, World};

/// One faction's units in one place. The faction goes by its rank in the order of ids, so that
/// the sequence of battles does not depend on how a scenario lists factions.
type Stack = (Place, usize);

pub(crate) fn fight_encounters(stage: &mut Stage) {
    let (Some(rules), Some(dice)) = (stage.world.rules().mechanics.encounters.clone(), stage.dice()) else { return };
    let ambush_rule = stage.world.rules().mechanics.ambush.as_ref().map(|ambush| ambush.rule.clone());
    let mut factions: Vec<_> = stage.world.factions().collect();
    factions.sort_by_key(|faction| &stage.world.faction(*faction).id);

    for ((here, ours), (there, theirs)) in contacts(&stage.world, &factions) {
        let (ours, theirs) = (factions[ours], factions[theirs]);
        let (Some(a), Some(b)) =
            (Force::at(&stage.world, here, ours, theirs), Force::at(&stage.world, there, theirs, ours))
        else {
            continue;
        };
        let Some(engagement) = join(stage, dice, a, b) else { continue };
        let rule = ambush_rule.as_ref().filter(|_| engagement.kind == BattleKind::Ambush).unwrap_or(&rules.rule);
        if let Some(battle) = stage.give_battle(&engagement, rule) {
            battle.losers().iter().for_each(|fighter| stage.rout(fighter));
        }
    }
}

/// Every pair of enemy stacks that share a place, adjoin, or met over the place between them.
fn contacts(world: &World, factions: &[FactionId]) -> BTreeSet<(Stack, Stack)> {
    let ranks: BTreeMap<_, _> = factions.iter().zip(0..).collect();
    let stack = |unit: UnitId| (world.unit(unit).at, ranks[&world.unit(unit).faction]);
    let stacks: BTreeSet<_> =
        world.units().filter(|(_, unit)| unit.carrier.is_none()).map(|(id, _)| stack(id)).collect();
    let meetings: BTreeSet<_> = world.traces.meetings.iter().map(|(at, unit)| (*at, stack(*unit))).collect();

    let range = world.rules().mechanics.encounters.as_ref().map_or(0, |rules| rules.range);
    let touching = stacks.iter().flat_map(|&a| {
        let around =
            world.board().neighbours(a.0).chain([a.0]).filter(move |place| *place == a.0 || *place > a.0 && range > 0);
        around.flat_map(|place| stacks.range((place, 0)..=(place, usize::MAX))).map(move |b| (a, *b))
    });
    let met = meetings.iter().flat_map(|&(at, a)| {
        meetings.range((at, a)..).take_while(move |(other, _)| *other == at).map(move |(_, b)| (a, *b))
    });
    touching.chain(met).filter(|(a, b)| a < b && world.are_enemies(factions[a.1], factions[b.1])).collect()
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
    /// Those who can still fight: a unit that has been beaten this turn has fled the field.
    fn at(world: &World, at: Place, faction: FactionId, enemy: FactionId) -> Option<Self> {
        let joins = |other| {
            other == faction
                || world.relation(faction, Some(other)).is_friendly()
                    && !world.relation(enemy, Some(other)).is_friendly()
        };
        let present =
            world.standing(at).filter(|id| joins(world.unit(*id).faction) && !world.traces.beaten.contains(id));
        let mut units = world.by_id(present);
        units.sort_by_key(|id| (world.unit(*id).faction != faction, std::cmp::Reverse(world.unit(*id).troops.size())));
        units.first().filter(|leader| world.unit(**leader).faction == faction)?;
        let routing = world.rules().mechanics.rout.as_ref().map(|rout| rout.tag).unwrap_or_default();
        let starters = world.rules().mechanics.encounters.as_ref().and_then(|rules| rules.started_by.as_ref());
        Some(Self {
            at,
            willing: starters.is_none_or(|who| units.iter().any(|unit| Profile::of(world, *unit).is(who))),
            strength: units.iter().map(|unit| strength(world, *unit, |troop| troop.attack)).sum(),
            routing: units.iter().all(|unit| world.unit(*unit).traits.meets(routing)),
            marched: units.iter().map(|unit| world.unit(*unit).spent).max().unwrap_or_default(),
            units,
        })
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
        let reported = world.knowledge(world.unit(theirs).faction).saw(theirs, ours);
        !reported && !lookout(theirs).spots(&lookout(ours), distance, "alarm", world, dice)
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
        && stage.test("rally", attacker.units[0], 0, rout.attacks * 10) != Some(true)
    {
        return None;
    }
    let kind = if ambush { BattleKind::Ambush } else { BattleKind::Encounter };
    Some(Engagement { at: defender.at, kind, attackers: attacker.units, defenders: defender.units })
}
