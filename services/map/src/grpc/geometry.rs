//! A grid's geometry as data, so that a client needs to know nothing about hexes.

use daymarch_api::v1::Geometry;
use daymarch_api::v1::geometry::{Direction, Offset, Point};
use daymarch_engine::model::{Grid, Tiling, Wrap};

pub(super) fn of(tiling: Tiling) -> Geometry {
    let by_row = matches!(tiling, Tiling::OddR | Tiling::EvenR);
    let directions = tiling.directions().iter().zip(offsets(tiling, 2)).zip(offsets(tiling, 3));
    let directions = directions.map(|((direction, even), odd)| Direction {
        word: direction.word().into(),
        from_even: Some(even),
        from_odd: Some(odd),
    });

    // The figures are those of flat-topped hexes. Pointy ones are their mirror image in the diagonal.
    let point = |(x, y)| if by_row { Point { x: y, y: x } } else { Point { x, y } };
    let side = 3f64.sqrt() / 3.0;
    let hexagon = [(-0.5, -0.5), (0.5, -0.5), (1.0, 0.0), (0.5, 0.5), (-0.5, 0.5), (-1.0, 0.0)];
    let hexagon = hexagon.map(|(x, y)| (x * side, y)).to_vec();
    let (across, shift, mut corners) = match tiling {
        Tiling::Square => (1.0, 0.0, vec![(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]),
        Tiling::OddQ | Tiling::OddR => (1.5 * side, 0.5, hexagon),
        Tiling::EvenQ | Tiling::EvenR => (1.5 * side, -0.5, hexagon),
    };
    if by_row {
        corners.reverse();
    }
    Geometry {
        directions: directions.collect(),
        by_row,
        pitch: Some(point((across, 1.0))),
        odd_shift: Some(point((0.0, shift))),
        corners: corners.into_iter().map(point).collect(),
    }
}

/// The neighbours of the cell whose column and row are both `at`, as the engine has them.
fn offsets(tiling: Tiling, at: u32) -> Vec<Offset> {
    let grid = Grid { tiling, wrap: Wrap::None, width: at + 2, height: at + 2 };
    let neighbours = grid.at(at, at).into_iter().flat_map(|cell| grid.neighbours(cell));
    let from_cell = |coordinate: u32| coordinate.cast_signed() - at.cast_signed();
    let coordinates = neighbours.map(|(_, place)| grid.coordinates(place));
    coordinates.map(|(column, row)| Offset { columns: from_cell(column), rows: from_cell(row) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_are_drawn_where_their_names_say_and_share_their_corners() {
        for (_, tiling) in Tiling::WORDS {
            let geometry = of(tiling);
            let (pitch, shift) = (geometry.pitch.unwrap(), geometry.odd_shift.unwrap());
            let is_odd = |(column, row): (i32, i32)| if geometry.by_row { row % 2 == 1 } else { column % 2 == 1 };
            let centre = |cell: (i32, i32)| {
                let odd = f64::from(is_odd(cell));
                (f64::from(cell.0) * pitch.x + odd * shift.x, f64::from(cell.1) * pitch.y + odd * shift.y)
            };
            for cell in [(4, 4), (4, 5), (5, 4), (5, 5)] {
                for Direction { word, from_even, from_odd } in &geometry.directions {
                    let offset = if is_odd(cell) { from_odd } else { from_even }.unwrap();
                    let (from, to) = (centre(cell), centre((cell.0 + offset.columns, cell.1 + offset.rows)));
                    let (x, y) = (to.0 - from.0, to.1 - from.1);
                    let compass = [(y < -0.1, "n"), (y > 0.1, "s"), (x > 0.1, "e"), (x < -0.1, "w")];
                    assert_eq!(*word, compass.iter().filter(|(is, _)| *is).map(|(_, to)| *to).collect::<String>());

                    let is_shared =
                        |a: &&Point| geometry.corners.iter().any(|b| (a.x - b.x - x).hypot(a.y - b.y - y) < 1e-9);
                    let is_diagonal = tiling == Tiling::Square && word.len() == 2;
                    assert_eq!(geometry.corners.iter().filter(is_shared).count(), if is_diagonal { 1 } else { 2 });
                }
            }
        }
    }
}
