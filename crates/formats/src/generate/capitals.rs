//! Where the factions start.

use daymarch_engine::Place;
use daymarch_engine::model::Grid;

use super::noise::Noise;

const PLACES_PER_UNIT: u32 = 5;

/// A capital in each plot of a lattice, and about how far apart they are.
///
/// The lattice is only as large as the armies need, so that rivals are near even on a vast map.
pub(super) fn place(grid: &Grid, factions: u32, units: u32, nearest: u32, noise: Noise) -> (Vec<Place>, u32) {
    let balanced = (f64::from(factions) * f64::from(grid.width) / f64::from(grid.height)).sqrt().round() as u32;
    let rows = factions.div_ceil(balanced.clamp(1, grid.width)).min(grid.height);
    let columns = factions.div_ceil(rows);
    let wanted = (units / factions * PLACES_PER_UNIT).isqrt().max(nearest);
    let [width, height] =
        [(grid.width, columns), (grid.height, rows)].map(|(length, plots)| length.min(plots.saturating_mul(wanted)));

    let mut capitals = Vec::new();
    for row in 0..rows {
        let in_row = part(factions, row + 1, rows) - part(factions, row, rows);
        for column in 0..in_row {
            let key = capitals.len() as u32;
            let x = (grid.width - width) / 2 + within(width, column, in_row, noise.fork("x"), key);
            let y = (grid.height - height) / 2 + within(height, row, rows, noise.fork("y"), key);
            capitals.extend(grid.at(x, y));
        }
    }
    (capitals, (width / columns).max(height / rows))
}

/// A point in the middle third of one of a length's plots.
fn within(length: u32, plot: u32, plots: u32, noise: Noise, key: u32) -> u32 {
    let first = part(length, plot, plots);
    let size = part(length, plot + 1, plots) - first;
    first + size / 3 + noise.roll(key, size.div_ceil(3))
}

fn part(whole: u32, times: u32, over: u32) -> u32 {
    (u64::from(whole) * u64::from(times) / u64::from(over)) as u32
}
