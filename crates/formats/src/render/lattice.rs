//! Where a grid's cells lie in the picture, and the outlines of areas made of them.

use std::collections::BTreeMap;

use daymarch_engine::Place;
use daymarch_engine::board::Direction::{self, *};
use daymarch_engine::board::{Grid, Tiling, Wrap};

use super::markup::Point;
use crate::buffer::Buffer;

/// A cell's sides, clockwise: the neighbour beyond each, and the corner at which it begins.
type Sides = &'static [(Direction, Point)];

const FLAT: Sides = &[
    (North, Point(-12, -21)),
    (NorthEast, Point(12, -21)),
    (SouthEast, Point(24, 0)),
    (South, Point(12, 21)),
    (SouthWest, Point(-12, 21)),
    (NorthWest, Point(-24, 0)),
];
const POINTY: Sides = &[
    (NorthEast, Point(0, -24)),
    (East, Point(21, -12)),
    (SouthEast, Point(21, 12)),
    (SouthWest, Point(0, 24)),
    (West, Point(-21, 12)),
    (NorthWest, Point(-21, -12)),
];
const SQUARE: Sides =
    &[(North, Point(-21, -21)), (East, Point(21, -21)), (South, Point(21, 21)), (West, Point(-21, 21))];

/// The centre of the first cell, which leaves room for the coordinates.
const ORIGIN: Point = Point(60, 54);

pub(super) struct Lattice {
    /// A picture has edges even if the world has none.
    grid: Grid,
    sides: Sides,
    /// From one column and row to the next.
    pub step: Point,
}

impl Lattice {
    pub fn of(grid: &Grid) -> Self {
        let (sides, step) = match grid.tiling {
            Tiling::OddQ | Tiling::EvenQ => (FLAT, Point(36, 42)),
            Tiling::OddR | Tiling::EvenR => (POINTY, Point(42, 36)),
            Tiling::Square => (SQUARE, Point(42, 42)),
        };
        Self { grid: Grid { wrap: Wrap::None, ..*grid }, sides, step }
    }

    /// The centre of a cell, which need not be on the grid.
    pub fn at(&self, column: i64, row: i64) -> Point {
        let shift = match self.grid.tiling {
            Tiling::OddQ => Point(0, column & 1),
            Tiling::EvenQ => Point(0, !column & 1),
            Tiling::OddR => Point(row & 1, 0),
            Tiling::EvenR => Point(!row & 1, 0),
            Tiling::Square => Point(0, 0),
        };
        ORIGIN + Point(column * self.step.0, row * self.step.1) + shift.scaled(21, 1)
    }

    pub fn centre(&self, place: Place) -> Point {
        let (column, row) = self.grid.coordinates(place);
        self.at(column.into(), row.into())
    }

    /// The centre that a last column and row would have if they were shifted.
    pub fn far_corner(&self) -> Point {
        let last = Point(i64::from(self.grid.width - 1) * self.step.0, i64::from(self.grid.height - 1) * self.step.1);
        ORIGIN + last + (self.at(0, 0) + self.at(1, 1) - ORIGIN - ORIGIN - self.step)
    }

    /// From a cell's centre to its neighbour's.
    pub fn toward(&self, direction: Direction) -> Point {
        match self.sides.iter().position(|(beyond, _)| *beyond == direction) {
            Some(side) => self.corner(side) + self.corner(side + 1),
            // A square's diagonal neighbour lies beyond a corner.
            None => self.corner((direction as usize).div_ceil(2)).scaled(2, 1),
        }
    }

    fn corner(&self, side: usize) -> Point {
        self.sides[side % self.sides.len()].1
    }

    /// The path of half a cell's sides. Its neighbours draw the rest.
    pub fn half_outline(&self, centre: Point) -> String {
        let corners: Vec<_> = (0..=self.sides.len() / 2).map(|side| (centre + self.corner(side)).to_string()).collect();
        format!("M{}", corners.join(" "))
    }

    /// For each class of cell, the path around all of them. It is as long as their borders, whatever their area.
    pub fn outlines<C: Copy + Ord>(&self, class: impl Fn(Place) -> Option<C>) -> BTreeMap<C, Buffer> {
        let classes: Vec<_> = (0..self.grid.cells() as u32).map(Place).map(class).collect();
        let count = self.sides.len();
        let fellow = |place: Place, side: usize| {
            let (_, beyond) = self.grid.neighbours(place).find(|(direction, _)| *direction == self.sides[side].0)?;
            (classes[beyond.index()] == classes[place.index()]).then_some(beyond)
        };
        let (mut paths, mut traced) = (BTreeMap::<C, Buffer>::new(), vec![0_u8; classes.len()]);
        for (first, class) in (0..).map(Place).zip(&classes).filter_map(|(place, class)| Some((place, (*class)?))) {
            for first_side in 0..count {
                if traced[first.index()] & 1 << first_side != 0 || fellow(first, first_side).is_some() {
                    continue;
                }
                let path = paths.entry(class).or_default();
                write!(path, "M{}l", self.centre(first) + self.corner(first_side));
                let (mut place, mut side) = (first, first_side);
                while traced[place.index()] & 1 << side == 0 {
                    traced[place.index()] |= 1 << side;
                    let Point(x, y) = self.corner(side + 1) - self.corner(side);
                    // A minus sign separates numbers as well as a space does.
                    [x, y].into_iter().for_each(|n| write!(path, "{}{n}", if n < 0 { "" } else { " " }));
                    side = (side + 1) % count;
                    while let Some(next) = fellow(place, side) {
                        (place, side) = (next, (side + count / 2 + 1) % count);
                    }
                }
                writeln!(path, "z");
            }
        }
        paths
    }
}
