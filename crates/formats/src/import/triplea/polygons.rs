//! Outlines, from the `polygons.txt` that comes with a game.

use daymarch_engine::model::Polygon;

use super::board::Board;
use super::remark;
use crate::import::Context;
use crate::limits::OUTLINE_CORNERS;
use crate::scenario::outlines::corner;

/// Beside the game's file, or above its `games` folder.
const PATHS: [&str; 2] = ["polygons.txt", "../polygons.txt"];
/// In pixels: how far an outline may stray from the file's, which traces every pixel. The least that fits is taken.
const TOLERANCES: [i64; 4] = [1, 2, 4, 8];

/// By territory.
pub(super) fn read(context: &mut Context<'_>, board: &Board<'_>) -> Vec<Vec<Polygon>> {
    let none = vec![Vec::new(); board.territories.len()];
    let Some(file) = PATHS.into_iter().find_map(|path| context.beside(path).ok()) else { return none };
    let mut traced = none.clone();
    for (name, polygons) in file.text.lines().filter_map(outline) {
        if let Some(place) = board.find(name) {
            traced[place.index()] = polygons;
        }
    }
    let lost = board.territories.iter().zip(&traced).filter(|(_, polygons)| polygons.is_empty());
    remark(context, "`polygons.txt` has no outline for", lost.map(|(territory, _)| territory.name));

    let within = |tolerance| -> Vec<Vec<Polygon>> {
        traced.iter().map(|own| own.iter().map(|polygon| simplified(polygon, tolerance)).collect()).collect()
    };
    let fits = |outlines: &Vec<Vec<Polygon>>| outlines.iter().flatten().map(Vec::len).sum::<usize>() <= OUTLINE_CORNERS;
    TOLERANCES.into_iter().map(within).find(fits).unwrap_or_else(|| {
        context.warn(format!("The outlines of `polygons.txt` are left out: they need over {OUTLINE_CORNERS} corners."));
        none
    })
}

/// A line such as `Gulf (North)  <  (0,0) (9,0) (9,9) >  <  (20,0) (29,0) (29,9) >`.
fn outline(line: &str) -> Option<(&str, Vec<Polygon>)> {
    let (name, rest) = line.split_once('<')?;
    let polygon = |text: &str| text.split('(').skip(1).map(|pair| corner(pair.split_once(')')?.0)).collect();
    let polygons: Vec<Polygon> = rest.split('<').map(polygon).collect::<Option<_>>()?;
    Some((name.trim(), polygons.into_iter().filter(|polygon| polygon.len() >= 3).collect()))
}

/// By Douglas and Peucker's method. A speck that would vanish stays as it is.
fn simplified(corners: &[[i32; 2]], tolerance: i64) -> Polygon {
    /// The method can take the square of a run's length, so longer runs are not tried.
    const LONGEST_RUN: usize = 512;
    let (count, mut is_kept) = (corners.len(), vec![false; corners.len()]);
    let stride = LONGEST_RUN.min(count.div_ceil(2));
    let mut runs: Vec<_> = (0..count).step_by(stride).map(|first| (first, count.min(first + stride))).collect();
    while let Some((first, last)) = runs.pop() {
        is_kept[first] = true;
        let stray = |at: usize| (squared_distance(corners[at], [corners[first], corners[last % count]]), at);
        if let Some((_, at)) = (first + 1..last).map(stray).max().filter(|(far, _)| *far > tolerance * tolerance) {
            runs.extend([(first, at), (at, last)]);
        }
    }
    let kept: Polygon =
        corners.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(corner, _)| *corner).collect();
    if kept.len() < 3 { corners.into() } else { kept }
}

/// From a point to the nearest of a side.
fn squared_distance(point: [i32; 2], [start, end]: [[i32; 2]; 2]) -> i64 {
    let from_start = |to: [i32; 2]| [0, 1].map(|axis| f64::from(to[axis] - start[axis]));
    let ([x, y], [across, down]) = (from_start(point), from_start(end));
    let share = ((x * across + y * down) / (across * across + down * down).max(1.0)).clamp(0.0, 1.0);
    ((x - share * across).powi(2) + (y - share * down).powi(2)).ceil() as i64
}
