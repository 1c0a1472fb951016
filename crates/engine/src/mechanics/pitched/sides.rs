//! Who faces whom in a place.

use std::collections::BTreeSet;

use crate::mechanics::prelude::*;

/// The places where any unit stands.
pub(crate) fn occupied(world: &World) -> BTreeSet<Place> {
    world.units().map(|(_, unit)| unit.at).collect()
}

/// Whether the unit has come to its place in this turn.
pub(crate) fn has_entered(world: &World, unit: UnitId) -> bool {
    world.this_turn.origins.get(&unit).is_some_and(|origin| *origin != world.unit(unit).at)
}

/// Whether all of some attackers come from the sea.
pub(crate) fn is_landing(world: &World, mut attackers: impl Iterator<Item = UnitId>) -> bool {
    attackers.all(|unit| world.unit(unit).carrier.is_some() || world.tally(unit, Tally::Landed) > 0)
}

/// The two sides at a place, by id. Of the first two enemies there, the defender is the one that
/// was there first, or else owns it, or else came by land. Each has its allies with it.
pub(crate) struct Sides {
    pub attackers: Vec<UnitId>,
    pub defenders: Vec<UnitId>,
}

impl Sides {
    pub(crate) fn at(world: &World, place: Place) -> Option<Self> {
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
