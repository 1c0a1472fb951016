//! A battle that is about to be fought, as its trigger sets it up.

use crate::model::{BattleKind, Place, RuleId, Side, UnitId};

#[derive(Clone)]
pub(crate) struct Engagement {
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
}
