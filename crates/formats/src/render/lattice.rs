//! Where a grid's cells lie in the picture, and the outlines of areas made of them.

use std::collections::BTreeMap;

use daymarch_engine::Place;
use daymarch_engine::model::Direction::{self, *};
use daymarch_engine::model::{Grid, Tiling, Wrap};

use super::markup::Point;
use super::window::{Axis, Window};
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

/// A window on a grid. Whatever the window, a cell lies at the same point, so all can share their patterns.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    grid: Grid,
    window: Window,
    sides: Sides,
    /// From one column and row to the next.
    pub step: Point,
}

impl Lattice {
    pub fn of(grid: &Grid, window: Window) -> Self {
        let (sides, step) = match grid.tiling {
            Tiling::OddQ | Tiling::EvenQ => (FLAT, Point(36, 42)),
            Tiling::OddR | Tiling::EvenR => (POINTY, Point(42, 36)),
            Tiling::Square => (SQUARE, Point(42, 42)),
        };
        Self { grid: *grid, window, sides, step }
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

    pub fn centre(&self, place: Place) -> Option<Point> {
        let ([across, down], (column, row)) = (Axis::of(&self.grid), self.grid.coordinates(place));
        let Window { columns, rows } = self.window;
        let (column, row) = across.offset(columns, column.into()).zip(down.offset(rows, row.into()))?;
        Some(self.at(columns.first + column, rows.first + row))
    }

    /// The window's cells, row by row, holes included.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let ([across, down], Window { columns, rows }) = (Axis::of(&self.grid), self.window);
        let cells = rows.lines().flat_map(move |row| columns.lines().map(move |column| (column, row)));
        cells.filter_map(move |(column, row)| self.grid.at(across.number(column) as u32, down.number(row) as u32))
    }

    /// The corners of a rectangle that has the centres of all the window's cells.
    pub fn corners(&self) -> (Point, Point) {
        let unshifted = |column, row| ORIGIN + Point(column * self.step.0, row * self.step.1);
        let shift = self.at(0, 0) + self.at(1, 1) - unshifted(0, 0) - unshifted(1, 1);
        let Window { columns, rows } = self.window;
        (unshifted(columns.first, rows.first), unshifted(columns.last(), rows.last()) + shift)
    }

    /// The window as a grid of its own. A picture has edges even if the world has none.
    fn pane(&self) -> Grid {
        let Window { columns, rows } = self.window;
        let tiling = match (self.grid.tiling, columns.first & 1, rows.first & 1) {
            (Tiling::OddQ, 1, _) => Tiling::EvenQ,
            (Tiling::EvenQ, 1, _) => Tiling::OddQ,
            (Tiling::OddR, _, 1) => Tiling::EvenR,
            (Tiling::EvenR, _, 1) => Tiling::OddR,
            (same, ..) => same,
        };
        Grid { tiling, wrap: Wrap::None, width: columns.count as u32, height: rows.count as u32 }
    }

    /// From a cell's centre to its neighbour's.
    pub fn toward(&self, direction: Direction) -> Point {
        match self.sides.iter().position(|(beyond, _)| *beyond == direction) {
            Some(side) => self.corner(side) + self.corner(side + 1),
            // A square's diagonal neighbour lies beyond a corner.
            None => self.corner((direction as usize).div_ceil(2)).scaled(2, 1),
        }
    }

    /// From a cell's centre to the far corner of the rectangle around it.
    pub fn half_cell(&self) -> Point {
        self.sides.iter().fold(Point::default(), |most, (_, at)| Point(most.0.max(at.0), most.1.max(at.1)))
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
        // From here on, a place is a cell of the pane.
        let (pane, classes): (_, Vec<_>) = (self.pane(), self.places().map(class).collect());
        let count = self.sides.len();
        let fellow = |place: Place, side: usize| {
            let (_, beyond) = pane.neighbours(place).find(|(direction, _)| *direction == self.sides[side].0)?;
            (classes[beyond.index()] == classes[place.index()]).then_some(beyond)
        };
        let (mut paths, mut traced) = (BTreeMap::<C, Buffer>::new(), vec![0_u8; classes.len()]);
        for (first, class) in (0..).map(Place).zip(&classes).filter_map(|(place, class)| Some((place, (*class)?))) {
            for first_side in 0..count {
                if traced[first.index()] & 1 << first_side != 0 || fellow(first, first_side).is_some() {
                    continue;
                }
                let path = paths.entry(class).or_default();
                let (column, row) = pane.coordinates(first);
                let centre =
                    self.at(self.window.columns.first + i64::from(column), self.window.rows.first + i64::from(row));
                write!(path, "M{}l", centre + self.corner(first_side));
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
