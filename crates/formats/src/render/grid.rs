//! Hex and square boards.
//!
//! Each terrain is one path, filled with its colour and then with a pattern of its glyphs, so
//! that a large map needs no element for each place.

use std::collections::BTreeSet;

use daymarch_engine::Board;
use daymarch_engine::model::Grid;
use daymarch_engine::model::Words;
use daymarch_engine::{Lens, Place};

use super::canvas::{Bounds, Canvas};
use super::glyphs::{self, Layer};
use super::lattice::Lattice;
use super::markup::{BLANK, DUSK, DUSK_OPACITY, INK, Point, last_seen, ring};
use super::scene::{Crop, Scene};
use super::window::{Axis, Span, Window};
use super::{backdrop, counters, marks, ways};
use crate::buffer::Buffer;

/// From the centre of the first cell to the picture's corner, which leaves room for the coordinates.
const MARGIN: Point = Point(60, 54);
/// The same where each place bears its own.
const NARROW_MARGIN: Point = Point(26, 26);

struct Cells<'c> {
    board: &'c Board,
    lattice: Lattice,
    crop: &'c Crop<'c>,
    places: Vec<Place>,
}

impl Canvas for Cells<'_> {
    fn places(&self) -> &[Place] {
        &self.places
    }

    fn centre(&self, place: Place) -> Option<Point> {
        self.lattice.centre(place).filter(|_| self.crop.admits(place))
    }

    fn span(&self, from: Place, to: Place) -> Option<Point> {
        Some(self.lattice.toward(self.board.link(from, to)?.direction?))
    }
}

/// The patterns of the known terrains, and that of the lines between cells.
pub(super) fn define(out: &mut Buffer, lens: Lens<'_>, grid: &Grid) {
    let [columns, rows] = Axis::of(grid).map(Axis::whole);
    let lattice = Lattice::of(grid, Window { columns, rows });
    for words in lens.known_places().map(|place| lens.board().terrain(place)).collect::<BTreeSet<_>>() {
        for layer in [Layer::Ground, Layer::Buildings] {
            let marks = glyphs::marks(&lens.rules().vocabulary, words, layer);
            if !marks.is_empty() {
                let place = |centre| format!(r#"<g transform="translate({centre})">{marks}</g>"#);
                pattern(out, &lattice, &format!("{layer:?}{}", words.0), place);
            }
        }
    }
    pattern(out, &lattice, "Lines", |centre| {
        format!(r#"<path d="{}" fill="none" stroke="{INK}" stroke-opacity=".16"/>"#, lattice.half_outline(centre))
    });
}

/// The rectangle around all of a grid's cells.
pub(super) fn bounds(grid: &Grid) -> Bounds {
    let [columns, rows] = Axis::of(grid).map(Axis::whole);
    let lattice = Lattice::of(grid, Window { columns, rows });
    let ((near, far), half) = (lattice.corners(), lattice.half_cell());
    Bounds { corner: near - half, size: far - near + half + half }
}

/// Within the board's outline. A window that crosses the seam needs a second copy, or four.
fn picture(out: &mut Buffer, grid: &Grid, step: Point, Crop { name, window, .. }: &Crop<'_>) {
    let [across, down] = Axis::of(grid);
    let copies = |axis: Axis, span: Span| span.first.div_euclid(axis.length)..=span.last().div_euclid(axis.length);
    writeln!(
        out,
        r##"<clipPath id="{name}clip"><use href="#{name}board"/></clipPath><g clip-path="url(#{name}clip)">"##
    );
    for column in copies(across, window.columns) {
        for row in copies(down, window.rows) {
            backdrop::draw(out, Point(column * across.length * step.0, row * down.length * step.1));
        }
    }
    writeln!(out, "</g>");
}

pub(super) fn draw(out: &mut Buffer, scene: &Scene<'_>, grid: &Grid, crop: &Crop<'_>) -> Bounds {
    let (lens, name, lattice) = (scene.lens, crop.name, Lattice::of(grid, crop.window));
    let (board, vocabulary) = (lens.board(), &lens.rules().vocabulary);
    let is_shown = |place| board.contains(place) && crop.admits(place);
    let is_known = |place| is_shown(place) && lens.knows(place);
    let area = |is_in: &dyn Fn(Place) -> bool| {
        lattice.outlines(|place| is_in(place).then_some(())).remove(&()).unwrap_or_default().0
    };
    writeln!(out, r#"<defs><path id="{name}board" d="{}"/>"#, area(&is_shown));
    let terrains = lattice.outlines(|place| is_known(place).then(|| board.terrain(place)));
    for (Words(key), path) in &terrains {
        writeln!(out, r#"<path id="{name}t{key}" d="{}"/>"#, path.0);
    }
    writeln!(out, r##"</defs><use href="#{name}board" fill="{BLANK}"/>"##);
    for words in terrains.keys() {
        writeln!(out, r##"<use href="#{name}t{}" fill="{}"/>"##, words.0, glyphs::colour(vocabulary, *words));
    }
    let stamp = |out: &mut Buffer, layer| {
        for Words(key) in terrains.keys().filter(|words| !glyphs::marks(vocabulary, **words, layer).is_empty()) {
            writeln!(out, r##"<use href="#{name}t{key}" fill="url(#{layer:?}{key})"/>"##);
        }
    };

    match scene.picture {
        Some(_) => picture(out, grid, lattice.step, crop),
        None => stamp(out, Layer::Ground),
    }
    writeln!(out, r##"<use href="#{name}board" fill="url(#Lines)" stroke="{INK}" stroke-opacity=".6"/>"##);
    for (owner, path) in lattice.outlines(|place| lens.owner(place).filter(|_| is_known(place))) {
        // Clipped to its own side of the border, so that both neighbours' colours show.
        let (id, colour) = (format!("{name}o{}", owner.0), scene.palette.get(owner).colour);
        writeln!(out, r#"<clipPath id="{id}c"><path id="{id}" d="{}"/></clipPath>"#, path.0);
        writeln!(
            out,
            r##"<use href="#{id}" clip-path="url(#{id}c)" fill="{colour}" fill-opacity=".1" stroke="{colour}" stroke-width="7"/>"##
        );
        writeln!(out, r##"<use href="#{id}" fill="none" stroke="{INK}" stroke-opacity=".7"/>"##);
    }
    let canvas = Cells { board, lattice, crop, places: lattice.places().filter(|place| is_shown(*place)).collect() };
    ways::draw(out, lens, &canvas);
    stamp(out, Layer::Buildings);
    let remembered = area(&|place| is_known(place) && !lens.sees(place));
    if !remembered.is_empty() {
        writeln!(out, r#"<path id="{name}remembered" d="{remembered}" fill="{DUSK}" fill-opacity="{DUSK_OPACITY}"/>"#);
    }
    let margin = if crop.is_labelled {
        labels(out, lens, &canvas);
        NARROW_MARGIN
    } else {
        rulers(out, &lattice, crop.window);
        MARGIN
    };
    if let Some(centre) = crop.focus.and_then(|place| canvas.centre(place)) {
        ring(out, centre, 21);
    }
    marks::trails(out, &canvas, &scene.palette, &crop.marks.trails);
    counters::draw(out, scene, &canvas);
    marks::battles(out, &canvas, &crop.marks.battles);
    let (near, far) = lattice.corners();
    Bounds { corner: near - margin, size: far - near + margin + margin }
}

/// A fill that draws something at the centre of every cell.
fn pattern(out: &mut Buffer, lattice: &Lattice, id: &str, cell: impl Fn(Point) -> String) {
    // Every layout repeats after two columns and two rows. Cells that straddle the tile's edge are drawn on both sides.
    let (Point(x, y), Point(width, height)) = (lattice.at(0, 0), lattice.step.scaled(2, 1));
    write!(
        out,
        r#"<pattern id="{id}" x="{x}" y="{y}" width="{width}" height="{height}" patternUnits="userSpaceOnUse">"#
    );
    for (column, row) in (-1..=2).flat_map(|column| (-1..=2).map(move |row| (column, row))) {
        let centre = lattice.at(column, row) - Point(x, y);
        if (-24..width + 24).contains(&centre.0) && (-24..height + 24).contains(&centre.1) {
            write!(out, "{}", cell(centre));
        }
    }
    writeln!(out, "</pattern>");
}

/// Each place's coordinates at its head, for orders to name, and at its foot the turn in which it was last seen.
fn labels(out: &mut Buffer, lens: Lens<'_>, canvas: &Cells<'_>) {
    writeln!(out, r#"<g font-size="7.5" fill-opacity=".8">"#);
    for (place, Point(x, y)) in canvas.places.iter().filter_map(|place| Some((*place, canvas.centre(*place)?))) {
        let faint = if lens.knows(place) { "" } else { r#" fill-opacity=".35""# };
        writeln!(out, r#"<text x="{x}" y="{}"{faint}>{}</text>"#, y - 12, canvas.board.name(place));
        if let Some(turn) = lens.last_seen(place) {
            writeln!(out, "{}", last_seen(Point(x, y + 17), turn));
        }
    }
    writeln!(out, "</g>");
}

/// Numbers the columns and rows on all four sides.
fn rulers(out: &mut Buffer, lattice: &Lattice, window: Window) {
    let (Point(left, top), Point(right, bottom)) = lattice.corners();
    write!(out, r#"<g opacity=".75">"#);
    for column in window.columns.lines() {
        let x = lattice.at(column, 0).0;
        for y in [top - 31, bottom + 39] {
            writeln!(out, r#"<text x="{x}" y="{y}">{column}</text>"#);
        }
    }
    for row in window.rows.lines() {
        let y = lattice.at(0, row).1 + 4;
        for x in [left - 41, right + 41] {
            writeln!(out, r#"<text x="{x}" y="{y}">{row}</text>"#);
        }
    }
    writeln!(out, "</g>");
}
