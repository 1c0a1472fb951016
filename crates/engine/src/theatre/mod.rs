//! Warfare in which enemies meet within one place: swaps, retreats, neutrals, sieges, battles by one
//! die or on the table, and holding ground by standing on it.

mod battle;
mod neutrals;
mod retreat;
mod sheet;

use std::cmp::Reverse;
use std::collections::BTreeSet;

pub(crate) use self::battle::{fight, thwarted_landing};
pub(crate) use self::neutrals::{first_neutrals, meet_neutrals};
pub(crate) use self::retreat::{refuges, retreats};
use crate::dice::Purpose;
use crate::event::Tally;
use crate::stage::Stage;
use crate::{Fact, FactionId, Place, Reason, UnitId, World};

/// The places where any unit stands.
fn occupied(world: &World) -> BTreeSet<Place> {
    world.units().map(|(_, unit)| unit.at).collect()
}

/// Whether the unit has come to its place in this turn.
fn has_entered(world: &World, unit: UnitId) -> bool {
    world.traces.origins.get(&unit).is_some_and(|origin| *origin != world.unit(unit).at)
}

/// The two sides at a place, by id. Of the first two enemies there, the defender is the one that
/// was there first, or else owns it, or else came by land. Each has its allies with it.
struct Sides {
    attackers: Vec<UnitId>,
    defenders: Vec<UnitId>,
}

impl Sides {
    fn at(world: &World, place: Place) -> Option<Self> {
        let factions = world.factions_at(place);
        let has_enemy = |own: &FactionId| factions.iter().any(|other| world.are_enemies(*own, *other));
        let at_war: Vec<_> = factions.iter().copied().filter(has_enemy).collect();
        at_war.first()?;
        let (mut present, faction) = (world.by_id(world.standing(place)), |unit: &UnitId| world.unit(*unit).faction);
        present.sort_by_cached_key(|unit| {
            (
                has_entered(world, *unit),
                world.owner(place) != Some(faction(unit)),
                world.tally(*unit, Tally::Landed) > 0,
            )
        });
        let defender = present.iter().map(faction).find(|own| at_war.binary_search(own).is_ok())?;
        let attacker = present.iter().map(faction).find(|other| world.are_enemies(defender, *other))?;
        let side = |own: FactionId, enemy| {
            let joins = |unit: &UnitId| {
                world.relation(own, Some(faction(unit))).is_friendly() && world.are_enemies(enemy, faction(unit))
            };
            let mut side = world.by_id(present.iter().copied().filter(joins));
            side.sort_by_key(|unit| faction(unit) != own);
            side
        };
        Some(Self { attackers: side(attacker, defender), defenders: side(defender, attacker) })
    }
}

/// For each march, given as its start, its end and its faction: whether a swap holds it back.
pub(crate) fn held_by_swaps(stage: &mut Stage, marches: &[(Place, Place, FactionId)]) -> Vec<bool> {
    let all: BTreeSet<_> = marches.iter().copied().collect();
    let held = marches.iter().map(|&(from, to, faction)| {
        let mut oncoming = all.range((to, from, FactionId(0))..=(to, from, FactionId(u16::MAX)));
        // One die serves all who cross this border, keyed by its two places.
        let (first, second) = (from.min(to), from.max(to));
        oncoming.any(|(_, _, other)| stage.world.are_enemies(faction, *other))
            && stage.die(Purpose::Swap, first, second.0, 2).is_some_and(|die| [first, second][die as usize] == from)
    });
    held.collect()
}

/// A place is lost when its owner does not stand there. It goes to the one faction that does, or of
/// several to the largest force that has just won a battle.
pub(crate) fn hold(stage: &mut Stage) {
    let world = stage.world.clone();
    let mechanics = &world.rules().mechanics;
    let Some(rules) = &mechanics.holding else { return };
    for place in world.board().places().filter(|place| world.board().terrain(*place).meets(rules.land)) {
        let present: BTreeSet<_> = world.standing(place).map(|unit| world.unit(unit).faction).collect();
        let has_neutrals = mechanics.neutrals.as_ref().is_some_and(|neutrals| world.stock(place, neutrals.value) > 0);
        let victors = world.by_id(world.standing(place).filter(|unit| world.traces.victors.contains(unit)));
        let victor = victors.into_iter().map(|unit| world.unit(unit)).min_by_key(|unit| Reverse(unit.troops.size()));
        let captor = if present.len() == 1 { present.first().copied() } else { victor.map(|unit| unit.faction) };
        match (world.owner(place), captor.filter(|_| !has_neutrals)) {
            (Some(owner), _) if present.contains(&owner) => {}
            (_, Some(faction)) => stage.record(Fact::Captured { place, faction }, &rules.rule, Reason::Entered),
            (Some(_), None) => stage.record(Fact::Abandoned { place }, &rules.loss_rule, Reason::Abandoned),
            (None, None) => {}
        }
    }
}
