//! A bitmap of the whole board, on which the sight of many units is gathered faster than in a sparse set.

use std::ops::Range;

use super::PlaceSet;

pub(super) struct Canvas {
    words: Vec<u64>,
    /// The words that are not 0.
    painted: Vec<u32>,
}

impl Canvas {
    pub fn new(places: usize) -> Self {
        Self { words: vec![0; places.div_ceil(64)], painted: Vec::new() }
    }

    pub fn paint(&mut self, places: Range<usize>) {
        for (word, bits) in PlaceSet::span(places) {
            if self.words[word as usize] == 0 {
                self.painted.push(word);
            }
            self.words[word as usize] |= bits;
        }
    }

    /// Leaves the canvas blank.
    pub fn transfer_to(&mut self, set: &mut PlaceSet) {
        self.painted.sort_unstable();
        self.painted.drain(..).for_each(|word| set.add_word(word, std::mem::take(&mut self.words[word as usize])));
    }
}
