//! What happened in a turn, drawn over the map: arrows for moves, and crossed swords for battles.

use daymarch_engine::{FactionId, Lens, Place};

use super::canvas::Canvas;
use super::markup::{INK, Point};
use super::palette::Palette;
use crate::buffer::Buffer;

#[derive(Default)]
pub struct Marks {
    pub trails: Vec<Trail>,
    pub battles: Vec<Place>,
}

impl Marks {
    /// The places where a battle is seen to wait.
    pub fn waiting(lens: Lens<'_>) -> Self {
        let fields = lens.world().waiting_battles().flat_map(|battle| &battle.field).copied();
        let mut battles: Vec<_> = fields.filter(|place| lens.sees_battle(*place)).collect();
        battles.sort();
        Self { trails: Vec::new(), battles }
    }
}

/// The way that a unit went, from its start.
#[derive(Clone)]
pub struct Trail {
    pub faction: FactionId,
    pub places: Vec<Place>,
    pub kind: MoveKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveKind {
    March,
    Retreat,
    /// By air or by magic, over whatever lies between.
    Leap,
    /// A foreign unit's, with gaps where it was out of sight.
    Glimpsed,
}

impl MoveKind {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::March => "move",
            Self::Retreat => "retreat",
            Self::Leap => "by air or magic",
            Self::Glimpsed => "seen on the move",
        }
    }

    fn dashes(self) -> &'static str {
        match self {
            Self::March => "none",
            Self::Retreat => "1 6",
            Self::Leap => "12 6 1 6",
            Self::Glimpsed => "5 7",
        }
    }
}

pub(super) const BATTLE: &str = r##"<g id="battle"><circle r="9" fill="#a3241c" stroke="#fff" stroke-width="1.5"/><path d="M-4.5 4.5l9-9M4.5 4.5l-9-9M-5 1l4 4M5 1l-4 4" fill="none" stroke="#fff" stroke-width="1.5"/></g>"##;

/// The length of an arrow's head.
const HEAD: i64 = 12;

pub(super) fn trails(out: &mut Buffer, canvas: &impl Canvas, palette: &Palette, trails: &[Trail]) {
    for trail in trails {
        let (mut strokes, mut head) = (Vec::new(), None);
        for &[from, to] in trail.places.array_windows() {
            let (start, end) = (canvas.centre(from), canvas.centre(to));
            let leap = start.zip(end).filter(|_| trail.kind == MoveKind::Leap).map(|(start, end)| end - start);
            head = None;
            let Some(span) = canvas.span(from, to).or(leap).filter(|span| span.length() > 0) else { continue };
            // Across the seam, or the picture's edge, a step is two strokes or half of one.
            let (is_whole, half) = (start.map(|start| start + span) == end, span.scaled(1, 2));
            strokes.extend(start.map(|start| (start, if is_whole { span } else { half })));
            strokes.extend(end.filter(|_| !is_whole).map(|end| (end - half, half)));
            head = end.map(|end| (end, span));
        }
        arrow(out, strokes, head, &palette.get(trail.faction).colour.to_string(), trail.kind);
    }
}

/// Each stroke is a start and a span. The head is where the last one ends, and the way that it points.
pub(super) fn arrow(
    out: &mut Buffer,
    mut strokes: Vec<(Point, Point)>,
    head: Option<(Point, Point)>,
    colour: &str,
    kind: MoveKind,
) {
    let Some((_, last)) = strokes.last_mut() else { return };
    let mut barb = String::new();
    if let Some((end, span)) = head {
        let along = |length| span.scaled(length, span.length());
        // It ends short of the centre, where a counter would hide its head.
        let short = (span.length() / 3).min(30);
        let (base, Point(x, y)) = (end - along(short + HEAD), along(7));
        *last = *last - along(short + HEAD);
        let corners = format!("M{}L{}L{}z", end - along(short), base + Point(-y, x), base + Point(y, -x));
        barb = format!(r#"<path d="{corners}" fill="{colour}" stroke="{INK}"/>"#);
    }
    let (line, dashes): (String, _) =
        (strokes.iter().map(|(at, span)| format!("M{at}l{span}")).collect(), kind.dashes());
    write!(out, r#"<g class="trail"><g fill="none" stroke-dasharray="{dashes}">"#);
    write!(
        out,
        r#"<path d="{line}" stroke="{INK}" stroke-width="5"/><path d="{line}" stroke="{colour}" stroke-width="3"/>"#
    );
    writeln!(out, "</g>{barb}</g>");
}

pub(super) fn battles(out: &mut Buffer, canvas: &impl Canvas, battles: &[Place]) {
    for Point(x, y) in battles.iter().filter_map(|place| canvas.centre(*place)).map(|at| at + Point(14, -9)) {
        writeln!(out, r##"<use href="#battle" x="{x}" y="{y}"/>"##);
    }
}
