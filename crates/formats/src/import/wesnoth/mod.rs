//! Maps of The Battle for Wesnoth.

mod catalogue;
mod codes;
mod rows;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Place;
use daymarch_engine::model::{Grid, Tiling, Wrap};

use self::codes::{Meaning, Paving};
use self::rows::Rows;
use self::table::TerrainTable;
use super::Context;
use crate::defect::excerpt;
use crate::draft::{Edges, Landscape, Setup, Sketch, Start, neighbours, places};
use crate::limits::WESNOTH_STARTS;
use crate::{Defect, Defects};

/// Whether text is rows of Wesnoth's codes: most cells are of its core, or one has an overlay on a base that is.
pub(super) fn is_map(text: &str) -> bool {
    let mut counts = BTreeMap::<_, usize>::new();
    rows::codes(text).for_each(|code| *counts.entry(code).or_default() += 1);
    let known = || counts.iter().filter(|(code, _)| is_code(code));
    known().any(|(code, _)| code.split_once('^').is_some_and(|(_, overlay)| rows::is_layer(overlay)))
        || 2 * known().map(|(_, count)| count).sum::<usize>() > counts.values().sum()
}

/// Whether it has a base of Wesnoth's core.
pub(super) fn is_code(text: &str) -> bool {
    catalogue::base(text.split_once('^').map_or(text, |(base, _)| base)).is_some()
}

/// The map without its border.
pub(super) fn sketch(context: &mut Context<'_>) -> Result<Sketch, Defects> {
    let Context { map, table, setup, .. } = *context;
    let table = table.map_or_else(|| Ok(TerrainTable::default()), |table| TerrainTable::read(table, setup));
    let (rows, table) = match (Rows::read(map), table) {
        (Ok(rows), Ok(table)) => (rows, table),
        (rows, table) => return Err(Defects(rows.err().into_iter().chain(table.err()).flat_map(|d| d.0).collect())),
    };
    let grid = Grid { tiling: Tiling::OddQ, wrap: Wrap::None, width: rows.width, height: rows.height };
    let defect = |line, message| Defect { file: map.name.clone(), line, message };
    let mut warn = |line, message| context.warnings.push(defect(line, message));

    let (mut known, mut meanings, mut labelled) = (BTreeMap::new(), Vec::new(), Vec::new());
    let (mut unknown, mut defects) = (BTreeSet::new(), Vec::new());
    for (place, cell) in rows.cells() {
        let meaning = place.and_then(|_| {
            *known.entry(cell.code).or_insert_with(|| match codes::meaning(cell.code, &table, setup) {
                Ok(meaning) => Some(meaning),
                Err(part) => {
                    if unknown.insert(part.clone()) {
                        defects.push(defect(cell.line, unknown_code(&part, setup)));
                    }
                    None
                }
            })
        });
        meanings.extend(meaning);
        let Some(label) = cell.start else { continue };
        let left_out = |why: &str| format!("The start `{}` gets no faction: {why}.", excerpt(label));
        match place.filter(|_| meaning.is_some_and(|meaning| meaning.terrain.is_some())) {
            None => warn(cell.line, left_out("it is off the board")),
            Some(_) if labelled.len() == WESNOTH_STARTS => {
                warn(cell.line, left_out(&format!("the map has too many, and {WESNOTH_STARTS} is the most")))
            }
            Some(place) => labelled.push((label, place)),
        }
    }
    if !defects.is_empty() {
        return Err(Defects::abridged(defects));
    }

    Ok(Sketch {
        grid,
        terrain: meanings.iter().map(|meaning| meaning.terrain).collect(),
        roads: roads(&grid, &meanings),
        rivers: Edges::default(),
        starts: starts(labelled),
    })
}

fn unknown_code(part: &str, setup: &Setup) -> String {
    let (part, open) = (excerpt(part), setup.spell(Some(setup.words(Landscape::Open))));
    format!("Unknown terrain code `{part}`. Give `--terrain` a table with a line such as `'{part}' = \"{open}\"`.")
}

/// The numbered sides in their sequence, and then the named locations, whose factions keep the names.
fn starts(mut labelled: Vec<(&str, Place)>) -> Vec<Start> {
    let side = |label: &str| label.parse::<u32>().ok();
    labelled.sort_by_key(|(label, _)| (side(label).is_none(), side(label)));
    labelled.into_iter().map(|(label, at)| Start { at, name: side(label).is_none().then(|| excerpt(label)) }).collect()
}

/// Wesnoth paves whole hexes, where a scenario links them.
fn roads(grid: &Grid, meanings: &[Meaning]) -> Edges {
    let mut roads = Edges::default();
    let paving = |place: Place| meanings[place.index()].paving;
    for from in places(grid) {
        let Paving::Bridge(ends) = paving(from) else { continue };
        for (direction, to) in grid.neighbours(from) {
            if ends.contains(&direction) && paving(to) != Paving::Closed {
                roads.insert(from, to);
            }
        }
    }
    for from in places(grid).filter(|place| paving(*place) == Paving::Road) {
        for to in neighbours(grid, from).filter(|to| !matches!(paving(*to), Paving::None | Paving::Closed)) {
            roads.insert_unless_near(grid, from, to);
        }
    }
    roads
}
