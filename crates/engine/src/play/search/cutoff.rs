//! Proofs that a goal is cut off, which take far less than settling every place that can be got to.
//!
//! They read only through the lens. Where none succeeds, the search goes on.

use rustc_hash::FxHashSet;

use super::Bounds;
use super::flood::{Flood, FloodScratch};
use crate::model::{Link, Place};
use crate::play::step::Mover;
use crate::state::Lens;

/// The most places that a goal can be shut in with, for that to be shown step by step.
const POCKET: usize = 200;
/// The most places that a unit can be shut in with, for that to be shown without flooding all the rest.
const ISLAND: usize = 40_000;

#[derive(Default)]
pub(super) struct Cutoff {
    pocket: Vec<Place>,
    pocketed: FxHashSet<Place>,
    plain: FloodScratch,
}

impl Cutoff {
    /// If so, no way leads from the start to the goal.
    #[inline(never)]
    pub fn parts(&mut self, lens: Lens<'_>, mover: &Mover, bounds: Bounds, start: Place, goal: Place) -> bool {
        if self.is_shut_in(lens, mover, bounds, start, goal) {
            return true;
        }
        let Some(grid) = lens.board().grid() else { return false };
        let mut flood = Flood { plain: &mut self.plain, lens, mover, bounds, grid, mark: grid.coordinates(goal) };
        // The unit may stand where it could not enter.
        let outward = flood.misses(grid.neighbours(start).map(|(_, next)| next), ISLAND);
        flood.mark = grid.coordinates(start);
        outward.or_else(|| flood.misses([goal], usize::MAX)) == Some(true)
    }

    /// Takes every step that leads toward the goal, whatever bars the others: ground, units or zones of control.
    fn is_shut_in(&mut self, lens: Lens<'_>, mover: &Mover, bounds: Bounds, start: Place, goal: Place) -> bool {
        self.pocket.clear();
        self.pocketed.clear();
        self.pocket.push(goal);
        for next in 0..POCKET {
            let Some(&to) = self.pocket.get(next) else { return !self.pocketed.contains(&start) };
            for out in lens.board().links(to) {
                let inward = Link { from: out.to, to, direction: None, edge: out.edge };
                if !self.pocketed.contains(&out.to) && bounds.step(lens, mover, inward).is_ok() {
                    self.pocketed.insert(out.to);
                    self.pocket.push(out.to);
                }
            }
        }
        false
    }
}
