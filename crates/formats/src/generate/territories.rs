//! Territories, made from a world of hexes by moving each a little and closing some borders.

use daymarch_engine::Place;

use super::noise::Noise;
use crate::draft::Landscape::{self, *};
use crate::draft::{Setup, Sketch, Territory, TerritoryMap, neighbours, places};

/// The distance between neighbours, in the units of a `position`.
const PITCH: u32 = 100;
/// One in so many borders between north and south is closed.
const CLOSED: u32 = 3;

/// `kinds` is what each place is known for: its settlement, or else its ground.
pub(super) fn territory_map(sketch: &Sketch, kinds: &[Landscape], setup: &Setup, noise: Noise) -> TerritoryMap {
    let grid = &sketch.grid;
    let is_open = |place: Place| sketch.lacks(place, setup.closed);
    let is_like = |a: Place, b: Place| {
        is_open(a) == is_open(b) && sketch.has(a, setup.navigable) == sketch.has(b, setup.navigable)
    };
    // A border is closed only between like places that a third such joins, so no way is cut.
    let is_closed = |a: Place, b: Place| {
        let is_detour = |via: Place| grid.distance(via, b) == 1 && is_like(via, a);
        grid.coordinates(a).0 == grid.coordinates(b).0
            && noise.roll(a.min(b).0, CLOSED) == 0
            && is_like(a, b)
            && neighbours(grid, a).any(is_detour)
    };
    // A position has a limit, which a very long map must keep to.
    let pitch = PITCH.min(900_000 / grid.width.max(grid.height));
    let (across, down) = (noise.fork("across"), noise.fork("down"));
    let territory = |place: Place| {
        let (column, row) = grid.coordinates(place);
        let astray = |noise: Noise| noise.roll(place.0, pitch / 3 + 1);
        let position = [column * pitch + astray(across), row * pitch + column % 2 * pitch / 2 + astray(down)];
        Territory {
            id: format!("{}{}", letters(column), row + 1),
            name: None,
            terrain: sketch.terrain[place.index()].unwrap_or_default(),
            value: if is_open(place) { value(kinds[place.index()]) } else { 0 },
            position: Some(position.map(|at| at as i32)),
            outline: Vec::new(),
            borders: neighbours(grid, place).filter(|beside| !is_closed(place, *beside)).collect(),
        }
    };
    TerritoryMap { territories: places(grid).map(territory).collect() }
}

fn value(kind: Landscape) -> u32 {
    match kind {
        Capital => 4,
        _ if kind.is_settlement() => 3,
        _ if kind.is_water() => 0,
        Open => 2,
        _ => 1,
    }
}

/// A column as a spreadsheet names it: `a` to `z`, then `aa`.
fn letters(column: u32) -> String {
    let last = char::from(b'a' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
