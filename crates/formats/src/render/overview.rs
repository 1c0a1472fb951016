//! A large map in little: blocks of colour, with a numbered frame for each sheet.

use std::collections::BTreeMap;

use daymarch_engine::Place;

use super::canvas::{Bounds, framed};
use super::glyphs;
use super::markup::{BLANK, INK, PAPER, Point};
use super::scene::Scene;
use super::window::{Cell, Window};
use crate::buffer::Buffer;

/// The most blocks along a side, whatever the size of the world.
const MOST_BLOCKS: i64 = 120;
/// The longer side, in pixels.
const SIDE: i64 = 720;

/// `offset` says how far into `known` a place lies.
pub(super) fn draw(
    scene: &Scene<'_>,
    known: Window,
    sheets: &[Window],
    offset: impl Fn(Place) -> Option<Cell>,
) -> String {
    let (lens, longest) = (scene.lens, known.columns.count.max(known.rows.count));
    let cells = (longest + MOST_BLOCKS - 1) / MOST_BLOCKS;
    let block = SIDE * cells / longest;
    let pixel = |(column, row)| Point(column, row).scaled(block, cells);

    // A block has the colour of its first place.
    let mut blocks = BTreeMap::new();
    for place in lens.known_places() {
        if let Some((column, row)) = offset(place) {
            let colour = || glyphs::colour(&lens.rules().vocabulary, lens.board().terrain(place));
            blocks.entry((row / cells, column / cells)).or_insert_with(colour);
        }
    }
    let mut areas = BTreeMap::<_, Buffer>::new();
    let blocks: Vec<_> = blocks.into_iter().collect();
    for run in blocks.chunk_by(|((row, column), colour), next| *next == ((*row, column + 1), *colour)) {
        let (((row, column), colour), length) = (run[0], run.len() as i64 * block);
        write!(areas.entry(colour).or_default(), "M{}h{length}v{block}h-{length}z", Point(column * block, row * block));
    }

    let (mut out, size) = (Buffer::default(), pixel((known.columns.count, known.rows.count)));
    writeln!(out, r#"<rect width="{}" height="{}" fill="{BLANK}"/>"#, size.0, size.1);
    for (colour, path) in areas {
        writeln!(out, r#"<path d="{}" fill="{colour}" shape-rendering="crispEdges"/>"#, path.0);
    }
    let posts = scene.stacks.iter().filter_map(|(place, stack)| {
        let (column, row) = offset(*place)?;
        Some(((column / cells, row / cells), lens.world().unit(stack[0]).faction))
    });
    for ((column, row), faction) in posts.collect::<BTreeMap<_, _>>() {
        let (x, y, colour) = (column * block + block / 2, row * block + block / 2, scene.palette.get(faction).colour);
        writeln!(out, r#"<circle cx="{x}" cy="{y}" r="3" fill="{colour}" stroke="{INK}" stroke-width=".7"/>"#);
    }
    for (number, Window { columns, rows }) in (1..).zip(sheets) {
        let Point(x, y) = pixel((columns.first - known.columns.first, rows.first - known.rows.first));
        let Point(width, height) = pixel((columns.count, rows.count));
        write!(out, r##"<a href="#sheet-{number}"><g transform="translate({x} {y})">"##);
        write!(out, r#"<rect width="{width}" height="{height}" fill-opacity="0" stroke="{INK}" stroke-width="1.5"/>"#);
        write!(out, r#"<rect width="16" height="14" fill="{INK}"/>"#);
        writeln!(out, r#"<text x="8" y="11" fill="{PAPER}" font-weight="bold">{number}</text></g></a>"#);
    }
    framed(Bounds { corner: Point(-2, -2), size: size + Point(18, 16) }, &out.0)
}
