//! A battle that is yet to be fought: as its trigger sets it up, and as it waits for the table.

use super::battle::{BattleKind, Side};
use super::clause::RuleId;
use super::id::{Place, UnitId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Engagement {
    pub at: Place,
    pub kind: BattleKind,
    pub attackers: Vec<UnitId>,
    pub defenders: Vec<UnitId>,
    /// Those of the attackers that strike from where they are, and neither advance nor retreat.
    pub afar: Vec<UnitId>,
    /// The troops after whose loss the attackers give up.
    pub break_off: Option<u64>,
    /// Whether the defenders cannot hit back.
    pub is_unanswered: bool,
    /// The clause that the record cites.
    pub rule: RuleId,
}

impl Engagement {
    pub fn new(at: Place, kind: BattleKind, attackers: Vec<UnitId>, defenders: Vec<UnitId>, rule: &RuleId) -> Self {
        Self {
            at,
            kind,
            attackers,
            defenders,
            afar: Vec::new(),
            break_off: None,
            is_unanswered: false,
            rule: rule.clone(),
        }
    }

    pub fn side(&self, side: Side) -> &[UnitId] {
        [&self.attackers, &self.defenders][side as usize]
    }

    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        self.attackers.iter().chain(&self.defenders).copied()
    }
}

/// A battle that the game master has put off, with all that its turn would have forgotten of it (ALL-10).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WaitingBattle {
    /// The id of its question.
    pub question: String,
    /// The turn in which the two sides met.
    pub turn: u32,
    pub engagement: Engagement,
    /// The fighters, with their carriers, leaders and cargo. Sorted.
    pub locked: Vec<UnitId>,
    /// The places where they stand. Sorted. No place is in two fields.
    pub field: Vec<Place>,
    /// Where those that had moved began that turn. Sorted.
    pub origins: Vec<(UnitId, Place)>,
    /// Those that had just come from the sea.
    pub landed: Vec<UnitId>,
}
