//! Maps of The Battle for Wesnoth.

mod codes;
mod rows;
mod table;

use std::collections::BTreeMap;

use daymarch_engine::Place;
use daymarch_engine::board::{Grid, Tiling, Wrap};

use self::codes::{Meaning, Paving};
use self::rows::Rows;
use self::table::TerrainTable;
use crate::defect::excerpt;
use crate::draft::{Edges, Setup, Sketch, Start, neighbours, places};
use crate::limits::WESNOTH_STARTS;
use crate::{Defect, Defects, Source};

/// The map without its border, and warnings.
pub(super) fn sketch(map: &Source, table: Option<&Source>, setup: &Setup) -> Result<(Sketch, Vec<Defect>), Defects> {
    let table = table.map_or_else(|| Ok(TerrainTable::default()), |table| TerrainTable::read(table, setup));
    let (rows, table) = match (Rows::read(map), table) {
        (Ok(rows), Ok(table)) => (rows, table),
        (rows, table) => return Err(Defects(rows.err().into_iter().chain(table.err()).flat_map(|d| d.0).collect())),
    };
    let grid = Grid { tiling: Tiling::OddQ, wrap: Wrap::None, width: rows.width, height: rows.height };
    let mut warnings = Vec::new();
    let mut warn = |line, message| warnings.push(Defect { file: map.name.clone(), line, message });

    let (mut known, mut meanings, mut labelled) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (place, cell) in rows.cells() {
        let meaning = place.map(|_| {
            *known.entry(cell.code).or_insert_with(|| {
                let meaning = codes::meaning(cell.code, &table, setup);
                if meaning.is_guess {
                    warn(cell.line, unknown_code(cell.code, meaning, setup));
                }
                meaning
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

    let sketch = Sketch {
        grid,
        terrain: meanings.iter().map(|meaning| meaning.terrain).collect(),
        roads: roads(&grid, &meanings),
        rivers: Edges::default(),
        starts: starts(labelled),
    };
    Ok((sketch, warnings))
}

fn unknown_code(code: &str, meaning: Meaning, setup: &Setup) -> String {
    let (code, words) = (excerpt(code), setup.spell(meaning.terrain));
    format!("Unknown terrain code `{code}`, taken as `{words}`. A terrain table can say what it is.")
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
