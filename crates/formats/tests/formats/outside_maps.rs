//! Real maps, against figures that were worked out without Daymarch.
//!
//! The maps are other people's work, and are not in the repository. `DAYMARCH_OUTSIDE_DATA` names
//! a folder that has them under `maps/`, with their `facts.json`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use daymarch_engine::model::{BoardKind, Shape};
use daymarch_engine::{Board, World};
use daymarch_formats::Source;
use daymarch_formats::games::GAMES;
use daymarch_formats::import::import;
use daymarch_test_support::repository::outside_data;
use serde_json::Value;

use crate::import::{begun, borders, games_on, words};
use crate::setups::played;

/// The maps of a format, each with its figures.
fn maps(format: &str) -> Vec<(Source, Value)> {
    let folder = outside_data().join("maps");
    let facts: BTreeMap<String, Value> =
        serde_json::from_slice(&std::fs::read(folder.join("facts.json")).unwrap()).unwrap();
    assert!(facts.keys().all(|name| ["tiled/", "triplea/", "wesnoth/"].iter().any(|known| name.starts_with(known))));
    let own = facts.into_iter().filter(|(name, _)| name.starts_with(&format.to_lowercase()));
    let maps: Vec<_> = own.map(|(name, facts)| (Source::read(&folder.join(name)).unwrap(), facts)).collect();
    assert!(!maps.is_empty());
    maps
}

/// The map's world in each game that has its board. Every other game must refuse it, and say so.
fn worlds(map: &Source, board: BoardKind) -> Vec<World> {
    let fitting: Vec<_> = games_on(board).map(|game| game.id).collect();
    for game in GAMES.iter().filter(|game| !fitting.contains(&game.id)) {
        let why = import(map, game.id, None).unwrap_err().to_string();
        assert!(why.contains(&format!("board is {}", board.word())) && why.contains(&fitting.join(", ")), "{why}");
    }
    let world = |id: &&str| {
        println!("{} in {id}", map.name);
        let world = begun(&import(map, *id, None).unwrap().scenario);
        assert!(world.factions().all(|faction| world.units_of(faction).count() > 0));
        world
    };
    fitting.iter().map(world).collect()
}

fn count(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

#[test]
#[ignore = "needs the folder that DAYMARCH_OUTSIDE_DATA names"]
fn wesnoth_maps_import_with_their_size_adjacency_and_starts() {
    for (map, facts) in maps("Wesnoth") {
        assert_eq!(import(&map, "peoples-tactics", None).unwrap().warnings, []);
        worlds(&map, BoardKind::FlatHex).iter().for_each(|world| compare(world, &map.text, &facts));
    }
}

#[test]
#[ignore = "needs the folder that DAYMARCH_OUTSIDE_DATA names"]
fn tiled_maps_import_with_the_tiles_and_adjacency_of_each_layer() {
    for (map, facts) in maps("Tiled") {
        let board = match (facts["orientation"].as_str().unwrap(), facts["staggeraxis"] == "x") {
            ("orthogonal", _) => BoardKind::Square,
            ("hexagonal", true) => BoardKind::FlatHex,
            ("hexagonal", false) => BoardKind::PointyHex,
            _ => {
                assert!(import(&map, GAMES[0].id, None).unwrap_err().to_string().contains("is isometric"));
                continue;
            }
        };
        for world in worlds(&map, board).iter().filter(|_| facts["infinite"] == false) {
            let grid = world.board().grid().unwrap();
            assert_eq!([grid.width as usize, grid.height as usize], [count(&facts["width"]), count(&facts["height"])]);
        }
        let Some(game) = games_on(board).next() else { continue };
        for (index, layer) in facts["layers"].as_array().unwrap().iter().enumerate() {
            compare_layer(&only_layer(&map, index), game.id, layer, facts["infinite"] == true);
        }
    }
}

/// The map with all its other tile layers hidden. The JSON maps have only one.
fn only_layer(map: &Source, shown: usize) -> Source {
    let mut parts = map.text.split("<layer ");
    let mut text = parts.next().unwrap().to_owned();
    for (index, part) in parts.enumerate() {
        text += if index == shown { "<layer " } else { "<layer visible=\"0\" " };
        text += part;
    }
    Source::new(&map.name, &text)
}

fn compare_layer(map: &Source, game: &str, facts: &Value, is_infinite: bool) {
    let world = |table: &str| begun(&import(map, game, Some(&Source::new("table", table))).unwrap().scenario);
    let whole = world("");
    let (board, grid) = (whole.board(), whole.board().grid().unwrap());
    assert_eq!(board.places().count(), count(&facts["nonempty"]));
    let (columns, rows): (BTreeSet<_>, BTreeSet<_>) = board.places().map(|place| grid.coordinates(place)).unzip();
    let drawn = [columns.first(), rows.first(), columns.last(), rows.last()].map(|at| i64::from(*at.unwrap()));
    let corner = |at: usize| facts["bbox"][at].as_i64().unwrap();
    assert_eq!(drawn, [0, 1, 2, 3].map(|at| corner(at) - if is_infinite { corner(at % 2) } else { 0 }));

    // With every other tile a hole, what is left is one tile's places and the borders between them.
    // One place has no borders, and is too small a map to import.
    let alone = |(tile, expected): (&String, &Value)| {
        if count(expected) == 1 {
            return 0;
        }
        let world = world(&format!("1-268435455 = \"void\"\n{tile} = \"\""));
        assert_eq!(world.board().places().count(), count(expected), "tile {tile}");
        borders(&world).len()
    };
    let alike: usize = facts["gid_histogram"].as_object().unwrap().iter().map(alone).sum();
    if let Some(pairs) = facts.get("adjacent_pairs") {
        assert_eq!([borders(&whole).len(), alike], [count(pairs), count(&facts["adjacent_same_gid_pairs"])]);
    }
}

#[test]
#[ignore = "needs the folder that DAYMARCH_OUTSIDE_DATA names"]
fn triplea_maps_import_with_their_graph_values_and_players() {
    for (map, facts) in maps("TripleA") {
        for world in worlds(&map, BoardKind::Territories) {
            let board = world.board();
            let Shape::Territories(territories) = board.shape() else { panic!("a grid") };
            let is_sea = |place| words(&world, place) == "sea";
            let pairs =
                || board.places().flat_map(|a| board.neighbours(a).filter(move |b| a < *b).map(move |b| [a, b]));
            let shores =
                |wet| pairs().filter(|pair| pair.iter().filter(|place| is_sea(**place)).count() == wet).count();
            let hops: Vec<_> = board.places().flat_map(|place| hops(board, place)).collect();
            let figures = [
                ("/territories", territories.len()),
                ("/water", board.places().filter(|place| is_sea(*place)).count()),
                ("/unique_connections", pairs().count()),
                ("/edges_by_kind/land-land", shores(0)),
                ("/edges_by_kind/land-sea", shores(1)),
                ("/edges_by_kind/sea-sea", shores(2)),
                ("/max_degree", territories.iter().map(|territory| territory.borders.len()).max().unwrap()),
                ("/diameter", *hops.iter().max().unwrap()),
                ("/sum_of_ordered_pair_hops", hops.iter().sum()),
                ("/production_total", territories.iter().map(|territory| territory.value as usize).sum()),
                // Diplomacy's eighth player owns the seas, and never gets a turn.
                ("/players", world.factions().count() + usize::from(map.name.ends_with("Diplomacy.xml"))),
            ];
            for (key, figure) in figures {
                assert_eq!(figure, facts.pointer(key).map_or(0, count), "{key}");
            }
            let closed = board.places().filter(|place| words(&world, *place) == "impassable");
            let closed: BTreeSet<_> = closed.map(|place| territories[place.index()].name.as_str()).collect();
            assert!(closed.into_iter().eq(facts["impassable"].as_array().unwrap().iter().filter_map(Value::as_str)));
            assert!(territories.iter().all(|territory| territory.position.is_some()));
        }
    }
}

/// The counts come from the map's text, by another way than the importer's.
#[test]
#[ignore = "needs the folder that DAYMARCH_OUTSIDE_DATA names"]
fn triplea_maps_bring_their_forces_and_money_to_a_world_war_that_bots_can_play() {
    for (map, _) in maps("TripleA") {
        let imported = import(&map, "world-war", None).unwrap();
        let (world, said) = (begun(&imported.scenario), format!("{:?}", imported.warnings));
        let attribute =
            |tag: &str, name: &str| Some(tag.split_once(&format!("{name}=\""))?.1.split('"').next()?.to_owned());
        let text =
            String::from_iter(map.text.split("<!--").map(|part| part.split_once("-->").map_or(part, |(_, rest)| rest)));
        let tags = |name: &str| Vec::from_iter(text.split(name).skip(1).filter_map(|rest| rest.split('>').next()));
        let quantity = |tag: &&str| attribute(tag, "quantity").unwrap().parse::<u64>().unwrap();

        let mut placed = BTreeMap::<_, u64>::new();
        for tag in tags("<unitPlacement ").iter().filter(|tag| attribute(tag, "owner").is_some()) {
            *placed.entry(attribute(tag, "unitType").unwrap()).or_default() += quantity(tag);
        }
        for (kind, count) in placed.into_iter().filter(|(kind, _)| kind != "factory") {
            let word = if kind == "army" { "infantry" } else { &kind };
            match world.rules().vocabulary.find_troop(word) {
                Some(troop) => {
                    assert_eq!(world.units().map(|(_, unit)| u64::from(unit.troops.count(troop))).sum::<u64>(), count)
                }
                None => assert!(
                    said.contains(&format!("{count} `{kind}`")) || said.contains(&format!("`{kind}` as `factory`")),
                    "{kind}"
                ),
            }
        }
        let money: i32 = world.factions().map(|faction| world.faction(faction).values[0]).sum();
        assert_eq!(money as u64, tags("<resourceGiven ").iter().map(quantity).sum::<u64>());
        assert_eq!(played(world, 3).turn(), 4);
    }
}

/// The steps to each place that can be reached.
fn hops(board: &Board, start: daymarch_engine::Place) -> Vec<usize> {
    let (mut steps, mut frontier) = (BTreeMap::new(), VecDeque::from([(start, 0)]));
    while let Some((place, distance)) = frontier.pop_front() {
        if *steps.entry(place).or_insert(usize::MAX) == usize::MAX {
            steps.insert(place, distance);
            frontier.extend(board.neighbours(place).map(|next| (next, distance + 1)));
        }
    }
    steps.into_values().collect()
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
