//! A game's `setup.toml`: its words for each landscape, and what its factions start with.

use daymarch_engine::Ruleset;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::model::Troops;
use daymarch_engine::model::{BoardKind, TagKind, Tags, Vocabulary, Words};

use super::Landscape;
use crate::document::{self, Node, Table};
use crate::games::Game;
use crate::ruleset::{self, Vocab};

const KEYS: &[&str] = &[
    "board",
    "roads",
    "rivers",
    "closed",
    "avoided",
    "navigable",
    "owned",
    "garrisoned",
    "faction-traits",
    "starting-units",
    "landscape",
    "detachment",
];

pub(crate) struct Setup {
    pub rules: Ruleset,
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
    pub starting_units: usize,
    /// Raised in turn. The first is a single unit ashore, which fits wherever there is room.
    pub detachments: Vec<Detachment>,
    landscape: Vec<Words>,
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

pub(crate) struct Recruit {
    pub troops: Troops,
    pub traits: Tags,
}

impl Detachment {
    pub fn size(&self) -> usize {
        self.ashore.len() + self.afloat.len()
    }
}

impl Setup {
    /// The setup of a built-in game, or a sentence that says why there is none.
    pub fn of(id: &str) -> Result<Self, String> {
        let game = Game::find(id)?;
        let setup = ruleset::read(&game.ruleset())
            .and_then(|rules| document::read(&game.setup(), |root| Self::read(root.table(KEYS)?, rules)));
        setup.map(|(setup, _)| setup).map_err(|defects| defects.to_string())
    }

    fn read(file: Table<'_>, rules: Ruleset) -> Option<Self> {
        let vocabulary = &rules.vocabulary;
        let set = |key| file.get(key).map(|node| vocabulary.terrain_set(node)).unwrap_or_default();
        let kinds = file.need("landscape")?.table(&Landscape::KEYS)?;
        let words = |key| kinds.get(key).and_then(|node| terrain_words(node, vocabulary)).unwrap_or_default();
        kinds.need("open");
        let boards: Vec<_> = rules.boards.iter().map(|board| (board.word(), *board)).collect();
        let board = file.get("board").map_or(rules.boards.first().copied(), |node| node.choice(&boards));
        let roads = match file.get("roads") {
            Some(node) if node.is_text() => Roads::Paved(terrain_words(node, vocabulary)?),
            _ if file.flag("roads") => Roads::Links,
            _ => Roads::None,
        };
        let listed = file.need("detachment")?;
        let detachments: Vec<_> = listed.list().into_iter().filter_map(|node| detachment(node, vocabulary)).collect();
        if detachments.first().is_none_or(|first| first.ashore.len() != 1 || !first.afloat.is_empty()) {
            listed.defect("The first detachment must be a single unit ashore.");
        }
        let faction_trait = |node| vocabulary.tag_set(node, TagKind::FactionTrait);
        Some(Self {
            board: board?,
            roads,
            rivers: file.flag("rivers"),
            closed: set("closed"),
            unfit: set("closed") | set("avoided"),
            navigable: set("navigable"),
            owned: set("owned"),
            garrisoned: file.flag("garrisoned"),
            faction_traits: file.each("faction-traits").into_iter().map(faction_trait).collect(),
            starting_units: file.need("starting-units")?.number(1..=100)?,
            landscape: Landscape::KEYS.into_iter().map(words).collect(),
            detachments,
            rules,
        })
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

    /// Ground with a road on it, in a game whose roads are terrain.
    pub fn pave(&self, ground: Words) -> Words {
        match self.roads {
            Roads::Paved(road) if !ground.meets(self.closed) => self.overlay(ground, road),
            _ => ground,
        }
    }

    /// Terrain as a legend writes it. `None` is a hole.
    pub fn spell(&self, terrain: Option<Words>) -> String {
        terrain.map_or(vec!["void"], |words| self.rules.vocabulary.terrain_words(words).collect()).join(" ")
    }

    /// Every terrain word that can be written.
    pub fn glossary(&self) -> String {
        let vocabulary = &self.rules.vocabulary;
        self.spell(Some(
            (0..vocabulary.terrain.len()).map(Words::only).collect::<Words>().without(vocabulary.derived()),
        ))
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

/// Terrain words with spaces between, which can be laid over a place's own.
pub(crate) fn terrain_words(node: Node<'_>, vocabulary: &Vocabulary) -> Option<Words> {
    Some(terrain_among(node, node.text()?.split_whitespace(), vocabulary))
}

/// The same, for some of the words in a node's text.
pub(crate) fn terrain_among<'t>(
    node: Node<'_>,
    words: impl IntoIterator<Item = &'t str>,
    vocabulary: &Vocabulary,
) -> Words {
    let words: Words = words.into_iter().filter_map(|word| vocabulary.terrain_word(node, word)).collect();
    let listed = |among| vocabulary.terrain_words(words & among).collect::<Vec<_>>().join(", ");
    if words.meets(vocabulary.derived()) {
        node.defect(format!("`{}` follows from the places around, and is not written.", listed(vocabulary.derived())));
    }
    for group in vocabulary.terrain_groups.iter().filter(|group| (words & group.words).indexes().count() > 1) {
        node.defect(format!("A place can have only one of: {}.", listed(group.words)));
    }
    words
}

fn detachment(node: Node<'_>, vocabulary: &Vocabulary) -> Option<Detachment> {
    let table = node.table(&["ashore", "afloat"])?;
    let recruits = |key| table.each(key).into_iter().filter_map(|node| recruit(node, vocabulary)).collect();
    Some(Detachment { ashore: recruits("ashore"), afloat: recruits("afloat") })
}

fn recruit(node: Node<'_>, vocabulary: &Vocabulary) -> Option<Recruit> {
    let table = node.table(&["troops", "traits"])?;
    let line = |entry: Node<'_>| vocabulary.troop_named(entry, entry.key).zip(entry.number(1..=Troops::MAX));
    Some(Recruit {
        troops: table.need("troops")?.entries().into_iter().filter_map(line).collect(),
        traits: table.get("traits").map(|node| vocabulary.tag_set(node, TagKind::UnitTrait)).unwrap_or_default(),
    })
}
