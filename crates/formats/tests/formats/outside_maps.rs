//! Real Wesnoth maps, against figures that were worked out without Daymarch.
//!
//! The maps are other people's work, and are not in the repository. `DAYMARCH_OUTSIDE_DATA` names
//! a folder that has them under `maps/`, with their `facts.json`.

use std::io::Write;
use std::path::PathBuf;

use daymarch_engine::World;
use daymarch_engine::rules::BoardKind;
use daymarch_formats::Source;
use daymarch_formats::import::import;
use serde_json::Value;

use crate::import::{begun, games_on};

#[test]
fn real_maps_import_with_their_size_adjacency_and_starts() {
    let Some(folder) = std::env::var_os("DAYMARCH_OUTSIDE_DATA").map(|data| PathBuf::from(data).join("maps")) else {
        // Not `eprintln!`, whose output the harness hides when a test passes.
        writeln!(std::io::stderr(), "SKIPPED the real Wesnoth maps: DAYMARCH_OUTSIDE_DATA is not set.").unwrap();
        return;
    };
    let facts: Value = serde_json::from_slice(&std::fs::read(folder.join("facts.json")).unwrap()).unwrap();
    let maps: Vec<_> = facts.as_object().unwrap().iter().filter(|(name, _)| name.starts_with("wesnoth/")).collect();
    assert!(!maps.is_empty());
    for (name, facts) in maps {
        let map = Source::read(&folder.join(name)).unwrap();
        for game in games_on(BoardKind::FlatHex) {
            println!("{name} in {}", game.id);
            let made = import(&map, game.id, None).unwrap();
            assert_eq!(made.warnings, []);
            compare(&begun(&made.scenario), &map.text, facts);
        }
    }
}

fn compare(world: &World, map: &str, facts: &Value) {
    let (board, number) = (world.board(), |value: &Value| value.as_u64().unwrap_or(0) as u32);
    let grid = board.grid().unwrap();
    assert_eq!((grid.width, grid.height), (number(&facts["width"]), number(&facts["height"])));
    assert_eq!(board.places().count(), grid.cells() - number(&facts["histogram"]["_off^_usr"]) as usize);

    let rows: Vec<Vec<_>> = map.lines().map(|row| row.split(',').collect()).collect();
    let code = |place| {
        let (column, row) = grid.coordinates(place);
        rows[row as usize + 1][column as usize + 1].split_whitespace().last()
    };
    let cells = (0..grid.cells() as u32).map(daymarch_engine::Place);
    let alike = cells.map(|a| grid.neighbours(a).filter(|(_, b)| a < *b && code(a) == code(*b)).count());
    assert_eq!(alike.sum::<usize>(), number(&facts["adjacent_same_code_pairs"]) as usize);

    let starts = facts["starts"].as_object().unwrap();
    let start = |label: &str| grid.at(number(&starts[label][0]) - 1, number(&starts[label][1]) - 1).unwrap();
    assert_eq!(world.factions().count(), starts.len());
    for label in starts.keys() {
        assert_eq!(board.distance(start("1"), start(label)), number(&facts["hex_distance_from_start_1"][label]));
        let owner = world.owner(start(label)).unwrap();
        assert!(world.standing(start(label)).any(|unit| world.unit(unit).faction == owner));
        assert!(label.parse().ok().is_none_or(|side: usize| owner.index() + 1 == side));
    }
}
