//! A faction, and its declared stances toward the others.

use std::collections::BTreeMap;

use super::Values;
use crate::rules::Tags;
use crate::{FactionId, Id};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    Allied,
    #[default]
    Neutral,
    War,
}

impl Stance {
    pub const WORDS: [(&str, Self); 3] = [("allied", Self::Allied), ("neutral", Self::Neutral), ("war", Self::War)];
    /// The words, and what else people write for them.
    pub const SPELLINGS: [(&str, Self); 7] = [
        Self::WORDS[0],
        Self::WORDS[1],
        Self::WORDS[2],
        ("ally", Self::Allied),
        ("alliance", Self::Allied),
        ("hostile", Self::War),
        ("enemy", Self::War),
    ];

    pub const fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faction {
    pub id: Id,
    pub name: String,
    pub traits: Tags,
    pub values: Values,
    /// Holds no neutral entries.
    pub stances: BTreeMap<FactionId, Stance>,
}

impl Faction {
    pub fn stance(&self, toward: FactionId) -> Stance {
        self.stances.get(&toward).copied().unwrap_or_default()
    }
}
