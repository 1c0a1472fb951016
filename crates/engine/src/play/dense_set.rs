//! A bitmap of the whole board, on which the sight of many units is gathered faster than in a sparse set.

use std::ops::Range;

use crate::state::PlaceSet;

pub(super) struct DenseSet {
    words: Vec<u64>,
    /// The words that are not 0.
    used: Vec<u32>,
}

impl DenseSet {
    pub fn new(places: usize) -> Self {
        Self { words: vec![0; places.div_ceil(64)], used: Vec::new() }
    }

    pub fn insert(&mut self, places: Range<usize>) {
        for (word, bits) in PlaceSet::span(places) {
            if self.words[word as usize] == 0 {
                self.used.push(word);
            }
            self.words[word as usize] |= bits;
        }
    }

    /// Leaves it empty.
    pub fn transfer_to(&mut self, set: &mut PlaceSet) {
        self.used.sort_unstable();
        self.used.drain(..).for_each(|word| set.add_word(word, std::mem::take(&mut self.words[word as usize])));
    }
}
