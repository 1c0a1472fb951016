//! What became of an order, in terms that a player can act on.

use std::fmt;

use smol_str::SmolStr;

use crate::order::Origin;
use crate::{Command, Id, Reason, RuleId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// It fell short, and keeps what it gained.
    Partial,
    /// It changed nothing.
    Refused,
    /// It is waiting for the turn's end, or its result cannot be foreseen.
    Accepted,
}

impl Outcome {
    pub const fn word(self) -> &'static str {
        ["done", "partial", "refused", "accepted"][self as usize]
    }
}

/// Why an order cannot be carried out, or not in full. The message names nothing that is unseen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub reason: Reason,
    pub rule: RuleId,
    pub message: String,
}

impl Refusal {
    pub fn new(reason: Reason, rule: &RuleId, message: impl Into<String>) -> Self {
        Self { reason, rule: rule.clone(), message: message.into() }
    }

    /// A refusal under the general clause on orders.
    pub fn general(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(reason, &RuleId::ORDERS, message)
    }

    /// The refusal of an order whose mechanic the game does not have.
    pub fn not_in_ruleset(what: &str) -> Self {
        Self::general(Reason::NotInRuleset, format!("This game has no {what}."))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {})", self.message, self.reason.code(), self.rule)
    }
}

impl std::error::Error for Refusal {}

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
    pub cause: Option<(Reason, RuleId)>,
    pub message: String,
    pub warnings: Vec<String>,
    /// Where the unit that moved ends, or is expected to.
    pub ends_at: Option<SmolStr>,
}

impl Ruling {
    pub fn done(message: impl Into<String>) -> Self {
        Self { outcome: Outcome::Done, cause: None, message: message.into(), warnings: Vec::new(), ends_at: None }
    }

    pub fn accepted(message: impl Into<String>) -> Self {
        Self { outcome: Outcome::Accepted, ..Self::done(message) }
    }

    pub fn partial(why: Refusal) -> Self {
        Self { outcome: Outcome::Partial, ..why.into() }
    }

    pub fn ending_at(self, place: SmolStr) -> Self {
        Self { ends_at: Some(place), ..self }
    }
}

impl From<Refusal> for Ruling {
    fn from(Refusal { reason, rule, message }: Refusal) -> Self {
        Self { outcome: Outcome::Refused, cause: Some((reason, rule)), ..Self::done(message) }
    }
}
