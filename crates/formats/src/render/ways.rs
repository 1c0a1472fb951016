//! Roads and rivers.

use daymarch_engine::board::Edge;
use daymarch_engine::{Lens, Place};

use super::markup::Point;
use crate::buffer::Buffer;

/// Draws those between known places. `span` leads from a place's centre to its neighbour's, which
/// is off the picture if the map wraps there.
pub(super) fn draw(
    out: &mut Buffer,
    lens: Lens<'_>,
    centre: impl Fn(Place) -> Point,
    span: impl Fn(Place, Place) -> Point,
) {
    let (mut roads, mut rivers) = (Buffer::default(), Buffer::default());
    let laid = lens.board().edges().filter(|(a, b, _)| lens.knows(*a) && lens.knows(*b));
    for (a, b, edge) in laid.chain(paved(lens)) {
        let wraps = centre(a) + span(a, b) != centre(b);
        for (from, to) in [(a, b), (b, a)].into_iter().take(1 + usize::from(wraps)) {
            let (start, span) = (centre(from), span(from, to));
            if edge.road {
                writeln!(roads, "M{start}l{}", if wraps { span.scaled(1, 2) } else { span });
            }
            if edge.river {
                let half = if lens.board().directions().len() == 8 { 21 } else { 13 };
                let across = Point(-span.1, span.0).scaled(half, span.length().max(1));
                writeln!(rivers, "M{}l{}", start + span.scaled(1, 2) - across, across.scaled(2, 1));
            }
        }
    }
    river(out, &rivers.0);
    road(out, &roads.0);
}

/// Links between the known places that have `road` or `bridge` as terrain.
fn paved(lens: Lens<'_>) -> Vec<(Place, Place, Edge)> {
    let (board, vocabulary) = (lens.board(), &lens.rules().vocabulary);
    let paving = ["road", "bridge"].into_iter().filter_map(|word| vocabulary.word(word)).collect();
    let is_paved = |place: &Place| board.terrain(*place).meets(paving) && lens.knows(*place);
    let mut links = Vec::new();
    for a in lens.known_places().filter(is_paved) {
        let beside = || board.neighbours(a).filter(is_paved);
        // Two sides of a triangle are enough: those that meet at its first place.
        let is_needed = |b: &Place| a < *b && !beside().any(|via| via < a && board.link(via, *b).is_some());
        links.extend(beside().filter(is_needed).map(|b| (a, b, Edge { road: true, river: false })));
    }
    links
}

pub(super) fn river(out: &mut Buffer, path: &str) {
    if !path.is_empty() {
        writeln!(out, r##"<path d="{path}" fill="none" stroke="#4a90c8" stroke-width="4"/>"##);
    }
}

pub(super) fn road(out: &mut Buffer, path: &str) {
    if !path.is_empty() {
        // The pale verge keeps a road in view among trees and peaks.
        writeln!(out, r##"<g fill="none"><path d="{path}" stroke="#efe2bd" stroke-width="5"/>"##);
        writeln!(out, r##"<path d="{path}" stroke="#8a6742" stroke-width="2.4"/></g>"##);
    }
}
