//! Hex and square boards.
//!
//! Each terrain is one path, filled with its colour and then with a pattern of its glyphs, so
//! that a large map needs no element for each place.

use daymarch_engine::board::Grid;
use daymarch_engine::rules::Words;
use daymarch_engine::{Lens, Place};

use super::glyphs::{self, Layer};
use super::lattice::Lattice;
use super::livery::Liveries;
use super::markup::{BLANK, DUSK, DUSK_OPACITY, INK, Point};
use super::{counters, ways};
use crate::buffer::Buffer;

/// Gives the size of what it drew.
pub(super) fn draw(out: &mut Buffer, lens: Lens<'_>, grid: &Grid, liveries: &Liveries) -> Point {
    let (board, vocabulary, lattice) = (lens.board(), &lens.rules().vocabulary, Lattice::of(grid));
    let is_known = |place| board.contains(place) && lens.knows(place);
    let area = |is_in: &dyn Fn(Place) -> bool| {
        lattice.outlines(|place| is_in(place).then_some(())).remove(&()).unwrap_or_default().0
    };
    writeln!(out, r#"<defs><path id="board" d="{}"/>"#, area(&|place| board.contains(place)));
    let terrains = lattice.outlines(|place| is_known(place).then(|| board.terrain(place)));
    for (Words(key), path) in &terrains {
        writeln!(out, r#"<path id="t{key}" d="{}"/>"#, path.0);
    }
    writeln!(out, r##"</defs><use href="#board" fill="{BLANK}"/>"##);
    for words in terrains.keys() {
        writeln!(out, r##"<use href="#t{}" fill="{}"/>"##, words.0, glyphs::colour(vocabulary, *words));
    }
    let stamp = |out: &mut Buffer, layer| {
        for words in terrains.keys().filter(|words| !glyphs::marks(vocabulary, **words, layer).is_empty()) {
            let marks = glyphs::marks(vocabulary, *words, layer);
            let place = |centre| format!(r#"<g transform="translate({centre})">{marks}</g>"#);
            tile(out, &lattice, &format!("t{}", words.0), &format!("{layer:?}"), place);
        }
    };

    stamp(out, Layer::Ground);
    tile(out, &lattice, "board", "Lines", |centre| {
        format!(r#"<path d="{}" fill="none" stroke="{INK}" stroke-opacity=".16"/>"#, lattice.half_outline(centre))
    });
    writeln!(out, r##"<use href="#board" fill="none" stroke="{INK}" stroke-width="1.5"/>"##);
    for (owner, path) in lattice.outlines(|place| lens.owner(place).filter(|_| is_known(place))) {
        // Clipped to its own side of the border, so that both neighbours' colours show.
        let (id, colour) = (owner.0, liveries.get(owner).colour);
        writeln!(out, r#"<clipPath id="c{id}"><path id="o{id}" d="{}"/></clipPath>"#, path.0);
        writeln!(
            out,
            r##"<use href="#o{id}" clip-path="url(#c{id})" fill="{colour}" fill-opacity=".1" stroke="{colour}" stroke-width="7"/>"##
        );
        writeln!(out, r##"<use href="#o{id}" fill="none" stroke="{INK}" stroke-opacity=".7"/>"##);
    }
    let span = |from, to| Some(lattice.toward(board.link(from, to)?.direction?));
    ways::draw(out, lens, |place| lattice.centre(place), |from, to| span(from, to).unwrap_or_default());
    stamp(out, Layer::Buildings);
    let remembered = area(&|place| is_known(place) && !lens.sees(place));
    if !remembered.is_empty() {
        writeln!(out, r#"<path id="remembered" d="{remembered}" fill="{DUSK}" fill-opacity="{DUSK_OPACITY}"/>"#);
    }
    counters::draw(out, lens, liveries, |place| lattice.centre(place));
    coordinates(out, &lattice, grid)
}

/// Fills a path with something that is drawn at the centre of every cell.
fn tile(out: &mut Buffer, lattice: &Lattice, path: &str, name: &str, cell: impl Fn(Point) -> String) {
    // Every layout repeats after two columns and two rows. Cells that straddle the tile's edge are drawn on both sides.
    let (Point(x, y), Point(width, height)) = (lattice.at(0, 0), lattice.step.scaled(2, 1));
    write!(
        out,
        r#"<pattern id="{path}{name}" x="{x}" y="{y}" width="{width}" height="{height}" patternUnits="userSpaceOnUse">"#
    );
    for (column, row) in (-1..=2).flat_map(|column| (-1..=2).map(move |row| (column, row))) {
        let centre = lattice.at(column, row) - Point(x, y);
        if (-24..width + 24).contains(&centre.0) && (-24..height + 24).contains(&centre.1) {
            write!(out, "{}", cell(centre));
        }
    }
    writeln!(out, r##"</pattern><use href="#{path}" fill="url(#{path}{name})"/>"##);
}

/// Numbers the columns and rows on all four sides, and gives the size of the whole.
fn coordinates(out: &mut Buffer, lattice: &Lattice, grid: &Grid) -> Point {
    let Point(right, bottom) = lattice.far_corner();
    write!(out, r#"<g opacity=".75">"#);
    for column in 0..grid.width.into() {
        let x = lattice.at(column, 0).0;
        writeln!(out, r#"<text x="{x}" y="23">{column}</text><text x="{x}" y="{}">{column}</text>"#, bottom + 39);
    }
    for row in 0..grid.height.into() {
        let y = lattice.at(0, row).1 + 4;
        writeln!(out, r#"<text x="19" y="{y}">{row}</text><text x="{}" y="{y}">{row}</text>"#, right + 41);
    }
    writeln!(out, "</g>");
    Point(right + 60, bottom + 54)
}
