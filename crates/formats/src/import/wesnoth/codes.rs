//! What Wesnoth's terrain codes mean. The first letter of a base or an overlay gives its family.

use daymarch_engine::board::Direction;
use daymarch_engine::rules::Words;

use super::rows::is_layer;
use super::table::TerrainTable;
use crate::draft::Landscape::{self, *};
use crate::draft::Setup;

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    /// `None` is a hole.
    pub terrain: Option<Words>,
    pub paving: Paving,
    /// Whether neither table knew some part of the code.
    pub is_guess: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paving {
    None,
    Road,
    /// With the directions of its two ends.
    Bridge([Direction; 2]),
    /// A road that passes leads in.
    Settlement,
    /// No road leads in.
    Closed,
}

/// In both tables the first prefix that fits decides. A base of `None` is a hole.
const BASES: &[(&str, Option<Landscape>)] = &[
    ("_off", None),
    ("_s", None),
    ("_f", None),
    ("A", Some(Snow)),
    ("C", Some(Castle)),
    ("D", Some(Desert)),
    ("G", Some(Open)),
    ("H", Some(Hills)),
    ("I", Some(Open)),
    ("K", Some(Keep)),
    ("Mv", Some(Lava)),
    ("M", Some(Mountain)),
    ("Ql", Some(Lava)),
    ("Q", Some(Impassable)),
    ("R", Some(Open)),
    ("S", Some(Swamp)),
    ("T", Some(Forest)),
    ("U", Some(Cave)),
    ("Wo", Some(Sea)),
    ("Wwf", Some(Ford)),
    ("W", Some(Shallows)),
    ("X", Some(Impassable)),
];

/// An overlay of `None` is ornament: flowers, fields, windmills, gates and the like.
const OVERLAYS: &[(&str, Option<Landscape>)] = &[
    ("_", None),
    ("B", Some(Bridge)),
    ("C", Some(Castle)),
    ("Dr", Some(Hills)),
    ("D", None),
    ("E", None),
    ("F", Some(Forest)),
    ("G", None),
    ("I", None),
    ("K", Some(Keep)),
    ("P", None),
    ("Qh", None),
    ("Q", Some(Impassable)),
    ("T", Some(Forest)),
    ("U", Some(Forest)),
    ("V", Some(Village)),
    ("W", None),
    ("X", Some(Impassable)),
];

fn family(families: &[(&str, Option<Landscape>)], layer: &str) -> Option<Option<Landscape>> {
    families.iter().find(|(prefix, _)| is_layer(layer) && layer.starts_with(prefix)).map(|(_, kind)| *kind)
}

pub(super) fn meaning(code: &str, table: &TerrainTable, setup: &Setup) -> Meaning {
    let (base, overlay) = code.split_once('^').unwrap_or((code, ""));
    let known_base = family(BASES, base);
    let known_overlay = if overlay.is_empty() { Some(None) } else { family(OVERLAYS, overlay) };
    let ground = known_base.unwrap_or(Some(Open));
    let cover = match (ground, known_overlay.flatten()) {
        (Some(Hills), Some(Forest)) => Some(WoodedHills),
        (_, cover) => cover,
    };

    let plain = setup.overlay(setup.words(Open), setup.bare(setup.words(ground.unwrap_or(Open))));
    let instead = |words| setup.upon(plain, words);
    let (terrain, is_guess) = if let Some(whole) = table.whole(base, overlay) {
        (whole.map(instead), false)
    } else {
        let (own_base, own_overlay) = (table.base(base), table.overlay(overlay));
        let lower = own_base.map_or(ground.map(|kind| setup.words(kind)), |words| words.map(instead));
        let terrain = lower.and_then(|lower| match own_overlay {
            Some(upper) => upper.map(|upper| setup.overlay(lower, upper)),
            None => Some(cover.map_or(lower, |kind| setup.cover(lower, kind))),
        });
        (terrain, known_base.is_none() && own_base.is_none() || known_overlay.is_none() && own_overlay.is_none())
    };

    // Farmland is drawn on dirt, which is of the road family.
    let is_road = (base.starts_with('R') || base.starts_with("Ur")) && !overlay.starts_with('G');
    let paving = match cover.or(ground) {
        _ if terrain.is_none_or(|words| words.meets(setup.closed)) => Paving::Closed,
        Some(Bridge) => bridge(overlay),
        Some(kind) if kind.is_settlement() && !is_road => Paving::Settlement,
        Some(Forest) => Paving::None,
        _ if is_road => Paving::Road,
        _ => Paving::None,
    };
    Meaning { terrain, paving, is_guess }
}

/// The last character of a bridge's code draws the way that it runs.
fn bridge(overlay: &str) -> Paving {
    match overlay.chars().last() {
        Some('|') => Paving::Bridge([Direction::North, Direction::South]),
        Some('/') => Paving::Bridge([Direction::NorthEast, Direction::SouthWest]),
        Some('\\') => Paving::Bridge([Direction::NorthWest, Direction::SouthEast]),
        _ => Paving::Road,
    }
}
