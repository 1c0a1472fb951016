//! One picture as it is drawn: where its places lie, and the room that it takes.

use daymarch_engine::Place;

use super::markup::{PEN, Point};

/// What both kinds of board tell those who draw on them.
pub(super) trait Canvas {
    /// The places that the picture shows, known or not.
    fn places(&self) -> &[Place];

    /// Nothing, if the picture leaves the place out.
    fn centre(&self, place: Place) -> Option<Point>;

    /// From a place's centre to its neighbour's, even if that is off the picture or across the seam.
    fn span(&self, from: Place, to: Place) -> Option<Point>;
}

/// The rectangle that a picture takes up.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub corner: Point,
    pub size: Point,
}

/// An `svg` element for a page.
pub(super) fn framed(Bounds { corner, size }: Bounds, body: &str) -> String {
    // The most that a page should enlarge it.
    let Point(width, height) = size.scaled(4, 3);
    format!("<svg width=\"{width}\" height=\"{height}\" viewBox=\"{corner} {size}\" {PEN}>{body}</svg>")
}
