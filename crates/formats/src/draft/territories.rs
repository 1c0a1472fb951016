//! A map of territories, and the forces of those who hold them.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Place;
use daymarch_engine::model::{Polygon, Words};

use super::deployment::{Berth, Deployment, Placement};
use super::populate::Side;
use super::write::{self, Map, joined, list, quoted};
use super::{FactionValues, Recruit, Setup};
use crate::buffer::Buffer;
use crate::scenario::outlines;

/// A [`Place`] is an index into the territories.
pub(crate) struct TerritoryMap {
    pub territories: Vec<Territory>,
}

#[derive(Default)]
pub(crate) struct Territory {
    pub id: String,
    pub name: Option<String>,
    pub terrain: Words,
    pub value: u32,
    pub position: Option<[i32; 2]>,
    pub outline: Vec<Polygon>,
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
    pub values: FactionValues,
    /// With `None` it gets the game's starting units.
    pub forces: Option<Vec<Force>>,
}

/// A unit that the map itself places.
pub(crate) struct Force {
    pub at: Place,
    pub recruit: Recruit,
    /// Its carrier, by its position among the power's forces.
    pub aboard: Option<usize>,
}

impl TerritoryMap {
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.territories.len() as u32).map(Place)
    }

    pub fn at(&self, place: Place) -> &Territory {
        &self.territories[place.index()]
    }

    /// The text of a scenario in which each power has its forces, and the garrisons that the game needs.
    pub fn into_scenario(self, setup: &Setup, powers: &[Power]) -> String {
        let mut deployment = Deployment::new(setup, self.territories.len());
        // Each sea has one power's ships at most, so that no battle begins before an order is given.
        let mut admirals = BTreeMap::new();
        let mut sides = Vec::new();
        for (index, power) in powers.iter().enumerate() {
            let mut units = Vec::new();
            for Force { at, recruit, aboard } in power.forces.iter().flatten() {
                admirals.insert(*at, index);
                units.push(match aboard {
                    None => deployment.post(recruit, *at),
                    Some(_) => Placement { at: *at, recruit, aboard: *aboard },
                });
            }
            let mut owns: Vec<_> =
                power.holds.iter().copied().filter(|at| self.at(*at).terrain.meets(setup.owned)).collect();
            owns.sort_unstable();
            let Power { id, name, allies, enemies, values, .. } = power;
            sides.push(Side {
                id: id.clone(),
                name: name.clone(),
                owns,
                allies: allies.clone(),
                enemies: enemies.clone(),
                values,
                units,
            });
        }
        for (index, (side, Power { holds, forces, .. })) in sides.iter_mut().zip(powers).enumerate() {
            if forces.is_none() {
                let is_free = |water: &Place| {
                    self.at(*water).terrain.meets(setup.navigable)
                        && admirals.get(water).is_none_or(|own| *own == index)
                };
                let berth = |quay: &Place| {
                    Some(Berth { quay: *quay, water: self.at(*quay).borders.iter().copied().find(is_free)? })
                };
                let firm: Vec<_> =
                    holds.iter().copied().filter(|at| !self.at(*at).terrain.meets(setup.unfit)).collect();
                let berths: Vec<_> = firm.iter().filter_map(berth).collect();
                side.units = deployment.raise(setup.starting_units, &firm, &berths);
                admirals.extend(side.units.iter().map(|unit| (unit.at, index)));
            }
            if setup.garrisoned || forces.is_none() && side.units.is_empty() {
                side.units.extend(deployment.garrison(holds));
            }
        }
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
            list(out, "outline", 1, territory.outline.iter().map(|polygon| quoted(&outlines::written(polygon))));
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
