//! The parameters of taking ground, supply, rest, scouting and building.

use crate::rules::{RuleId, ValueId, When, Words};

/// Settlements change hands: an enemy's to a victor beside it, an unowned one to whoever holds it.
#[derive(Clone, Debug)]
pub struct Conquest {
    pub rule: RuleId,
    pub settlements: Words,
}

#[derive(Clone, Debug)]
pub struct Supply {
    pub rule: RuleId,
    pub hunger_rule: RuleId,
    pub sources: Words,
    /// The settlements that protect a line, if friendly, and close their place if not.
    pub depots: Words,
    /// The settlements from which an enemy raids the places around.
    pub posts: Words,
    pub closed: Words,
    /// The most steps between two protected points.
    pub range: u32,
    /// The most troops that can live off the land.
    pub forage: u64,
    pub stores: ValueId,
    /// The value that counts turns without stores.
    pub hunger: ValueId,
    pub morale: ValueId,
    pub morale_loss: i32,
    /// The part, in percent, that deserts from the second hungry turn on.
    pub desertion: u32,
}

#[derive(Clone, Debug)]
pub struct Fatigue {
    pub rule: RuleId,
    pub value: ValueId,
    /// The value that counts successive hard marches.
    pub strain: ValueId,
    /// What a turn of rest takes off fatigue.
    pub rest: i32,
    /// A value that a turn of rest raises toward its default, and by how much.
    pub restores: Option<(ValueId, i32)>,
}

/// Foreign units are seen by chance. Figures are percentage points.
#[derive(Clone, Debug)]
pub struct Scouting {
    pub rule: RuleId,
    /// The chance at each distance from 0; its length sets the range.
    pub by_distance: Vec<i32>,
    pub limit: usize,
    /// For each doubling of the observer's size, and of the target's.
    pub per_observer_size: i32,
    pub per_target_size: i32,
    /// For each point by which the observer's ground is cheaper to it than the target's is to that.
    pub per_skill: i32,
    /// A value, and the bonus for each point by which the observer's exceeds the target's.
    pub commander: Option<(ValueId, i32)>,
    pub least: i32,
    pub most: i32,
}

impl Scouting {
    pub fn range(&self) -> u32 {
        self.by_distance.len().saturating_sub(1) as u32
    }
}

/// An unopposed force takes the unowned or enemy place where it ends the turn.
#[derive(Clone, Debug)]
pub struct Occupation {
    pub rule: RuleId,
    pub takes: When,
    pub strength: u64,
}

/// A faction's places pay into its treasury each turn, and it buys troops at their price.
#[derive(Clone, Debug)]
pub struct Building {
    pub rule: RuleId,
    pub treasury: ValueId,
    /// What a place pays for each of these words that it has. A territory pays its value as well.
    pub income: Vec<(Words, u32)>,
    /// Which of its own places a faction can build in.
    pub sites: When,
    /// The most troops in a new unit.
    pub most: u32,
    /// Whether a new unit has no points until the next turn.
    pub waits: bool,
}

/// A place belongs to the one faction that has units there, and to nobody if there are none.
#[derive(Clone, Debug)]
pub struct Holding {
    pub rule: RuleId,
    pub loss_rule: RuleId,
    pub land: Words,
}
