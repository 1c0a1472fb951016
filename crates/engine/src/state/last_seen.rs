//! The turn in which a faction last saw each place.

use imbl::OrdMap;
use smallvec::SmallVec;

use super::place_set::PlaceSet;
use crate::model::Place;

/// For each word of 64 places: the turns, ascending, each with the places that were last seen in it.
/// Neighbours leave sight together, so a word has few.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LastSeen(pub(crate) OrdMap<u32, SmallVec<[(u32, u64); 2]>>);

impl LastSeen {
    pub fn turn(&self, place: Place) -> Option<u32> {
        let (word, bit) = PlaceSet::locate(place);
        self.0.get(&word)?.iter().find(|(_, bits)| bits & bit != 0).map(|(turn, _)| *turn)
    }

    /// Those of a word's places that are not yet known to have been seen in this turn or later.
    pub(super) fn older(&self, word: u32, bits: u64, turn: u32) -> u64 {
        if bits == 0 {
            return 0;
        }
        let recent = self.0.get(&word).into_iter().flatten().filter(|(seen, _)| *seen >= turn);
        recent.fold(bits, |older, (_, recent)| older & !recent)
    }

    /// Notes that some of a word's places were seen in a turn. A later turn that is known stands.
    pub fn note(&mut self, word: u32, bits: u64, turn: u32) {
        let bits = self.older(word, bits, turn);
        if bits == 0 {
            return;
        }
        let turns = self.0.entry(word).or_default();
        turns.retain(|(_, places)| {
            *places &= !bits;
            *places != 0
        });
        match turns.binary_search_by_key(&turn, |(seen, _)| *seen) {
            Ok(at) => turns[at].1 |= bits,
            Err(at) => turns.insert(at, (turn, bits)),
        }
    }

    /// What [`note`](Self::note) must be given to make the same again.
    pub fn notes(&self) -> impl Iterator<Item = (u32, u64, u32)> {
        self.0.iter().flat_map(|(word, turns)| turns.iter().map(|(turn, bits)| (*word, *bits, *turn)))
    }
}
