//! One picture in the making: where its places lie.

use daymarch_engine::Place;

use super::markup::Point;

/// What both kinds of board tell those who draw on them.
pub(super) trait Plate {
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
