//! The rows of territories, and those that give a grid's places their owners and values.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::model::Words;

use super::atlas::{Atlas, Chart};
use super::factions::Factions;
use super::record::{Cell, Record, is_nothing};
use super::remarks::Remarks;
use super::table::Table;
use crate::Defect;
use crate::defect::{excerpt, unknown};
use crate::draft::{Landscape, Setup};
use crate::import::terrain_grid::Legend;
use crate::limits::FIGURE;
use crate::position::Site;
use crate::position::columns::{Column, Kind};

/// The columns that only a territory has a use for.
const OF_TERRITORIES: [Column; 4] = [Column::Terrain, Column::Value, Column::Borders, Column::Position];

pub(super) fn territories<'r>(
    atlas: &mut Atlas<'r>,
    factions: &mut Factions<'r>,
    legend: &Legend<'_>,
    remarks: &Remarks,
) {
    let (Chart::Territories(roll), setup) = (&atlas.chart, legend.setup) else { return };
    let mut guesses = BTreeMap::new();
    for (member, site) in roll.members.iter().zip(&mut atlas.sites) {
        let record = &member.record;
        let listed = |column| Vec::from_iter(record.each(column).flat_map(|cell| roll.find_all(cell)));
        let ground = record.get(Column::Terrain).and_then(|cell| ground(cell, legend, &mut guesses));
        *site = Site {
            entry: record.entry(&member.id, &member.name, Kind::Places, &setup.rules.vocabulary),
            terrain: with_features(record, ground.unwrap_or(setup.words(Landscape::Open)), setup),
            value: record.get(Column::Value).and_then(|cell| cell.whole(0..=FIGURE)).unwrap_or(0),
            position: position(record),
            owner: record.get(Column::Faction).and_then(|cell| factions.find(cell)),
            borders: listed(Column::Borders),
            rivers: listed(Column::Rivers),
            roads: listed(Column::Roads),
            ..Site::default()
        };
    }
    remarks.warn_of(guesses.into_values());

    let bordered: BTreeSet<_> = atlas.sites.iter().flat_map(|site| &site.borders).collect();
    for (_, site) in (0..).zip(&atlas.sites).filter(|(at, site)| site.borders.is_empty() && !bordered.contains(at)) {
        remarks.warn(&site.entry.origin, format!("`{}` borders on nothing.", site.entry.id));
    }
}

/// Adds a remark to the `guesses` if the ruleset has other words for it.
fn ground(cell: &Cell<'_>, legend: &Legend<'_>, guesses: &mut BTreeMap<String, Defect>) -> Option<Words> {
    let (setup, text) = (legend.setup, cell.text.to_lowercase());
    let Some(words) = legend.meaning(&cell.text).and_then(|meaning| meaning.terrain) else {
        let known = setup.glossary();
        return if is_nothing(&text) { None } else { cell.fail(unknown("terrain", &cell.text, known.split(' '))) };
    };
    let words = if legend.is_exact { words } else { setup.upon(setup.words(Landscape::Open), words) };
    if !legend.is_exact && text.split_whitespace().any(|word| setup.rules.vocabulary.word(word).is_none()) {
        let message = format!("The terrain `{}` is read as `{}`.", excerpt(&cell.text), setup.spell(Some(words)));
        guesses.entry(text).or_insert_with(|| cell.origin.remark(message));
    }
    Some(words)
}

/// The ground, with the terrain words whose own columns are ticked.
fn with_features(record: &Record<'_>, ground: Words, setup: &Setup) -> Words {
    let is_ticked = |word: &Words| record.get(Column::Ground(*word)).and_then(Cell::flag) == Some(true);
    setup.overlay(ground, (0..setup.rules.vocabulary.terrain.len()).map(Words::only).filter(is_ticked).collect())
}

fn position(record: &Record<'_>) -> Option<[i32; 2]> {
    let filled = |column| record.get(column).filter(|cell| !is_nothing(&cell.text));
    let pair = filled(Column::Position).map(|cell| cell.part(cell.text.trim_matches(['(', ')', '[', ']'])).words());
    let cells = pair.unwrap_or_else(|| [Column::X, Column::Y].into_iter().filter_map(filled).cloned().collect());
    match &cells[..] {
        [] => None,
        [x, y] => x.rounded(FIGURE.cast_signed()).zip(y.rounded(FIGURE.cast_signed())).map(Into::into),
        [first, ..] => first.fail("A position is two numbers, X and Y."),
    }
}

pub(super) fn of_grid<'r>(
    tables: &[Table<'r>],
    atlas: &mut Atlas<'r>,
    factions: &mut Factions<'r>,
    setup: &Setup,
    remarks: &Remarks,
) {
    let mut rows = BTreeMap::new();
    for table in tables {
        if table.has(|column| OF_TERRITORIES.contains(&column) || matches!(column, Column::Ground(_))) {
            let message = "Terrain, value, borders and position are passed over, since the map is a grid.";
            remarks.warn(&table.origin, message);
        }
        for record in &table.records {
            let column = if record.get(Column::Id).is_some() { Column::Id } else { Column::Name };
            if record.get(column).or(record.get(Column::X).and(record.get(Column::Y))).is_none() {
                remarks.defect(&record.origin, "This row does not name its place.");
            }
            let Some(place) = atlas.locate(record, column) else { continue };
            let joined = rows.entry(place).or_insert(Record { origin: record.origin.clone(), cells: Vec::new() });
            joined.cells.extend(record.cells.iter().cloned());
        }
    }
    for (place, record) in rows {
        let mut listed = |column| Vec::from_iter(record.each(column).flat_map(|cell| atlas.find_all(cell)));
        let (rivers, roads) = (listed(Column::Rivers), listed(Column::Roads));
        let site = &mut atlas.sites[place];
        site.entry = record.entry(&site.entry.id, "", Kind::Places, &setup.rules.vocabulary);
        site.owner = record.get(Column::Faction).and_then(|cell| factions.find(cell));
        site.rivers.extend(rivers);
        site.roads.extend(roads);
    }
}
