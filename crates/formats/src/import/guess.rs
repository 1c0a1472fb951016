//! What terrain a name suggests.

use daymarch_engine::model::Words;

use super::naming::words_of;
use super::tiles::Meaning;
use crate::draft::Landscape::{self, *};
use crate::draft::{Roads, Setup};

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
/// Words that say no more of a terrain than the rest of its name does.
const FILLERS: &str = "open dense thick light heavy dark high low tall rolling";
/// In a word of this length one slip of the keyboard does not make another word.
const LONG: usize = 7;

/// What a name means if every word of it is understood, so that a sentence or a heading never passes for terrain.
pub(super) fn wholly(name: &str, setup: &Setup) -> Option<Meaning> {
    let name = name.trim_matches(['"', '*', '_']);
    if name.eq_ignore_ascii_case("void") {
        return Some(Meaning { terrain: None, road: false });
    }
    let keywords =
        KEYWORDS.iter().map(|(_, keywords)| *keywords).chain([ROADS, FILLERS]).flat_map(|all| all.split(' '));
    let is_known = |word: &String| keywords.clone().any(|keyword| is_like(word, keyword));
    let said = words_of(name);
    let is_understood = own_words(&name.to_lowercase(), setup).is_some() || said.iter().all(is_known);
    guess(name, setup).filter(|_| is_understood && !said.is_empty())
}

/// What a name suggests, whatever else it says.
pub(super) fn guess(name: &str, setup: &Setup) -> Option<Meaning> {
    let said = words_of(name);
    if let Some(own) = own_words(&name.to_lowercase(), setup) {
        return Some(Meaning { terrain: Some(own), road: false });
    }
    let mentions = |keywords: &str| keywords.split(' ').any(|keyword| said.iter().any(|word| is_like(word, keyword)));
    let kinds: Vec<_> = KEYWORDS.iter().filter(|(_, keywords)| mentions(keywords)).map(|(kind, _)| *kind).collect();
    let kind = match kinds.first() {
        Some(Forest) if kinds.contains(&Hills) => Some(WoodedHills),
        first => first.copied(),
    };
    let is_road = kind == Some(Bridge) || mentions(ROADS);
    let words = kind.map(|kind| setup.own_words(kind)).or(is_road.then_some(Words::NONE))?;
    let terrain = Some(if is_road { setup.pave(words) } else { words });
    Some(Meaning { terrain, road: is_road && setup.roads == Roads::Links })
}

/// A name that is nothing but the game's own terrain words, which go together.
fn own_words(name: &str, setup: &Setup) -> Option<Words> {
    let vocabulary = &setup.rules.vocabulary;
    let words: Words = name.split_whitespace().map(|word| vocabulary.word(word)).collect::<Option<_>>()?;
    let clash = vocabulary.terrain_groups.iter().any(|group| (words & group.words).indexes().count() > 1);
    if clash || words.meets(vocabulary.derived()) || name == "bridge" {
        return None;
    }
    // Open land may need more than its ground to be walked on, such as a vegetation.
    let is_ground = setup.bare(words) != Words::NONE && !words.meets(setup.closed);
    Some(if is_ground { setup.overlay(setup.words(Open), words) } else { words })
}

fn is_like(word: &str, keyword: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    word == keyword
        || word.strip_prefix(keyword).is_some_and(|ending| ["s", "es"].contains(&ending))
        || keyword.len() >= LONG && word.get(..2) == keyword.get(..2) && strsim::osa_distance(word, keyword) == 1
}
