//! What `import` and `generate` share: the way from a bare map to a scenario.
//!
//! Each makes a [`Sketch`], whose [`Landscape`] the game's [`Setup`] has put into terrain words.
//! The sketch is then divided among factions, given units, and written as TOML. A [`TerritoryMap`] is
//! the like for territories.

mod deployment;
pub(crate) mod keywords;
mod landscape;
mod populate;
mod regions;
mod rows;
mod setup;
mod territories;
mod write;

use std::collections::BTreeSet;

use daymarch_engine::Place;
use daymarch_engine::model::{Grid, Words};

pub(crate) use self::deployment::Deployment;
pub(crate) use self::landscape::Landscape;
pub(crate) use self::populate::{POND, Strength, faction_id};
pub(crate) use self::rows::write_grid;
pub use self::setup::RulesetChoice;
pub(crate) use self::setup::{
    Counterpart, FactionValues, Mobility, Recruit, Roads, Setup, UNIT_TYPES, UnitTypes, terrain_among, terrain_words,
    unit_types,
};
pub(crate) use self::territories::{Force, Power, Territory, TerritoryMap};
pub(crate) use self::write::{BRIEFING, LINE, joined, list, quoted};

/// A map with nobody on it, and no trace of where it came from.
pub(crate) struct Sketch {
    pub grid: Grid,
    /// `None` is a hole.
    pub terrain: Vec<Option<Words>>,
    pub roads: Edges,
    pub rivers: Edges,
    /// One for each faction, at distinct places that are not holes.
    pub starts: Vec<Start>,
}

pub(crate) struct Start {
    pub at: Place,
    pub name: Option<String>,
}

/// Borders between adjacent places.
#[derive(Default)]
pub(crate) struct Edges(BTreeSet<(Place, Place)>);

impl Edges {
    /// Gives whether the edge is new.
    pub fn insert(&mut self, a: Place, b: Place) -> bool {
        self.0.insert((a.min(b), a.max(b)))
    }

    /// Leaves out the third side of a triangle, which would only turn a wide road into a mesh.
    pub fn insert_unless_near(&mut self, grid: &Grid, a: Place, b: Place) {
        if !neighbours(grid, a).any(|via| self.contains(a, via) && self.contains(via, b)) {
            self.insert(a, b);
        }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (Place, Place)> {
        self.0.iter().copied()
    }

    /// The places at the ends of the edges, with repeats.
    pub fn ends(&self) -> impl Iterator<Item = Place> {
        self.0.iter().flat_map(|(a, b)| [*a, *b])
    }

    pub fn contains(&self, a: Place, b: Place) -> bool {
        self.0.contains(&(a.min(b), a.max(b)))
    }
}

pub(crate) fn places(grid: &Grid) -> impl Iterator<Item = Place> + use<> {
    (0..grid.cells() as u32).map(Place)
}

pub(crate) fn neighbours(grid: &Grid, place: Place) -> impl Iterator<Item = Place> {
    grid.neighbours(place).map(|(_, next)| next)
}

/// Each connected patch of the places that `belong`.
pub(crate) fn patches(grid: &Grid, belong: impl Fn(Place) -> bool) -> Vec<Vec<Place>> {
    let mut seen = vec![false; grid.cells()];
    let mut enter = |place: Place| belong(place) && !std::mem::replace(&mut seen[place.index()], true);
    let mut patches = Vec::new();
    for first in places(grid) {
        if !enter(first) {
            continue;
        }
        let (mut patch, mut next) = (vec![first], 0);
        while let Some(&place) = patch.get(next) {
            patch.extend(neighbours(grid, place).filter(|beside| enter(*beside)));
            next += 1;
        }
        patches.push(patch);
    }
    patches
}

impl Sketch {
    pub fn has(&self, place: Place, any_of: Words) -> bool {
        self.terrain[place.index()].is_some_and(|words| words.meets(any_of))
    }

    /// Whether it is a place, with none of these words.
    pub fn lacks(&self, place: Place, unwanted: Words) -> bool {
        self.terrain[place.index()].is_some_and(|words| !words.meets(unwanted))
    }

    /// The text of a scenario in which each faction holds the land within `radius` of its start.
    pub fn into_scenario(mut self, setup: &Setup, radius: u32, strength: Strength) -> String {
        self.build(setup);
        write::scenario(&self, setup, &populate::populate(&self, setup, radius, strength))
    }

    /// The same, with each place written as the territory that `territory_map` makes of it.
    pub fn into_territories(
        mut self,
        setup: &Setup,
        radius: u32,
        strength: Strength,
        territory_map: impl FnOnce(&Self) -> TerritoryMap,
    ) -> String {
        self.build(setup);
        write::scenario(&territory_map(&self), setup, &populate::populate(&self, setup, radius, strength))
    }

    /// Puts the capitals into the terrain, and the roads if the game has them there.
    fn build(&mut self, setup: &Setup) {
        for start in &self.starts {
            let ground = &mut self.terrain[start.at.index()];
            *ground = ground.map(|ground| setup.cover(ground, Landscape::Capital));
        }
        self.pave(setup);
    }

    /// Puts the roads into the terrain, if the game has them there.
    pub fn pave(&mut self, setup: &Setup) {
        for place in self.roads.ends() {
            let ground = &mut self.terrain[place.index()];
            *ground = ground.map(|ground| setup.pave(ground));
        }
    }
}
