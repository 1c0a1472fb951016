//! The hook for leaving a battle to the game master.

use super::aftermath::Aftermath;
use crate::model::{Battle, Engagement, Place, Question, RuleId};
use crate::play::stage::Stage;
use crate::state::World;

pub(crate) trait Umpire: Send + Sync {
    /// Nothing, if the resolver is to decide. `attempt` counts the turn's earlier battles at the place.
    fn ask(&self, stage: &mut Stage, meeting: Meeting<'_>, attempt: u32) -> Option<Call>;

    /// The question of a battle that has waited since a turn. `world` has it resumed.
    fn remind(&self, world: &World, meeting: Meeting<'_>, id: String, since: u32) -> Question;
}

/// A battle as it is put to the game master.
#[derive(Clone, Copy)]
pub(crate) struct Meeting<'b> {
    pub engagement: &'b Engagement,
    /// Its record, with nothing decided.
    pub sheet: &'b Battle,
    pub aftermath: &'b Aftermath,
}

/// What the game master has said of a battle.
pub(crate) enum Call {
    Entered(Box<Entered>),
    Later { question: String },
}

/// A result that the game master has given.
pub(crate) struct Entered {
    pub battle: Battle,
    pub retreat_to: Option<Place>,
    pub rule: RuleId,
}
