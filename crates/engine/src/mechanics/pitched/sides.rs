//! Who faces whom in a place.

use std::collections::{BTreeMap, BTreeSet};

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
        Melee::at(world, place)?.sides(world)
    }
}

/// The units in a place where there are enemies, kept from one battle to the next so that none reads the whole stack.
pub(crate) struct Melee {
    place: Place,
    owner: Option<FactionId>,
    /// The factions that may still have an enemy here, by the claim of their best unit to be the defender.
    queue: BTreeMap<Claim, FactionId>,
    /// Each faction's units, the best claim first.
    camps: BTreeMap<FactionId, Vec<(Claim, UnitId)>>,
    units: usize,
}

/// A unit's position among all in the place.
type Claim = usize;

impl Melee {
    pub(crate) fn at(world: &World, place: Place) -> Option<Self> {
        world.factions_at(place).iter().find_map(|faction| world.enemies_present(*faction, place).next())?;
        let (mut present, owner) = (world.by_id(world.standing(place)), world.owner(place));
        present.sort_by_cached_key(|&unit| {
            (has_entered(world, unit), owner != Some(world.unit(unit).faction), world.tally(unit, Tally::Landed) > 0)
        });
        let mut camps = BTreeMap::<_, Vec<_>>::new();
        for (claim, &unit) in present.iter().enumerate() {
            camps.entry(world.unit(unit).faction).or_default().push((claim, unit));
        }
        let queue = camps.iter().map(|(faction, units)| (units[0].0, *faction)).collect();
        Some(Self { place, owner, queue, camps, units: present.len() })
    }

    /// Those of the next battle, if there is one.
    pub(crate) fn sides(&mut self, world: &World) -> Option<Sides> {
        let claim = |faction| Some(self.camps.get(&faction)?.first()?.0);
        let (defender, attacker) = loop {
            let first = *self.queue.values().next()?;
            match world.first_enemy(first, self.queue.values().copied(), claim) {
                Some(enemy) => break (first, enemy),
                None => _ = self.queue.pop_first(),
            }
        };
        let units = |faction: &FactionId| self.camps.get(faction).into_iter().flatten().map(|(_, unit)| *unit);
        let side = |own, enemy| {
            let allies = world.allies(own).iter().filter(|ally| world.are_enemies(enemy, **ally));
            [world.by_id(units(&own)), world.by_id(allies.flat_map(units))].concat()
        };
        Some(Sides { attackers: side(attacker, defender), defenders: side(defender, attacker) })
    }

    /// Without those who have left in a battle. It starts afresh if anything else has changed.
    pub(crate) fn after(mut self, world: &World, battle: &Engagement) -> Option<Self> {
        for faction in BTreeSet::from_iter(battle.units().map(|unit| world.unit(unit).faction)) {
            let Some(camp) = self.camps.get_mut(&faction) else { continue };
            self.units -= camp.len();
            camp.first().and_then(|(claim, _)| self.queue.remove(claim));
            camp.retain(|(_, id)| {
                let unit = world.unit(*id);
                unit.at == self.place && unit.carrier.is_none() && !unit.is_gone()
            });
            self.units += camp.len();
            self.queue.extend(camp.first().map(|(claim, _)| (*claim, faction)));
        }
        let is_current = self.units == world.standing(self.place).len() && self.owner == world.owner(self.place);
        if is_current { Some(self) } else { Self::at(world, self.place) }
    }
}
