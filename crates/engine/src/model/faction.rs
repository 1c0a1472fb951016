//! A faction, and its declared stances toward the others.

use std::collections::BTreeMap;

use super::colour::Colour;
use super::id::{FactionId, Id};
use super::unit::Values;
use super::vocabulary::Tags;
use super::worded::worded;

worded! {
    #[derive(Default)]
    pub enum Stance {
        Allied = "allied",
        #[default]
        Neutral = "neutral",
        War = "war",
    }
}

impl Stance {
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faction {
    pub id: Id,
    pub name: String,
    /// With none, whoever draws it picks one.
    pub colour: Option<Colour>,
    pub traits: Tags,
    pub values: Values,
    /// Holds no neutral entries.
    pub stances: BTreeMap<FactionId, Stance>,
    /// The game master has taken it out of the campaign. It stays for the sake of the turns that it played.
    pub is_removed: bool,
    /// The last turn of a newcomer's protection, in which it is nobody's enemy and loses no land.
    pub protected_through: Option<u32>,
}

impl Faction {
    /// Its name, or else its id.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { self.id.as_str() } else { &self.name }
    }

    pub fn stance(&self, toward: FactionId) -> Stance {
        self.stances.get(&toward).copied().unwrap_or_default()
    }
}
