//! The caption and key under a map.

use std::collections::BTreeSet;

use daymarch_engine::model::Edge;
use daymarch_engine::model::Words;
use daymarch_engine::{FactionId, Lens};

use super::counters::{self, SHAPES};
use super::marks::{self, Marks};
use super::markup::{BLANK, DUSK, DUSK_OPACITY, Escaped, INK, PAPER, Point, last_seen, shortened};
use super::scene::Scene;
use super::{glyphs, ways};
use crate::buffer::Buffer;

const MOST_FACTIONS: usize = 24;
const NARROWEST: i64 = 480;
const INDENT: i64 = 36;
const LINE: i64 = 34;

/// What the picture shows, and so what needs a key.
pub(super) struct Legend {
    pub words: Words,
    edges: Edge,
    factions: BTreeSet<FactionId>,
    shapes: BTreeSet<&'static str>,
    has_cargo: bool,
    has_remembered: bool,
    has_unknown: bool,
}

/// One line of a key. The sample is drawn around the origin.
pub(super) struct Entry {
    pub sample: String,
    pub label: String,
}

fn entry(sample: impl Into<String>, label: impl Into<String>) -> Entry {
    Entry { sample: sample.into(), label: label.into() }
}

impl Legend {
    pub fn of(lens: Lens<'_>) -> Self {
        let board = lens.board();
        let units: Vec<_> = lens.units().into_iter().map(|id| lens.world().unit(id)).collect();
        let edges = || board.edges().filter(|(a, b, _)| lens.knows(*a) && lens.knows(*b)).map(|(.., edge)| edge);
        let owners = lens.known_places().filter_map(|place| lens.owner(place));
        Self {
            words: glyphs::drawn(
                &lens.rules().vocabulary,
                lens.known_places().map(|place| board.terrain(place)).collect(),
            ),
            edges: Edge { road: edges().any(|edge| edge.road), river: edges().any(|edge| edge.river) },
            factions: owners.chain(units.iter().map(|unit| unit.faction)).collect(),
            shapes: units.iter().map(|unit| counters::shape(lens, unit)).collect(),
            has_cargo: units.iter().any(|unit| unit.carrier.is_some()),
            has_remembered: lens.known_places().any(|place| !lens.sees(place)),
            has_unknown: board.grid().is_some() && board.places().any(|place| !lens.knows(place)),
        }
    }

    /// Draws itself under a map of this size, and gives the size of both.
    pub fn draw(&self, out: &mut Buffer, scene: &Scene<'_>, map: Point) -> Point {
        let (lens, world) = (scene.lens, scene.lens.world());
        let viewer = lens.faction().map(|faction| format!(", as known to {}", world.faction(faction).id));
        let caption = format!("{}{}", shortened(&lens.rules().name, 40), viewer.unwrap_or_default());
        writeln!(out, r#"<g text-anchor="start" font-size="13">"#);
        let (top, caption) = (map.1 + 14, Escaped(&caption));
        writeln!(out, r#"<text x="{INDENT}" y="{top}" font-size="17" font-weight="bold">{caption}</text>"#);

        let mut key = Key { out, width: map.0.max(NARROWEST), at: Point(INDENT, top + 28) };
        for entries in [self.terrain(lens), self.forces(scene)] {
            entries.iter().for_each(|entry| key.entry(entry));
            key.new_line();
        }
        let size = Point(key.width, key.at.1);
        writeln!(out, "</g>");
        size
    }

    pub fn forces(&self, scene: &Scene<'_>) -> Vec<Entry> {
        let mut entries = Vec::new();
        for faction in self.factions.iter().take(MOST_FACTIONS) {
            let (own, colour) = (scene.lens.world().faction(*faction), scene.palette.get(*faction).colour);
            let label = if own.name.is_empty() { own.id.to_string() } else { format!("{} ({})", own.name, own.id) };
            entries.push(entry(format!(r##"<use href="#land" fill="{colour}"/>"##), label));
        }
        if self.factions.len() > MOST_FACTIONS {
            entries.push(entry("", format!("and {} more factions", self.factions.len() - MOST_FACTIONS)));
        }
        for (element, _) in SHAPES.iter().filter(|(shape, _)| self.shapes.len() > 1 && self.shapes.contains(shape)) {
            entries.push(entry(format!(r##"<use href="#{element}" fill="none"/>"##), format!("{element} unit")));
        }
        if scene.lens.rules().features.health.is_some() {
            let mut sample = Buffer::default();
            counters::health_bar(&mut sample, Point(0, -6), 1, 2);
            entries.push(entry(sample.0, "half its health left"));
        }
        if self.has_cargo {
            entries.push(entry(r#"<text y="4" text-anchor="middle" font-size="10">1[2]</text>"#, "2 is aboard 1"));
        }
        entries
    }

    /// What is written in the places of a labelled picture.
    pub fn labels(&self) -> Vec<Entry> {
        let sample = format!(r#"<circle r="13" fill="{DUSK}" fill-opacity=".7"/>{}"#, last_seen(Point(0, 4), 3));
        Vec::from_iter(self.has_remembered.then(|| entry(sample, "last seen in turn 3")))
    }

    pub fn marks(marks: &Marks) -> Vec<Entry> {
        let kinds: BTreeSet<_> = marks.trails.iter().map(|trail| trail.kind).collect();
        let arrows = kinds.into_iter().map(|kind| {
            let (mut sample, start, span) = (Buffer::default(), Point(-16, 0), Point(48, 0));
            marks::arrow(&mut sample, vec![(start, span)], Some((start + span, span)), PAPER, kind);
            entry(sample.0, kind.label())
        });
        arrows.chain(marks.battles.first().map(|_| entry(r##"<use href="#battle"/>"##, "battle"))).collect()
    }

    pub fn terrain(&self, lens: Lens<'_>) -> Vec<Entry> {
        let vocabulary = &lens.rules().vocabulary;
        let swatch = |paint: &str| {
            format!(r#"<rect x="-15" y="-14" width="30" height="28" rx="3" stroke="{INK}" stroke-width=".5" {paint}/>"#)
        };
        let words = self.words.indexes().map(|index| {
            let ground = swatch(&format!(r#"fill="{}""#, glyphs::colour(vocabulary, Words::only(index))));
            let sample = format!(r##"{ground}<use href="#g{index}" text-anchor="middle" transform="scale(.7)"/>"##);
            entry(sample, &vocabulary.terrain[index].word)
        });
        let (mut road, mut river) = (Buffer::default(), Buffer::default());
        ways::road(&mut road, "M-13 0h26");
        ways::river(&mut river, "M-13 4l8-8h10l8 8");
        let others = [
            (self.edges.road, road.0, "road"),
            (self.edges.river, river.0, "river"),
            (self.has_remembered, swatch(&format!(r#"fill="{DUSK}" fill-opacity="{DUSK_OPACITY}""#)), "out of sight"),
            (self.has_unknown, swatch(&format!(r#"fill="{BLANK}""#)), "unknown"),
        ];
        let others = others.into_iter().filter(|(is_shown, ..)| *is_shown);
        words.chain(others.map(|(_, sample, label)| entry(sample, label))).collect()
    }
}

/// Entries that flow from left to right, and wrap.
struct Key<'o> {
    out: &'o mut Buffer,
    width: i64,
    at: Point,
}

impl Key<'_> {
    fn entry(&mut self, Entry { sample, label }: &Entry) {
        let label = shortened(label, 40);
        // No font is at hand to measure. Scripts other than Latin tend to be wide.
        let width = 60 + label.chars().map(|c| if c.is_ascii() { 8 } else { 13 }).sum::<i64>();
        if self.at.0 + width > self.width {
            self.new_line();
        }
        let (at, label) = (self.at + Point(15, 0), Escaped(&label));
        writeln!(self.out, r#"<g transform="translate({at})">{sample}<text x="23" y="5">{label}</text></g>"#);
        self.at.0 += width;
    }

    fn new_line(&mut self) {
        if self.at.0 > INDENT {
            self.at = Point(INDENT, self.at.1 + LINE);
        }
    }
}
