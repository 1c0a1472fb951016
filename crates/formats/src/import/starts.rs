//! Starts for a map that names none.

use daymarch_engine::Place;

use crate::draft::{Landscape, Setup, Sketch, Start, patches, places};

const PLACES_PER_FACTION: usize = 300;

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
