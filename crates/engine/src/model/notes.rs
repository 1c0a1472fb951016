//! What the game master has written about a unit or a place. No rule reads it.

use std::sync::Arc;

/// A note for the owner and the game master, and a secret one for the game master alone. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes(Option<Arc<[String; 2]>>);

impl Notes {
    /// The most characters of each.
    pub const MAX_CHARS: usize = 2000;
    pub const NONE: Self = Self(None);

    pub fn new(note: &str, secret: &str) -> Self {
        Self((!note.is_empty() || !secret.is_empty()).then(|| Arc::new([note.into(), secret.into()])))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn note(&self) -> &str {
        self.0.as_ref().map_or("", |both| &both[0])
    }

    pub fn secret(&self) -> &str {
        self.0.as_ref().map_or("", |both| &both[1])
    }

    /// After a change of hands. The note was written for the last owner, so only the game master keeps it.
    pub fn handed_over(&self) -> Self {
        Self::new("", &joined(self.secret(), self.note()))
    }

    /// Those of a unit that another of its faction has joined.
    pub fn merged_with(&self, other: &Self) -> Self {
        Self::new(&joined(self.note(), other.note()), &joined(self.secret(), other.secret()))
    }
}

/// A line for each, as far as there is room.
fn joined(first: &str, second: &str) -> String {
    let between = if first.is_empty() || second.is_empty() { "" } else { "\n" };
    [first, between, second].into_iter().flat_map(str::chars).take(Notes::MAX_CHARS).collect()
}
