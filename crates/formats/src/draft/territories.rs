//! A map of territories, and the forces of those who hold them.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Place;
use daymarch_engine::model::Words;

use super::Setup;
use super::deployment::{Berth, Deployment};
use super::populate::Side;
use super::write::{self, Map, joined, list, quoted};
use crate::buffer::Buffer;

/// A [`Place`] is an index into the territories.
pub(crate) struct TerritoryMap {
    pub territories: Vec<Territory>,
}

pub(crate) struct Territory {
    pub id: String,
    pub name: Option<String>,
    pub terrain: Words,
    pub value: u32,
    pub position: Option<[i32; 2]>,
    /// Each border is listed on both of its sides.
    pub borders: BTreeSet<Place>,
}

/// A faction whose land is known.
pub(crate) struct Power {
    pub id: String,
    pub name: Option<String>,
    /// Not empty, and the capital first.
    pub holds: Vec<Place>,
    /// Indexes of other powers.
    pub allies: Vec<usize>,
    pub enemies: Vec<usize>,
}

impl TerritoryMap {
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.territories.len() as u32).map(Place)
    }

    pub fn at(&self, place: Place) -> &Territory {
        &self.territories[place.index()]
    }

    /// The text of a scenario in which each power has the game's starting units, and its garrisons.
    pub fn into_scenario(self, setup: &Setup, powers: Vec<Power>) -> String {
        let mut deployment = Deployment::new(setup, self.territories.len());
        // Each sea has one power's ships at most, so that no battle begins before an order is given.
        let mut admirals = BTreeMap::new();
        let side = |(index, Power { id, name, holds, allies, enemies }): (usize, Power)| {
            let is_free = |water: &Place| {
                self.at(*water).terrain.meets(setup.navigable) && admirals.get(water).is_none_or(|own| *own == index)
            };
            let berth = |quay: &Place| {
                Some(Berth { quay: *quay, water: self.at(*quay).borders.iter().copied().find(is_free)? })
            };
            let berths: Vec<_> = holds.iter().filter_map(berth).collect();
            let mut units = deployment.raise(setup.starting_units, &holds, &berths);
            admirals.extend(units.iter().map(|unit| (unit.at, index)));
            if setup.garrisoned {
                units.extend(deployment.garrison(&holds));
            }
            let mut owns: Vec<_> = holds.into_iter().filter(|at| self.at(*at).terrain.meets(setup.owned)).collect();
            owns.sort_unstable();
            Side { id, name, owns, allies, enemies, units }
        };
        let sides: Vec<_> = powers.into_iter().enumerate().map(side).collect();
        write::scenario(&self, setup, &sides)
    }
}

impl Map for TerritoryMap {
    fn write(&self, out: &mut Buffer, setup: &Setup) {
        writeln!(out, "[map]\ngrid = \"territories\"");
        for (place, territory) in self.places().zip(&self.territories) {
            writeln!(out, "\n[[map.territory]]\nid = {}", quoted(&territory.id));
            if let Some(name) = &territory.name {
                writeln!(out, "name = {}", quoted(name));
            }
            writeln!(out, "terrain = \"{}\"", setup.spell(Some(territory.terrain)));
            if territory.value > 0 {
                writeln!(out, "value = {}", territory.value);
            }
            if let Some(position) = territory.position {
                writeln!(out, "position = [{}]", joined(position.iter().map(i32::to_string)));
            }
            // One side is enough, and leaves one line to edit for each border.
            list(out, "borders", write::LINE, territory.borders.range(place..).map(|beside| self.label(*beside)));
        }
    }

    fn label(&self, place: Place) -> String {
        quoted(&self.at(place).id)
    }

    fn holdings(&self, places: &[Place]) -> impl Iterator<Item = String> {
        places.iter().map(|place| self.label(*place))
    }
}
