//! The words that a ruleset declares: terrain, troops, traits, values and paces.

use std::ops::{BitAnd, BitOr, BitOrAssign, RangeInclusive};

use super::clause::RuleId;
use super::id::dense_id;
use super::points::Points;
use super::worded::worded;

macro_rules! word_set {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub u64);

        impl $name {
            pub const NONE: Self = Self(0);
            pub const CAPACITY: usize = 64;

            /// The set of just the word declared at this index.
            pub const fn only(index: usize) -> Self {
                Self(1 << index)
            }

            pub const fn meets(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }

            pub fn indexes(self) -> impl Iterator<Item = usize> {
                ones(self.0)
            }
        }

        impl BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl BitOrAssign for $name {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl FromIterator<Self> for $name {
            fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
                sets.into_iter().fold(Self::NONE, Self::bitor)
            }
        }
    };
}

/// A bit for each of the first 64 items that passes a test, the first in the lowest.
#[inline]
pub(crate) fn bitmap<T>(items: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let gather = |items: &[T]| items.iter().enumerate().fold(0, |bits, (at, item)| bits | u64::from(test(item)) << at);
    // Over a known length the loop is unrolled.
    match items.first_chunk::<64>() {
        Some(whole) => whole.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight)),
        None => gather(items),
    }
}

/// The positions of the set bits, lowest first.
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

word_set! {
    /// A set of terrain words.
    Words
}
word_set! {
    /// A set of things that can be true of a unit. All of a unit's tags together are its profile.
    Tags
}
dense_id! {
    /// A troop type, by its position in the ruleset.
    TroopId(u16)
}
dense_id! {
    /// A unit's or faction's value, by its position in the ruleset.
    ValueId(u8)
}
dense_id! {
    /// A pace, by its position in the ruleset.
    PaceId(u8)
}

#[derive(Clone, Debug)]
pub struct Terrain {
    pub word: String,
    /// One character for maps in text.
    pub symbol: char,
    /// `#rrggbb`.
    pub colour: String,
}

/// Terrain words that exclude each other.
#[derive(Clone, Debug)]
pub struct TerrainGroup {
    pub words: Words,
    pub required: bool,
}

/// A word that places get from their neighbours, as a town beside the sea is a port.
#[derive(Clone, Debug)]
pub struct Shore {
    pub word: Words,
    pub terrain: Words,
    pub beside: Words,
    /// How many steps away a place still counts as beside.
    pub within: u32,
    /// How many such places there must be, on hexes and on squares. With none, one or more.
    pub counts: Option<[Vec<usize>; 2]>,
}

impl Shore {
    pub fn admits(&self, count: usize, directions: usize) -> bool {
        self.counts.as_ref().map_or(count > 0, |counts| counts[usize::from(directions == 8)].contains(&count))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    /// The element that a unit's troops move in, or how they move together.
    Mover,
    /// A class of troop that the unit has some of.
    Class,
    UnitTrait,
    FactionTrait,
    Pace,
    /// Every unit has it in some turns.
    Season,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub word: String,
    pub kind: TagKind,
}

/// Traits that are declared together.
#[derive(Clone, Debug)]
pub struct TraitGroup {
    pub tags: Tags,
    /// Whether a holder may have only one of them.
    pub exclusive: bool,
    /// What a holder with none of them gets.
    pub default: Tags,
    /// Whether both parts of a split keep them.
    pub shared: bool,
    /// Whether a player may `set` them.
    pub chosen: bool,
}

#[derive(Clone, Debug)]
pub struct Troop {
    pub word: String,
    /// A unit's troops all have the same one, unless theirs [mix](Vocabulary::mixes).
    pub element: Tags,
    pub class: Tags,
    pub moves: Points,
    pub weight: u32,
    pub carries: u32,
    pub attack: u32,
    pub defence: u32,
    pub toughness: u32,
    /// How many moves it makes in a turn, where moves are paid for in orders.
    pub stamina: u32,
    /// What one costs to build; 0 if it cannot be built.
    pub price: u32,
    /// The elements and classes that it can hit, if not all.
    pub hits: Option<Tags>,
}

impl Troop {
    pub fn can_hit(&self, target: &Self) -> bool {
        self.hits.is_none_or(|hits| hits.meets(target.element | target.class))
    }
}

worded! {
    /// The end of a step that a condition on zones asks about.
    pub enum ZoneEnd {
        In = "in",
        From = "from",
    }
}

/// Some turns in which other rules apply, such as a winter or a spell of mud.
#[derive(Clone, Debug)]
pub struct Season {
    pub tag: Tags,
    pub turns: Vec<RangeInclusive<u32>>,
    /// The length of the year after which those turns come round again.
    pub every: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub word: String,
    pub default: i32,
    pub min: i32,
    pub max: i32,
}

/// A way of marching. The first that a ruleset declares is the normal one.
#[derive(Clone, Debug)]
pub struct Pace {
    pub word: String,
    pub rule: RuleId,
    pub tag: Tags,
    /// The digit that picks it on a turncard.
    pub turncard: Option<u8>,
    pub percent: u32,
    pub fatigue: i32,
    /// Whether it tires more for each successive turn.
    pub hard: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub terrain: Vec<Terrain>,
    pub terrain_groups: Vec<TerrainGroup>,
    pub shores: Vec<Shore>,
    pub tags: Vec<Tag>,
    pub trait_groups: Vec<TraitGroup>,
    pub troops: Vec<Troop>,
    pub unit_values: Vec<Value>,
    pub faction_values: Vec<Value>,
    pub place_values: Vec<Value>,
    /// The kinds of step that depend on both of its places: see [`Ruleset::links`](super::Ruleset::links).
    pub links: Vec<String>,
    pub paces: Vec<Pace>,
    pub seasons: Vec<Season>,
    /// The sets of elements that can be in one unit together.
    pub mixes: Vec<Tags>,
}

impl Vocabulary {
    pub fn word(&self, word: &str) -> Option<Words> {
        self.terrain.iter().position(|terrain| same_word(&terrain.word, word)).map(Words::only)
    }

    pub fn terrain_words(&self, words: Words) -> impl Iterator<Item = &str> {
        words.indexes().map(|index| self.terrain[index].word.as_str())
    }

    /// The words that come from a place's neighbours, and are never written in a scenario.
    pub fn derived(&self) -> Words {
        self.shores.iter().map(|shore| shore.word).collect()
    }

    pub fn tag(&self, kind: TagKind, word: &str) -> Option<Tags> {
        self.tags.iter().position(|tag| tag.kind == kind && same_word(&tag.word, word)).map(Tags::only)
    }

    pub fn tags_of(&self, kind: TagKind) -> Tags {
        (0..self.tags.len()).filter(|index| self.tags[*index].kind == kind).map(Tags::only).collect()
    }

    /// The tags in which a faction's units can differ.
    pub fn unit_tags(&self) -> Tags {
        [TagKind::Mover, TagKind::Class, TagKind::UnitTrait, TagKind::Pace]
            .into_iter()
            .map(|kind| self.tags_of(kind))
            .collect()
    }

    /// The traits that a player may `set`.
    pub fn chosen_traits(&self) -> Tags {
        self.trait_groups.iter().filter(|group| group.chosen).map(|group| group.tags).collect()
    }

    pub fn tag_words(&self, tags: Tags) -> impl Iterator<Item = &str> {
        tags.indexes().map(|index| self.tags[index].word.as_str())
    }

    pub fn troop(&self, id: TroopId) -> &Troop {
        &self.troops[id.index()]
    }

    pub fn find_troop(&self, word: &str) -> Option<TroopId> {
        self.troops.iter().position(|troop| same_word(&troop.word, word)).map(|at| TroopId(at as u16))
    }

    pub fn find_pace(&self, word: &str) -> Option<PaceId> {
        self.paces.iter().position(|pace| same_word(&pace.word, word)).map(|at| PaceId(at as u8))
    }

    /// The bit of [`Situation::links`](super::Situation::links) for an end of a step that is in a zone.
    pub fn zone_bit(&self, end: ZoneEnd) -> u8 {
        1 << (self.links.len() + end as usize)
    }

    /// The default traits of a unit and its faction, and the normal pace.
    pub fn usual_tags(&self) -> Tags {
        self.trait_groups.iter().map(|group| group.default).chain(self.paces.first().map(|pace| pace.tag)).collect()
    }

    /// The seasons that a turn is in. The time before the first turn counts as part of it.
    pub fn seasons_of(&self, turn: u32) -> Tags {
        let is_in = |season: &&Season| {
            let of_year = season.every.map_or(turn.max(1), |year| turn.saturating_sub(1) % year + 1);
            season.turns.iter().any(|turns| turns.contains(&of_year))
        };
        self.seasons.iter().filter(is_in).map(|season| season.tag).collect()
    }

    /// The pace of a march that names none, if the game has paces.
    pub fn normal_pace(&self) -> Option<PaceId> {
        (!self.paces.is_empty()).then_some(PaceId(0))
    }
}

/// Declared words are in lower case; typed ones need not be.
fn same_word(declared: &str, typed: &str) -> bool {
    declared.chars().eq(typed.chars().flat_map(char::to_lowercase))
}
