//! Drawing a world in SVG: as one self-contained picture, or as an [`Atlas`] for a page.
//!
//! Everything is read through a [`Lens`], so a faction's picture holds nothing that it does not know.

mod atlas;
mod backdrop;
mod canvas;
mod counters;
mod glyphs;
mod grid;
mod lattice;
mod legend;
mod marks;
mod markup;
mod overview;
mod palette;
mod scene;
mod territories;
mod ways;
mod window;

use daymarch_engine::Lens;

pub use self::atlas::{Atlas, Sheets};
pub use self::marks::{Marks, MoveKind, Trail};
use self::markup::{PAPER, PEN, Point};
use self::scene::Crop;
use crate::buffer::Buffer;
use crate::picture::Picture;

/// The longest side, in pixels, at which a picture asks to be shown. Converters refuse much more.
const MOST_PIXELS: f64 = 8000.0;

/// The whole board, with a key. Whether the lens's faction may see the `picture` is for the caller to decide.
pub fn svg(lens: Lens<'_>, picture: Option<&Picture>) -> String {
    let (atlas, mut body) = (Atlas::new(lens, picture), Buffer::default());
    let crop = Crop {
        name: "",
        window: atlas.whole(),
        only: None,
        focus: None,
        marks: &Marks::waiting(lens),
        is_labelled: false,
    };
    let map = atlas.draw(&mut body, &crop);
    let Point(width, height) = atlas.legend.draw(&mut body, &atlas.scene, map.corner + map.size);

    let scale = (MOST_PIXELS / width.max(height) as f64).min(1.0);
    let [wide, high] = [width, height].map(|length| (length as f64 * scale).ceil());
    let mut out = Buffer::default();
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="0 0 {width} {height}" {PEN}>"#
    );
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{PAPER}"/>"#);
    writeln!(out, "{}\n{}</svg>", atlas.definitions(), body.0);
    out.0
}
