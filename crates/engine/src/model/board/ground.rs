//! Changing the ground, and the board as it looks to a faction that has missed a change.

use std::collections::BTreeSet;
use std::sync::Arc;

use imbl::OrdMap;

use super::links::Edge;
use super::{Board, Shape, Territory};
use crate::model::id::Place;
use crate::model::vocabulary::{Vocabulary, Words};

/// The ground as a faction last saw it, where that is no longer so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OldGround {
    /// Derived words included. Each must be in the board's palette.
    pub terrain: OrdMap<Place, Words>,
    /// Each border is here twice, under either place first, since a look at either corrects it.
    pub edges: OrdMap<(Place, Place), Edge>,
}

impl OldGround {
    pub fn is_empty(&self) -> bool {
        self.terrain.is_empty() && self.edges.is_empty()
    }

    pub fn remember_edge(&mut self, a: Place, b: Place, edge: Edge) {
        self.edges.extend([((a, b), edge), ((b, a), edge)]);
    }

    pub(crate) fn forget_edge(&mut self, a: Place, b: Place) {
        self.edges.remove(&(a, b));
        self.edges.remove(&(b, a));
    }

    /// Each border once, the lower place first.
    pub fn borders(&self) -> impl Iterator<Item = (Place, Place, Edge)> {
        self.edges.iter().map(|(&(a, b), &edge)| (a, b, edge)).filter(|(a, b, _)| a < b)
    }
}

impl Board {
    /// The board as a faction remembers it. It shares all its tables with the true board.
    pub(crate) fn remembered_as(&self, old: &OldGround) -> Self {
        Self { remembered: Some(old.clone()), ..self.clone() }
    }

    pub(super) fn kind_of(&self, words: Words) -> Option<usize> {
        self.palette.iter().position(|known| *known == words)
    }

    /// The index of some terrain in the palette, to which it is added if it is new.
    pub fn admit(&mut self, words: Words) -> usize {
        self.kind_of(words).unwrap_or_else(|| {
            Arc::make_mut(&mut self.palette).push(words);
            self.palette.len() - 1
        })
    }

    /// A place's written words, and those that it gets from the written words around it.
    pub(super) fn with_shores(&self, vocabulary: &Vocabulary, place: Place, written: impl Fn(Place) -> Words) -> Words {
        let mut words = written(place);
        for shore in &vocabulary.shores {
            let has = |(near, steps): &(Place, u32)| *steps > 0 && written(*near).meets(shore.beside);
            let count = || self.disc(place, shore.within).into_iter().filter(has).count();
            if words.meets(shore.terrain) && shore.admits(count(), self.directions().len()) {
                words |= shore.word;
            }
        }
        words
    }

    /// Gives each place that has changed, be it only in a derived word, with what it was.
    pub(crate) fn set_terrain(
        &mut self,
        vocabulary: &Vocabulary,
        places: &[Place],
        words: Words,
    ) -> Vec<(Place, Words)> {
        let (derived, shores) = (vocabulary.derived(), &vocabulary.shores);
        let radius = shores.iter().map(|shore| shore.within).max().unwrap_or(0);
        let near: BTreeSet<_> =
            places.iter().flat_map(|place| self.disc(*place, radius)).map(|(near, _)| near).collect();
        let mut changed: Vec<_> = near.into_iter().map(|place| (place, self.terrain(place))).collect();

        places.iter().for_each(|place| self.paint(*place, words));
        for &(place, _) in &changed {
            self.paint(place, self.with_shores(vocabulary, place, |near| self.terrain(near).without(derived)));
        }
        changed.retain(|(place, before)| self.terrain(*place) != *before);
        changed
    }

    /// Changes a territory. A grid has none.
    pub(crate) fn amend(&mut self, place: Place, change: impl FnOnce(&mut Territory)) {
        if let Shape::Territories(all) = Arc::make_mut(&mut self.shape) {
            change(&mut all[place.index()]);
        }
    }

    pub(crate) fn adjoin(&mut self, [a, b]: [Place; 2], adjoin: bool) {
        for (end, other) in [(a, b), (b, a)] {
            self.amend(end, |territory| match (territory.borders.binary_search(&other), adjoin) {
                (Err(at), true) => territory.borders.insert(at, other),
                (Ok(at), false) => _ = territory.borders.remove(at),
                _ => {}
            });
        }
    }

    fn paint(&mut self, place: Place, words: Words) {
        let kind = self.admit(words) as u16;
        Arc::make_mut(&mut self.terrain)[place.index()] = kind;
    }
}
