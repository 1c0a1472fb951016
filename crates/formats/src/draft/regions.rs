//! Dividing a map among its factions: each place goes to the start that is nearest.

use std::collections::BTreeSet;

use daymarch_engine::Place;

use super::{Setup, Sketch, neighbours, places};

const UNCLAIMED: u16 = u16::MAX;

pub(super) struct Regions {
    pub all: Vec<Region>,
    /// The region of each cell, holes included.
    claims: Vec<u16>,
}

#[derive(Default)]
pub(super) struct Region {
    /// The cells that can be walked to from the start, nearest first.
    pub mainland: Vec<Place>,
    /// Its water, closed ground, islands and holes.
    pub outlands: Vec<Place>,
    pub neighbours: BTreeSet<usize>,
}

impl Regions {
    pub fn divide(sketch: &Sketch, setup: &Setup) -> Self {
        let mut regions = Self { all: Vec::new(), claims: vec![UNCLAIMED; sketch.grid.cells()] };
        let mut claimed: Vec<_> = sketch.starts.iter().map(|start| start.at).collect();
        for (index, start) in claimed.iter().enumerate() {
            regions.claims[start.index()] = index as u16;
            regions.all.push(Region::default());
        }
        regions.spread(sketch, &mut claimed, |place| sketch.lacks(place, setup.closed));
        let walkable = claimed.len();
        regions.spread(sketch, &mut claimed, |_| true);

        for (rank, place) in claimed.into_iter().enumerate() {
            let region = &mut regions.all[usize::from(regions.claims[place.index()])];
            if rank < walkable { &mut region.mainland } else { &mut region.outlands }.push(place);
        }
        for place in places(&sketch.grid) {
            let own = regions.of(place);
            for beside in neighbours(&sketch.grid, place) {
                let other = regions.of(beside);
                if other != own {
                    regions.all[own].neighbours.insert(other);
                }
            }
        }
        regions
    }

    pub fn of(&self, place: Place) -> usize {
        self.claims[place.index()].into()
    }

    /// Grows every region at the same rate over the cells that are `open`.
    fn spread(&mut self, sketch: &Sketch, claimed: &mut Vec<Place>, open: impl Fn(Place) -> bool) {
        let mut next = 0;
        while let Some(&place) = claimed.get(next) {
            for beside in neighbours(&sketch.grid, place) {
                if self.claims[beside.index()] == UNCLAIMED && open(beside) {
                    self.claims[beside.index()] = self.claims[place.index()];
                    claimed.push(beside);
                }
            }
            next += 1;
        }
    }
}
