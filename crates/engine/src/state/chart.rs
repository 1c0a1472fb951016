//! A map that every faction knows from the start.

use imbl::OrdMap;

use super::place_set::PlaceSet;
use crate::model::{FactionId, Place};

/// What any faction believes of the places that it has never seen. All share it, so it does not grow with their number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chart {
    /// The turn before the first, as of which it is right.
    pub turn: u32,
    /// The owners then, of the places that have changed hands since.
    pub old_owners: OrdMap<Place, Option<FactionId>>,
}

impl Chart {
    /// Those of a word's places that have changed hands.
    pub(super) fn outdated(&self, word: u32) -> u64 {
        let changed = self.old_owners.range(Place(word * 64)..=Place(word * 64 + 63));
        changed.fold(0, |bits, (place, _)| bits | PlaceSet::locate(*place).1)
    }
}
