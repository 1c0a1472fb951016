//! A sparse bitmap of places, whose pages are shared between worlds until one changes them.

use std::ops::Range;
use std::sync::Arc;

use crate::model::{Board, Place, Shape, ones};

const WORDS: usize = 16;

/// Word `n` holds places `64 n` to `64 n + 63`, the lowest in its lowest bit.
#[derive(Clone, Debug, Default)]
pub struct PlaceSet {
    /// Sorted by page number.
    pages: Vec<(u32, Arc<[u64; WORDS]>)>,
}

impl PartialEq for PlaceSet {
    fn eq(&self, other: &Self) -> bool {
        self.words().eq(other.words())
    }
}

impl Eq for PlaceSet {}

impl PlaceSet {
    /// The places within some steps of any of some centres.
    pub(crate) fn within(board: &Board, discs: impl Iterator<Item = (Place, u32)>) -> Self {
        let Shape::Territories(territories) = board.shape() else {
            let mut set = Self::default();
            discs.flat_map(|(centre, radius)| board.disc(centre, radius)).for_each(|(place, _)| set.insert(place));
            return set;
        };
        // Among territories the discs spread together, so that none goes over another's ground again.
        let mut centres: Vec<_> = discs.collect();
        centres.sort_unstable_by_key(|(_, radius)| *radius);
        // They go by id, so neighbours may be on any page. Each page's position is kept, to spare a search for it.
        let mut positions = vec![None; territories.len().div_ceil(64 * WORDS)];
        let (mut pages, mut ring, mut next) = (Vec::new(), Vec::<Place>::new(), Vec::new());
        for steps in (0..=centres.last().map_or(0, |(_, radius)| *radius)).rev() {
            let mut visit = |place| {
                let (word, bit) = Self::locate(place);
                let at = *positions[word as usize / WORDS].get_or_insert_with(|| {
                    pages.push((word / WORDS as u32, [0u64; WORDS]));
                    pages.len() - 1
                });
                let bits = &mut pages[at].1[word as usize % WORDS];
                if *bits & bit == 0 {
                    *bits |= bit;
                    next.push(place);
                }
            };
            for place in ring.drain(..) {
                territories[place.index()].borders.iter().for_each(|beside| visit(*beside));
            }
            let due = centres.partition_point(|(_, radius)| *radius < steps);
            centres.drain(due..).for_each(|(centre, _)| visit(centre));
            std::mem::swap(&mut ring, &mut next);
        }
        let pages = positions.into_iter().flatten().map(|at| (pages[at].0, Arc::new(pages[at].1)));
        Self { pages: pages.collect() }
    }

    /// The word that holds a place, and the place's bit in it.
    pub const fn locate(place: Place) -> (u32, u64) {
        (place.0 / 64, 1 << (place.0 % 64))
    }

    /// The words that hold a run of places, which must not be empty, and the run's bits in each.
    #[inline]
    pub(crate) fn span(places: Range<usize>) -> impl DoubleEndedIterator<Item = (u32, u64)> {
        let (first, last) = (places.start, places.end - 1);
        (first / 64..last / 64 + 1).map(move |word| {
            let (low, high) = (first.saturating_sub(word * 64), (last - word * 64).min(63));
            (word as u32, u64::MAX << low & u64::MAX >> (63 - high))
        })
    }

    #[inline]
    fn page(&self, word: u32) -> Result<usize, usize> {
        let (wanted, Some((first, _))) = (word / WORDS as u32, self.pages.first()) else { return Err(0) };
        // Known ground is mostly in one piece, whose pages are consecutive.
        let guess = wanted.wrapping_sub(*first) as usize;
        match self.pages.get(guess) {
            Some((number, _)) if *number == wanted => Ok(guess),
            _ => self.pages.binary_search_by_key(&wanted, |(number, _)| *number),
        }
    }

    #[inline]
    pub fn word(&self, word: u32) -> u64 {
        self.page(word).map_or(0, |at| self.pages[at].1[word as usize % WORDS])
    }

    pub fn set_word(&mut self, word: u32, bits: u64) {
        self.change_word(word, |_| bits);
    }

    fn change_word(&mut self, word: u32, change: impl FnOnce(u64) -> u64) {
        let (page, within) = (self.page(word), word as usize % WORDS);
        let before = page.map_or(0, |at| self.pages[at].1[within]);
        let bits = change(before);
        if bits == before {
            return;
        }
        let at = page.unwrap_or_else(|at| {
            self.pages.insert(at, (word / WORDS as u32, Arc::default()));
            at
        });
        Arc::make_mut(&mut self.pages[at].1)[within] = bits;
    }

    #[inline]
    pub fn contains(&self, place: Place) -> bool {
        let (word, bit) = Self::locate(place);
        self.word(word) & bit != 0
    }

    pub fn insert(&mut self, place: Place) {
        let (word, bit) = Self::locate(place);
        self.add_word(word, bit);
    }

    pub fn remove(&mut self, place: Place) {
        let (word, bit) = Self::locate(place);
        self.change_word(word, |before| before & !bit);
    }

    pub(crate) fn add_word(&mut self, word: u32, bits: u64) {
        self.change_word(word, |before| before | bits);
    }

    pub fn add_all(&mut self, others: &Self) {
        others.words().for_each(|(word, bits)| self.add_word(word, bits));
    }

    /// The words that hold any place, in sequence.
    pub fn words(&self) -> impl Iterator<Item = (u32, u64)> {
        let words = self.pages.iter().flat_map(|(number, page)| (number * WORDS as u32..).zip(page.iter().copied()));
        words.filter(|(_, bits)| *bits != 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = Place> {
        self.words().flat_map(|(word, bits)| ones(bits).map(move |bit| Place(word * 64 + bit as u32)))
    }

    /// The places that are in this set and not in `other`. Shared pages are not read.
    pub fn without(&self, other: &Self) -> impl Iterator<Item = Place> {
        let is_shared =
            |number: u32, page| other.page(number * WORDS as u32).is_ok_and(|at| Arc::ptr_eq(page, &other.pages[at].1));
        let pages = self.pages.iter().filter(move |(number, page)| !is_shared(*number, page));
        let words = pages.flat_map(|(number, page)| (number * WORDS as u32..).zip(page.iter().copied()));
        words.flat_map(|(word, bits)| ones(bits & !other.word(word)).map(move |bit| Place(word * 64 + bit as u32)))
    }

    /// The longest runs of consecutive places, each as its first place and its length.
    pub fn runs(&self) -> impl Iterator<Item = (Place, u32)> {
        let mut places = self.iter().peekable();
        std::iter::from_fn(move || {
            let (first, mut length) = (places.next()?, 1);
            while places.next_if_eq(&Place(first.0 + length)).is_some() {
                length += 1;
            }
            Some((first, length))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_cross_words_and_pages() {
        let mut set = PlaceSet::default();
        (1000..1100).chain([5, 3_000_000]).for_each(|place| set.insert(Place(place)));
        assert!(set.contains(Place(1024)) && !set.contains(Place(1100)));
        assert_eq!(set.runs().collect::<Vec<_>>(), [(Place(5), 1), (Place(1000), 100), (Place(3_000_000), 1)]);
    }
}
