//! What one faction has seen, sees now, and wrongly remembers.

use std::sync::Arc;

use imbl::OrdMap;

use super::PlaceSet;
use crate::{FactionId, Place, UnitId};

/// A change to one word of a faction's bitmaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub word: u32,
    /// Replaces the places that are in sight.
    pub visible: u64,
    /// Places that were looked at, besides those that come into sight.
    pub glimpsed: u64,
}

/// One line of a unit's scouts' report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub observer: UnitId,
    pub target: UnitId,
    /// Whether the target saw the observer too.
    pub seen_back: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub explored: PlaceSet,
    pub visible: PlaceSet,
    /// The owner last seen, for explored places that have changed hands out of sight.
    pub old_owners: OrdMap<Place, Option<FactionId>>,
    sightings: Arc<[Sighting]>,
    /// The targets of all sightings, sorted.
    spotted: Arc<[UnitId]>,
}

impl Knowledge {
    pub fn look(&mut self, patches: &[Patch]) {
        for patch @ &Patch { word, visible, .. } in patches {
            let seen = self.looked_at(patch);
            self.visible.set_word(word, visible);
            self.explored.set_word(word, self.explored.word(word) | seen);
            let corrected: Vec<_> = self.outdated(word, seen).collect();
            for place in corrected {
                self.old_owners.remove(&place);
            }
        }
    }

    /// A place that merely stays in sight teaches nothing: in a sealed turn that sight is the last report's.
    fn looked_at(&self, patch: &Patch) -> u64 {
        patch.glimpsed | patch.visible & !self.visible.word(patch.word)
    }

    /// Whether [`look`](Self::look) would change anything.
    pub(super) fn is_news(&self, patch: &Patch) -> bool {
        let seen = self.looked_at(patch);
        patch.visible != self.visible.word(patch.word)
            || seen & !self.explored.word(patch.word) != 0
            || self.outdated(patch.word, seen).next().is_some()
    }

    /// Those of a word's places whose owner is remembered from before a change.
    fn outdated(&self, word: u32, bits: u64) -> impl Iterator<Item = Place> {
        let remembered = self.old_owners.range(Place(word * 64)..=Place(word * 64 + 63));
        remembered.map(|(place, _)| *place).filter(move |place| bits & PlaceSet::locate(*place).1 != 0)
    }

    /// Replaces the sightings, which must be sorted.
    pub fn scout(&mut self, sightings: Arc<[Sighting]>) {
        let mut spotted: Vec<_> = sightings.iter().map(|sighting| sighting.target).collect();
        spotted.sort_unstable();
        spotted.dedup();
        (self.sightings, self.spotted) = (sightings, spotted.into());
    }

    pub fn sightings(&self) -> &[Sighting] {
        &self.sightings
    }

    pub fn sightings_by(&self, observer: UnitId) -> &[Sighting] {
        let first = self.sightings.partition_point(|sighting| sighting.observer < observer);
        let rest = &self.sightings[first..];
        &rest[..rest.partition_point(|sighting| sighting.observer == observer)]
    }

    pub fn saw(&self, observer: UnitId, target: UnitId) -> bool {
        self.sightings_by(observer).iter().any(|sighting| sighting.target == target)
    }

    pub(crate) fn spotted(&self) -> &[UnitId] {
        &self.spotted
    }
}
