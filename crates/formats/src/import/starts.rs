//! Starts for a map that names too few.

use std::collections::{BTreeSet, VecDeque};

use daymarch_engine::Place;

use crate::draft::{Landscape, Setup, Sketch, Start, TerritoryMap, patches, places};

/// A game needs so many.
pub(super) const FEWEST_FACTIONS: usize = 2;
const MOST_FACTIONS: usize = 6;
const PLACES_PER_FACTION: usize = 300;
const TERRITORIES_PER_FACTION: usize = 15;
/// A land of fewer places has no room for a rival of the faction that starts on it.
const ISLET: usize = 20;

/// The starts that bring a map's own up to between two and six, as far as it has the places.
///
/// They lie far apart, on the land of the map's own start or else on the largest. A settlement is preferred if it
/// is at least half as far from the other starts as the furthest place.
pub(super) fn spread(sketch: &Sketch, setup: &Setup) -> Vec<Start> {
    let mut chosen: Vec<_> = sketch.starts.iter().map(|start| start.at).collect();
    let given = chosen.len();
    let lands = lands(sketch, setup);
    let is_home = |land: &[Place]| land.len() >= ISLET && chosen.iter().any(|start| land.contains(start));
    let mainland = lands.iter().max_by_key(|land| (is_home(land), land.len())).cloned().unwrap_or_default();
    let wanted = (mainland.len() / PLACES_PER_FACTION).clamp(FEWEST_FACTIONS, MOST_FACTIONS);
    let everywhere = places(&sketch.grid).filter(|place| sketch.terrain[place.index()].is_some()).collect();
    let choices = [mainland, lands.concat(), everywhere];
    let sites: &Vec<Place> = choices.iter().find(|sites| sites.len() >= wanted).unwrap_or(&choices[2]);
    let built = (setup.words(Landscape::Village) | setup.words(Landscape::Keep)).without(setup.words(Landscape::Open));

    while chosen.len() < wanted.min(sites.len()) {
        let rivals = if chosen.is_empty() { &sites[sites.len() / 2..][..1] } else { &chosen };
        let remoteness = |site: Place| rivals.iter().map(|rival| sketch.grid.distance(site, *rival)).min().unwrap_or(0);
        let furthest = sites.iter().map(|site| remoteness(*site)).max().unwrap_or(0);
        let merit = |site: &Place| (sketch.has(*site, built) && 2 * remoteness(*site) >= furthest, remoteness(*site));
        chosen.extend(sites.iter().copied().max_by_key(merit));
    }
    chosen[given..].sort_unstable();
    chosen[given..].iter().map(|at| Start { at: *at, name: None }).collect()
}

/// Whether some starts cannot be walked to from the others.
pub(super) fn are_parted(sketch: &Sketch, setup: &Setup) -> bool {
    let starts: BTreeSet<_> = sketch.starts.iter().map(|start| start.at).collect();
    lands(sketch, setup).iter().filter(|land| land.iter().any(|place| starts.contains(place))).count() > 1
}

/// The patches that can be walked. A start becomes a capital, whatever it was.
fn lands(sketch: &Sketch, setup: &Setup) -> Vec<Vec<Place>> {
    let starts: BTreeSet<_> = sketch.starts.iter().map(|start| start.at).collect();
    patches(&sketch.grid, |place| sketch.lacks(place, setup.closed) || starts.contains(&place))
}

/// How many factions suit a map of territories that has no players.
pub(super) fn factions_for(map: &TerritoryMap, setup: &Setup) -> usize {
    (mainland(map, setup).len() / TERRITORIES_PER_FACTION).clamp(FEWEST_FACTIONS, MOST_FACTIONS)
}

/// Up to so many land territories that are not `taken`: far from those and from each other, and in the largest
/// part of the map if it has the room.
pub(super) fn spread_over(map: &TerritoryMap, setup: &Setup, taken: &BTreeSet<Place>, wanted: usize) -> Vec<Place> {
    let is_free = |place: &Place| !taken.contains(place) && !map.at(*place).terrain.meets(setup.closed);
    let mut sites: Vec<_> = mainland(map, setup).into_iter().filter(is_free).collect();
    if sites.len() < wanted {
        sites = map.places().filter(is_free).collect();
    }
    let (mut chosen, mut steps) = (Vec::new(), vec![u32::MAX; map.territories.len()]);
    approach(map, setup, &mut steps, taken.iter().copied());
    // The last of a part to be reached lies at its rim, and is the first to be chosen.
    while let Some(&site) = sites.iter().max_by_key(|site| steps[site.index()])
        && chosen.len() < wanted.min(sites.len())
    {
        approach(map, setup, &mut steps, [site]);
        chosen.push(site);
    }
    chosen.sort_unstable();
    chosen
}

/// The land of the part that has the most, where a part is what armies and fleets can get around in.
fn mainland(map: &TerritoryMap, setup: &Setup) -> Vec<Place> {
    let is_land = |place: &Place| !map.at(*place).terrain.meets(setup.closed);
    let (mut mainland, mut steps) = (Vec::new(), vec![u32::MAX; map.territories.len()]);
    for first in map.places().filter(is_land) {
        if steps[first.index()] == u32::MAX {
            let land: Vec<_> = approach(map, setup, &mut steps, [first]).into_iter().filter(is_land).collect();
            mainland = std::cmp::max_by_key(land, mainland, Vec::len);
        }
    }
    mainland
}

/// Lowers each territory's steps to those from the nearest start. Gives the territories that changed, nearest first.
fn approach(
    map: &TerritoryMap,
    setup: &Setup,
    steps: &mut [u32],
    starts: impl IntoIterator<Item = Place>,
) -> Vec<Place> {
    let impassable = setup.closed.without(setup.navigable);
    let (mut changed, mut frontier) = (Vec::new(), starts.into_iter().map(|at| (at, 0)).collect::<VecDeque<_>>());
    while let Some((place, distance)) = frontier.pop_front() {
        if distance < steps[place.index()] && !map.at(place).terrain.meets(impassable) {
            steps[place.index()] = distance;
            changed.push(place);
            frontier.extend(map.at(place).borders.iter().map(|beside| (*beside, distance + 1)));
        }
    }
    changed
}
