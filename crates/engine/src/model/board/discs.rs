//! The places around each of very many centres, from offsets that are worked out once.

use std::ops::Range;

use super::Board;
use crate::model::id::Place;

/// Discs of one radius.
pub(crate) struct Discs<'b> {
    board: &'b Board,
    radius: u32,
    /// By parity, on a grid with no holes.
    stencils: Option<[Stencil; 2]>,
}

struct Stencil {
    /// Each with its distance, the nearest first.
    offsets: Vec<(i32, u32)>,
    /// The same as runs of consecutive places, each with its length.
    runs: Vec<(i32, usize)>,
}

impl<'b> Discs<'b> {
    pub fn new(board: &'b Board, radius: u32) -> Self {
        let stencils = board.grid().filter(|_| !board.has_holes).map(|grid| {
            [0, 1].map(|parity| {
                let (model, centre, offset) = grid.model(parity, radius);
                let disc = model.disc(centre, radius).into_iter();
                let mut offsets: Vec<_> = disc.map(|(place, distance)| (offset(place), distance)).collect();
                offsets.sort_unstable();
                let runs = offsets.chunk_by(|a, b| a.0 + 1 == b.0).map(|run| (run[0].0, run.len())).collect();
                offsets.sort_by_key(|(_, distance)| *distance);
                Stencil { offsets, runs }
            })
        });
        Self { board, radius, stencils }
    }

    fn stencil(&self, centre: Place) -> Option<&Stencil> {
        Some(&self.stencils.as_ref()?[self.board.grid()?.inner_parity(centre, self.radius)?])
    }

    /// Replaces `places` with those of a disc and their distances, the nearest first.
    pub fn list(&self, centre: Place, places: &mut Vec<(Place, u32)>) {
        let Some(stencil) = self.stencil(centre) else {
            *places = self.board.disc(centre, self.radius);
            return places.sort_by_key(|(_, distance)| *distance);
        };
        places.clear();
        places
            .extend(stencil.offsets.iter().map(|(by, distance)| (Place(centre.0.wrapping_add_signed(*by)), *distance)));
    }

    /// Visits a disc as runs of its places' indexes.
    pub fn runs(&self, centre: Place, mut visit: impl FnMut(Range<usize>)) {
        let mut run = |first: usize, length| visit(first..first + length);
        match self.stencil(centre) {
            Some(stencil) => {
                stencil.runs.iter().for_each(|(by, length)| run(centre.0.wrapping_add_signed(*by) as usize, *length));
            }
            None => self.board.disc(centre, self.radius).iter().for_each(|(place, _)| run(place.index(), 1)),
        }
    }
}
