//! Sea and land, and what grows on it.

use daymarch_engine::Place;
use daymarch_engine::model::{Grid, Tiling};

use super::noise::Noise;
use crate::draft::Landscape::{self, *};
use crate::draft::{neighbours, patches, places};

/// The shares of the map, in percent, on which a game may let no unit start.
const SEA: usize = 27;
const MOUNTAIN: usize = 6;
const SWAMP: usize = 3;
/// Water of fewer places than this is a lake.
const LAKE: usize = 24;

/// The landscape and height of each cell. At least `needed` cells are firm, and capitals are open.
pub(super) fn shape(
    grid: &Grid,
    capitals: &[Place],
    spacing: u32,
    needed: usize,
    noise: Noise,
) -> (Vec<Landscape>, Vec<f32>) {
    let wavelength = (grid.width.min(grid.height) as f32 / 2.5).clamp(5.0, 22.0);
    let field = |purpose, wavelength| {
        let noise = noise.fork(purpose);
        places(grid).map(|place| noise.rolling(centre(grid, place), wavelength)).collect::<Vec<_>>()
    };
    let (mut heights, folds, rain) = (field("height", wavelength), field("folds", 11.0), field("rain", 6.0));
    sink_rim(grid, &mut heights);
    raise_homelands(grid, &mut heights, capitals, spacing);

    // A crowded world gives up its wilderness, and keeps some slack for uneven regions.
    let (cells, wild) = (grid.cells(), SEA + MOUNTAIN + SWAMP);
    let spare = (cells * wild / 100).min((cells - needed) * 2 / 3);
    let mut ground = vec![Open; cells];
    let mut turn = |from, to, count, rank: &dyn Fn(usize) -> f32| convert(&mut ground, from, to, count, rank);
    // Ranges follow the lines along which the folds cross their mean.
    let ridge = |at: usize| (folds[at] - 0.5).abs() - heights[at] * 0.3;
    turn(Open, Sea, spare * SEA / wild, &|at| heights[at]);
    turn(Open, Mountain, spare * MOUNTAIN / wild, &ridge);
    turn(Open, Swamp, spare * SWAMP / wild, &|at| heights[at] - rain[at] * 0.6);
    turn(Open, Hills, cells * 12 / 100, &ridge);
    turn(Hills, WoodedHills, cells * 4 / 100, &|at| -rain[at]);
    turn(Open, Forest, cells * 14 / 100, &|at| -rain[at]);
    turn(Open, Desert, cells * 5 / 100, &|at| rain[at]);

    // A capital that a range closed in would leave its faction no land to start on.
    for (place, _) in capitals.iter().flat_map(|capital| grid.disc(*capital, (spacing / 4).clamp(1, 5))) {
        if ground[place.index()] == Mountain {
            ground[place.index()] = Hills;
        }
    }
    capitals.iter().for_each(|capital| ground[capital.index()] = Open);
    let waters = patches(grid, |place| ground[place.index()] == Sea);
    for place in waters.iter().filter(|water| water.len() < LAKE).flatten() {
        ground[place.index()] = Shallows;
    }
    (ground, heights)
}

/// Tells the sea beside land from the open sea.
pub(super) fn mark_coasts(grid: &Grid, ground: &mut [Landscape]) {
    for place in places(grid) {
        if ground[place.index()] == Sea && neighbours(grid, place).any(|beside| !ground[beside.index()].is_water()) {
            ground[place.index()] = Coast;
        }
    }
}

/// Where a cell lies, with its neighbours one unit away.
fn centre(grid: &Grid, place: Place) -> (f32, f32) {
    let (column, row) = grid.coordinates(place);
    match grid.tiling {
        Tiling::OddQ | Tiling::EvenQ => (column as f32 * 0.866, row as f32 + (column % 2) as f32 * 0.5),
        Tiling::OddR | Tiling::EvenR => (column as f32 + (row % 2) as f32 * 0.5, row as f32 * 0.866),
        Tiling::Square => (column as f32, row as f32),
    }
}

/// Lowers the map's edge, so that coasts are longer and seas join up.
fn sink_rim(grid: &Grid, heights: &mut [f32]) {
    let rim = (grid.width.min(grid.height) as f32 / 6.0).clamp(1.0, 10.0);
    for (place, height) in places(grid).zip(heights) {
        let (column, row) = grid.coordinates(place);
        let inland = column.min(row).min(grid.width - 1 - column).min(grid.height - 1 - row);
        *height -= 0.25 * (1.0 - inland as f32 / rim).max(0.0);
    }
}

/// Draws the land around each capital toward a height that is dry, but not a peak.
fn raise_homelands(grid: &Grid, heights: &mut [f32], capitals: &[Place], spacing: u32) {
    let radius = (spacing / 2).clamp(1, 40);
    for (place, distance) in capitals.iter().flat_map(|capital| grid.disc(*capital, radius)) {
        let height = &mut heights[place.index()];
        *height += (0.55 - *height) * (1.0 - distance as f32 / (radius + 1) as f32);
    }
}

/// Changes the `count` cells of one kind that rank lowest into another.
fn convert(ground: &mut [Landscape], from: Landscape, to: Landscape, count: usize, rank: &dyn Fn(usize) -> f32) {
    let mut ranked: Vec<_> = (0..ground.len()).filter(|at| ground[*at] == from).map(|at| (rank(at), at)).collect();
    if count < ranked.len() {
        ranked.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
    ranked.iter().take(count).for_each(|(_, at)| ground[*at] = to);
}
