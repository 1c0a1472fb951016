//! A flood over the ground of a grid, by whole runs of places in a row. It enters whatever some step might, so
//! where it does not come, no way does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Bounds;
use crate::model::{Edge, Grid, Place, Relation, Wrap, ones};
use crate::play::step::Mover;
use crate::state::{Lens, PlaceSet};

#[derive(Default)]
pub(super) struct FloodScratch {
    /// By kind of terrain: a [case] for each edge and owner with which it can be entered.
    passable: Vec<u32>,
    /// By kind: whether that is so with no edge and no owner, as most places have.
    ordinary: Vec<bool>,
    /// The edges that may open a kind of which that is not so.
    openers: Edge,
    /// By word, once it has been asked for: the places that might be entered, and that the flood has not covered.
    dry: Vec<Option<u64>>,
    /// What the flood has come up to: each a row, and the ends of some columns.
    shores: Vec<[u32; 3]>,
    /// Their indexes, under how far their rows are from the mark's.
    queue: BinaryHeap<Reverse<u64>>,
}

const fn case(edge: Edge, owner: Relation) -> u32 {
    1 << (edge.number() * Relation::WORDS.len() + owner as usize)
}

pub(super) struct Flood<'f> {
    pub plain: &'f mut FloodScratch,
    pub lens: Lens<'f>,
    pub mover: &'f Mover,
    pub bounds: Bounds,
    pub grid: &'f Grid,
    /// The column and the row that it makes for.
    pub mark: (u32, u32),
}

impl Flood<'_> {
    /// Whether, rising at some places, it comes nowhere beside its mark. It gives up once it has covered `most`.
    pub fn misses(&mut self, springs: impl IntoIterator<Item = Place>, most: usize) -> Option<bool> {
        self.prepare();
        springs.into_iter().for_each(|spring| self.come_to_place(spring));
        let mut room = most;
        while let Some(Reverse(next)) = self.plain.queue.pop() {
            let [row, mut from, to] = self.plain.shores[next as u32 as usize];
            if self.has_mark(row, &(from..to)) {
                return Some(false);
            }
            while let Some(seed) = self.first(row, from..to, true) {
                let run = self.cover(row, seed);
                if self.has_mark(row, &run) {
                    return Some(false);
                }
                (from, room) = (run.end, room.checked_sub(run.len())?);
                self.spill(row, run);
            }
        }
        Some(true)
    }

    fn has_mark(&self, row: u32, columns: &Range<u32>) -> bool {
        row == self.mark.1 && columns.contains(&self.mark.0)
    }

    fn prepare(&mut self) {
        let (lens, mover, board) = (self.lens, self.mover, self.lens.board());
        let may_enter = |kind, edge, owner| {
            (0..mover.profile.tariff.linkings).any(|links| {
                let toll = mover.profile.tariff.linked_toll(kind, edge, owner, links as u8);
                toll.cost.is_ok_and(|cost| mover.pays(lens, mover.profile.allowance, cost, toll.strands.is_some()))
            })
        };
        let passable = |kind| {
            let cases = Edge::ALL.into_iter().flat_map(|edge| Relation::WORDS.map(|(_, owner)| (edge, owner)));
            cases
                .filter(|(edge, owner)| may_enter(kind, *edge, *owner))
                .map(|(edge, owner)| case(edge, owner))
                .sum::<u32>()
        };
        self.plain.passable.clear();
        self.plain.passable.extend((0..board.palette().len()).map(passable));
        self.plain.ordinary.clear();
        self.plain
            .ordinary
            .extend(self.plain.passable.iter().map(|cases| cases & case(Edge::default(), Relation::Nobody) != 0));
        let opens = |road, river| {
            let mut kinds = self.plain.passable.iter().zip(&self.plain.ordinary);
            kinds.any(|(cases, is_ordinary)| !is_ordinary && cases & case(Edge { road, river }, Relation::Nobody) != 0)
        };
        self.plain.openers = Edge { road: opens(true, false) || opens(true, true), river: opens(false, true) };
        self.plain.dry.clear();
        self.plain.dry.resize(board.slots().div_ceil(64), None);
        self.plain.shores.clear();
        self.plain.queue.clear();
    }

    /// Covers the whole run that a dry place is in.
    fn cover(&mut self, row: u32, seed: u32) -> Range<u32> {
        let origin = row * self.grid.width;
        let last_wet = self
            .span(row, 0..seed + 1)
            .rev()
            .find_map(|(word, bits)| Some(word * 64 + (bits & !self.dry(word)).checked_ilog2()?));
        let end = self.first(row, seed..self.grid.width, false).unwrap_or(self.grid.width);
        let run = last_wet.map_or(0, |wet| wet + 1 - origin)..end;
        self.span(row, run.clone())
            .for_each(|(word, bits)| self.plain.dry[word as usize] = Some(self.dry(word) & !bits));
        run
    }

    /// A run touches what is straight above and below it, and the neighbours of its two ends.
    fn spill(&mut self, row: u32, Range { start, end }: Range<u32>) {
        let grid @ &Grid { width, height, wrap, .. } = self.grid;
        for down in [-1, 1] {
            let beside = i64::from(row) + down;
            let beside = if wrap == Wrap::Both { beside.rem_euclid(height.into()) } else { beside };
            if (0..height.into()).contains(&beside) {
                let left = start > 0 && grid.touches_across((start, row), (-1, down));
                let right = end < width && grid.touches_across((end - 1, row), (1, down));
                self.come_to(beside as u32, start - u32::from(left)..end + u32::from(right));
            }
        }
        let at_seam = |column: &u32| wrap != Wrap::None && (*column == 0 || *column == width - 1);
        for column in [start, end - 1].into_iter().filter(at_seam) {
            grid.neighbours(Place(row * width + column)).for_each(|(_, next)| self.come_to_place(next));
        }
    }

    fn come_to_place(&mut self, place: Place) {
        let (column, row) = self.grid.coordinates(place);
        self.come_to(row, column..column + 1);
    }

    fn come_to(&mut self, row: u32, columns: Range<u32>) {
        let from =
            if self.has_mark(row, &columns) { Some(columns.start) } else { self.first(row, columns.clone(), true) };
        if let Some(from) = from {
            let FloodScratch { shores, queue, .. } = self.plain;
            queue.push(Reverse(u64::from(row.abs_diff(self.mark.1)) << 32 | shores.len() as u64));
            shores.push([row, from, columns.end]);
        }
    }

    #[inline]
    fn span(&self, row: u32, columns: Range<u32>) -> impl DoubleEndedIterator<Item = (u32, u64)> + use<> {
        let origin = row as usize * self.grid.width as usize;
        PlaceSet::span(origin + columns.start as usize..origin + columns.end as usize)
    }

    /// The first of some columns that is dry, or that is not.
    #[inline(always)]
    fn first(&mut self, row: u32, columns: Range<u32>, is_dry: bool) -> Option<u32> {
        let origin = row * self.grid.width;
        let (mut at, end) = (origin + columns.start, origin + columns.end);
        while at < end {
            let dry = self.dry(at / 64);
            match (if is_dry { dry } else { !dry }) >> (at % 64) {
                0 => at = (at / 64 + 1) * 64,
                bits => return Some(at + bits.trailing_zeros() - origin).filter(|found| *found < columns.end),
            }
        }
        None
    }

    #[inline(always)]
    fn dry(&mut self, word: u32) -> u64 {
        self.plain.dry[word as usize].unwrap_or_else(|| {
            let bits = self.enterable(word);
            *self.plain.dry[word as usize].insert(bits)
        })
    }

    #[inline(never)]
    fn enterable(&self, word: u32) -> u64 {
        let (lens, board) = (self.lens, self.lens.board());
        let ((known, outdated), mut open) = (lens.known_word(word), board.flagged(word, &self.plain.ordinary));
        let edged = if open == u64::MAX { 0 } else { board.edged(word, self.plain.openers) & !open };
        for odd in ones(known & (edged | lens.world().owned(word) | outdated | self.mover.covered_word(word))) {
            let place = Place(word * 64 + odd as u32);
            open = open & !(1 << odd) | u64::from(board.contains(place) && self.may_enter(place)) << odd;
        }
        let ventures = known != u64::MAX && (self.bounds.guess.is_some() || self.mover.profile.tariff.blind.is_some());
        open & known | if ventures { board.outline(word) & !known } else { 0 }
    }

    fn may_enter(&self, place: Place) -> bool {
        let (board, owner) = (self.lens.board(), self.mover.tenure(self.lens, place));
        let over = |edge| self.plain.passable[board.kind(place)] & case(edge, owner) != 0;
        let needs_edge = || Edge::ALL.into_iter().any(over) && board.may_have_edges(place);
        over(Edge::default()) || needs_edge() && board.links(place).iter().any(|link| over(link.edge))
    }
}
