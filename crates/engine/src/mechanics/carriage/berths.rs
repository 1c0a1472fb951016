//! Finding room aboard for many passengers, one after another.

use std::collections::BTreeMap;

use super::Carriage;
use crate::mechanics::prelude::*;

/// The room in the fleets that have been asked for some. It holds until a carrier comes, goes or loses anything.
#[derive(Default)]
pub(in crate::mechanics) struct Berths(BTreeMap<(Place, FactionId), Fleet>);

struct Fleet {
    /// The carriers by id, each with its room.
    ships: Vec<(UnitId, u64)>,
    /// By weight: how many of the first ships have been found too full for it.
    too_full: BTreeMap<u64, usize>,
}

impl Berths {
    /// Takes a unit's room in the first of its faction's carriers at a place that has enough.
    pub fn book(&mut self, world: &World, place: Place, unit: UnitId) -> Option<UnitId> {
        let carriage = world.rules().get::<Carriage>().filter(|own| Profile::of(world, unit).is(&own.passengers))?;
        let (faction, weight) = (world.unit(unit).faction, weight(world, unit));
        let Fleet { ships, too_full } = self.0.entry((place, faction)).or_insert_with(|| {
            let own = world.standing(place).filter(|ship| world.unit(*ship).faction == faction);
            let ships = world.by_id(own.filter(|ship| Profile::of(world, *ship).is(&carriage.carriers))).into_iter();
            let ships =
                ships.filter_map(|ship| Some((ship, capacity(world, ship).checked_sub(cargo_weight(world, ship))?)));
            Fleet { ships: ships.collect(), too_full: BTreeMap::new() }
        });
        let first = too_full.entry(weight).or_default();
        *first += ships[*first..].iter().take_while(|(_, room)| *room < weight).count();
        let (ship, room) = ships.get_mut(*first)?;
        *room -= weight;
        Some(*ship)
    }

    /// Takes note of a unit that is about to go somewhere by itself, and may bring more room.
    pub fn note_move(&mut self, world: &World, unit: UnitId) {
        if world.rules().get::<Carriage>().is_some_and(|carriage| Profile::of(world, unit).is(&carriage.carriers)) {
            self.0.clear();
        }
    }
}
