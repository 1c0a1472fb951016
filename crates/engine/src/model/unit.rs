//! A unit: troops that move and fight as one.

use std::sync::Arc;

use smallvec::SmallVec;

use super::id::{FactionId, Id, Place, UnitId};
use super::notes::Notes;
use super::points::Points;
use super::ruleset::Ruleset;
use super::troops::Troops;
use super::vocabulary::{PaceId, TagKind, Tags, ValueId};

/// A figure for each value that the ruleset declares.
pub type Values = SmallVec<[i32; 8]>;

#[derive(Debug, PartialEq, Eq)]
pub struct Unit {
    pub id: Id,
    pub name: Option<Arc<str>>,
    pub notes: Notes,
    pub faction: FactionId,
    /// Cargo is at its carrier's place, and a unit that is gone keeps its last one.
    pub at: Place,
    pub carrier: Option<UnitId>,
    /// Empty once the unit is gone. It keeps its slot, since its id is never used again.
    pub troops: Troops,
    pub traits: Tags,
    pub values: Values,
    /// What it has spent of this turn's allowance.
    pub spent: Points,
    /// The pace that it was ordered to keep this turn.
    pub pace: Option<PaceId>,
}

/// Whole chunks of units are copied at a time, and a derived clone would copy the values one by one.
impl Clone for Unit {
    fn clone(&self) -> Self {
        let (id, name, troops) = (self.id.clone(), self.name.clone(), self.troops.clone());
        Self { id, name, notes: self.notes.clone(), troops, values: Values::from_slice(&self.values), ..*self }
    }
}

impl Unit {
    /// A unit with the traits and values that the ruleset gives by default.
    pub fn new(rules: &Ruleset, id: Id, faction: FactionId, at: Place, troops: Troops) -> Self {
        let vocabulary = &rules.vocabulary;
        let traits = vocabulary.trait_groups.iter().map(|group| group.default).collect::<Tags>()
            & vocabulary.tags_of(TagKind::UnitTrait);
        let values = vocabulary.unit_values.iter().map(|value| value.default).collect();
        Self {
            id,
            name: None,
            notes: Notes::NONE,
            faction,
            at,
            carrier: None,
            troops,
            traits,
            values,
            spent: Points::ZERO,
            pace: None,
        }
    }

    pub fn is_gone(&self) -> bool {
        self.troops.is_empty()
    }

    pub fn value(&self, value: ValueId) -> i32 {
        self.values[value.index()]
    }
}
