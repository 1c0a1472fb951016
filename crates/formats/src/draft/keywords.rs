//! The English words by which a landscape is recognised.

use super::landscape::Landscape::{self, *};

const ROADS: &str = "road path trail street highway cobblestone pavement";
/// The first line that has a word of the name decides, so what stands on the ground comes before it.
const KEYWORDS: &[(Landscape, &str)] = &[
    (Bridge, "bridge"),
    (Port, "port harbor harbour dock"),
    (Keep, "keep fort fortress citadel stronghold castle"),
    (Village, "village town city house hamlet settlement building"),
    (Shrine, "shrine temple church"),
    (Mine, "mine"),
    (Tower, "tower"),
    (Impassable, "impassable blocked wall cliff chasm"),
    (Lava, "lava volcano magma"),
    (Mountain, "mountain peak"),
    (Swamp, "swamp marsh bog fen wetland"),
    (Forest, "forest forested wood wooded woodland tree jungle pine"),
    (Hills, "hill hilly highland"),
    (Cave, "cave cavern"),
    (Ford, "ford"),
    (Sea, "sea ocean deep"),
    (Shallows, "water lake river shallow pond boat ship"),
    (Snow, "snow ice tundra glacier"),
    (Desert, "desert sand dune wasteland"),
    (Open, "grass grassland plain field meadow dirt farm farmland steppe savanna prairie beach land clear"),
];
/// Finer meanings that a word has when a ruleset declares it. These come before the [`KEYWORDS`].
const DECLARED: &[(Landscape, &str)] = &[
    (Capital, "capital city metropolis headquarters hq"),
    (Factory, "factory industry industrial foundry"),
    (Castle, "castle encampment"),
    (Village, "depot outpost"),
    (Coast, "coast coastal"),
    (Impassable, "abyss unwalkable"),
    (Swamp, "mire"),
    (Hills, "rough"),
    (Snow, "frozen"),
];
/// In a word of this length one slip of the keyboard does not make another word.
const LONG: usize = 7;

/// The landscape that the words of a name suggest.
pub(crate) fn landscape(said: &[impl AsRef<str>]) -> Option<Landscape> {
    let kinds: Vec<_> =
        KEYWORDS.iter().filter(|(_, keywords)| mentions(said, keywords)).map(|(kind, _)| *kind).collect();
    match kinds.first() {
        Some(Forest) if kinds.contains(&Hills) => Some(WoodedHills),
        first => first.copied(),
    }
}

/// The landscape that a ruleset's terrain word suggests.
pub(super) fn declared(word: &str) -> Option<Landscape> {
    let said: Vec<_> = word.split('-').collect();
    let finer = DECLARED.iter().find(|(_, keywords)| mentions(&said, keywords)).map(|(kind, _)| *kind);
    finer.or_else(|| landscape(&said)).or(mentions(&said, "flat open").then_some(Open))
}

pub(crate) fn is_road(said: &[impl AsRef<str>]) -> bool {
    mentions(said, ROADS)
}

/// Whether any of the words is one of the keywords, which have spaces between them.
pub(crate) fn mentions(said: &[impl AsRef<str>], keywords: &str) -> bool {
    keywords.split(' ').any(|keyword| said.iter().any(|word| is_like(word.as_ref(), keyword)))
}

fn is_like(word: &str, keyword: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    word == keyword
        || word.strip_prefix(keyword).is_some_and(|ending| ["s", "es"].contains(&ending))
        || keyword.len() >= LONG && word.get(..2) == keyword.get(..2) && strsim::osa_distance(word, keyword) == 1
}
