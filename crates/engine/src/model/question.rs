//! What a phase must be told before it can go on.

use std::collections::BTreeMap;

use super::battle::Battle;
use super::cause::Cause;
use super::id::Id;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// Made of the turn and what it is about, so that asking again gives the same id.
    pub id: String,
    /// Who answers; with none, the game master.
    pub faction: Option<Id>,
    pub cause: Cause,
    /// The first is the default. A battle's result is written out, so only its default is listed.
    pub choices: Vec<String>,
    /// The forces of a battle that is to be fought on the table.
    pub sheet: Option<Box<Battle>>,
    /// What is wrong with the answer that was given.
    pub objection: Option<Cause>,
}

#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// By the question's id.
    pub given: BTreeMap<String, String>,
    /// Whether a question with no answer gets its default at once.
    pub defaults: bool,
    /// The size above which a battle is for the table, if the campaign sets its own.
    pub table_above: Option<u64>,
}
