//! The map's own picture, which is defined once and drawn under every view of the map.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::canvas::Bounds;
use super::markup::Point;
use crate::buffer::Buffer;
use crate::picture::Picture;

/// Documents travel as lines. A `data:` address may have white space, and so many bytes need no padding.
const LINE_BYTES: usize = 3 << 10;

pub(super) fn size(picture: &Picture) -> Point {
    let [width, height] = picture.size();
    Point(width.into(), height.into())
}

/// Defines the picture as filling a rectangle.
pub(super) fn define(out: &mut Buffer, picture: &Picture, Bounds { corner: Point(x, y), size }: Bounds) {
    let (Point(width, height), kind) = (size, picture.media_type());
    write!(out, r#"<image id="picture" x="{x}" y="{y}" width="{width}" height="{height}" "#);
    write!(out, r#"preserveAspectRatio="none" href="data:{kind};base64,"#);
    picture.data().chunks(LINE_BYTES).for_each(|line| write!(out, "\n{}", STANDARD.encode(line)));
    writeln!(out, r#""/>"#);
}

pub(super) fn draw(out: &mut Buffer, Point(x, y): Point) {
    writeln!(out, r##"<use href="#picture" x="{x}" y="{y}"/>"##);
}
