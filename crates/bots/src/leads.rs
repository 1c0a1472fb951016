//! Where to look for an enemy when none is known, going by a grid's outline alone.

use daymarch_engine::{FactionId, Lens, Place};

/// How many places are tried in search of an unexplored one.
const TRIES: u32 = 64;

/// A lead lapses after some turns, so that one that cannot be reached holds nobody for ever.
pub fn lead(lens: Lens<'_>, faction: FactionId) -> Option<Place> {
    let (world, board, grid) = (lens.world(), lens.board(), lens.board().grid()?);
    let spell = world.turn() / ((board.slots() as u32).isqrt() / 2).clamp(8, 40);
    let camps: Vec<_> = world.units_of(faction).map(|unit| grid.coordinates(world.unit(unit).at)).collect();
    let mean =
        |of: fn(&(u32, u32)) -> u32| camps.iter().map(of).map(u64::from).sum::<u64>().checked_div(camps.len() as u64);
    let (x, y) = (mean(|at| at.0)? as u32, mean(|at| at.1)? as u32);

    // The centre comes first, since whoever else goes there is met; then the side opposite home.
    let first = [grid.at(grid.width / 2, grid.height / 2), grid.at(grid.width - 1 - x, grid.height - 1 - y)];
    let scattered = (spell..spell + TRIES).map(|nth| Place(scatter(nth, board.slots() as u32)));
    let places = first.into_iter().flatten().filter(|_| spell == 0).chain(scattered);
    let mut places = places.filter(|place| board.contains(*place));
    places.clone().find(|place| !lens.knows(*place)).or_else(|| places.next())
}

/// The `nth` of a sequence that spreads evenly over `0..bound`: multiples of the golden ratio.
fn scatter(nth: u32, bound: u32) -> u32 {
    ((u64::from((nth + 1).wrapping_mul(0x9e37_79b9)) * u64::from(bound)) >> 32) as u32
}
