//! What a phase must be told before it can go on.

use std::collections::BTreeMap;

use crate::Id;
use crate::combat::Battle;
use crate::stage::Stage;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// Made of the turn and what it is about, so that asking again gives the same id.
    pub id: String,
    /// Who answers; with none, the game master.
    pub faction: Option<Id>,
    pub text: String,
    /// The first is the default. A battle's result is written out, so only its default is listed.
    pub choices: Vec<String>,
    /// The forces of a battle that is to be fought on the table.
    pub sheet: Option<Box<Battle>>,
    /// What is wrong with the answer that was given.
    pub objection: Option<String>,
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

impl Stage {
    /// The answer, as `read` understands it. Without one that will do the question is noted, and
    /// the phase goes on with the default, so that all its questions come out together.
    pub(crate) fn ask<T>(&mut self, question: Question, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        let objection = match self.answers.given.get(&question.id).map(|answer| read(answer.trim())) {
            Some(Ok(answer)) => return Some(answer),
            Some(Err(objection)) => Some(objection),
            None => None,
        };
        let default = question.choices.first().and_then(|choice| read(choice).ok());
        self.questions.push(Question { objection, ..question });
        default
    }

    pub(crate) fn question_id(&self, kind: &str, about: &str) -> String {
        format!("{}-{kind}-{}", self.world.turn(), Id::new(about).folded())
    }
}
