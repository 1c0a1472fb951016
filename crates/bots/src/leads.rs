//! Where to look for an enemy when none is known, going by the board's outline alone.

use daymarch_engine::model::Grid;
use daymarch_engine::{Id, Lens, Place};

/// How many places are tried in search of an unexplored one.
const TRIES: u32 = 64;
/// How far from home the outriders look.
const OUTRIDE: u32 = 40;

/// Leads lapse after some turns, so that one that cannot be reached holds nobody for ever.
pub(super) struct Leads {
    main: Option<Place>,
    /// On a board so wide that its far side is no guide to the neighbours: places all round home.
    outriders: Vec<Place>,
}

impl Leads {
    /// `home` is where the faction is settled, and `hinterlands` is land that its enemies are known to own.
    pub fn guess(lens: Lens<'_>, home: &[Place], hinterlands: &[Place]) -> Self {
        let board = lens.board();
        let span = (board.slots() as u32).isqrt();
        let season = lens.world().turn() / (span / 2).clamp(8, 40);
        let home = board.grid().and_then(|grid| Some((grid, middle(grid, home)?)));

        // The centre comes first, since whoever else goes there is met; then the side opposite home.
        let first = home.filter(|_| season == 0).map(|(grid, [x, y])| {
            [grid.at(grid.width / 2, grid.height / 2), grid.at(grid.width - 1 - x, grid.height - 1 - y)]
        });
        let scattered = (season..season + TRIES).map(|nth| Place(scatter(nth, board.slots() as u32)));
        let places = first.unwrap_or_default().into_iter().flatten().chain(scattered);
        let mut places = places.filter(|place| board.contains(*place));
        // What holds that land must be near it, in the unexplored.
        let beyond =
            || hinterlands.iter().flat_map(|place| board.neighbours(*place)).filter(|place| !lens.knows(*place));
        let border = beyond().nth(scatter(season, beyond().count() as u32) as usize);
        let main = border.or_else(|| places.clone().find(|place| !lens.knows(*place))).or_else(|| places.next());

        let outriders = home.filter(|_| span > 2 * OUTRIDE).map(|(grid, home)| around(grid, home, season));
        Self { main, outriders: outriders.unwrap_or_default() }
    }

    /// A unit follows the same lead from turn to turn, since its id picks it.
    pub fn of(&self, unit: &Id) -> Option<Place> {
        let key: usize = unit.folded().bytes().map(usize::from).sum();
        self.outriders.get(key % (self.outriders.len() + 1)).copied().or(self.main)
    }
}

/// The `nth` of a sequence that spreads evenly over `0..bound`: multiples of the golden ratio.
fn scatter(nth: u32, bound: u32) -> u32 {
    ((u64::from((nth + 1).wrapping_mul(0x9e37_79b9)) * u64::from(bound)) >> 32) as u32
}

fn middle(grid: &Grid, places: &[Place]) -> Option<[u32; 2]> {
    let cells = places.iter().map(|place| grid.coordinates(*place));
    let (x, y) = cells.fold((0, 0), |(x, y), (column, row)| (x + u64::from(column), y + u64::from(row)));
    let mean = |sum: u64| sum.checked_div(places.len() as u64).map(|mean| mean as u32);
    Some([mean(x)?, mean(y)?])
}

/// Places at the eight points of the compass, farther out each season.
fn around(grid: &Grid, [x, y]: [u32; 2], season: u32) -> Vec<Place> {
    let reach = OUTRIDE.saturating_mul(season + 1);
    let spread = |at: u32, size: u32| [at.saturating_sub(reach), at, at.saturating_add(reach).min(size - 1)];
    let cells = spread(x, grid.width).into_iter().flat_map(|x| spread(y, grid.height).map(|y| [x, y]));
    cells.filter(|at| *at != [x, y]).filter_map(|[x, y]| grid.at(x, y)).collect()
}
