//! `petition TEXT`: a line for the game master, which the engine never sees.

use daymarch_engine::model::{Origin, Ruling};
use daymarch_engine::{Id, Reason, Refusal, RuleId, Verdict};

use super::cells::unquoted;
use super::words::unreadable;
use crate::limits::PETITION_BYTES;
use crate::message::{self, PETITION};
use crate::source::{GARBLED, is_garbled};

/// For whoever has written something that the rules have no word for.
pub(super) const HINT: &str = " To put it to the game master, begin the line with `petition`.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Petition {
    pub origin: Origin,
    pub faction: Option<Id>,
    pub text: String,
}

impl Petition {
    /// Its verdict, where `fate` says what becomes of it.
    pub fn accepted(&self, fate: &str) -> Verdict {
        self.verdict(Ruling { reason: Some((Reason::ForGameMaster, RuleId::ORDERS)), ..Ruling::accepted(fate) })
    }

    pub fn refused(&self, why: Refusal) -> Verdict {
        self.verdict(why.into())
    }

    fn verdict(&self, ruling: Ruling) -> Verdict {
        let text = format!("{PETITION} {}", self.text);
        Verdict { origin: self.origin.clone(), faction: self.faction.clone(), text, ruling }
    }
}

/// What a line asks, if it begins as a petition does. A spreadsheet may have put it in quotation marks.
pub(super) fn read(line: &str) -> Option<Result<String, Refusal>> {
    let line = if line.starts_with('"') { unquoted(line) } else { line.into() };
    Some(match message::petition(&line)? {
        "" => unreadable("Write what you ask of the game master after `petition`, on the same line."),
        text if text.len() > PETITION_BYTES => unreadable(format!("A petition has {PETITION_BYTES} bytes at most.")),
        text if is_garbled(text) => unreadable(GARBLED),
        text => Ok(text.into()),
    })
}
