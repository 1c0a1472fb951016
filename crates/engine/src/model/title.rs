//! What a sentence calls a unit.

use std::cmp::Reverse;
use std::sync::Arc;

use smol_str::SmolStr;

use super::id::Id;
use super::troops::Troops;
use super::vocabulary::Vocabulary;

/// It holds only what anyone who sees the unit is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Title {
    pub id: Id,
    pub called: Called,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Called {
    Name(Arc<str>),
    /// The type that it has most of, and how many.
    Troops(SmolStr, u32),
    /// It had no name, and is gone.
    Nothing,
}

impl Title {
    pub fn new(id: &Id, name: Option<&Arc<str>>, troops: &Troops, vocabulary: &Vocabulary) -> Self {
        let main = || troops.iter().min_by_key(|(_, count)| Reverse(*count));
        let called = match name.filter(|name| !name.is_empty()) {
            Some(name) => Called::Name(name.clone()),
            None => main().map_or(Called::Nothing, |(troop, count)| {
                Called::Troops(vocabulary.troop(troop).word.as_str().into(), count)
            }),
        };
        Self { id: id.clone(), called }
    }
}
