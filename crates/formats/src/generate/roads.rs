//! The roads between settlements, which also make sure that every capital can be walked to.
//!
//! One search from all settlements at once gives each its hinterland. Where two hinterlands touch
//! there could be a road, and the cheapest of those that join everything up are built.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use daymarch_engine::Place;
use daymarch_engine::model::Grid;

use super::noise::Noise;
use crate::draft::Landscape::{self, *};
use crate::draft::{Edges, neighbours, patches, places};

/// Less than any bridge costs.
const DEAREST_SHORTCUT: u32 = 45;

/// The cheapest way from a cell to any settlement.
#[derive(Clone, Copy)]
struct Way {
    cost: u32,
    town: u32,
    next: Option<Place>,
}

/// Water that a road crosses becomes a bridge.
pub(super) fn lay(
    grid: &Grid,
    ground: &mut [Landscape],
    capitals: &[Place],
    towns: &[(Place, Landscape)],
    noise: Noise,
) -> Edges {
    let stops = stops(grid, ground, capitals, towns);
    let ways = hinterlands(grid, &stops, |place| toll(ground[place.index()]) + noise.roll(place.0, 3));
    let mut crossings = BTreeMap::new();
    for (a, b) in places(grid).flat_map(|a| neighbours(grid, a).map(move |b| (a, b))) {
        let (here, there) = (ways[a.index()], ways[b.index()]);
        if here.town < there.town {
            let crossing = (here.cost + there.cost, a, b);
            let best = crossings.entry((here.town, there.town)).or_insert(crossing);
            *best = crossing.min(*best);
        }
    }
    let mut crossings: Vec<_> = crossings.into_values().collect();
    crossings.sort_unstable();

    let (mut roads, mut networks) = (Edges::default(), Networks((0..stops.len() as u32).collect()));
    for (cost, a, b) in crossings {
        let is_needed = networks.join(ways[a.index()].town, ways[b.index()].town);
        if !is_needed && (cost > DEAREST_SHORTCUT || noise.roll(a.0 ^ b.0.rotate_left(16), 3) > 0) {
            continue;
        }
        roads.insert(a, b);
        for mut place in [a, b] {
            while let Some(next) = ways[place.index()].next.filter(|next| roads.insert(place, *next)) {
                if ground[place.index()].is_water() {
                    ground[place.index()] = Bridge;
                }
                place = next;
            }
        }
    }
    roads
}

fn toll(kind: Landscape) -> u32 {
    match kind {
        Sea | Shallows => 50,
        Mountain => 14,
        Swamp => 9,
        Forest | WoodedHills => 5,
        _ => 2,
    }
}

/// The capitals and the settlements on their lands. Other islands are left to ships.
fn stops(grid: &Grid, ground: &[Landscape], capitals: &[Place], towns: &[(Place, Landscape)]) -> Vec<Place> {
    let mut settled = vec![false; grid.cells()];
    capitals.iter().for_each(|capital| settled[capital.index()] = true);
    for land in patches(grid, |place| !ground[place.index()].is_water()) {
        if land.iter().any(|place| settled[place.index()]) {
            land.iter().for_each(|place| settled[place.index()] = true);
        }
    }
    let towns = towns.iter().map(|(place, _)| *place).filter(|place| settled[place.index()]);
    capitals.iter().copied().chain(towns).collect()
}

fn hinterlands(grid: &Grid, stops: &[Place], toll: impl Fn(Place) -> u32) -> Vec<Way> {
    let mut ways = vec![Way { cost: u32::MAX, town: 0, next: None }; grid.cells()];
    let mut frontier = BinaryHeap::new();
    for (town, stop) in (0..).zip(stops) {
        ways[stop.index()] = Way { cost: 0, town, next: None };
        frontier.push(Reverse((0, *stop)));
    }
    while let Some(Reverse((cost, place))) = frontier.pop() {
        // A cell's toll is the same from every side, so the first way to reach it is the cheapest.
        for beside in neighbours(grid, place) {
            if ways[beside.index()].cost == u32::MAX {
                let cost = cost + toll(beside);
                ways[beside.index()] = Way { cost, town: ways[place.index()].town, next: Some(place) };
                frontier.push(Reverse((cost, beside)));
            }
        }
    }
    ways
}

/// Which settlements are joined already, as a disjoint-set forest.
struct Networks(Vec<u32>);

impl Networks {
    fn root(&mut self, mut town: u32) -> u32 {
        while self.0[town as usize] != town {
            self.0[town as usize] = self.0[self.0[town as usize] as usize];
            town = self.0[town as usize];
        }
        town
    }

    /// Gives whether the two were apart.
    fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}
