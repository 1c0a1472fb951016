//! Roads and rivers.

use daymarch_engine::model::{Edge, Link};
use daymarch_engine::{Lens, Place};

use super::canvas::Canvas;
use super::markup::Point;
use crate::buffer::Buffer;

/// Draws those between known places.
pub(super) fn draw(out: &mut Buffer, lens: Lens<'_>, canvas: &impl Canvas) {
    let (board, vocabulary) = (lens.board(), &lens.rules().vocabulary);
    let paving = ["road", "bridge"].into_iter().filter_map(|word| vocabulary.word(word)).collect();
    let is_paved = |place: Place| lens.knows(place) && board.terrain(place).meets(paving);
    // Places with a road as terrain are joined, but two sides of a triangle are enough: those that meet at its first place.
    let paved = |a: Place, b: Place| {
        let is_detour = |via: Place| via < a.min(b) && is_paved(via) && board.link(via, b).is_some();
        is_paved(a) && is_paved(b) && !board.neighbours(a).any(is_detour)
    };
    let has_ways =
        |place: &Place| lens.knows(*place) && (is_paved(*place) || board.edges_of(*place) != Edge::default());
    let links = canvas.places().iter().copied().filter(has_ways).flat_map(|place| board.links(place));

    let (mut roads, mut rivers) = (Buffer::default(), Buffer::default());
    for Link { from, to, edge, .. } in links.filter(|link| lens.knows(link.to)) {
        let Some((start, span)) = canvas.centre(from).zip(canvas.span(from, to)) else { continue };
        // Across the seam or the picture's edge, each end draws its own half.
        let is_whole = canvas.centre(to) == Some(start + span);
        if is_whole && to < from {
            continue;
        }
        if edge.road || paved(from, to) {
            writeln!(roads, "M{start}l{}", if is_whole { span } else { span.scaled(1, 2) });
        }
        if edge.river {
            let half = if board.directions().len() == 8 { 21 } else { 13 };
            let across = Point(-span.1, span.0).scaled(half, span.length().max(1));
            writeln!(rivers, "M{}l{}", start + span.scaled(1, 2) - across, across.scaled(2, 1));
        }
    }
    river(out, &rivers.0);
    road(out, &roads.0);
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
