//! Little pictures of terrain.
//!
//! A terrain word gets the first picture whose subject it mentions, and failing that the symbol
//! that its ruleset gives it. Each is drawn around the origin, in a cell some 40 across.

use daymarch_engine::model::{Vocabulary, Words};

use super::markup::{BLANK, Escaped, INK};
use crate::buffer::Buffer;

/// Roads pass over the ground, and under buildings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layer {
    Ground,
    Buildings,
}

struct Glyph {
    subjects: &'static [&'static str],
    layer: Layer,
    drawing: &'static str,
}

const fn ground(subjects: &'static [&'static str], drawing: &'static str) -> Glyph {
    Glyph { subjects, layer: Layer::Ground, drawing }
}

/// Filled with the word's own colour, unless it says otherwise.
const fn building(subjects: &'static [&'static str], drawing: &'static str) -> Glyph {
    Glyph { subjects, layer: Layer::Buildings, drawing }
}

const GLYPHS: &[Glyph] = &[
    ground(&["portal"], r##"<g fill="none" stroke="#fff" stroke-width="2"><circle r="11"/><circle r="5"/></g>"##),
    building(
        &["port", "harbour", "harbor"],
        r##"<path d="M14-4v11m-3-8h6m-7 5q4 6 8 0" fill="none" stroke="#1d4f7c" stroke-width="1.5"/>"##,
    ),
    ground(
        &["forested-hill", "wooded-hill"],
        r##"<path d="M-16 11q8-12 16 0m-2-3q8-11 17 2" fill="none" stroke="#4c5a2c" stroke-width="1.4"/><path d="M-11-1l5-12 5 12zM1-3l5-12 5 12z" fill="#3a6a40" stroke="none"/>"##,
    ),
    ground(
        &["forest", "wood", "jungle"],
        r##"<path d="M-14 6l6-15 6 15zM1 0l6-15 6 15zM-3 14l6-14 6 14z" fill="#356640" stroke="#2b5536" stroke-width=".8"/>"##,
    ),
    ground(
        &["volcan", "lava"],
        r##"<path d="M-15 11l10-17h10l10 17z" fill="#5a342c"/><path d="M-5-6l2 7 3-4 3 5 2-8-2-7-3 4-3-4z" fill="#f6a93b" stroke="none"/>"##,
    ),
    ground(
        &["mountain", "peak"],
        r##"<g stroke="none"><path d="M-17 11l13-24 8 14 4-6 9 16z" fill="#7a7068"/><path d="M-4-13l13 24h-12l2-11z" fill="#5c544e"/><path d="M-4-13l5 9-4-2-2 3-4-1z" fill="#f4f2ee"/></g>"##,
    ),
    ground(
        &["hill"],
        r##"<path d="M-15 8q8-14 16 0m-4-9q8-13 17 3" fill="none" stroke="#86733f" stroke-width="1.6"/>"##,
    ),
    ground(
        &["swamp", "marsh", "bog"],
        r##"<path d="M-13 0h12m-6 0v-8m-2 8l-3-6m7 6l3-6M1 11h12m-6 0v-8m-2 8l-3-6m7 6l3-6" fill="none" stroke="#456555"/>"##,
    ),
    ground(
        &["sea", "ocean", "lake", "water", "coast"],
        r##"<path d="M-12-4q3-4 6 0t6 0M0 7q3-4 6 0t6 0" fill="none" stroke="#fff" stroke-opacity=".55" stroke-width="1.2"/>"##,
    ),
    ground(
        &["desert", "waste", "sand", "arid"],
        r##"<path d="M-9-7h.1M5-10h.1M11 1h.1M-2 1h.1M-11 7h.1M3 11h.1" stroke="#a98d5c" stroke-width="2"/>"##,
    ),
    ground(
        &["wall"],
        r##"<path d="M-13-8h26M-16 0h32M-13 8h26M-6-8v8M6-8v8M0 0v8M-11 0v8M11 0v8" fill="none" stroke="#77747f"/>"##,
    ),
    ground(&["grass", "plain"], r##"<path d="M-9-4l-1-3m3 3l1-3M7 9l-1-3m3 3l1-3" stroke="#8ba660"/>"##),
    building(
        &["city", "capital"],
        r#"<path d="M-13 4v-12l4-5 4 5v3h1v-7l4-7 4 7v7h1v-3l4-5 4 5v12z"/><path d="M-2 4v-5h4v5z" fill="currentColor"/>"#,
    ),
    building(
        &["town", "village", "urban", "supply"],
        r##"<path d="M-2 1v-10h11v10zM-11 5v-9h11v9z" fill="#faf3e3"/><path d="M-4-9l7.5-7 7.5 7zM-13-4l7.5-7 7.5 7z" fill="#b5533c"/>"##,
    ),
    building(
        &["fort", "castle", "keep"],
        r#"<path d="M-10 4v-17h4v4h4v-4h4v4h4v-4h4v17z"/><path d="M-2 4v-6h4v6z" fill="currentColor"/>"#,
    ),
    building(
        &["shrine", "temple"],
        r#"<path d="M-10-8l10-7 10 7zM-8-8h3v10h-3zM-1.5-8h3v10h-3zM5-8h3v10h-3zM-10 2h20v3h-20z"/>"#,
    ),
    building(&["mine"], r#"<path d="M-9-7l4-6h10l4 6-9 12zM-9-7h18M-3-7l3 12 3-12"/>"#),
    building(&["tower"], r#"<path d="M-5 5l1-14h8l1 14zM-6-9l6-10 6 10z"/>"#),
    ground(&["road"], r##"<circle r="3" fill="#8a6742" stroke="#efe2bd"/>"##),
    ground(&["bridge"], r##"<rect x="-8" y="-8" width="16" height="16" rx="2" fill="#c9b183" stroke="#8a6742"/>"##),
    ground(&["canal"], r##"<path d="M-15 9h30" stroke="#4a90c8" stroke-width="4"/>"##),
    ground(
        &["scrub"],
        r##"<path d="M-12 0a4 4 0 0 1 8 0zM3-5a4 4 0 0 1 8 0zM-2 10a4 4 0 0 1 8 0z" fill="#7d8c4a" stroke="none"/>"##,
    ),
    ground(&["tundra", "snow", "ice"], r##"<path d="M-7-9v8m-4-4h8M7 2v8m-4-4h8" stroke="#fff" stroke-width="1.5"/>"##),
    // Plain ground needs only its colour, and would crowd what stands on it.
    ground(&["flat", "land", "valley", "good", "vegetation", "barren"], ""),
];

fn glyph(word: &str) -> Option<&'static Glyph> {
    GLYPHS.iter().find(|glyph| glyph.subjects.iter().any(|subject| word.contains(subject)))
}

/// Defines `g0`, `g1` and so on, after the words' positions in the ruleset.
pub(super) fn define(out: &mut Buffer, vocabulary: &Vocabulary, words: Words) {
    for (index, terrain) in words.indexes().map(|index| (index, &vocabulary.terrain[index])) {
        write!(out, r#"<g id="g{index}" fill="{}" stroke="{INK}" color="{INK}">"#, Escaped(&terrain.colour));
        match glyph(&terrain.word) {
            Some(glyph) => write!(out, "{}", glyph.drawing),
            None => write!(
                out,
                r#"<text y="-2" font-size="14" fill="{INK}" fill-opacity=".6" stroke="none">{}</text>"#,
                Escaped(&terrain.symbol.to_string())
            ),
        }
        writeln!(out, "</g>");
    }
}

/// A place takes the colour of its first word, since rulesets declare the ground before what is on it.
pub(super) fn colour(vocabulary: &Vocabulary, words: Words) -> Escaped<'_> {
    Escaped(words.indexes().next().map_or(BLANK, |index| &vocabulary.terrain[index].colour))
}

fn layer_of(vocabulary: &Vocabulary, index: usize) -> Layer {
    glyph(&vocabulary.terrain[index].word).map_or(Layer::Ground, |glyph| glyph.layer)
}

/// Leaves out ground that only follows from the neighbours, such as a shore, which the map shows anyway.
pub(super) fn drawn(vocabulary: &Vocabulary, words: Words) -> Words {
    let implied = vocabulary.derived().indexes().filter(|index| layer_of(vocabulary, *index) == Layer::Ground);
    words.without(implied.map(Words::only).collect())
}

/// The elements that draw one layer of a place's words. Buildings clear the ground that they stand on.
pub(super) fn marks(vocabulary: &Vocabulary, words: Words, layer: Layer) -> String {
    let (words, layer_of) = (drawn(vocabulary, words), |index: &usize| layer_of(vocabulary, *index));
    let is_built = words.indexes().any(|index| layer_of(&index) == Layer::Buildings);
    let shown = words.indexes().filter(|index| layer_of(index) == layer && is_built == (layer == Layer::Buildings));
    shown.map(|index| format!(r##"<use href="#g{index}"/>"##)).collect()
}
