//! What factions are to each other, kept so that a place with very many of them is not searched pair by pair.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::World;
use crate::model::{FactionId, Place, Relation, Stance};

/// What the others are to one faction, unless they are neutral.
#[derive(Clone, Default)]
pub(super) struct Relations {
    by_faction: FxHashMap<FactionId, Relation>,
    /// Both are sorted.
    enemies: Vec<FactionId>,
    allies: Vec<FactionId>,
}

impl Relations {
    fn set(&mut self, other: FactionId, relation: Relation) {
        match relation {
            Relation::Neutral => self.by_faction.remove(&other),
            _ => self.by_faction.insert(other, relation),
        };
        for (list, of) in [(&mut self.enemies, Relation::Enemy), (&mut self.allies, Relation::Ally)] {
            match list.binary_search(&other) {
                Ok(at) if relation != of => _ = list.remove(at),
                Err(at) if relation == of => list.insert(at, other),
                _ => {}
            }
        }
    }
}

impl World {
    #[inline]
    pub fn relation(&self, faction: FactionId, other: Option<FactionId>) -> Relation {
        match other {
            None => Relation::Nobody,
            Some(other) if other == faction => Relation::Own,
            Some(other) => self.relations(faction).by_faction.get(&other).copied().unwrap_or(Relation::Neutral),
        }
    }

    #[inline]
    pub fn are_enemies(&self, a: FactionId, b: FactionId) -> bool {
        self.relation(a, Some(b)) == Relation::Enemy
    }

    /// Whether it is a newcomer with whom no war takes effect yet. That is no secret.
    pub fn is_protected(&self, faction: FactionId) -> bool {
        self.faction(faction).protected_through.is_some()
    }

    /// Sorted.
    pub fn enemies(&self, faction: FactionId) -> &[FactionId] {
        &self.relations(faction).enemies
    }

    /// Sorted.
    pub fn allies(&self, faction: FactionId) -> &[FactionId] {
        &self.relations(faction).allies
    }

    /// A faction's enemies that have units standing at a place, seen or not. Sorted.
    #[inline]
    pub(crate) fn enemies_present(&self, faction: FactionId, place: Place) -> impl Iterator<Item = FactionId> {
        let (enemies, present) = (self.enemies(faction), self.factions_at(place));
        let (few, many) = if enemies.len() < present.len() { (enemies, present) } else { (present, enemies) };
        few.iter().copied().filter(|other| many.binary_search(other).is_ok())
    }

    /// The first of a faction's enemies in a `queue`, in which `position` finds any faction. It reads the queue only
    /// for as long as that is quicker than to look each enemy up.
    pub(crate) fn first_enemy<P: Ord>(
        &self,
        faction: FactionId,
        mut queue: impl Iterator<Item = FactionId>,
        position: impl Fn(FactionId) -> Option<P>,
    ) -> Option<FactionId> {
        let enemies = self.enemies(faction);
        queue.by_ref().take(enemies.len()).find(|other| self.are_enemies(faction, *other)).or_else(|| {
            queue.next()?;
            enemies.iter().filter_map(|enemy| Some((position(*enemy)?, *enemy))).min().map(|(_, enemy)| enemy)
        })
    }

    #[inline]
    fn relations(&self, faction: FactionId) -> &Relations {
        &self.indexes.relations[faction.index()]
    }

    /// Works out what two factions are to each other, from their stances.
    pub(super) fn relate(&mut self, a: FactionId, b: FactionId) {
        let relation = match (self.faction(a).stance(b), self.faction(b).stance(a)) {
            _ if a == b => return,
            (Stance::War, _) | (_, Stance::War) if !self.is_protected(a) && !self.is_protected(b) => Relation::Enemy,
            (Stance::Allied, Stance::Allied) => Relation::Ally,
            _ => Relation::Neutral,
        };
        if relation == self.relation(a, Some(b)) {
            return;
        }
        for (own, other) in [(a, b), (b, a)] {
            Arc::make_mut(&mut self.indexes.relations[own.index()]).set(other, relation);
        }
    }
}
