//! The battles that wait for the table, and the units and places that they hold (ALL-10).

use std::sync::Arc;

use imbl::OrdMap;

use super::{TurnState, World};
use crate::model::{FactionId, Place, Tally, UnitId, WaitingBattle};

/// Each battle is kept under every place of its field. A locked unit never moves, so its place finds its battle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WaitingBattles(pub(in crate::state) OrdMap<Place, Arc<WaitingBattle>>);

impl WaitingBattles {
    pub(super) fn insert(&mut self, battle: &Arc<WaitingBattle>) {
        self.0.extend(battle.field.iter().map(|place| (*place, battle.clone())));
    }
}

impl FromIterator<WaitingBattle> for WaitingBattles {
    fn from_iter<I: IntoIterator<Item = WaitingBattle>>(battles: I) -> Self {
        let mut all = Self::default();
        battles.into_iter().for_each(|battle| all.insert(&Arc::new(battle)));
        all
    }
}

impl World {
    /// By place.
    pub fn waiting_battles(&self) -> impl Iterator<Item = &Arc<WaitingBattle>> {
        self.sparse.waiting.0.iter().filter(|(place, battle)| **place == battle.engagement.at).map(|(_, battle)| battle)
    }

    /// The battle that waits under a question's id.
    pub fn find_waiting(&self, question: &str) -> Option<&Arc<WaitingBattle>> {
        self.waiting_battles().find(|battle| battle.question == question)
    }

    /// The waiting battle whose field a place is part of.
    #[inline]
    pub fn waiting_at(&self, place: Place) -> Option<&Arc<WaitingBattle>> {
        let fields = &self.sparse.waiting.0;
        if fields.is_empty() { None } else { fields.get(&place) }
    }

    /// Whether a waiting battle holds a place: nobody enters it or fights there, and it does not change hands.
    #[inline]
    pub fn is_battlefield(&self, place: Place) -> bool {
        self.waiting_at(place).is_some()
    }

    /// Whether a waiting battle holds a unit: it takes no orders, and nothing happens to it.
    #[inline]
    pub fn is_locked(&self, unit: UnitId) -> bool {
        !self.sparse.waiting.0.is_empty()
            && self.waiting_at(self.unit(unit).at).is_some_and(|battle| battle.locked.binary_search(&unit).is_ok())
    }

    pub fn has_locked_units(&self, faction: FactionId) -> bool {
        !self.sparse.waiting.0.is_empty()
            && self.waiting_battles().flat_map(|battle| &battle.locked).any(|unit| self.unit(*unit).faction == faction)
    }

    pub(super) fn resume(&mut self, at: Place) {
        let Some(battle) = self.waiting_at(at).cloned() else { return };
        battle.field.iter().for_each(|place| _ = self.sparse.waiting.0.remove(place));
        self.this_turn.origins.extend(battle.origins.iter().copied());
        battle.landed.iter().for_each(|unit| self.set_tally(*unit, Tally::Landed, 1));
    }

    pub(super) fn settle(&mut self, units: &[UnitId]) {
        for unit in units {
            self.count_landed(*unit, -1);
            let TurnState { origins, tallies, halts, victors, beaten, .. } = &mut self.this_turn;
            origins.remove(unit);
            tallies.remove(&(*unit, Tally::Landed));
            halts.remove(unit);
            victors.remove(*unit);
            beaten.remove(*unit);
        }
    }
}
