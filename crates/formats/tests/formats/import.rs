//! Importing Wesnoth maps.

use std::path::Path;

use daymarch_engine::model::BoardKind;
use daymarch_engine::{Place, World};
use daymarch_formats::games::{GAMES, Game, find_ruleset};
use daymarch_formats::import::import;
use daymarch_formats::{Scenario, Source, ruleset};

/// The world of a scenario that must have no defect, no warning and no seed.
pub fn begun(text: &str) -> World {
    let scenario = Scenario::read(&Source::new("made.toml", text), &|id| find_ruleset(id, Path::new("."))).unwrap();
    assert_eq!((&scenario.warnings, scenario.seed), (&Vec::new(), None));
    let dice = scenario.dice(None);
    scenario.begin(dice)
}

/// The built-in games that can be played on such a board.
pub fn games_on(board: BoardKind) -> impl Iterator<Item = &'static Game> {
    GAMES.iter().filter(move |game| ruleset::read(&game.ruleset()).unwrap().boards.contains(&board))
}

/// The terrain of a capital, in a game of territories.
pub fn capital(game: &str) -> &'static str {
    if game == "world-war" { "land factory" } else { "land fortress" }
}

pub fn words(world: &World, place: Place) -> String {
    world.rules().vocabulary.terrain_words(world.board().terrain(place)).collect::<Vec<_>>().join(" ")
}

/// Each border once, as in `0,0-1,0`.
pub fn borders(world: &World) -> Vec<String> {
    let board = world.board();
    let onward =
        |a| board.neighbours(a).filter(move |b| a < *b).map(move |b| format!("{}-{}", board.name(a), board.name(b)));
    let mut borders: Vec<_> = board.places().flat_map(onward).collect();
    borders.sort();
    borders
}

/// Where the units stand that have this troop.
pub fn posts(world: &World, troop: &str) -> Vec<Place> {
    let troop = world.rules().vocabulary.find_troop(troop).unwrap();
    world.units().filter(|(_, unit)| unit.troops.count(troop) > 0).map(|(_, unit)| unit.at).collect()
}

/// A map with these rows inside its border.
pub fn bordered(rows: &[&str]) -> String {
    let edge = vec!["Xu"; rows[0].split(',').count() + 2].join(", ");
    let rows: String = rows.iter().map(|row| format!("Xu, {row}, Xu\n")).collect();
    format!("{edge}\n{rows}{edge}\n")
}

pub fn imported(map: &str, ruleset: &str, table: Option<&str>) -> Result<(World, Vec<String>), String> {
    let table = table.map(|table| Source::new("table.toml", table));
    let made = import(&Source::new("a.map", map), ruleset, table.as_ref()).map_err(|defects| defects.to_string())?;
    Ok((begun(&made.scenario), made.warnings.iter().map(ToString::to_string).collect()))
}

pub fn terrain(world: &World) -> Vec<String> {
    world.board().places().map(|place| words(world, place)).collect()
}

pub fn refusal(map: &str) -> String {
    imported(map, "medokh", None).err().unwrap()
}

#[test]
fn each_game_has_its_own_words_for_the_families() {
    let map = bordered(&["1 Kh, Gg^Efm, Gs^Fp, Hh, Hh^Fp, Mm, Ss, Hh^Vhh, Dd, Ww, Wo, Xu, Mm^Xm, Ww^Vm, 2 Kh"]);
    let said = |ruleset| terrain(&imported(&map, ruleset, None).unwrap().0).join(", ");
    assert_eq!(
        said("peoples-tactics"),
        "town, grass, forest, grass, forest, mountain, swamp, town, grass, sea, sea, mountain, mountain, sea, town port"
    );
    assert_eq!(
        said("medokh"),
        "plains city, plains, forest, hills, forested-hills, mountains, wastelands, hills town, wastelands, lake, \
         sea, world-wall, world-wall, lake, plains city"
    );
}

#[test]
fn the_border_is_dropped_holes_are_kept_and_odd_columns_lie_lower() {
    let (world, _) = imported(&bordered(&["1 Kh, Gg, Gg", "Gg, _off^_usr, Gg"]), "medokh", None).unwrap();
    let board = world.board();
    let around: Vec<_> = board.neighbours(board.find("1,0").unwrap()).map(|place| board.name(place)).collect();
    assert_eq!(around, ["2,0", "2,1", "0,1", "0,0"]);
    assert_eq!(board.places().count(), 5);
}

#[test]
fn sides_come_in_their_numbers_sequence_and_then_named_starts() {
    let (world, _) = imported(&bordered(&["ford Gg, Gg, 10 Kh, Gg, camp 2 Wo"]), "medokh", None).unwrap();
    let home = |faction| world.board().name(world.unit(world.units_of(faction).min().unwrap()).at);
    assert_eq!(world.factions().map(home).collect::<Vec<_>>(), ["4,0", "2,0", "0,0"]);
    let [first, second, third] = [0, 1, 2].map(|at| world.factions().nth(at).unwrap());
    assert_eq!(world.faction(third).name, "ford");
    assert!(world.are_enemies(first, second));
    assert_ne!(world.faction(first).traits, world.faction(second).traits);
}

#[test]
fn a_faction_by_the_sea_can_sail_and_fly() {
    let map = bordered(&["Gg, Gg, Gg, Wo, Gg, Gg, Gg", "Gg, 1 Kh, Gg, Wo, Gg, 2 Kh, Gg", "Gg, Gg, Gg, Wo, Gg, Gg, Gg"]);
    let (world, _) = imported(&map, "peoples-tactics", None).unwrap();
    assert_eq!(posts(&world, "transporter").len(), 2);
    assert_eq!(posts(&world, "transporter"), posts(&world, "paratrooper"));
    let ship = posts(&world, "cargoship")[0];
    assert!(posts(&world, "infantry").iter().any(|post| world.board().distance(*post, ship) == 1));
}

#[test]
fn any_map_with_one_start_or_none_gets_two_factions_at_war() {
    let maps: [&[&str]; 5] =
        [&["Gg, Gg, Gg, Gg, Gg"], &["Wo, Wo", "Wo, Xu"], &["Gg, 1 Kh, Gg, Gg"], &["3 Wo, Wo"], &["camp Gg, Xu, Gg"]];
    for game in games_on(BoardKind::FlatHex) {
        for rows in maps {
            let (world, _) = imported(&bordered(rows), game.id, None).unwrap();
            let armed: Vec<_> = world.factions().filter(|own| world.units_of(*own).count() > 0).collect();
            assert!(matches!(armed[..], [a, b] if world.are_enemies(a, b)), "{rows:?} in {}", game.id);
        }
    }
    assert!(refusal(&bordered(&["1 Kh"])).contains("no room for two factions"));
}

/// Where each faction's first unit stands.
fn homes(rows: &[&str], game: &str) -> Vec<String> {
    let (world, _) = imported(&bordered(rows), game, None).unwrap();
    let home = |faction| world.board().name(world.unit(world.units_of(faction).min().unwrap()).at).to_string();
    world.factions().map(home).collect()
}

#[test]
fn a_lone_start_is_kept_and_its_rival_gets_a_far_keep_on_the_same_land() {
    assert_eq!(homes(&["1 Kh, Gg, Gg", "Gg, Gg, Gg", "Gg, Gg, Kh"], "medokh"), ["0,0", "2,2"]);
    assert_eq!(homes(&["Gg, Kh, Gg, Gg, Gg, 1 Kh"], "medokh"), ["5,0", "1,0"]);
    // The start's own castle is a town in this game, and no place for a rival.
    assert_eq!(homes(&["1 Kh, Ch, Ch, Gg, Gg, Gg, Gg"], "peoples-tactics"), ["0,0", "6,0"]);
    let islands = format!("1 Kh, {}Wo{}", "Gg, ".repeat(24), ", Gg".repeat(40));
    assert_eq!(homes(&[&islands], "medokh"), ["0,0", "24,0"]);
}

#[test]
fn starts_that_water_parts_are_pointed_out_in_a_game_without_ships() {
    let map = bordered(&["1 Kh, Ww, 2 Kh"]);
    assert!(imported(&map, "medokh", None).unwrap().1[0].contains("No way over land joins all the starts"));
    assert!(imported(&map, "medokh", Some("'Ww*' = 'wastelands'")).unwrap().1.is_empty());
    assert!(imported(&map, "peoples-tactics", None).unwrap().1.is_empty());
}

#[test]
fn roads_join_up_and_a_bridge_joins_the_banks_that_it_points_at() {
    let map = bordered(&["Rr, Gg, Gg", "Rr, Ww^Bw\\, Gg", "Gg^Vh, Gg, Gg", "Re^Gvs, Re^Gvs, 1 Kh"]);
    let (world, _) = imported(&map, "peoples-tactics", None).unwrap();
    let board = world.board();
    let roads: Vec<_> = board.edges().map(|(a, b, _)| format!("{}-{}", board.name(a), board.name(b))).collect();
    assert_eq!(roads, ["0,0-0,1", "0,1-1,1", "0,1-0,2", "1,1-2,2"]);
}

#[test]
fn an_unknown_code_is_refused_once_with_its_line_until_a_table_has_it() {
    let map = bordered(&["1 Kh, Gg", "Zz, Zz^Fp", "Sea, Hh^Fzz", "Gg^pooS, 2 Kh"]);
    let why = refusal(&map);
    let causes = [(3, "Zz"), (4, "Sea"), (4, "^Fzz"), (5, "^pooS")];
    assert_eq!(why.lines().count(), causes.len(), "{why}");
    for (defect, (line, code)) in why.lines().zip(causes) {
        assert!(defect.starts_with(&format!("a.map:{line}: Unknown terrain code `{code}`.")), "{defect}");
    }
    let table = "Zz = 'hills'\nSea = 'sea'\n'^Fzz' = ''\n'^pooS' = 'town'";
    let (world, _) = imported(&map, "medokh", Some(table)).unwrap();
    assert_eq!(terrain(&world)[2..7], ["hills", "forest", "sea", "hills", "plains town"]);
}

#[test]
fn a_start_in_a_hole_gets_a_warning_and_no_faction() {
    let (world, warnings) = imported(&bordered(&["1 Kh, 3 Kh, 2 _off^_usr"]), "medokh", None).unwrap();
    assert_eq!(world.factions().count(), 2);
    assert_eq!(warnings, ["a.map:2: The start `2` gets no faction: it is off the board."]);
}

#[test]
fn the_closest_entry_of_a_table_wins() {
    let table = r#"
        "G*" = "wastelands"
        Gg = "hills"
        "Gg^Vh" = "portal"
        "^V*" = "shrine"
        "^Fp" = ""
        Ch = "fort"
        Zz = "lake"
        Xu = "void"
    "#;
    let map = bordered(&["1 Kh, 2 Kh, Gs, Gg, Gg^Vh, Gs^Vh, Gg^Fp, Ch, Zz, Xu"]);
    let (world, warnings) = imported(&map, "medokh", Some(table)).unwrap();
    let expected = ["wastelands", "hills", "portal", "wastelands shrine", "hills", "plains fort", "lake"];
    assert_eq!(terrain(&world)[2..], expected);
    assert!(warnings.is_empty());
}

#[test]
fn every_defect_of_a_table_has_its_line() {
    let table = "Gg = \"gras\"\nhills = \"grass\"\nWw = \"sea swamp\"\nKh = \"port\"\nMm = 3\nSs = \"\"\n";
    let defects = imported(&bordered(&["Gg"]), "peoples-tactics", Some(table)).err().unwrap();
    let causes = ["`grass`", "no terrain code", "only one of", "not written", "text in quotes", "needs terrain words"];
    assert_eq!(defects.lines().count(), causes.len(), "{defects}");
    for (line, (defect, cause)) in (1..).zip(defects.lines().zip(causes)) {
        assert!(defect.starts_with(&format!("table.toml:{line}: ")) && defect.contains(cause), "{defect}");
    }
}

#[test]
fn the_way_that_a_map_was_saved_makes_no_difference() {
    let plain = bordered(&["1 Kh, Hh", "Gs^Fp, 2 Mm"]);
    let saved = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        format!("border_size=1\nusage=map\n\n{}", plain.replace(',', "   ,\t")),
        plain.replace('\n', ",\n\n"),
        "border_size=0\nusage=mask\n1 Kh, Hh\nGs^Fp, 2 Mm".to_owned(),
    ];
    for map in saved {
        assert_eq!(
            terrain(&imported(&map, "medokh", None).unwrap().0),
            ["plains city", "hills", "forest", "mountains city"]
        );
    }
}

#[test]
fn broken_rows_are_refused_with_their_lines() {
    assert_eq!(
        refusal("border_size=2\nGg, Gg\nGg, Gg, Gg\n\nGg, , Gg\nGg, Gg, Gg\n"),
        "a.map:1: `border_size` must be 0 or 1.\n\
         a.map:2: This row has 2 cells, where the others have 3.\n\
         a.map:5: Cell 2 of this row has no terrain code."
    );
    assert!(refusal("Gg, Gg\nGg, Gg").contains("has no places"));
    assert!(refusal(&bordered(&["_off^_usr"])).contains("every cell is a hole"));
}

#[test]
fn other_files_are_not_taken_for_maps() {
    for text in ["", " \n", "<html/>", "<tileset/>", "[1]", "\u{89}PNG\u{1a}\0"] {
        assert!(refusal(text).contains("not a Tiled, TripleA or Wesnoth map"), "{text:?}");
    }
    for text in ["<map/>", "{\"width\": 3}"] {
        assert!(refusal(text).contains("not a Tiled map"), "{text:?}");
    }
    let others = [
        "1,2,3\n4,5,6\n7,8,9",
        "a = 1",
        ",,",
        "Anna,Ben,Cleo\nDan,Ida,Gus\nHal,Kim,Max",
        "The forest is deep, the sea is wide\nThe hills are high, the road is long",
        "forest\nhills\nsea",
        "#textdomain wesnoth\n[multiplayer]\nmap_file=a.map\n[/multiplayer]",
    ];
    for text in others {
        assert!(refusal(text).contains("not a Tiled, TripleA or Wesnoth map"), "{text:?}");
    }
}
