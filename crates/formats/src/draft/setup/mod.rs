//! A game's setup: its words for each landscape, and what its factions start with.
//!
//! A built-in game has a `setup.toml`. A ruleset that extends one inherits from it, and the setup of any other is
//! derived from its rules. A user's own file then has the last word.

mod choice;
mod derive;
mod file;
mod ground;
mod inherit;
mod mobility;
mod roster;
mod scenery;

use std::collections::BTreeMap;
use std::sync::Arc;

use daymarch_engine::Ruleset;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::model::{BoardKind, Tags, TroopId, Troops, Words};

pub use self::choice::RulesetChoice;
pub(crate) use self::file::{UNIT_TYPES, terrain_among, terrain_words, unit_types};
pub(crate) use self::mobility::Mobility;
use super::Landscape;

pub(crate) struct Setup {
    pub rules: Arc<Ruleset>,
    /// What a scenario gives as its `ruleset`.
    pub name: String,
    /// What `generate` makes.
    pub board: BoardKind,
    pub roads: Roads,
    /// Whether it has rivers on the edges between places.
    pub rivers: bool,
    /// What no land unit crosses.
    pub closed: Words,
    /// What some land units cannot stand on, the closed terrain included.
    pub unfit: Words,
    pub navigable: Words,
    /// What a faction owns of the places around its start.
    pub owned: Words,
    /// Whether a faction owns only the places where it has a unit.
    pub garrisoned: bool,
    /// Dealt to the factions in turn.
    pub faction_traits: Vec<Tags>,
    pub faction_values: FactionValues,
    pub starting_units: usize,
    /// Raised in turn. The first is a single unit ashore, which fits wherever there is room.
    pub detachments: Vec<Detachment>,
    /// Whether a map's own units, buildings and money are imported.
    pub map_forces: bool,
    pub unit_types: UnitTypes,
    landscape: [Words; Landscape::KEYS.len()],
}

/// What a faction starts with instead of the defaults, by the position of each value in the ruleset.
pub(crate) type FactionValues = BTreeMap<usize, i32>;

/// By a map's name for each type, in lower case.
pub(crate) type UnitTypes = BTreeMap<String, Counterpart>;

/// What a type of unit in another program's map becomes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Counterpart {
    Troop(TroopId),
    /// Terrain of the place where it stands.
    Building(Words),
    Nothing,
}

/// How a game shows a road.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Roads {
    None,
    /// As links between places.
    Links,
    /// As terrain of the places along it.
    Paved(Words),
}

/// Units that start together: some in one place on land, and some on the water beside it.
pub(crate) struct Detachment {
    pub ashore: Vec<Recruit>,
    pub afloat: Vec<Recruit>,
}

#[derive(Clone)]
pub(crate) struct Recruit {
    pub troops: Troops,
    pub traits: Tags,
}

impl Recruit {
    pub fn of(troop: TroopId, count: u32) -> Self {
        Self { troops: Troops::from_iter([(troop, count)]), traits: Tags::NONE }
    }
}

impl Detachment {
    fn single(recruit: Recruit) -> Self {
        Self { ashore: vec![recruit], afloat: Vec::new() }
    }

    fn is_single(&self) -> bool {
        self.ashore.len() == 1 && self.afloat.is_empty()
    }

    pub fn size(&self) -> usize {
        self.ashore.len() + self.afloat.len()
    }
}

impl Setup {
    /// One that has no terrain and no units yet.
    fn blank(rules: Ruleset) -> Self {
        Self {
            name: rules.id.clone(),
            board: rules.boards.first().copied().unwrap_or(BoardKind::FlatHex),
            rules: Arc::new(rules),
            roads: Roads::None,
            rivers: false,
            closed: Words::NONE,
            unfit: Words::NONE,
            navigable: Words::NONE,
            owned: Words::NONE,
            garrisoned: false,
            faction_traits: Vec::new(),
            faction_values: FactionValues::new(),
            starting_units: 1,
            detachments: Vec::new(),
            map_forces: true,
            unit_types: UnitTypes::new(),
            landscape: [Words::NONE; _],
        }
    }

    /// The game's plain land unit, by which terrain is judged to be open or closed.
    pub fn mainstay(&self) -> &Recruit {
        &self.detachments[0].ashore[0]
    }

    pub fn mobility(&self) -> Mobility {
        Mobility::new(&self.rules, &self.faction_traits)
    }

    /// Each terrain word that can be written.
    fn each_word(&self) -> impl Iterator<Item = Words> + use<> {
        let derived = self.rules.vocabulary.derived();
        (0..self.rules.vocabulary.terrain.len()).map(Words::only).filter(move |word| !word.meets(derived))
    }

    /// How many units may stand in one place.
    pub fn stack(&self) -> usize {
        self.rules.get::<Stacking>().map_or(usize::MAX, |stacking| stacking.limit)
    }

    /// The words for a place that is of this kind and nothing else.
    pub fn words(&self, kind: Landscape) -> Words {
        self.upon(self.landscape[Landscape::Open as usize], self.landscape[kind as usize])
    }

    /// The words that make a place this kind, which need not name its ground.
    pub fn own_words(&self, kind: Landscape) -> Words {
        self.landscape[kind as usize]
    }

    /// Words that name their own ground stand alone, and others stand on this one.
    pub fn upon(&self, ground: Words, words: Words) -> Words {
        self.overlay(if self.bare(words) == Words::NONE { ground } else { self.bare(ground) }, words)
    }

    /// Ground with a wood, a bridge or a settlement on it. A settlement gets firm ground, and
    /// nothing grows on closed ground.
    pub fn cover(&self, ground: Words, kind: Landscape) -> Words {
        let upper = self.landscape[kind as usize];
        match self.overlay(ground, upper) {
            covered if upper.meets(self.closed) || kind.is_settlement() && covered.meets(self.unfit) => {
                self.words(kind)
            }
            covered if covered.meets(self.closed) => ground,
            covered => covered,
        }
    }

    /// Ground with a road on it, in a game whose roads are terrain. A road takes no settlement's place.
    pub fn pave(&self, ground: Words) -> Words {
        let settled: Words = Landscape::SETTLEMENTS.into_iter().map(|kind| self.landscape[kind as usize]).collect();
        let razes = |paved| ground.without(paved).meets(settled.without(self.words(Landscape::Open)));
        match self.roads {
            Roads::Paved(road) if !ground.meets(self.closed) && !razes(self.overlay(ground, road)) => {
                self.overlay(ground, road)
            }
            _ => ground,
        }
    }

    /// Terrain as a legend writes it. `None` is a hole.
    pub fn spell(&self, terrain: Option<Words>) -> String {
        terrain.map_or(vec!["void"], |words| self.rules.vocabulary.terrain_words(words).collect()).join(" ")
    }

    /// Every terrain word that can be written.
    pub fn glossary(&self) -> String {
        self.spell(Some(self.each_word().collect()))
    }

    /// Both sets of words, but only the upper one's where the two exclude each other.
    pub fn overlay(&self, lower: Words, upper: Words) -> Words {
        let groups = self.rules.vocabulary.terrain_groups.iter().map(|group| group.words);
        lower.without(groups.filter(|group| group.meets(upper)).collect()) | upper
    }

    /// The words that a place cannot do without.
    pub fn bare(&self, words: Words) -> Words {
        let groups = self.rules.vocabulary.terrain_groups.iter();
        words & groups.filter(|group| group.required).map(|group| group.words).collect()
    }
}
