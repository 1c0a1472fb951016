//! The geometry of hex and square grids: neighbours, distance and wrap.

use super::direction::Direction;
use crate::model::id::Place;
use crate::model::worded;

worded! {
    /// The shape of a grid's cells, and for hexes which columns or rows are shifted by half a cell.
    pub enum Tiling {
        OddQ = "odd-q",
        EvenQ = "even-q",
        OddR = "odd-r",
        EvenR = "even-r",
        Square = "square",
    }
}

worded! {
    pub enum Wrap {
        None = "none",
        EastWest = "east-west",
        Both = "both",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub tiling: Tiling,
    pub wrap: Wrap,
    pub width: u32,
    pub height: u32,
}

/// A column and a row, which may lie off the grid.
type Cell = (i64, i64);

impl Tiling {
    pub const fn directions(self) -> &'static [Direction] {
        match self {
            Self::OddQ | Self::EvenQ => &Direction::FLAT_HEX,
            Self::OddR | Self::EvenR => &Direction::POINTY_HEX,
            Self::Square => &Direction::ALL,
        }
    }

    /// What axial coordinates, in which a step is the same everywhere, lack of a cell's own.
    const fn shear(self, (column, row): Cell) -> Cell {
        match self {
            Self::OddQ => (0, column >> 1),
            Self::EvenQ => (0, (column + 1) >> 1),
            Self::OddR => (row >> 1, 0),
            Self::EvenR => ((row + 1) >> 1, 0),
            Self::Square => (0, 0),
        }
    }

    const fn axial(self, cell: Cell) -> Cell {
        let shear = self.shear(cell);
        (cell.0 - shear.0, cell.1 - shear.1)
    }

    /// The cell at an axial offset from another.
    const fn shifted(self, cell: Cell, by: Cell) -> Cell {
        let axial = self.axial(cell);
        let moved = (axial.0 + by.0, axial.1 + by.1);
        let shear = self.shear(moved);
        (moved.0 + shear.0, moved.1 + shear.1)
    }

    const fn axial_step(self, direction: Direction) -> Cell {
        match (self, direction) {
            (Self::OddQ | Self::EvenQ, Direction::SouthEast) => (1, 0),
            (Self::OddQ | Self::EvenQ, Direction::NorthWest) => (-1, 0),
            (Self::OddR | Self::EvenR, Direction::SouthEast) => (0, 1),
            (Self::OddR | Self::EvenR, Direction::NorthWest) => (0, -1),
            _ => direction.offset(),
        }
    }

    fn length(self, (q, r): Cell) -> i64 {
        let square = q.abs().max(r.abs());
        if self == Self::Square { square } else { square.max((q + r).abs()) }
    }
}

impl Grid {
    pub const fn cells(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub const fn coordinates(&self, place: Place) -> (u32, u32) {
        (place.0 % self.width, place.0 / self.width)
    }

    pub fn at(&self, column: u32, row: u32) -> Option<Place> {
        (column < self.width && row < self.height).then(|| Place(row * self.width + column))
    }

    fn cell(&self, place: Place) -> Cell {
        let (column, row) = self.coordinates(place);
        (column.into(), row.into())
    }

    fn wrapped(&self, (mut column, mut row): Cell) -> Option<Place> {
        if self.wrap != Wrap::None {
            column = column.rem_euclid(self.width.into());
        }
        if self.wrap == Wrap::Both {
            row = row.rem_euclid(self.height.into());
        }
        self.at(column.try_into().ok()?, row.try_into().ok()?)
    }

    /// The cell in each of the tiling's directions, where the grid has one.
    pub fn neighbours(&self, place: Place) -> impl Iterator<Item = (Direction, Place)> {
        let cell = self.cell(place);
        self.tiling.directions().iter().filter_map(move |&direction| {
            let next = self.tiling.shifted(cell, self.tiling.axial_step(direction));
            Some((direction, self.wrapped(next)?))
        })
    }

    /// Cells of one parity have the same offsets to those around them, if no edge of the grid is nearer than `margin`.
    #[inline]
    pub(super) fn inner_parity(&self, place: Place, margin: u32) -> Option<usize> {
        let (column, row) = self.coordinates(place);
        let is_inner = column.min(row) >= margin && column + margin < self.width && row + margin < self.height;
        is_inner.then_some(if matches!(self.tiling, Tiling::OddQ | Tiling::EvenQ) { column } else { row } as usize % 2)
    }

    /// An inner cell of a parity, on a grid of its own, and what turns another cell there into an offset on this one.
    pub(super) fn model(&self, parity: u32, margin: u32) -> (Self, Place, impl Fn(Place) -> i32) {
        let (side, middle) = (4 * margin + 2, 2 * margin + parity);
        let model = Self { tiling: self.tiling, wrap: Wrap::None, width: side, height: side };
        let offset = move |place| {
            let (column, row) = model.cell(place);
            ((row - i64::from(middle)) * i64::from(self.width) + column - i64::from(middle)) as i32
        };
        (model, Place(middle * side + middle), offset)
    }

    /// Whether a cell touches one that is diagonal to it, by a column and a row.
    #[inline]
    pub(crate) fn touches_across(&self, (column, row): (u32, u32), by: Cell) -> bool {
        let cell = (column.into(), row.into());
        let (from, to) = (self.tiling.axial(cell), self.tiling.axial((cell.0 + by.0, cell.1 + by.1)));
        self.tiling.length((to.0 - from.0, to.1 - from.1)) == 1
    }

    pub fn distance(&self, a: Place, b: Place) -> u32 {
        self.distance_from(a)(b)
    }

    pub(crate) fn distance_from(&self, start: Place) -> impl Fn(Place) -> u32 {
        let from = self.tiling.axial(self.cell(start));
        move |place| self.steps(from, self.cell(place))
    }

    /// The same, for cells that are given by column and row.
    #[inline]
    pub fn distance_from_cell(&self, (column, row): (u32, u32)) -> impl Fn((u32, u32)) -> u32 {
        let from = self.tiling.axial((column.into(), row.into()));
        move |(column, row)| self.steps(from, (column.into(), row.into()))
    }

    /// `from` is axial.
    #[inline]
    fn steps(&self, from: Cell, (column, row): Cell) -> u32 {
        if self.wrap == Wrap::None {
            let to = self.tiling.axial((column, row));
            return self.tiling.length((to.0 - from.0, to.1 - from.1)) as u32;
        }
        let laps = |wraps: bool| if wraps { -1..=1 } else { 0..=0 };
        let mut least = i64::MAX;
        for across in laps(true) {
            for down in laps(self.wrap == Wrap::Both) {
                let image = (column + across * i64::from(self.width), row + down * i64::from(self.height));
                let to = self.tiling.axial(image);
                least = least.min(self.tiling.length((to.0 - from.0, to.1 - from.1)));
            }
        }
        least as u32
    }

    /// Every cell within `radius`, once, with its distance.
    pub fn disc(&self, centre: Place, radius: u32) -> Vec<(Place, u32)> {
        let (cell, reach) = (self.cell(centre), i64::from(radius));
        let mut cells = Vec::with_capacity((2 * radius as usize + 1).pow(2));
        for r in -reach..=reach {
            for q in -reach..=reach {
                let distance = self.tiling.length((q, r));
                if distance <= reach
                    && let Some(place) = self.wrapped(self.tiling.shifted(cell, (q, r)))
                {
                    cells.push((place, distance as u32));
                }
            }
        }
        if self.wrap != Wrap::None && 2 * radius >= self.width.min(self.height) {
            cells.sort_unstable();
            cells.dedup_by_key(|(place, _)| *place);
        }
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(tiling: Tiling, column: u32, row: u32) -> String {
        let grid = Grid { tiling, wrap: Wrap::None, width: 6, height: 6 };
        let named = grid.neighbours(grid.at(column, row).unwrap()).map(|(direction, place)| {
            let (column, row) = grid.coordinates(place);
            format!("{} {column},{row}", direction.word())
        });
        named.collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn each_layout_shifts_its_own_columns_or_rows() {
        assert_eq!(around(Tiling::OddQ, 1, 1), "n 1,0; ne 2,1; se 2,2; s 1,2; sw 0,2; nw 0,1");
        assert_eq!(around(Tiling::EvenQ, 1, 1), "n 1,0; ne 2,0; se 2,1; s 1,2; sw 0,1; nw 0,0");
        assert_eq!(around(Tiling::OddR, 1, 1), "ne 2,0; e 2,1; se 2,2; sw 1,2; w 0,1; nw 1,0");
        assert_eq!(around(Tiling::EvenR, 1, 1), "ne 1,0; e 2,1; se 1,2; sw 0,2; w 0,1; nw 0,0");
        assert_eq!(around(Tiling::Square, 0, 0), "e 1,0; se 1,1; s 0,1");
    }

    #[test]
    fn distance_and_discs_agree_with_counting_steps() {
        for (_, tiling) in Tiling::WORDS {
            for (_, wrap) in Wrap::WORDS {
                let grid = Grid { tiling, wrap, width: 8, height: 6 };
                for start in (0..48).map(Place) {
                    let mut steps = vec![(start, 0)];
                    for next in 0..48 {
                        let (place, distance) = steps[next];
                        for (_, beside) in grid.neighbours(place) {
                            if steps.iter().all(|(seen, _)| *seen != beside) {
                                steps.push((beside, distance + 1));
                            }
                        }
                    }
                    for &(place, distance) in &steps {
                        assert_eq!(grid.distance(start, place), distance, "{grid:?}");
                    }
                    steps.retain(|(_, distance)| *distance <= 3);
                    steps.sort();
                    let mut disc = grid.disc(start, 3);
                    disc.sort();
                    assert_eq!(disc, steps, "{grid:?}");
                }
            }
        }
    }
}
