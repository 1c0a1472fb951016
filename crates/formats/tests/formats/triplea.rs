//! Importing TripleA games.

use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::model::{BoardKind, Shape, Stance, Territory};
use daymarch_engine::{Reason, World};
use daymarch_formats::Source;
use daymarch_formats::import::import;
use daymarch_test_support::playing::{place, turn, unit};

use crate::import::{begun, borders, capital, games_on, imported, refusal, terrain};

const ISLES: &str = r#"<territory name="Alder"/><territory name="Birch"/><territory name="Cedar"/>
    <territory name="Deep Sound" water="true"/><territory name="Eyot"/>
    <connection t1="Alder" t2="Birch"/><connection t1="Birch" t2="Alder"/><connection t1="Birch" t2="Cedar"/>
    <!-- <connection t1="Alder" t2="Eyot"/> --><connection t1="Deep Sound" t2="Cedar"/><connection t1="Eyot" t2="Eyot"/>"#;

fn game(map: &str, rest: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<!DOCTYPE game SYSTEM \"game.dtd\">\n<game><map>\n{map}</map>\n{rest}</game>")
}

fn attachment(attributes: &str, options: &[(&str, &str)]) -> String {
    let options: String =
        options.iter().map(|(name, value)| format!("<option name=\"{name}\" value=\"{value}\"/>")).collect();
    format!(
        "<attachmentList><attachment name=\"territoryAttachment\" {attributes}>{options}</attachment></attachmentList>"
    )
}

fn variables(lists: &[(&str, &str)]) -> String {
    let elements = |items: &str| items.split(' ').map(|item| format!("<element name=\"{item}\"/>")).collect::<String>();
    let lists: String =
        lists.iter().map(|(name, items)| format!("<variable name=\"{name}\">{}</variable>", elements(items))).collect();
    format!("<variableList>{lists}</variableList>")
}

fn owned(owners: &[(&str, &str)]) -> String {
    let owner =
        |(territory, owner): &(&str, &str)| format!("<territoryOwner territory='{territory}' owner='{owner}'/>");
    format!(
        "<initialize><ownerInitialize>{}</ownerInitialize></initialize>",
        owners.iter().map(owner).collect::<String>()
    )
}

/// Blue and Red, and any others.
fn players(others: &str) -> String {
    format!("<playerList><player name='Blue'/><player name='Red'/>{others}</playerList>")
}

/// Four territories in a row.
const ROW: &str = "<territory name='A'/><territory name='B'/><territory name='C'/><territory name='D'/>
    <connection t1='A' t2='B'/><connection t1='B' t2='C'/><connection t1='C' t2='D'/>";

/// Runs a check in each game that is played on territories.
fn in_each_game(check: impl Fn(&str)) {
    games_on(BoardKind::Territories).for_each(|game| check(game.id));
}

fn territories(world: &World) -> &[Territory] {
    let Shape::Territories(territories) = world.board().shape() else { panic!("a grid") };
    territories
}

fn owners(world: &World) -> Vec<&str> {
    world
        .board()
        .places()
        .map(|place| world.owner(place).map_or("", |owner| world.faction(owner).id.as_str()))
        .collect()
}

#[test]
fn connections_count_once_and_an_isolated_territory_is_kept() {
    in_each_game(|id| {
        let (world, warnings) = imported(&game(ISLES, ""), id, None).unwrap();
        assert_eq!(borders(&world), ["alder-birch", "birch-cedar", "cedar-deep-sound"]);
        assert!(warnings.iter().any(|warning| warning.ends_with("border no other are kept: `Eyot`.")));
        // With no players, two factions start at the ends of the largest land.
        assert_eq!(owners(&world), ["red", "", "blue", "", ""]);
        assert_eq!(terrain(&world), [capital(id), "land", capital(id), "sea", "land"]);
    });
}

#[test]
fn the_last_production_wins_and_foreach_goes_through_its_lists() {
    let rest = [
        variables(&[("West", "Alder Birch"), ("All", "$West$ Cedar"), ("Worth", "1 2 3"), ("Ey", "Ey"), ("Ot", "ot")]),
        attachment(r#"foreach="$All$:$Worth$" attachTo="@All@""#, &[("production", "9"), ("production", "@Worth@")]),
        attachment(r#"attachTo="Birch""#, &[("production", "7"), ("unitProduction", "5")]),
        attachment(r#"foreach="$Ey$^$Ot$" attachTo="@Ey@@Ot@""#, &[("production", "4")]),
    ];
    in_each_game(|id| {
        let (world, _) = imported(&game(ISLES, &rest.concat()), id, None).unwrap();
        assert_eq!(territories(&world).iter().map(|territory| territory.value).collect::<Vec<_>>(), [1, 7, 3, 0, 4]);
    });
}

#[test]
fn ids_are_made_from_names_in_any_script_and_the_names_are_kept() {
    let long = "x".repeat(100);
    let names = ["St. Mary's (North)", "ST MARYS north", "Москва", "東京", "दिल्ली", "Turn", "???", "Côte", &long];
    let ids =
        ["st-marys-north", "st-marys-north-2", "москва", "東京", "दिल्ली", "turn-2", "territory", "côte", &long[..54]];
    let map = game(&names.map(|name| format!("<territory name=\"{name}\"/>")).concat(), "");
    in_each_game(|id| {
        let (world, _) = imported(&map, id, None).unwrap();
        for (id, name) in ids.iter().zip(names) {
            assert_eq!(territories(&world)[world.board().find(id).unwrap().index()].name, name);
        }
    });
}

#[test]
fn players_keep_their_land_their_allies_and_their_stated_relations() {
    let rest = r#"<playerList><player name="NorthRealm"/><player name="Юг"/><player name="East"/><player name="Nobody"/>
        <alliance player="NorthRealm" alliance="League"/><alliance player="Юг" alliance="League"/></playerList>
        <initialize><ownerInitialize><territoryOwner territory="Alder" owner="East"/>
        <territoryOwner territory="Alder" owner="NorthRealm"/><territoryOwner territory="Birch" owner="Юг"/>
        <territoryOwner territory="Cedar" owner="East"/><territoryOwner territory="Eyot" owner="East"/>
        <territoryOwner territory="Deep Sound" owner="Nobody"/></ownerInitialize><relationshipInitialize>
        <relationship type="Neutral" player1="Юг" player2="East"/></relationshipInitialize></initialize>"#;
    in_each_game(|id| {
        let (world, warnings) = imported(&game(ISLES, rest), id, None).unwrap();
        assert_eq!(owners(&world), ["north-realm", "юг", "east", "", "east"]);
        let [north, south, east] = [0, 1, 2].map(|at| world.factions().nth(at).unwrap());
        assert!(
            world.faction(north).stances[&south] == Stance::Allied
                && world.are_enemies(north, east)
                && !world.are_enemies(south, east)
        );
        let needs_garrisons = world.rules().get::<Holding>().is_some();
        assert!(!needs_garrisons || world.board().places().all(|place| world.standing(place).count() > 0));
        assert!(warnings.iter().any(|warning| warning.ends_with("get no faction: `Nobody`.")));
    });
}

#[test]
fn a_player_that_takes_no_part_gets_no_faction_and_its_land_is_neutral() {
    let steps = "<gamePlay><sequence><step player='Blue'/><step player='Red'/><step/></sequence></gamePlay>";
    let bystanders = [
        players("<player name='Folk' optional='true' defaultType='DoesNothing' isHidden='true'/>"),
        players("<player name='Folk' defaultType='DoesNothing'/>"),
        players("<player name='Folk' defaultType='AI' isHidden='true'/>"),
        players("<player name='Folk' optional='true'/>") + steps,
    ];
    in_each_game(|id| {
        for rest in &bystanders {
            let (world, _) = imported(&game(ROW, &format!("{rest}{}", owned(&[("B", "Folk")]))), id, None).unwrap();
            assert_eq!(owners(&world), ["blue", "", "", "red"], "{rest}");
            let factions: Vec<_> = world.factions().collect();
            assert!(matches!(factions[..], [blue, red] if world.are_enemies(blue, red)));
        }
    });
}

#[test]
fn there_are_always_two_factions_with_land() {
    let alone = |others: &str| format!("<playerList><player name='Red'/>{others}</playerList>");
    let all = ["A", "B", "C", "D"].map(|territory| (territory, "Red"));
    let games = [
        (players("") + &owned(&[("A", "Red"), ("B", "Neutral")]), ["red", "", "", "blue"]),
        (players("") + &owned(&all), ["red", "red", "red", "blue"]),
        (players("<player name='Third'/>") + &owned(&[("A", "Red"), ("B", "Blue")]), ["red", "blue", "", "third"]),
        (alone("") + &owned(&[("D", "Red")]), ["blue", "", "", "red"]),
        (
            alone("<player name='Horde' isHidden='true'/>") + &owned(&[("A", "Red"), ("C", "Horde")]),
            ["red", "", "horde", ""],
        ),
    ];
    in_each_game(|id| {
        for (rest, expected) in &games {
            assert_eq!(owners(&imported(&game(ROW, rest), id, None).unwrap().0), expected, "{rest}");
        }
        let why =
            imported(&game("<territory name='A'/><territory name='B' water='true'/>", ""), id, None).err().unwrap();
        assert!(why.contains("no room for two factions"), "{why}");
    });
}

#[test]
fn impassable_territory_keeps_armies_fleets_and_landings_out() {
    let map = "<territory name='Home'/><territory name='Alps'/><territory name='Far'/>
        <territory name='Bay' water='true'/><territory name='Ice' water='true'/>
        <connection t1='Home' t2='Alps'/><connection t1='Alps' t2='Far'/><connection t1='Home' t2='Bay'/>
        <connection t1='Bay' t2='Alps'/><connection t1='Bay' t2='Ice'/>";
    let old = "<attatchmentList><attatchment name='territoryAttatchment' attatchTo='Ice'>
        <option name='isImpassible' value='TRUE'/></attatchment></attatchmentList>";
    let rest = [
        players(""),
        attachment("attachTo='Alps'", &[("isImpassable", "true"), ("production", "2")]),
        old.to_owned(),
        owned(&[("Home", "Blue"), ("Alps", "Blue"), ("Far", "Red")]),
    ];
    let (world, _) = imported(&game(map, &rest.concat()), "napoleonic", None).unwrap();
    assert_eq!(world.owner(place(&world, "alps")), None);
    // The setup's first unit is an army, and its fourth a fleet with a transport.
    assert_eq!([unit(&world, "1").at, unit(&world, "4").at], [place(&world, "home"), place(&world, "bay")]);
    for orders in ["1 go alps", "4 go ice", "4 go alps", "4 load 1\n4 unload 1 alps"] {
        let played = turn(&world, orders);
        assert_eq!(
            played.verdicts.last().unwrap().ruling.reason.as_ref().map(|(reason, _)| *reason),
            Some(Reason::ClosedTerrain),
            "{orders}"
        );
        assert!(["alps", "ice"].iter().all(|id| played.world.standing(place(&world, id)).count() == 0));
    }
    assert_eq!(unit(&turn(&world, "1 move far").world, "1").at, place(&world, "home"));
}

#[test]
fn neutral_land_is_closed_where_the_game_says_so() {
    for (value, expected) in [("true", "impassable"), ("false", "land")] {
        let property =
            format!("<propertyList><property name='Neutrals Are Impassable' value='{value}'/></propertyList>");
        let rest = players("") + &owned(&[("A", "Blue"), ("B", "Blue"), ("C", "Red")]) + &property;
        let (world, _) = imported(&game(ROW, &rest), "napoleonic", None).unwrap();
        assert_eq!(terrain(&world), ["land", "land", "land", expected]);
    }
}

#[test]
fn the_relationships_that_need_no_declaration_are_known() {
    let rest = players("") + "<relationship type='default_war_relation' player1='Red' player2='Blue'/>";
    let (world, _) = imported(&game(ROW, &rest), "napoleonic", None).unwrap();
    assert!(matches!(world.factions().collect::<Vec<_>>()[..], [blue, red] if world.are_enemies(blue, red)));
}

#[test]
fn positions_come_from_beside_the_file_or_a_folder_up() {
    for centres in ["centers.txt", "games/centers.txt"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("games")).unwrap();
        std::fs::write(folder.path().join("games/a.xml"), game(ISLES, "")).unwrap();
        std::fs::write(folder.path().join(centres), "Alder  (10,20)\r\nDeep Sound (3, 4) \r\nBirch (x)\r\n").unwrap();
        in_each_game(|id| {
            let world =
                begun(&import(&Source::read(&folder.path().join("games/a.xml")).unwrap(), id, None).unwrap().scenario);
            let positions: Vec<_> = territories(&world).iter().map(|territory| territory.position).collect();
            assert_eq!(positions, [Some([10, 20]), None, None, Some([3, 4]), None]);
        });
    }
}

#[test]
fn outlines_come_with_the_corners_that_show() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.xml"), game(ISLES, "")).unwrap();
    let polygons = "Alder  <  (0,0) (20,1) (40,0) (40,20) (40,40) (20,40) (0,40) (0,20) >  <  (50,0) (60,0) (60,9) > \r\n\
        Deep Sound  <  (1,1) (2,1) (2,2) >\r\nBirch  <  (0,0) (x) >\r\n";
    std::fs::write(folder.path().join("polygons.txt"), polygons).unwrap();
    let made = import(&Source::read(&folder.path().join("a.xml")).unwrap(), "napoleonic", None).unwrap();
    assert!(made.warnings.iter().any(|one| one.message.contains("no outline for: `Birch`, `Cedar`, `Eyot`")));
    let world = begun(&made.scenario);
    let outline = |id| world.board().territory(place(&world, id)).unwrap().outline.to_vec();
    assert_eq!(outline("alder"), [vec![[0, 0], [40, 0], [40, 40], [0, 40]], vec![[50, 0], [60, 0], [60, 9]]]);
    assert_eq!((outline("deep-sound"), outline("birch")), (vec![vec![[1, 1], [2, 1], [2, 2]]], Vec::new()));
}

#[test]
fn a_table_can_turn_land_into_sea() {
    in_each_game(|id| {
        let map = Source::new("a.xml", &game(ISLES, ""));
        let guessed = import(&map, id, None).unwrap();
        let table = guessed.table.unwrap();
        assert_eq!(import(&map, id, Some(&Source::new("table", &table))).unwrap().scenario, guessed.scenario);
        let (world, _) = imported(&map.text, id, Some("Eyot = \"sea\"")).unwrap();
        assert_eq!(terrain(&world)[4], "sea");
        assert!(imported(&map.text, id, Some("Eyott = \"sea\"")).err().unwrap().contains("`Eyot`"));
    });
}

#[test]
fn a_game_that_cannot_be_used_is_told_why() {
    assert!(refusal(&game(ISLES, "")).contains("board is territories"));
    assert!(refusal(&game("", "")).contains("no `<territory>`"));
    assert_eq!(refusal(&game("<territory/>", "")), "a.map:4: `name` is missing from this `<territory>`.");
    let why = refusal(&game("<territory name=\"Alder\"/>\n<connection t1=\"Alder\" t2=\"Adler\"/>", ""));
    assert!(why.starts_with("a.map:5: Unknown territory `Adler`.") && why.contains("`Alder`"), "{why}");

    let lists = variables(&[("A", "Alder Birch"), ("B", "1"), ("Many", &["x"; 2000].join(" "))]);
    let looped = |foreach: &str| lists.clone() + &attachment(&format!("foreach=\"{foreach}\" attachTo=\"@A@\""), &[]);
    let refused = [
        (attachment("attachTo=\"Alder\"", &[("production", "lots")]), "`production` must be a whole number"),
        (attachment("attachTo=\"Adler\"", &[("isImpassable", "true")]), "Unknown territory `Adler`"),
        (owned(&[("Adler", "Neutral")]), "Unknown territory `Adler`"),
        (owned(&[("Alder", "Blue")]), "Unknown player `Blue`"),
        (looped("$C$"), "`$C$`, which is no variable"),
        (looped("$A$:$B$"), "differ in length"),
        (looped("$Many$^$Many$"), "grows to more than"),
    ];
    in_each_game(|id| {
        for (rest, cause) in &refused {
            assert!(imported(&game(ISLES, rest), id, None).err().unwrap().contains(cause), "{cause}");
        }
    });
}
