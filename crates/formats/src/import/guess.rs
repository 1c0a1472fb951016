//! What terrain a name suggests.

use daymarch_engine::model::Words;

use super::naming::words_of;
use super::tiles::Meaning;
use crate::draft::Landscape::{Bridge, Open};
use crate::draft::{Roads, Setup, keywords};

/// Words that say no more of a terrain than the rest of its name does.
const FILLERS: &str = "open dense thick light heavy dark high low tall rolling";

/// What a name means if every word of it is understood, so that a sentence or a heading never passes for terrain.
pub(super) fn wholly(name: &str, setup: &Setup) -> Option<Meaning> {
    let name = name.trim_matches(['"', '*', '_']);
    if name.eq_ignore_ascii_case("void") {
        return Some(Meaning { terrain: None, road: false });
    }
    let is_known = |word: &String| {
        keywords::landscape(&[word]).is_some() || keywords::is_road(&[word]) || keywords::mentions(&[word], FILLERS)
    };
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
    let kind = keywords::landscape(&said);
    let is_road = kind == Some(Bridge) || keywords::is_road(&said);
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
