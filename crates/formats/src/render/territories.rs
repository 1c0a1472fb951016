//! Boards of territories, drawn as discs with a line for each border.

use daymarch_engine::Board;
use daymarch_engine::Place;
use daymarch_engine::model::Territory;

use super::canvas::{Bounds, Canvas};
use super::glyphs::{self, Layer};
use super::markup::{BLANK, DUSK, DUSK_OPACITY, Escaped, INK, PAPER, Point, last_seen, ring, shortened};
use super::scene::{Crop, Scene};
use super::{counters, marks, ways};
use crate::buffer::Buffer;

const RADIUS: i64 = 28;
/// The usual distance between neighbours.
const SPACING: i64 = 120;
const MARGIN: Point = Point(80, 60);

struct Discs<'d> {
    board: &'d Board,
    centres: &'d [Point],
    /// In sequence.
    places: Vec<Place>,
}

impl Canvas for Discs<'_> {
    fn places(&self) -> &[Place] {
        &self.places
    }

    fn centre(&self, place: Place) -> Option<Point> {
        self.places.binary_search(&place).ok().map(|_| self.centres[place.index()])
    }

    fn span(&self, from: Place, to: Place) -> Option<Point> {
        self.board.link(from, to).map(|_| self.centres[to.index()] - self.centres[from.index()])
    }
}

pub(super) fn draw(
    out: &mut Buffer,
    scene: &Scene<'_>,
    centres: &[Point],
    places: Vec<Place>,
    crop: &Crop<'_>,
) -> Bounds {
    let (lens, board, vocabulary) = (scene.lens, scene.lens.board(), &scene.lens.rules().vocabulary);
    let (canvas, centre) = (Discs { board, centres, places }, |place: Place| centres[place.index()]);
    let shown = || canvas.places.iter().filter_map(|place| Some((*place, board.territory(*place)?)));
    write!(out, r#"<path fill="none" stroke="{INK}" stroke-opacity=".35" stroke-width="1.5" d=""#);
    for (place, territory) in shown() {
        for other in &territory.borders {
            match canvas.centre(*other) {
                Some(end) if *other > place => writeln!(out, "M{}L{end}", centre(place)),
                Some(_) => {}
                None => writeln!(out, "M{}l{}", centre(place), (centre(*other) - centre(place)).scaled(2, 5)),
            }
        }
    }
    writeln!(out, r#""/>"#);
    ways::draw(out, lens, &canvas);

    for (place, territory) in shown() {
        write!(out, r#"<g transform="translate({})">"#, centre(place));
        if lens.knows(place) {
            let words = lens.board().terrain(place);
            let (rim, width) = lens.owner(place).map_or((INK, 1), |owner| (scene.palette.get(owner).colour, 5));
            let fill = glyphs::colour(vocabulary, words);
            write!(out, r#"<circle r="{RADIUS}" fill="{fill}" stroke="{rim}" stroke-width="{width}"/>"#);
            for layer in [Layer::Ground, Layer::Buildings] {
                write!(out, "{}", glyphs::marks(vocabulary, words, layer));
            }
            if !lens.sees(place) {
                write!(out, r#"<circle r="{RADIUS}" fill="{DUSK}" fill-opacity="{DUSK_OPACITY}"/>"#);
            }
            if let Some(turn) = lens.last_seen(place).filter(|_| crop.is_labelled) {
                write!(out, "{}", last_seen(Point(0, 20), turn));
            }
        } else {
            write!(out, r#"<circle r="{RADIUS}" fill="{BLANK}"/>"#);
        }
        let whole = if territory.name.is_empty() { territory.id.as_str() } else { &territory.name };
        let name = shortened(whole, 22);
        if name != whole {
            write!(out, "<title>{}</title>", Escaped(whole));
        }
        // The first copy is a halo, which keeps the name readable over the lines.
        for halo in [format!(r#" stroke="{PAPER}" stroke-width="4""#), String::new()] {
            write!(out, r#"<text y="{}" font-size="14"{halo}>{}</text>"#, RADIUS + 17, Escaped(&name));
        }
        writeln!(out, "</g>");
    }
    if let Some(centre) = crop.focus.and_then(|place| canvas.centre(place)) {
        ring(out, centre, RADIUS + 5);
    }
    marks::trails(out, &canvas, &scene.palette, &crop.marks.trails);
    counters::draw(out, scene, &canvas);
    marks::battles(out, &canvas, &crop.marks.battles);
    let points = || canvas.places.iter().copied().map(centre);
    let corner = least(points()) - MARGIN;
    Bounds { corner, size: extent(points()) + MARGIN - corner }
}

/// Territories that have positions keep them, to scale. The rest are laid out below.
pub(super) fn centres(all: &[Territory]) -> Vec<Point> {
    let given: Vec<_> = all.iter().map(|own| own.position.map(|[x, y]| Point(x.into(), y.into()))).collect();
    let gap = |(territory, here): (&Territory, &Option<Point>)| {
        let gaps = territory.borders.iter().filter_map(|other| Some((given[other.index()]? - (*here)?).length()));
        gaps.filter(|gap| *gap > 0).min()
    };
    let mut gaps: Vec<_> = all.iter().zip(&given).filter_map(gap).collect();
    gaps.sort_unstable();
    let least = least(given.iter().flatten().copied());
    let spread = extent(given.iter().flatten().map(|at| *at - least)).length() / all.len().isqrt().max(1) as i64;
    let usual = gaps.get(gaps.len() / 4).copied().unwrap_or(spread).max(1);
    let mut centres: Vec<_> = given.iter().map(|at| Some(((*at)? - least).scaled(SPACING, usual))).collect();

    let top = centres.iter().flatten().map(|at| at.1 + SPACING).max().unwrap_or(0);
    arrange(all, &mut centres, top);
    centres.into_iter().flatten().map(|at| at + MARGIN).collect()
}

/// Gives a centre to each territory that lacks one: connected ones in columns, by their distance from one end.
fn arrange(all: &[Territory], centres: &mut [Option<Point>], mut top: i64) {
    let width = SPACING * (all.len().isqrt() as i64 + 4);
    let (mut left, mut bottom) = (0, top);
    let mut marks: Vec<_> = centres.iter().map(|centre| if centre.is_some() { u8::MAX } else { 0 }).collect();
    for first in 0..all.len() {
        if centres[first].is_some() {
            continue;
        }
        let far_end = columns(all, first, &mut marks, 1).concat().pop().unwrap_or(first);
        let columns = columns(all, far_end, &mut marks, 2);
        let tallest = columns.iter().map(Vec::len).max().unwrap_or(1) as i64;
        if left > width {
            (left, top) = (0, bottom);
        }
        for (step, column) in (0..).zip(&columns) {
            let indent = (tallest - column.len() as i64) * SPACING / 2;
            for (row, territory) in (0..).zip(column) {
                // The zigzag keeps a border within a column from hiding behind a third territory.
                let across = step * SPACING * 5 / 4 + row % 2 * SPACING / 3;
                centres[*territory] = Some(Point(left + across, top + indent + row * SPACING));
            }
        }
        left += columns.len() as i64 * SPACING * 5 / 4;
        bottom = bottom.max(top + tallest * SPACING);
    }
}

/// The territories at each distance from the first, among those that this pass has yet to mark.
fn columns(all: &[Territory], first: usize, marks: &mut [u8], pass: u8) -> Vec<Vec<usize>> {
    marks[first] = pass;
    let onward = |column: &Vec<usize>| {
        let mut next = Vec::new();
        for other in column.iter().flat_map(|territory| &all[*territory].borders).map(|other| other.index()) {
            if marks[other] < pass {
                marks[other] = pass;
                next.push(other);
            }
        }
        (!next.is_empty()).then_some(next)
    };
    std::iter::successors(Some(vec![first]), onward).collect()
}

fn least(points: impl Iterator<Item = Point>) -> Point {
    points.reduce(|least, at| Point(least.0.min(at.0), least.1.min(at.1))).unwrap_or_default()
}

fn extent(points: impl Iterator<Item = Point>) -> Point {
    points.fold(Point::default(), |most, at| Point(most.0.max(at.0), most.1.max(at.1)))
}
