//! What became of an order.

use smol_str::SmolStr;

use super::cause::Cause;
use super::clause::RuleId;
use super::id::Id;
use super::order::{Command, Origin};
use super::reason::Reason;
use super::worded::worded;

worded! {
    pub enum Outcome {
        Done = "done",
        /// It fell short, and keeps what it gained.
        Partial = "partial",
        /// It changed nothing.
        Refused = "refused",
        /// It is waiting for the turn's end, or its result cannot be foreseen.
        Accepted = "accepted",
    }
}

/// Why an order cannot be carried out, or not in full. The cause names nothing that is unseen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub reason: Reason,
    pub rule: RuleId,
    pub cause: Cause,
}

impl Refusal {
    /// A refusal under the general clause on orders.
    pub fn general(reason: Reason, cause: impl Into<Cause>) -> Self {
        Self { reason, rule: RuleId::ORDERS, cause: cause.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub origin: Origin,
    pub faction: Option<Id>,
    /// The order as it was understood, or the line if it was not.
    pub text: String,
    pub ruling: Ruling,
}

impl Verdict {
    pub fn on(command: &Command, ruling: Ruling) -> Self {
        Self {
            origin: command.origin.clone(),
            faction: command.faction.clone(),
            text: command.order.to_string(),
            ruling,
        }
    }
}

/// The part of a verdict that the rules decide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub outcome: Outcome,
    /// Why the order fell short, if it did, and the clause that says so.
    pub reason: Option<(Reason, RuleId)>,
    pub cause: Cause,
    pub warnings: Vec<Cause>,
    /// Where the unit that moved ends, or is expected to.
    pub ends_at: Option<SmolStr>,
}

impl Ruling {
    pub fn done(cause: impl Into<Cause>) -> Self {
        Self { outcome: Outcome::Done, reason: None, cause: cause.into(), warnings: Vec::new(), ends_at: None }
    }

    pub fn accepted(cause: impl Into<Cause>) -> Self {
        Self { outcome: Outcome::Accepted, ..Self::done(cause) }
    }

    pub fn partial(why: Refusal) -> Self {
        Self { outcome: Outcome::Partial, ..why.into() }
    }

    pub fn ending_at(self, place: SmolStr) -> Self {
        Self { ends_at: Some(place), ..self }
    }
}

impl From<Refusal> for Ruling {
    fn from(Refusal { reason, rule, cause }: Refusal) -> Self {
        Self { outcome: Outcome::Refused, reason: Some((reason, rule)), ..Self::done(cause) }
    }
}
