//! Giving each start a faction, with land, enemies and units.

use daymarch_engine::Place;
use daymarch_engine::model::Words;

use super::deployment::{Berth, Deployment, Placement};
use super::regions::{Region, Regions};
use super::{FactionValues, Setup, Sketch, neighbours, patches};

/// The ids of the first factions. Pictures draw each in the colour that it names.
const COLOURS: [&str; 8] = ["red", "blue", "yellow", "purple", "green", "orange", "cyan", "black"];
/// With more factions than this each fights only its neighbours, or stances would fill the file.
const FREE_FOR_ALL: usize = 8;
/// A ship gets no berth on fewer places of water than this, unless the map has nothing larger.
pub(crate) const POND: usize = 8;

#[derive(Clone, Copy)]
pub(crate) enum Strength {
    /// The game's starting units for each faction, as far as they fit near its start.
    Starting,
    /// So many units in all, for which the map must have room.
    Total(usize),
}

pub(super) struct Side<'s> {
    pub id: String,
    pub name: Option<String>,
    /// Sorted.
    pub owns: Vec<Place>,
    pub allies: Vec<usize>,
    pub enemies: Vec<usize>,
    pub values: &'s FactionValues,
    pub units: Vec<Placement<'s>>,
}

/// A side for each of the sketch's starts.
pub(super) fn populate<'s>(sketch: &Sketch, setup: &'s Setup, radius: u32, strength: Strength) -> Vec<Side<'s>> {
    let regions = Regions::divide(sketch, setup);
    let is_firm = |place: &Place| sketch.lacks(*place, setup.unfit);
    let room = |places: &[Place]| places.iter().copied().filter(is_firm).count().saturating_mul(setup.stack());
    let quotas: Vec<_> = match strength {
        Strength::Starting => regions.all.iter().map(|own| room(&own.mainland).min(setup.starting_units)).collect(),
        Strength::Total(total) => {
            let whole = |own: &Region| room(&own.mainland).saturating_add(room(&own.outlands));
            share(total, &regions.all.iter().map(whole).collect::<Vec<_>>())
        }
    };
    let seaways = seaways(sketch, setup);
    let mut deployment = Deployment::new(setup, sketch.grid.cells());

    let side = |(index, (region, quota)): (usize, (&Region, usize))| {
        let start = sketch.starts[index].at;
        let is_near = |place: &Place| sketch.grid.distance(start, *place) <= radius;
        // Units keep off the frontier while there is room, so that no battle begins before an order is given.
        let is_inside = |place: Place| neighbours(&sketch.grid, place).all(|beside| regions.of(beside) == index);
        let is_home = |place: &Place| *place == start || is_near(place) && is_inside(*place);
        let (mut sites, far): (Vec<_>, Vec<_>) = region.mainland.iter().copied().filter(is_firm).partition(is_home);
        let berth = |quay: &Place| {
            let is_own_sea = |water: &Place| seaways[water.index()] && regions.of(*water) == index;
            Some(Berth { quay: *quay, water: neighbours(&sketch.grid, *quay).find(is_own_sea)? })
        };
        let mut berths: Vec<_> = sites.iter().filter_map(berth).collect();
        if berths.is_empty() {
            berths.extend(far.iter().find_map(berth));
        }
        let lacking = quota.div_ceil(setup.stack()).saturating_sub(sites.len());
        sites.extend(far.into_iter().chain(region.outlands.iter().copied().filter(is_firm)).take(lacking));
        let units = deployment.raise(quota, &sites, &berths);

        // With no ships, a town on an island would keep its owner from ever being conquered.
        let islands = region.outlands.iter().filter(|_| setup.navigable != Words::NONE);
        let held = region.mainland.iter().chain(islands).copied().filter(is_near);
        let held = held.filter(|_| !setup.garrisoned).chain(units.iter().map(|unit| unit.at));
        let mut owns: Vec<_> = held.filter(|place| sketch.has(*place, setup.owned)).collect();
        owns.sort_unstable();
        owns.dedup();
        let enemies = match regions.all.len() {
            few @ ..=FREE_FOR_ALL => (0..few).filter(|other| *other != index).collect(),
            _ => region.neighbours.iter().copied().collect(),
        };
        Side {
            id: faction_id(index),
            name: sketch.starts[index].name.clone(),
            owns,
            allies: Vec::new(),
            enemies,
            values: &setup.faction_values,
            units,
        }
    };
    regions.all.iter().zip(quotas).enumerate().map(side).collect()
}

/// The id of a faction that the map does not name.
pub(crate) fn faction_id(index: usize) -> String {
    COLOURS.get(index).map_or_else(|| format!("side-{}", index + 1), |colour| (*colour).to_owned())
}

/// Divides a total as evenly as the limits allow.
fn share(mut total: usize, limits: &[usize]) -> Vec<usize> {
    let mut smallest_first: Vec<_> = (0..limits.len()).collect();
    smallest_first.sort_by_key(|index| limits[*index]);
    let mut shares = vec![0; limits.len()];
    for (served, index) in smallest_first.into_iter().enumerate() {
        shares[index] = limits[index].min(total / (limits.len() - served));
        total -= shares[index];
    }
    shares
}

/// Whether each cell is water on which a ship has somewhere to go.
fn seaways(sketch: &Sketch, setup: &Setup) -> Vec<bool> {
    let waters = patches(&sketch.grid, |place| sketch.has(place, setup.navigable));
    let least = waters.iter().map(Vec::len).max().unwrap_or(0).clamp(2, POND);
    let mut seaways = vec![false; sketch.grid.cells()];
    for place in waters.iter().filter(|water| water.len() >= least).flatten() {
        seaways[place.index()] = true;
    }
    seaways
}

#[cfg(test)]
mod tests {
    use super::share;

    #[test]
    fn what_a_small_region_cannot_hold_goes_to_the_others() {
        assert_eq!(share(20, &[30, 3, 30]), [8, 3, 9]);
        assert_eq!(share(12, &[3, 6, 3]), [3, 6, 3]);
    }
}
