//! Changes to the ground, which a faction misses unless it has the place in sight.

use std::sync::Arc;

use super::World;
use crate::model::{Board, Edge, FactionId, Place, Territory, Words};

impl World {
    /// The board as a faction last saw it. It is the true one wherever the faction has never been.
    pub(crate) fn remembered_board(&self, faction: FactionId) -> &Board {
        self.remembered_boards.get(&faction).unwrap_or(self.board())
    }

    pub(super) fn rebuild_remembered_boards(&mut self) {
        self.factions().for_each(|faction| self.rebuild_remembered_board(faction));
    }

    pub(super) fn rebuild_remembered_board(&mut self, faction: FactionId) {
        let old = &self.knowledge(faction).old_ground;
        if !old.is_empty() {
            self.remembered_boards.insert(faction, self.board().remembered_as(old));
        } else if self.remembered_boards.contains_key(&faction) {
            self.remembered_boards.remove(&faction);
        }
    }

    fn is_known_to(&self, faction: FactionId, place: Place) -> bool {
        self.sparse.chart.is_some() || self.knowledge(faction).explored.contains(place)
    }

    /// A correction of the map, which nobody misses.
    pub(super) fn amend_territory(&mut self, place: Place, change: impl FnOnce(&mut Territory)) {
        self.remembered_boards.clear();
        Arc::make_mut(&mut self.setting).board.amend(place, change);
        self.rebuild_remembered_boards();
    }

    pub(super) fn set_terrain(&mut self, places: &[Place], terrain: Words) {
        // Remembered boards share the board's tables, which would be copied for every change.
        self.remembered_boards.clear();
        let setting = Arc::make_mut(&mut self.setting);
        let kinds = setting.board.palette().len();
        let changed = setting.board.set_terrain(&setting.rules.vocabulary, places, terrain);
        if setting.board.palette().len() != kinds {
            setting.tariffs = Arc::default();
        }
        for faction in self.factions() {
            for &(place, before) in &changed {
                let (knowledge, now) = (self.knowledge(faction), self.board().terrain(place));
                if !self.is_known_to(faction, place) {
                    continue;
                }
                let remembered = knowledge.old_ground.terrain.get(&place).copied().unwrap_or(before);
                let is_right = knowledge.visible.contains(place) || remembered == now;
                let old = &mut self.knowledge_mut(faction).old_ground.terrain;
                if is_right {
                    old.remove(&place);
                } else {
                    old.insert(place, remembered);
                }
            }
        }
        self.rebuild_remembered_boards();
    }

    /// A correction of the map, which nobody misses. The borders that go have no road or river by now.
    pub(super) fn adjoin(&mut self, between: [Place; 2], adjoin: bool) {
        self.remembered_boards.clear();
        Arc::make_mut(&mut self.setting).board.adjoin(between, adjoin);
        for faction in self.factions() {
            if self.knowledge(faction).old_ground.edges.contains_key(&(between[0], between[1])) {
                self.knowledge_mut(faction).old_ground.forget_edge(between[0], between[1]);
            }
        }
        let derived = self.rules().vocabulary.derived();
        between.into_iter().for_each(|end| self.set_terrain(&[end], self.board().terrain(end).without(derived)));
    }

    pub(super) fn set_border(&mut self, [a, b]: [Place; 2], edge: Edge) {
        self.remembered_boards.clear();
        let before = self.board().edge(a, b);
        Arc::make_mut(&mut self.setting).board.set_edge(a, b, edge);
        for faction in self.factions() {
            let knowledge = self.knowledge(faction);
            // A border shows only once both its sides are known.
            if !(self.is_known_to(faction, a) && self.is_known_to(faction, b)) {
                continue;
            }
            let remembered = knowledge.old_ground.edges.get(&(a, b)).copied().unwrap_or(before);
            let is_right = knowledge.visible.contains(a) || knowledge.visible.contains(b) || remembered == edge;
            let old = &mut self.knowledge_mut(faction).old_ground;
            if is_right {
                old.forget_edge(a, b);
            } else {
                old.remember_edge(a, b, remembered);
            }
        }
        self.rebuild_remembered_boards();
    }
}
