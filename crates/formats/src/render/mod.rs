//! Drawing a world as a self-contained SVG picture.
//!
//! Everything is read through a [`Lens`], so a faction's picture holds nothing that it does not know.

mod counters;
mod glyphs;
mod grid;
mod lattice;
mod legend;
mod livery;
mod markup;
mod territories;
mod ways;

use daymarch_engine::Lens;
use daymarch_engine::board::Shape;

use self::legend::Legend;
use self::livery::Liveries;
use self::markup::{INK, PAPER, Point};
use crate::buffer::Buffer;

/// The longest side, in pixels, at which a picture asks to be shown. Converters refuse much more.
const MOST_PIXELS: f64 = 8000.0;

pub fn svg(lens: Lens<'_>) -> String {
    let (liveries, mut body) = (Liveries::of(lens.world()), Buffer::default());
    let map = match lens.board().shape() {
        Shape::Grid(grid) => grid::draw(&mut body, lens, grid, &liveries),
        Shape::Territories(all) => territories::draw(&mut body, lens, all, &liveries),
    };
    let legend = Legend::of(lens);
    let Point(width, height) = legend.draw(&mut body, lens, &liveries, map);

    let scale = (MOST_PIXELS / width.max(height) as f64).min(1.0);
    let [wide, high] = [width, height].map(|length| (length as f64 * scale).ceil());
    let mut out = Buffer::default();
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="11" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round" fill="{INK}">"#
    );
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{PAPER}"/><defs>"#);
    glyphs::define(&mut out, &lens.rules().vocabulary, legend.words);
    counters::define(&mut out);
    writeln!(out, "</defs>\n{}</svg>", body.0);
    out.0
}
