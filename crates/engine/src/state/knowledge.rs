//! What one faction has seen, sees now, and wrongly remembers.

use std::sync::Arc;

use imbl::OrdMap;

use super::last_seen::LastSeen;
use super::place_set::PlaceSet;
use crate::model::{FactionId, Mode, OldGround, Patch, Place, Sighting, UnitId, ones};

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub explored: PlaceSet,
    pub visible: PlaceSet,
    /// The owner last seen, for explored places that have changed hands out of sight.
    pub old_owners: OrdMap<Place, Option<FactionId>>,
    pub old_ground: OldGround,
    /// It is up to date only for the places that are not in sight.
    pub last_seen: LastSeen,
    /// In a game with scouts, the units that it knows of through its allies. Sorted.
    pub briefed: Arc<[UnitId]>,
    sightings: Arc<[Sighting]>,
    /// The targets of all sightings, sorted.
    spotted: Arc<[UnitId]>,
}

impl Knowledge {
    pub fn look(&mut self, patches: &[Patch], turn: u32, mode: Mode) {
        // In a sealed turn nobody watches: what was in sight is as old as the last report.
        let watched_until = if mode.is_live() { turn } else { turn.saturating_sub(1) };
        for patch @ &Patch { word, visible, glimpsed } in patches {
            let seen = self.looked_at(patch);
            self.last_seen.note(word, self.visible.word(word) & !visible, watched_until);
            self.last_seen.note(word, glimpsed, turn);
            self.visible.set_word(word, visible);
            self.explored.add_word(word, seen);
            ones(self.outdated(word) & seen).for_each(|bit| self.correct(Place(word * 64 + bit as u32)));
        }
    }

    /// Forgets all that is wrongly remembered of a place and its borders.
    fn correct(&mut self, place: Place) {
        self.old_owners.remove(&place);
        self.old_ground.terrain.remove(&place);
        if self.old_ground.edges.is_empty() {
            return;
        }
        let borders = self.old_ground.edges.range((place, Place(0))..=(place, Place(u32::MAX)));
        for (a, b) in borders.map(|(border, _)| *border).collect::<Vec<_>>() {
            self.old_ground.forget_edge(a, b);
        }
    }

    /// A place that merely stays in sight teaches nothing: in a sealed turn that sight is the last report's.
    fn looked_at(&self, patch: &Patch) -> u64 {
        patch.glimpsed | patch.visible & !self.visible.word(patch.word)
    }

    /// Whether [`look`](Self::look) would change anything that shows.
    pub(crate) fn is_news(&self, patch: &Patch, turn: u32) -> bool {
        let seen = self.looked_at(patch);
        patch.visible != self.visible.word(patch.word)
            || seen & !self.explored.word(patch.word) != 0
            || self.last_seen.older(patch.word, patch.glimpsed & !patch.visible, turn) != 0
            || self.outdated(patch.word) & seen != 0
    }

    /// Those of a word's places of which something is remembered from before a change.
    pub(crate) fn outdated(&self, word: u32) -> u64 {
        let (first, last, mut bits) = (Place(word * 64), Place(word * 64 + 63), 0);
        let mut note = |place: &Place| bits |= PlaceSet::locate(*place).1;
        // Even an empty range costs an allocation.
        if !self.old_owners.is_empty() {
            self.old_owners.range(first..=last).for_each(|(place, _)| note(place));
        }
        if !self.old_ground.is_empty() {
            let OldGround { terrain, edges } = &self.old_ground;
            terrain.range(first..=last).for_each(|(place, _)| note(place));
            edges.range((first, Place(0))..=(last, Place(u32::MAX))).for_each(|((place, _), _)| note(place));
        }
        bits
    }

    /// Replaces the sightings, which must be sorted.
    pub fn scout(&mut self, sightings: Arc<[Sighting]>) {
        let targets = || sightings.iter().map(|sighting| sighting.target);
        let words = targets().max().map_or(0, |last| last.index() / 64 + 1);
        let mut spotted = Vec::new();
        // Where scouts see a good part of all the units, a bitmap sorts them fastest.
        if words < sightings.len() {
            let mut bitmap = vec![0u64; words];
            targets().for_each(|target| bitmap[target.index() / 64] |= 1 << (target.0 % 64));
            (0..)
                .zip(bitmap)
                .for_each(|(word, bits)| spotted.extend(ones(bits).map(|bit| UnitId(word * 64 + bit as u32))));
        } else {
            spotted.extend(targets());
            spotted.sort_unstable();
            spotted.dedup();
        }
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
        self.sightings.binary_search_by_key(&(observer, target), |seen| (seen.observer, seen.target)).is_ok()
    }

    /// Whether its scouts or its allies have reported a unit.
    pub(super) fn has_report_of(&self, unit: UnitId) -> bool {
        self.spotted.binary_search(&unit).is_ok() || self.briefed.binary_search(&unit).is_ok()
    }

    pub(crate) fn spotted(&self) -> &[UnitId] {
        &self.spotted
    }
}
