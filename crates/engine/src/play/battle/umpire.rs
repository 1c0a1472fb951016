//! The hook for leaving a battle to the game master.

use super::aftermath::Aftermath;
use crate::model::{Battle, Place, RuleId};
use crate::play::stage::Stage;

pub(crate) trait Umpire: Send + Sync {
    /// Nothing, if the resolver is to decide. `attempt` counts the turn's earlier battles at the place.
    fn ask(&self, stage: &mut Stage, sheet: &Battle, aftermath: &Aftermath, attempt: u32) -> Option<Entered>;
}

/// A result that the game master has given.
pub(crate) struct Entered {
    pub battle: Battle,
    pub retreat_to: Option<Place>,
    pub rule: RuleId,
}
