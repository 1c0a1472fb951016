//! Other programs' maps. The first line names a game, and a terrain table may follow a form feed.

use daymarch_formats::games::GAMES;
use daymarch_formats::import::import;
use daymarch_formats::{Scenario, Source};

use super::{Target, accepted, assert_located, cut, headed};
use crate::repository::{file, library};

pub const GRID_MAP: Target = Target {
    name: "grid_map",
    seeds: || {
        let tiled = ["layers.tmx", "infinite.tmx", "squares.tmj"].map(|map| seeds(map, "tiled.toml"));
        [tiled.concat(), seeds("ford.map", "wesnoth.toml"), seeds("names.csv", "names.toml")].concat()
    },
    check,
};

pub const TRIPLEA: Target = Target { name: "triplea", seeds: || seeds("isles.xml", "triplea.toml"), check };

/// The map for each game that takes it, with the table and without.
fn seeds(map: &str, table: &str) -> Vec<String> {
    let [map, table] = [map, table].map(|name| file(&format!("crates/formats/tests/maps/{name}")));
    let mut seeds = Vec::new();
    for game in GAMES.iter().filter(|game| import(&map, game.id, None).is_ok()) {
        seeds.push(format!("{}\n{}", game.id, map.text));
        seeds.push(format!("{}\n{}\u{c}{}", game.id, map.text, table.text));
    }
    assert!(!seeds.is_empty(), "no game takes {}", map.name);
    seeds
}

/// What an importer writes can be loaded, and the table of its guesses leads to the same scenario.
fn check(input: &[u8]) -> bool {
    let (game, files) = headed(input, GAMES, |game| game.id);
    let (map, table) = cut(files, b'\x0c');
    let (map, table) = (Source::decode("map", map), table.map(|table| Source::decode("table", table)));
    let files: Vec<_> = [&map].into_iter().chain(&table).collect();
    let Some(made) = accepted(import(&map, game.id, table.as_ref()), &files) else { return false };
    assert_located(&made.warnings, &files);
    if let Err(defects) = Scenario::read(&Source::new("made", &made.scenario), &library) {
        panic!("{defects}\n{}", made.scenario);
    }
    if let Some(guesses) = made.table {
        let again = import(&map, game.id, Some(&Source::new("guesses", &guesses)));
        assert_eq!(again.map(|again| again.scenario), Ok(made.scenario), "{guesses}");
    }
    true
}
