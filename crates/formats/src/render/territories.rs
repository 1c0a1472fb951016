//! Boards of territories: each is drawn as its outline, or else as a disc with a line for each border.
//!
//! A territory that the lens does not know is not drawn, and has no bearing on where the others are.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use daymarch_engine::model::Territory;
use daymarch_engine::{Board, Lens, Place};

use super::canvas::{Bounds, Canvas};
use super::glyphs::{self, Layer};
use super::markup::{DUSK, DUSK_OPACITY, Escaped, INK, PAPER, Point, last_seen, ring, shortened};
use super::scene::{Crop, Scene};
use super::{backdrop, counters, marks, ways};
use crate::buffer::Buffer;

const RADIUS: i64 = 28;
/// The usual distance between neighbours.
const SPACING: i64 = 120;
const MARGIN: Point = Point(80, 60);

/// Where a scenario's coordinates lie in the drawing.
pub(super) struct Plan {
    /// By place. Only those of known places mean anything.
    pub centres: Vec<Point>,
    /// The scenario's point that lies at the margin, and its distance that is drawn as the [`SPACING`].
    origin: Point,
    usual: i64,
}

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

pub(super) fn draw(out: &mut Buffer, scene: &Scene<'_>, plan: &Plan, places: Vec<Place>, crop: &Crop<'_>) -> Bounds {
    let (lens, board, vocabulary) = (scene.lens, scene.lens.board(), &scene.lens.rules().vocabulary);
    let (canvas, centre) =
        (Discs { board, centres: &plan.centres, places }, |place: Place| plan.centres[place.index()]);
    let shown = || canvas.places.iter().filter_map(|place| Some((*place, board.territory(*place)?)));
    let is_outlined = |place| board.territory(place).is_some_and(|own| !own.outline.is_empty());
    if scene.picture.is_some() {
        backdrop::draw(out, Point::default());
    }
    let mut outlined: Vec<_> = shown().filter(|(place, _)| is_outlined(*place)).collect();
    // A sea's outline may take in its islands, so the largest go underneath.
    outlined.sort_by_cached_key(|(_, own)| Reverse((extent(corners(own)) - least(corners(own))).length()));
    outlined.iter().for_each(|(place, territory)| region(out, scene, *place, &plan.path(territory)));

    write!(out, r#"<path fill="none" stroke="{INK}" stroke-opacity=".35" stroke-width="1.5" d=""#);
    for (place, territory) in shown() {
        let known = territory.borders.iter().filter(|other| lens.knows(**other));
        for other in known.filter(|other| !(is_outlined(place) && is_outlined(**other))) {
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
        let words = lens.board().terrain(place);
        let owner = lens.owner(place).map(|owner| scene.palette.get(owner).colour.to_string());
        let (rim, width) = owner.as_deref().map_or((INK, 1), |colour| (colour, 5));
        let (fill, sheer) = (glyphs::colour(vocabulary, words), scene.picture.map_or("", |_| r#" fill-opacity=".55""#));
        if !is_outlined(place) {
            write!(out, r#"<circle r="{RADIUS}" fill="{fill}"{sheer} stroke="{rim}" stroke-width="{width}"/>"#);
            if owner.is_some() {
                // A pale rim would be lost on the paper.
                write!(out, r#"<circle r="{}" fill="none" stroke="{INK}" stroke-opacity=".6"/>"#, RADIUS + 3);
            }
        }
        for layer in [Layer::Ground, Layer::Buildings] {
            write!(out, "{}", glyphs::marks(vocabulary, words, layer));
        }
        if !lens.sees(place) && !is_outlined(place) {
            write!(out, r#"<circle r="{RADIUS}" fill="{DUSK}" fill-opacity="{DUSK_OPACITY}"/>"#);
        }
        if let Some(turn) = lens.last_seen(place).filter(|_| crop.is_labelled) {
            write!(out, "{}", last_seen(Point(0, 20), turn));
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
    let whole = scene.picture.filter(|_| crop.only.is_none() && canvas.places.len() == lens.known_places().count());
    let shapes = outlined.iter().flat_map(|(_, own)| corners(own)).filter(|_| crop.only.is_none());
    let around = whole.into_iter().flat_map(|picture| [Point::default(), backdrop::size(picture)]).chain(shapes);
    let points: Vec<_> = canvas.places.iter().copied().map(centre).chain(around.map(|at| plan.at(at))).collect();
    let corner = least(points.iter().copied()) - MARGIN;
    Bounds { corner, size: extent(points.into_iter()) + MARGIN - corner }
}

/// The territories that so many steps lead to, by known borders.
pub(super) fn within(lens: Lens<'_>, centre: Place, range: u32) -> BTreeSet<Place> {
    let (mut reached, mut last) = (BTreeSet::from([centre]), vec![centre]);
    for _ in 0..range {
        let onward = last.iter().filter(|place| lens.knows(**place)).flat_map(|place| lens.board().neighbours(*place));
        last = onward.filter(|place| reached.insert(*place)).collect();
    }
    reached
}

/// A territory's outline, in layers: its terrain unless a picture shows that, its owner's colour, and the dusk.
fn region(out: &mut Buffer, scene: &Scene<'_>, place: Place, path: &str) {
    let lens = scene.lens;
    if scene.picture.is_none() {
        let terrain = glyphs::colour(&lens.rules().vocabulary, lens.board().terrain(place));
        writeln!(out, r#"<path d="{path}" fill="{terrain}"/>"#);
    }
    let owner = lens.owner(place).map_or("none".into(), |owner| scene.palette.get(owner).colour.to_string());
    writeln!(out, r#"<path class="outline" d="{path}" fill="{owner}" fill-opacity=".45" stroke="{INK}"/>"#);
    if !lens.sees(place) {
        writeln!(out, r#"<path d="{path}" fill="{DUSK}" fill-opacity="{DUSK_OPACITY}"/>"#);
    }
}

fn point([x, y]: [i32; 2]) -> Point {
    Point(x.into(), y.into())
}

fn corners(territory: &Territory) -> impl Iterator<Item = Point> {
    territory.outline.iter().flatten().copied().map(point)
}

impl Plan {
    /// Territories that have positions keep them, to scale. The rest are laid out below those, and below the picture.
    pub fn of(lens: Lens<'_>, all: &[Territory], picture: Option<Point>) -> Self {
        let known: Vec<_> =
            lens.board().places().zip(all).map(|(place, own)| lens.knows(place).then_some(own)).collect();
        let given: Vec<_> = known.iter().map(|own| (*own)?.position.map(point)).collect();
        let gap = |(territory, here): (&Territory, &Option<Point>)| {
            let gaps = territory.borders.iter().filter_map(|other| Some((given[other.index()]? - (*here)?).length()));
            gaps.filter(|gap| *gap > 0).min()
        };
        let mut gaps: Vec<_> = all.iter().zip(&given).filter_map(gap).collect();
        gaps.sort_unstable();
        let frame = picture.into_iter().flat_map(|size| [Point::default(), size]);
        let outlines = || known.iter().flatten().copied().flat_map(corners);
        let drawn = || given.iter().flatten().copied().chain(frame.clone()).chain(outlines());
        let origin = least(drawn());
        let spread = extent(drawn().map(|at| at - origin)).length() / side(&known).max(1);
        let usual = gaps.get(gaps.len() / 4).copied().unwrap_or(spread).max(1);
        let scaled = |at: Point| (at - origin).scaled(SPACING, usual);

        let mut centres: Vec<_> = given.iter().map(|at| at.map(scaled)).collect();
        arrange(&known, &mut centres, drawn().map(|at| scaled(at).1 + SPACING).max().unwrap_or(0));
        Self { centres: centres.into_iter().map(|at| at.unwrap_or_default() + MARGIN).collect(), origin, usual }
    }

    fn at(&self, given: Point) -> Point {
        (given - self.origin).scaled(SPACING, self.usual) + MARGIN
    }

    /// Where a picture of this size lies.
    pub fn bounds(&self, size: Point) -> Bounds {
        let corner = self.at(Point::default());
        Bounds { corner, size: self.at(size) - corner }
    }

    fn path(&self, territory: &Territory) -> String {
        let mut path = Buffer::default();
        for polygon in territory.outline.iter() {
            write!(path, "M");
            polygon.iter().for_each(|corner| write!(path, " {}", self.at(point(*corner))));
            write!(path, "z");
        }
        path.0
    }
}

/// The side of a square that would hold the known territories.
fn side(known: &[Option<&Territory>]) -> i64 {
    known.iter().flatten().count().isqrt() as i64
}

/// Gives a centre to each known territory that lacks one: connected ones in columns, by their distance from one end.
fn arrange(known: &[Option<&Territory>], centres: &mut [Option<Point>], mut top: i64) {
    let width = SPACING * (side(known) + 4);
    let (mut left, mut bottom) = (0, top);
    let is_due = |(own, centre): (&Option<_>, &Option<_>)| own.is_some() && centre.is_none();
    let mut marks: Vec<_> = known.iter().zip(&*centres).map(|one| if is_due(one) { 0 } else { u8::MAX }).collect();
    for first in 0..known.len() {
        if marks[first] > 0 {
            continue;
        }
        let far_end = columns(known, first, &mut marks, 1).concat().pop().unwrap_or(first);
        let columns = columns(known, far_end, &mut marks, 2);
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
fn columns(known: &[Option<&Territory>], first: usize, marks: &mut [u8], pass: u8) -> Vec<Vec<usize>> {
    marks[first] = pass;
    let onward = |column: &Vec<usize>| {
        let mut next = Vec::new();
        let borders = column.iter().filter_map(|territory| known[*territory]).flat_map(|own| &own.borders);
        for other in borders.map(|other| other.index()) {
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
