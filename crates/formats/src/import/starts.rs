//! Starts for a map that names none.

use std::collections::VecDeque;

use daymarch_engine::Place;

use crate::draft::{Atlas, Landscape, Setup, Sketch, Start, patches, places};

const PLACES_PER_FACTION: usize = 300;
const TERRITORIES_PER_FACTION: usize = 15;

/// From two to six starts, far apart on the largest land, and in settlements if there are enough.
pub(super) fn spread(sketch: &Sketch, setup: &Setup) -> Vec<Start> {
    let lands = patches(&sketch.grid, |place| sketch.lacks(place, setup.closed));
    let mainland = lands.iter().max_by_key(|land| land.len()).cloned().unwrap_or_default();
    let wanted = (mainland.len() / PLACES_PER_FACTION).clamp(2, 6);
    let built = (setup.words(Landscape::Village) | setup.words(Landscape::Keep)).without(setup.words(Landscape::Open));
    let choices = [
        mainland.iter().copied().filter(|place| sketch.has(*place, built)).collect(),
        mainland,
        lands.concat(),
        places(&sketch.grid).filter(|place| sketch.terrain[place.index()].is_some()).collect(),
    ];
    let sites: &Vec<Place> = choices.iter().find(|sites| sites.len() >= wanted).unwrap_or(&choices[3]);

    let mut chosen = Vec::new();
    while chosen.len() < wanted.min(sites.len()) {
        let rivals = if chosen.is_empty() { &sites[sites.len() / 2..][..1] } else { &chosen };
        let remoteness = |site: &Place| rivals.iter().map(|rival| sketch.grid.distance(*site, *rival)).min();
        chosen.extend(sites.iter().copied().max_by_key(remoteness));
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|at| Start { at, name: None }).collect()
}

/// So many territories, or with 0 from two to six: far apart, and on the land of the largest part of the map.
pub(super) fn spread_over(atlas: &Atlas, setup: &Setup, wanted: usize) -> Vec<Place> {
    let is_land = |place: &Place| !atlas.at(*place).terrain.meets(setup.closed);
    let mut steps = vec![u32::MAX; atlas.territories.len()];
    let mut mainland = Vec::new();
    for first in atlas.places() {
        if steps[first.index()] == u32::MAX {
            let land: Vec<_> = approach(atlas, &mut steps, first).into_iter().filter(is_land).collect();
            mainland = std::cmp::max_by_key(land, mainland, Vec::len);
        }
    }
    let wanted = if wanted > 0 { wanted } else { (mainland.len() / TERRITORIES_PER_FACTION).clamp(2, 6) };
    let choices = [mainland, atlas.places().filter(is_land).collect(), atlas.places().collect()];
    let sites = choices.iter().find(|sites| sites.len() >= wanted).unwrap_or(&choices[2]);

    let (mut chosen, mut steps) = (Vec::new(), vec![u32::MAX; steps.len()]);
    // The last of a part to be reached lies at its rim, and is the first to be chosen.
    while let Some(&site) = sites.iter().max_by_key(|site| steps[site.index()])
        && chosen.len() < wanted.min(sites.len())
    {
        approach(atlas, &mut steps, site);
        chosen.push(site);
    }
    chosen.sort_unstable();
    chosen
}

/// Lowers each territory's steps to those from `start`. Gives the territories that changed, nearest first.
fn approach(atlas: &Atlas, steps: &mut [u32], start: Place) -> Vec<Place> {
    let (mut changed, mut frontier) = (Vec::new(), VecDeque::from([(start, 0)]));
    while let Some((place, distance)) = frontier.pop_front() {
        if distance < steps[place.index()] {
            steps[place.index()] = distance;
            changed.push(place);
            frontier.extend(atlas.at(place).borders.iter().map(|beside| (*beside, distance + 1)));
        }
    }
    changed
}
