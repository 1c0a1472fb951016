//! What a whole code means: its overlay on its base, as the game master's table or the catalogue has each.

use daymarch_engine::model::Direction;
use daymarch_engine::model::Words;

use super::catalogue::{self, Overlay};
use super::table::TerrainTable;
use crate::draft::Landscape::{self, *};
use crate::draft::Setup;

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    /// `None` is a hole.
    pub terrain: Option<Words>,
    pub paving: Paving,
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

/// Fails with the part that nobody knows, as a table's key writes it.
pub(super) fn meaning(code: &str, table: &TerrainTable, setup: &Setup) -> Result<Meaning, String> {
    let (base, overlay) = code.split_once('^').unwrap_or((code, ""));
    let known_base = catalogue::base(base);
    let known_overlay = if overlay.is_empty() { Some(Overlay::Ornament) } else { catalogue::overlay(overlay) };
    let ground = known_base.flatten().unwrap_or(Open);

    let plain = setup.overlay(setup.words(Open), setup.bare(setup.words(ground)));
    let instead = |words| setup.upon(plain, words);
    let terrain = if let Some(whole) = table.whole(base, overlay) {
        whole.map(instead)
    } else {
        let own_base = table.base(base);
        let lower = match own_base {
            Some(own) => own.map(instead),
            None => known_base.ok_or(base)?.map(|kind| setup.words(kind)),
        };
        match table.overlay(overlay) {
            Some(upper) => lower.zip(upper).map(|(lower, upper)| setup.overlay(lower, upper)),
            None => {
                let upper = known_overlay.ok_or_else(|| format!("^{overlay}"))?;
                lower.and_then(|lower| cover(setup, lower, ground, upper))
            }
        }
    };

    let is_closed = |words: Words| words.meets(setup.closed) && words != setup.words(Bridge);
    // Farmland is drawn on dirt, which is among the roads.
    let is_road = catalogue::is_road(base) && overlay != "Gvs";
    let paving = match known_overlay {
        _ if terrain.is_none_or(is_closed) => Paving::Closed,
        Some(Overlay::Way) => Paving::Bridge(ends(overlay)),
        Some(Overlay::Hindrance(Forest) | Overlay::Replacement(Forest)) if !ground.is_settlement() => Paving::None,
        _ if is_road => Paving::Road,
        Some(Overlay::Building(_) | Overlay::Site(_)) => Paving::Settlement,
        _ if ground.is_settlement() => Paving::Settlement,
        _ => Paving::None,
    };
    Ok(Meaning { terrain, paving })
}

/// An overlay on `lower`, which are the words for this `ground`.
fn cover(setup: &Setup, lower: Words, ground: Landscape, overlay: Overlay) -> Option<Words> {
    let is_closed = lower.meets(setup.closed);
    Some(match overlay {
        Overlay::Hole => return None,
        Overlay::Ornament => lower,
        Overlay::Replacement(kind) => setup.words(kind),
        Overlay::Hindrance(_) | Overlay::Site(_) if is_closed => lower,
        Overlay::Hindrance(kind) if ground.is_settlement() => setup.overlay(setup.words(kind), built(setup, lower)),
        Overlay::Hindrance(kind) if difficulty(ground) > difficulty(kind) => lower,
        Overlay::Hindrance(Forest) if ground == Hills => setup.cover(lower, WoodedHills),
        Overlay::Hindrance(kind) | Overlay::Building(kind) | Overlay::Site(kind) => setup.cover(lower, kind),
        Overlay::Way if ground.is_settlement() => lower,
        Overlay::Way => setup.words(if ground.is_water() { Bridge } else { Open }),
    })
}

/// The words of a settlement, without the open ground that it stands on.
fn built(setup: &Setup, settlement: Words) -> Words {
    settlement.without(setup.words(Open))
}

/// Ranks the landscapes by how much they slow a unit on foot.
fn difficulty(kind: Landscape) -> u8 {
    match kind {
        Mountain => 4,
        Swamp => 3,
        Forest | Hills | Cave => 2,
        Desert | Snow => 1,
        _ => 0,
    }
}

/// A bridge's code has a stroke in it that draws the way that it runs.
fn ends(overlay: &str) -> [Direction; 2] {
    if overlay.contains('/') {
        [Direction::NorthEast, Direction::SouthWest]
    } else if overlay.contains('\\') {
        [Direction::NorthWest, Direction::SouthEast]
    } else {
        [Direction::North, Direction::South]
    }
}
