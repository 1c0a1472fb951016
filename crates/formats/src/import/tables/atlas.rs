//! The places that rows may speak of: territories by their names, or the cells of a grid by their coordinates.

use std::collections::BTreeMap;

use daymarch_engine::Place;
use daymarch_engine::model::{Grid, Words, plain};

use super::record::{Cell, Record, is_nothing};
use super::roll::Roll;
use crate::defect::excerpt;
use crate::limits::SHEET_CELLS;
use crate::position::columns::Column;
use crate::position::{Entry, Site};

pub(super) struct Atlas<'r> {
    pub sites: Vec<Site>,
    pub chart: Chart<'r>,
    /// The places that all rectangles have listed.
    listed: usize,
}

pub(super) enum Chart<'r> {
    /// Each member is the site at its position.
    Territories(Roll<'r>),
    /// A cell gets a site when it is first spoken of.
    Grid { grid: Grid, terrain: Vec<Option<Words>>, sites: BTreeMap<Place, usize> },
}

impl<'r> Atlas<'r> {
    pub fn new(chart: Chart<'r>) -> Self {
        let count = match &chart {
            Chart::Territories(roll) => roll.members.len(),
            Chart::Grid { .. } => 0,
        };
        Self { sites: (0..count).map(|_| Site::default()).collect(), chart, listed: 0 }
    }

    /// The site that a cell names.
    pub fn find(&mut self, cell: &Cell<'_>) -> Option<usize> {
        match &self.chart {
            Chart::Territories(roll) => roll.find(cell),
            Chart::Grid { .. } if is_nothing(&cell.text) => None,
            Chart::Grid { .. } => self.site_at(cell, coordinates(cell)?),
        }
    }

    /// The site that a row gives in a column, or on a grid by its `X` and `Y`.
    pub fn locate(&mut self, record: &Record<'_>, column: Column) -> Option<usize> {
        match (record.get(column), record.get(Column::X).zip(record.get(Column::Y))) {
            (Some(cell), _) => self.find(cell),
            (None, Some((x, y))) => self.site_at(x, (x.whole(0..=u32::MAX)?, y.whole(0..=u32::MAX)?)),
            (None, None) => None,
        }
    }

    /// The sites of a list, which on a grid may have rectangles.
    pub fn find_all(&mut self, cell: &Cell<'_>) -> Vec<usize> {
        if let Chart::Territories(roll) = &self.chart {
            return roll.find_all(cell);
        }
        let mut found = Vec::new();
        for item in cell.items(&[';', '\n']) {
            match item.text.split_once("..") {
                Some((first, last)) => {
                    found.extend(self.rectangle(&item.part(first), &item.part(last)).unwrap_or_default())
                }
                None => found.extend(self.find(&item)),
            }
        }
        found
    }

    fn rectangle(&mut self, first: &Cell<'_>, last: &Cell<'_>) -> Option<Vec<usize>> {
        let (a, b) = coordinates(first).zip(coordinates(last))?;
        let (columns, rows) = (a.0.min(b.0)..=a.0.max(b.0), a.1.min(b.1)..=a.1.max(b.1));
        self.cell_at(last, (*columns.end(), *rows.end()))?;
        self.listed += columns.clone().count() * rows.clone().count();
        if self.listed > SHEET_CELLS {
            return first.fail(format!("Rectangles may list {SHEET_CELLS} places in all."));
        }
        let mut found = Vec::new();
        for at in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            if self.cell_at(first, at)?.1.is_some() {
                found.extend(self.site_at(first, at));
            }
        }
        Some(found)
    }

    /// With its terrain, unless it is a hole.
    fn cell_at(&self, cell: &Cell<'_>, (column, row): (u32, u32)) -> Option<(Place, Option<Words>)> {
        let Chart::Grid { grid, terrain, .. } = &self.chart else {
            return cell.fail("On a map of territories, a unit's `Location` is the name of one.");
        };
        let (east, south) = (grid.width - 1, grid.height - 1);
        let found = grid.at(column, row).map(|place| (place, terrain[place.index()]));
        found.or_else(|| cell.fail(format!("There is no place {column},{row}: places run from 0,0 to {east},{south}.")))
    }

    fn site_at(&mut self, cell: &Cell<'_>, at: (u32, u32)) -> Option<usize> {
        let (place, terrain) = self.cell_at(cell, at)?;
        terrain.or_else(|| cell.fail(format!("{},{} is a hole in the map.", at.0, at.1)))?;
        self.site(place)
    }

    /// That of a grid's cell.
    pub fn site(&mut self, place: Place) -> Option<usize> {
        let Chart::Grid { grid, terrain, sites } = &mut self.chart else { return None };
        let ((column, row), terrain) = (grid.coordinates(place), terrain[place.index()]?);
        Some(*sites.entry(place).or_insert_with(|| {
            let entry = Entry { id: format!("{column},{row}"), ..Entry::default() };
            self.sites.push(Site { entry, terrain, ..Site::default() });
            self.sites.len() - 1
        }))
    }
}

fn coordinates(cell: &Cell<'_>) -> Option<(u32, u32)> {
    let text: String = cell.text.chars().map(plain).collect();
    let pair = text.trim_matches(['(', ')', '[', ']']).split_once(',');
    pair.and_then(|(column, row)| column.trim().parse().ok().zip(row.trim().parse().ok())).or_else(|| {
        let text = excerpt(&cell.text);
        cell.fail(format!("`{text}` is no place. Write a column and a row as text, such as 3,4, or use `X` and `Y`."))
    })
}
