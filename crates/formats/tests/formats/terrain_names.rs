//! Importing spreadsheets of terrain names.

use daymarch_engine::model::BoardKind;
use daymarch_formats::Source;
use daymarch_formats::import::import;

use crate::import::{games_on, imported, refusal, terrain};

/// Each of its names has the form of a Wesnoth code.
const ISLAND: &str = include_str!("../maps/names.csv");

fn scenario(sheet: &str) -> String {
    import(&Source::new("a.csv", sheet), "medokh", None).unwrap().scenario
}

#[test]
fn every_cell_is_a_place_of_the_terrain_that_it_names() {
    let (world, _) = imported(ISLAND, "medokh", None).unwrap();
    let word = |name| match name {
        "Sea" => "sea",
        "Hill" => "hills",
        _ => "forest",
    };
    let grounds: Vec<_> = terrain(&world).iter().map(|words| words.replace(" city", "")).collect();
    assert_eq!(grounds, ISLAND.lines().flat_map(|row| row.split(',')).map(word).collect::<Vec<_>>());
    assert_eq!((world.board().grid().unwrap().width, world.factions().count()), (6, 2));
}

#[test]
fn any_game_on_a_grid_takes_it_on_its_usual_board() {
    for game in games_on(BoardKind::FlatHex) {
        let (world, _) = imported(ISLAND, game.id, None).unwrap();
        let usual = if game.id == "conquer" { BoardKind::Square } else { BoardKind::FlatHex };
        assert_eq!(BoardKind::of(world.board().shape()), usual);
    }
    assert!(imported(ISLAND, "napoleonic", None).err().unwrap().contains("Built-in rulesets that have it"));
}

#[test]
fn the_way_that_a_sheet_was_saved_makes_no_difference() {
    let each_row = |row: fn(&str) -> String| ISLAND.lines().map(row).collect::<String>();
    let saved = [
        ISLAND.replace(',', ";"),
        ISLAND.replace(',', "\t"),
        ISLAND.replace('\n', "\n  \n"),
        ISLAND.replace(',', " , ").to_uppercase(),
        format!("sep=;\n{}", ISLAND.replace(',', ";")),
        format!(",,,\n{},,,\n\n", each_row(|row| format!(",{row},,\r\n"))),
        each_row(|row| format!("\"{}\"\n", row.replace(',', "\",\""))),
        each_row(|row| format!("\"{}\"\n", row.replace(',', "\", \""))),
    ];
    saved.iter().for_each(|sheet| assert_eq!(scenario(sheet), scenario(ISLAND), "{sheet}"));
}

#[test]
fn names_may_be_the_games_own_or_english_and_roads_link_up() {
    let sheet = "Town,Road,road,Deep water,void,Dense Forest,MARSHES,Bridge,Village";
    let (world, _) = imported(&sheet.replace("Deep water,void", "Clear"), "peoples-tactics", None).unwrap();
    assert_eq!(terrain(&world), ["town", "grass", "grass", "grass", "forest", "swamp", "grass", "town"]);
    let board = world.board();
    assert_eq!(board.edges().map(|(a, b, _)| [board.name(a), board.name(b)]).collect::<Vec<_>>(), [["1,0", "2,0"]]);
    let (world, _) = imported("City,Hills Fort,Wooded hills,plains,Deep water,void", "medokh", None).unwrap();
    assert_eq!(terrain(&world).len(), 5);
    assert_eq!([&terrain(&world)[2], &terrain(&world)[4]], ["forested-hills", "sea"]);
}

#[test]
fn what_is_not_understood_is_refused_with_its_line() {
    let refused = [
        ("Sea,Hill\n\nWood,Wald", "a.map:3: Unknown terrain `Wald`."),
        ("Sea,Hill\nWood,No forest", "a.map:2: Unknown terrain `No forest`."),
        ("Sea,Hill\nWood", "a.map:2: This row is short, or has an empty cell."),
        ("Sea,,Hill\nWood,Sea,Sea", "a.map:1: This row is short, or has an empty cell."),
        ("A,B\nSea,Hill\nWood,Sea", "a.map:1: Unknown terrain `A`."),
        ("Gg;Gg;Gg\nGg;Hh;Gg\nGg;Gg;Gg", "a.map: These are Wesnoth's codes"),
    ];
    for (sheet, cause) in refused {
        assert!(refusal(sheet).starts_with(cause), "{}", refusal(sheet));
    }
}

#[test]
fn a_table_gives_other_names_and_comes_before_the_built_in_ones() {
    let table = "wald = 'forest'\n3 = 'hills'\n'' = 'lake'\nSea = 'wastelands'";
    let (world, _) = imported("Town,Wald,3,Sea,Town\nSea,,Sea,Sea,Sea", "medokh", Some(table)).unwrap();
    assert_eq!(terrain(&world)[1..4], ["forest", "hills", "wastelands"]);
    assert_eq!(terrain(&world)[6], "lake");
}
