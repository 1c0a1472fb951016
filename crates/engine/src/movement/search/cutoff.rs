//! Proofs that a goal is cut off, which take far less than settling every place that can be got to.
//!
//! Both work back from the goal, and read only through the lens. Where neither succeeds, the search goes on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Bounds;
use crate::board::{Edge, Grid, Link, Wrap};
use crate::fog::PlaceSet;
use crate::movement::Mover;
use crate::rules::{Relation, bitmap, ones};
use crate::{Lens, Place};

/// The most places that a goal can be shut in with, for that to be shown step by step.
const POCKET: usize = 400;

#[derive(Default)]
pub(super) struct Cutoff {
    pocket: Vec<Place>,
    pocketed: FxHashSet<Place>,
    /// By kind of terrain: a [bit] for each edge and owner with which it can be entered.
    passable: Vec<u32>,
    /// By word, once it has been asked for: the places that might be entered, and that the flood has not covered.
    dry: Vec<Option<u64>>,
    /// Parts of rows that the flood has come up to, as a first place and a length, by their distance from the start's row.
    shores: BinaryHeap<(Reverse<u32>, u32, u32)>,
}

impl Cutoff {
    /// If so, no way leads from the start to the goal.
    #[inline(never)]
    pub fn parts(&mut self, lens: Lens<'_>, mover: &Mover, bounds: Bounds, start: Place, goal: Place) -> bool {
        let is_island = |cutoff: &mut Self, grid| Flood { cutoff, lens, mover, bounds, grid, start }.misses(goal);
        self.is_shut_in(lens, mover, bounds, start, goal)
            || lens.board().grid().is_some_and(|grid| is_island(self, grid))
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

const fn bit(edge: Edge, owner: Relation) -> u32 {
    1 << (edge.number() * Relation::WORDS.len() + owner as usize)
}

/// A flood over the ground alone, by whole runs of places in a row. It enters whatever some step might.
struct Flood<'f> {
    cutoff: &'f mut Cutoff,
    lens: Lens<'f>,
    mover: &'f Mover,
    bounds: Bounds,
    grid: &'f Grid,
    start: Place,
}

impl Flood<'_> {
    /// Whether it comes nowhere beside the start.
    fn misses(&mut self, goal: Place) -> bool {
        self.prepare();
        self.come_to(goal.index()..goal.index() + 1);
        while let Some((_, first, length)) = self.cutoff.shores.pop() {
            let mut shore = first as usize..(first + length) as usize;
            if shore.contains(&self.start.index()) {
                return false;
            }
            while let Some(seed) = self.first(shore.clone(), true) {
                let run = self.cover(seed);
                if run.contains(&self.start.index()) {
                    return false;
                }
                shore.start = run.end;
                self.spill(run);
            }
        }
        true
    }

    fn prepare(&mut self) {
        let (lens, mover, board) = (self.lens, self.mover, self.lens.board());
        let may_enter = |kind, edge, owner| {
            (0..1u16 << lens.rules().vocabulary.links.len()).any(|links| {
                let toll = mover.profile.tariff.linked_toll(kind, edge, owner, links as u8);
                toll.cost.is_ok_and(|cost| mover.pays(lens, mover.profile.allowance, cost, toll.strands.is_some()))
            })
        };
        let passable = |kind| {
            let cases = Edge::ALL.into_iter().flat_map(|edge| Relation::WORDS.map(|(_, owner)| (edge, owner)));
            cases
                .filter(|(edge, owner)| may_enter(kind, *edge, *owner))
                .map(|(edge, owner)| bit(edge, owner))
                .sum::<u32>()
        };
        self.cutoff.passable.clear();
        self.cutoff.passable.extend((0..board.palette().len()).map(passable));
        self.cutoff.dry.clear();
        self.cutoff.dry.resize(board.slots().div_ceil(64), None);
        self.cutoff.shores.clear();
    }

    /// Covers the whole run that a dry place is in.
    fn cover(&mut self, seed: usize) -> Range<usize> {
        let width = self.grid.width as usize;
        let row = seed / width * width..(seed / width + 1) * width;
        let start = self.last_wet(row.start..seed).map_or(row.start, |wet| wet + 1);
        let run = start..self.first(seed..row.end, false).unwrap_or(row.end);
        PlaceSet::span(run.clone()).for_each(|(word, bits)| *self.dry(word) &= !bits);
        run
    }

    /// A run touches what is straight above and below it, and the neighbours of its two ends.
    fn spill(&mut self, run: Range<usize>) {
        let (width, cells) = (self.grid.width as usize, self.grid.cells());
        let shifted =
            [run.start + cells - width, run.start + width].map(|start| start % cells..start % cells + run.len());
        let is_inside = [run.start >= width, run.start + width < cells];
        for (beside, is_inside) in shifted.iter().zip(is_inside) {
            if is_inside || self.grid.wrap == Wrap::Both {
                self.come_to(beside.clone());
            }
        }
        for end in [run.start, run.end - 1] {
            for next in self.lens.board().around(Place(end as u32)).iter().map(|next| next.index()) {
                if !shifted.iter().any(|beside| beside.contains(&next)) {
                    self.come_to(next..next + 1);
                }
            }
        }
    }

    fn come_to(&mut self, shore: Range<usize>) {
        if shore.contains(&self.start.index()) || self.first(shore.clone(), true).is_some() {
            let rows = (shore.start as u32 / self.grid.width).abs_diff(self.start.0 / self.grid.width);
            self.cutoff.shores.push((Reverse(rows), shore.start as u32, shore.len() as u32));
        }
    }

    /// The first of some places that is dry, or that is not.
    fn first(&mut self, places: Range<usize>, is_dry: bool) -> Option<usize> {
        if places.is_empty() {
            return None;
        }
        PlaceSet::span(places).find_map(|(word, bits)| {
            let dry = *self.dry(word);
            Some(word as usize * 64 + ones(bits & if is_dry { dry } else { !dry }).next()?)
        })
    }

    fn last_wet(&mut self, places: Range<usize>) -> Option<usize> {
        if places.is_empty() {
            return None;
        }
        let last =
            |(word, bits): (u32, u64)| Some(word as usize * 64 + (bits & !*self.dry(word)).checked_ilog2()? as usize);
        PlaceSet::span(places).rev().find_map(last)
    }

    #[inline]
    fn dry(&mut self, word: u32) -> &mut u64 {
        let bits = self.cutoff.dry[word as usize].unwrap_or_else(|| self.enterable(word));
        self.cutoff.dry[word as usize].insert(bits)
    }

    #[inline(never)]
    fn enterable(&self, word: u32) -> u64 {
        let (lens, board, passable) = (self.lens, self.lens.board(), &self.cutoff.passable[..]);
        let (known, outdated) = lens.known_word(word);
        // Most places have no owner and no edge, and are as they were last seen.
        let (mut open, edged) = board.sift(word, |kind| passable[kind] & bit(Edge::default(), Relation::Nobody) != 0);
        let owned = bitmap(lens.world().owners(word), Option::is_some);
        for odd in ones(known & (edged | owned | outdated | self.mover.covered_word(word))) {
            let place = Place(word * 64 + odd as u32);
            if board.contains(place) {
                let (all, owner) = (board.edges_of(place), self.mover.tenure(lens, place));
                let edges = Edge::ALL.into_iter().filter(|edge| edge.number() & !all.number() == 0);
                let cases: u32 = edges.map(|edge| bit(edge, owner)).sum();
                open = open & !(1 << odd) | u64::from(passable[board.kind(place)] & cases != 0) << odd;
            }
        }
        let ventures = known != u64::MAX && (self.bounds.guess.is_some() || self.mover.profile.tariff.blind.is_some());
        open & known | if ventures { board.sift(word, |_| true).0 & !known } else { 0 }
    }
}
