//! Many pictures of one world, for one page: they share their definitions, and are cropped to what matters.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use daymarch_engine::model::{Colour, Grid, Shape};
use daymarch_engine::{FactionId, Lens, Place};

use super::canvas::{Bounds, framed};
use super::legend::{Entry, Legend};
use super::marks::{self, Marks};
use super::markup::{PEN, Point};
use super::scene::{Crop, Scene};
use super::territories::Plan;
use super::window::{Axis, Cell, Span, Window};
use super::{backdrop, counters, glyphs, grid, overview, territories};
use crate::buffer::Buffer;
use crate::picture::Picture;

/// The most columns or rows of a map that is shown in one piece.
const LONGEST_WHOLE: i64 = 44;
/// The most columns or rows of one sheet of a larger map, and the most sheets that are drawn.
const LONGEST_SHEET: i64 = 24;
const MOST_SHEETS: usize = 16;
/// Territories are cut into sheets as if they lay on a grid of cells this wide.
const TERRITORY_CELL: i64 = 56;

pub struct Atlas<'w> {
    pub(super) scene: Scene<'w>,
    pub(super) legend: Legend,
    layout: Layout,
}

enum Layout {
    Grid(Grid),
    Territories(Plan),
}

/// All that is known, as `svg` elements.
#[derive(Default)]
pub struct Sheets {
    /// Where there are several sheets: the whole in little, with links to `#sheet-1` and so on.
    pub overview: Option<String>,
    pub sheets: Vec<String>,
    /// How many more sheets it would take to show every known place.
    pub left_out: usize,
}

impl<'w> Atlas<'w> {
    pub fn new(lens: Lens<'w>, picture: Option<&'w Picture>) -> Self {
        let layout = match lens.board().shape() {
            Shape::Grid(grid) => Layout::Grid(*grid),
            Shape::Territories(all) => Layout::Territories(Plan::of(lens, all, picture.map(backdrop::size))),
        };
        Self { scene: Scene::of(lens, picture), legend: Legend::of(lens), layout }
    }

    /// The `defs` element that every picture refers to. The page needs it once.
    pub fn definitions(&self) -> String {
        let mut out = Buffer::default();
        writeln!(out, "<defs {PEN}>{}", marks::BATTLE);
        glyphs::define(&mut out, &self.scene.lens.rules().vocabulary, self.legend.words);
        counters::define(&mut out);
        if let Layout::Grid(grid) = &self.layout {
            grid::define(&mut out, self.scene.lens, grid);
        }
        if let Some(picture) = self.scene.picture {
            let bounds = match &self.layout {
                Layout::Grid(grid) => grid::bounds(grid),
                Layout::Territories(plan) => plan.bounds(backdrop::size(picture)),
            };
            backdrop::define(&mut out, picture, bounds);
        }
        out.0 + "</defs>"
    }

    pub fn colour(&self, faction: FactionId) -> Colour {
        self.scene.palette.get(faction).colour
    }

    /// Samples of what the pictures show, as `svg` elements, each with its meaning.
    pub fn key(&self, marks: &Marks) -> Vec<(String, String)> {
        let bounds = Bounds { corner: Point(-19, -15), size: Point(38, 30) };
        let entries = [
            self.legend.terrain(self.scene.lens),
            self.legend.labels(),
            self.legend.forces(&self.scene),
            Legend::marks(marks),
        ];
        entries.into_iter().flatten().map(|Entry { sample, label }| (framed(bounds, &sample), label)).collect()
    }

    /// The places within `range` of one. `name` must be unique in the page.
    pub fn around(&self, name: &str, centre: Place, range: u32, marks: &Marks) -> String {
        let ([across, down], (column, row)) = (self.axes(), self.cell(centre));
        let (window, only) = match self.layout {
            Layout::Grid(_) => {
                let columns = across.widened(Span::only(column), range.into());
                let window = Window { columns, rows: down.widened(Span::only(row), range.into()) };
                (window, self.scene.lens.board().disc(centre, range).into_iter().map(|(place, _)| place).collect())
            }
            Layout::Territories(_) => (self.whole(), territories::within(self.scene.lens, centre, range)),
        };
        self.picture(&Crop { name, window, only: Some(only), focus: Some(centre), marks, is_labelled: true })
    }

    /// The known map. A large one is cut into sheets, and those where the faction has most at stake are drawn.
    pub fn sheets(&self, marks: &Marks) -> Sheets {
        let [across, down] = self.axes();
        let (columns, rows) = self.scene.lens.known_places().map(|place| self.cell(place)).unzip();
        let Some((columns, rows)) = across.covering(&columns).zip(down.covering(&rows)) else {
            return Sheets::default();
        };
        let sheet = |(number, part): (usize, &Window)| {
            let margin = if matches!(self.layout, Layout::Grid(_)) { 1 } else { 2 };
            let window =
                Window { columns: across.widened(part.columns, margin), rows: down.widened(part.rows, margin) };
            self.picture(&Crop {
                name: &format!("s{number}"),
                window,
                only: None,
                focus: None,
                marks,
                is_labelled: true,
            })
        };
        let known = Window { columns, rows };
        if columns.count.max(rows.count) <= LONGEST_WHOLE {
            return Sheets { sheets: vec![sheet((1, &known))], ..Sheets::default() };
        }
        let (parts, left_out) = self.parts(known, &marks.battles);
        let overview = Some(overview::draw(&self.scene, known, &parts, |place| self.offset(known, place)));
        Sheets { overview, sheets: (1..).zip(&parts).map(sheet).collect(), left_out }
    }

    /// The parts of a window that get a sheet, from the north-west, and the number of those that do not.
    fn parts(&self, known: Window, battles: &[Place]) -> (Vec<Window>, usize) {
        let (wide, high) = (known.columns.stride(LONGEST_SHEET), known.rows.stride(LONGEST_SHEET));
        let (lens, world) = (self.scene.lens, self.scene.lens.world());
        let own = lens.faction().into_iter().flat_map(|faction| world.units_of(faction));
        let held = lens.known_places().filter(|place| lens.owner(*place) == lens.faction());
        let part_of = |place| self.offset(known, place).map(|(column, row)| (row / high, column / wide));
        let mut stakes: BTreeMap<_, _> = lens.known_places().filter_map(part_of).map(|part| (part, [0; 3])).collect();
        // Battles count before units, and units before ground.
        let ranks: [Vec<_>; 3] = [battles.into(), own.map(|unit| world.unit(unit).at).collect(), held.collect()];
        for (rank, places) in ranks.into_iter().enumerate() {
            places.into_iter().filter_map(part_of).for_each(|part| stakes.entry(part).or_default()[rank] += 1);
        }
        let mut parts: Vec<_> = stakes.keys().copied().collect();
        if parts.len() > MOST_SHEETS {
            parts.retain(|part| stakes[part] != [0; 3]);
            parts.sort_by_key(|part| Reverse(stakes[part]));
            parts.truncate(MOST_SHEETS);
        }
        parts.sort_unstable();
        let window = |&(row, column): &Cell| Window {
            columns: known.columns.part(column, wide),
            rows: known.rows.part(row, high),
        };
        (parts.iter().map(window).collect(), stakes.len() - parts.len())
    }

    fn picture(&self, crop: &Crop<'_>) -> String {
        let mut body = Buffer::default();
        let bounds = self.draw(&mut body, crop);
        framed(bounds, &body.0)
    }

    pub(super) fn draw(&self, out: &mut Buffer, crop: &Crop<'_>) -> Bounds {
        match &self.layout {
            Layout::Grid(grid) => grid::draw(out, &self.scene, grid, crop),
            Layout::Territories(plan) => {
                let is_in = |place: &Place| crop.admits(*place) && self.offset(crop.window, *place).is_some();
                territories::draw(out, &self.scene, plan, self.scene.lens.known_places().filter(is_in).collect(), crop)
            }
        }
    }

    pub(super) fn whole(&self) -> Window {
        let [columns, rows] = self.axes().map(Axis::whole);
        Window { columns, rows }
    }

    /// How far into a window a place lies.
    fn offset(&self, window: Window, place: Place) -> Option<Cell> {
        let ([across, down], (column, row)) = (self.axes(), self.cell(place));
        across.offset(window.columns, column).zip(down.offset(window.rows, row))
    }

    fn axes(&self) -> [Axis; 2] {
        match &self.layout {
            Layout::Grid(grid) => Axis::of(grid),
            Layout::Territories(_) => [Axis { length: i64::MAX, wraps: false }; 2],
        }
    }

    fn cell(&self, place: Place) -> Cell {
        match &self.layout {
            Layout::Grid(grid) => {
                let (column, row) = grid.coordinates(place);
                (column.into(), row.into())
            }
            Layout::Territories(plan) => {
                let Point(x, y) = plan.centres[place.index()];
                (x / TERRITORY_CELL, y / TERRITORY_CELL)
            }
        }
    }
}
