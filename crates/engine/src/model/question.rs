//! What a phase must be told before it can go on.

use std::collections::BTreeMap;

use super::battle::{Battle, Side, Victor};
use super::cause::Cause;
use super::id::{FactionId, Id, Place};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// Made of the turn and what it is about, so that asking again gives the same id.
    pub id: String,
    /// Who answers; with none, the game master.
    pub faction: Option<Id>,
    pub cause: Cause,
    /// The first is the default. A battle's result is written out, so it is not listed.
    pub choices: Vec<String>,
    /// The forces of a battle that is to be fought on the table.
    pub sheet: Option<Box<Battle>>,
    /// Where that battle's losers could go.
    pub ways_out: Vec<WaysOut>,
    /// What is wrong with the answer that was given.
    pub objection: Option<Cause>,
}

/// The places that are open to all of a side, if one outcome makes it give way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WaysOut {
    /// The faction that this is for: it covers only its own units, and what it knows. With none, the game master.
    pub viewer: Option<FactionId>,
    pub victor: Victor,
    pub side: Side,
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// By the question's id.
    pub given: BTreeMap<String, String>,
    /// Whether a question with no answer gets its default at once.
    pub defaults: bool,
    /// The size above which a battle is for the table, if the campaign sets its own.
    pub table_above: Option<u64>,
    /// Whether a battle for the table is put off, without asking.
    pub put_off: bool,
}
