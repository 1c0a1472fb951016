//! From Tiled's coordinates to a scenario's grid.

use daymarch_engine::Place;
use daymarch_engine::model::{Grid, Tiling, Wrap};

use super::Drawing;
use crate::defect::excerpt;
use crate::limits::CELLS;

pub(super) struct Frame {
    pub grid: Grid,
    /// Tiled's column and row for the place `0,0`.
    pub origin: [i64; 2],
}

/// What a map's `orientation`, `staggeraxis` and `staggerindex` say.
pub(super) fn tiling<'m>(get: impl Fn(&str) -> Option<&'m str>) -> Result<Tiling, String> {
    match get("orientation") {
        Some("orthogonal") => Ok(Tiling::Square),
        Some("hexagonal") => match (get("staggeraxis").unwrap_or("y"), get("staggerindex").unwrap_or("odd")) {
            ("x", "odd") => Ok(Tiling::OddQ),
            ("x", "even") => Ok(Tiling::EvenQ),
            ("y", "odd") => Ok(Tiling::OddR),
            ("y", "even") => Ok(Tiling::EvenR),
            ("x" | "y", index) => Err(format!("`staggerindex` must be `odd` or `even`; found `{}`.", excerpt(index))),
            (axis, _) => Err(format!("`staggeraxis` must be `x` or `y`; found `{}`.", excerpt(axis))),
        },
        Some(slanted @ ("isometric" | "staggered")) => Err(format!(
            "This map is isometric (its orientation is `{slanted}`). Only hexagonal and orthogonal maps can be imported."
        )),
        Some(other) => Err(format!("The orientation must be `hexagonal` or `orthogonal`; found `{}`.", excerpt(other))),
        None => Err("This is not a Tiled map: it has no `orientation`.".to_owned()),
    }
}

/// How many cells a rectangle has, if a scenario could hold it.
pub(super) fn area(width: i64, height: i64) -> Result<usize, String> {
    let cells = width.checked_mul(height).and_then(|cells| usize::try_from(cells).ok());
    cells
        .filter(|cells| *cells <= CELLS)
        .ok_or_else(|| format!("A size of {width}x{height} is too large: a map may have {CELLS} places at most."))
}

impl Frame {
    /// The whole of a finite map, and of an infinite one the least rectangle that has all its tiles.
    pub fn around(drawing: &Drawing) -> Result<Self, String> {
        let mut positions = drawing.tiles().map(|(position, _)| position);
        let first = positions.next().ok_or("The map has no places: no layer that shows has a tile.")?;
        let (origin, last) = match drawing.size {
            Some(size) => ([0, 0], size.map(|length| i64::from(length) - 1)),
            None => positions.fold((first, first), |([left, top], [right, bottom]), [x, y]| {
                ([left.min(x), top.min(y)], [right.max(x), bottom.max(y)])
            }),
        };
        let [width, height] = [0, 1].map(|axis| last[axis] - origin[axis] + 1);
        area(width, height)?;
        // Counting from an odd column or row makes the odd ones even.
        let tiling = match (drawing.tiling, origin.map(|at| at % 2 != 0)) {
            (Tiling::OddQ, [true, _]) => Tiling::EvenQ,
            (Tiling::EvenQ, [true, _]) => Tiling::OddQ,
            (Tiling::OddR, [_, true]) => Tiling::EvenR,
            (Tiling::EvenR, [_, true]) => Tiling::OddR,
            (same, _) => same,
        };
        Ok(Self { grid: Grid { tiling, wrap: Wrap::None, width: width as u32, height: height as u32 }, origin })
    }

    pub fn place(&self, [x, y]: [i64; 2]) -> Option<Place> {
        self.grid.at((x - self.origin[0]).try_into().ok()?, (y - self.origin[1]).try_into().ok()?)
    }
}
