//! What no rule reads: notes, a faction's colour, and where a territory is drawn.

use daymarch_engine::model::{Colour, Notes};
use daymarch_engine::{FactionId, Place};

use super::line::Line;
use super::{Batch, LineError};
use crate::orders::{Token, Words};
use crate::scenario::{outlines, soundness};

/// The notes that a line gives. They are written last, so that one is for the owner that the same line names.
#[derive(Default)]
pub(super) struct NewNotes {
    note: Option<String>,
    secret: Option<String>,
}

impl NewNotes {
    /// Reads what follows the key `note` or `secret_note`. The clause leaves the text out, since the audit log has
    /// it, and players read that once the campaign has ended.
    pub fn read(&mut self, key: &str, line: &mut Line) -> Result<String, LineError> {
        let text = match line.words.next() {
            Some(Token::Quoted(text)) => soundness::note(&text)?.to_owned(),
            other => Words::expected("a note in quotation marks", other)?,
        };
        let clause = format!("has {} {}", if text.is_empty() { "no" } else { "a new" }, key.replace('_', " "));
        *(if key == "note" { &mut self.note } else { &mut self.secret }) = Some(text);
        Ok(clause)
    }

    pub fn over(&self, old: &Notes) -> Notes {
        Notes::new(self.note.as_deref().unwrap_or(old.note()), self.secret.as_deref().unwrap_or(old.secret()))
    }
}

/// The one place of a line that has a key which takes no more.
pub(super) fn only(key: &str, places: &[Place]) -> Result<Place, String> {
    match places {
        [only] => Ok(*only),
        _ => Err(format!("`{key}` is for one place: give each its own line.")),
    }
}

impl Batch {
    pub(super) fn set_position(&mut self, line: &mut Line, place: Place) -> Result<String, LineError> {
        if self.world().board().territory(place).is_none() {
            return Err("Only a territory has a position. A grid's cells lie where they are.".to_owned().into());
        }
        let mut coordinate = || match line.words.next() {
            Some(Token::Word(word)) if let Some(number) = outlines::coordinate(&word) => Ok(number),
            other => Words::expected("a position, such as 283,77", other),
        };
        let (x, y) = (coordinate()?, coordinate()?);
        self.editor.set_position(place, [x, y]);
        Ok(format!("is drawn at {x},{y}"))
    }

    pub(super) fn set_colour(&mut self, line: &mut Line, faction: FactionId) -> Result<String, LineError> {
        let colour: Option<Colour> = match line.words.next() {
            Some(Token::Quoted(text)) if text.is_empty() => None,
            Some(Token::Quoted(text)) => Some(text.parse().map_err(String::from)?),
            _ => {
                return Err("Put the colour in quotation marks, as \"#1f4e9e\": a bare # starts a comment."
                    .to_owned()
                    .into());
            }
        };
        self.editor.set_colour(faction, colour);
        Ok(colour.map_or("has no colour of its own".into(), |colour| format!("has the colour {colour}")))
    }
}
