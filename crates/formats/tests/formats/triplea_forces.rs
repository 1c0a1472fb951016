//! The units, factories and money of TripleA games.

use daymarch_engine::World;
use daymarch_formats::import::import;
use daymarch_formats::{RulesetChoice, Source};

use crate::import::{imported, terrain};
use crate::setups::{begun, played, rules};

const GAME: &str = "world-war";

/// Blue holds Home and Hill, and Red holds Far. Each `placed` is a type, a territory, a quantity and maybe an owner.
///
/// A world has the territories in the sequence of their ids: Bay, Far, Free, Hill, Home.
fn game(placed: &[&str], rest: &str) -> String {
    let placement = |line: &&str| {
        let attributes = ["unitType", "territory", "quantity", "owner"].into_iter().zip(line.split(' '));
        format!("<unitPlacement {}/>\n", String::from_iter(attributes.map(|(key, value)| format!("{key}='{value}' "))))
    };
    format!(
        "<game><map><territory name='Home'/><territory name='Hill'/><territory name='Free'/><territory name='Far'/>\
         <territory name='Bay' water='true'/><connection t1='Home' t2='Hill'/><connection t1='Hill' t2='Free'/>\
         <connection t1='Free' t2='Far'/><connection t1='Home' t2='Bay'/><connection t1='Bay' t2='Far'/></map>\
         <playerList><player name='Blue'/><player name='Red'/></playerList>\
         <attachment name='territoryAttachment' attachTo='Home'><option name='capital' value='Blue'/></attachment>\
         <attachment name='territoryAttachment' attachTo='Far'><option name='capital' value='Red'/></attachment>\
         <territoryOwner territory='Home' owner='Blue'/><territoryOwner territory='Hill' owner='Blue'/>\
         <territoryOwner territory='Far' owner='Red'/>\n{}{rest}</game>",
        String::from_iter(placed.iter().map(placement))
    )
}

/// Each unit, as in `blue bay aboard infantry=2`.
fn units(world: &World) -> Vec<String> {
    let line = |(_, unit): (_, &daymarch_engine::Unit)| {
        let (faction, at) = (&world.faction(unit.faction).id, world.board().name(unit.at));
        let mut troops = unit.troops.named(&world.rules().vocabulary);
        troops.sort();
        let troops = String::from_iter(troops.iter().map(|(troop, count)| format!(" {troop}={count}")));
        format!("{faction} {at}{}{troops}", if unit.carrier.is_some() { " aboard" } else { "" })
    };
    let mut units: Vec<_> = world.units().map(line).collect();
    units.sort();
    units
}

fn assert_warned(warnings: &[String], reason: &str, list: &str) {
    let is_it = |warning: &String| warning.contains(reason) && warning.ends_with(&format!(": {list}."));
    assert!(warnings.iter().any(is_it), "{reason}: {list}\n{warnings:#?}");
}

#[test]
fn troops_are_known_by_their_usual_spellings_and_form_a_unit_for_each_element() {
    let placed = [
        "Infantry Home 2 Blue",
        "infantry Home 1 Blue",
        "Tanks Home 2 Blue",
        "fighter Home 1 Blue",
        "armor Far 4 Red",
        "U-Boat Bay 1 Red",
        "bomber Far 0 Red",
    ];
    let (world, warnings) = imported(&game(&placed, ""), GAME, None).unwrap();
    assert_eq!(
        units(&world),
        ["blue home armour=2 infantry=3", "blue home fighter=1", "red bay submarine=1", "red far armour=4"]
    );
    assert_warned(&warnings, "another name", "`Tanks` as `armour`, `U-Boat` as `submarine`, `armor` as `armour`");
    assert!(!warnings.iter().any(|warning| warning.contains("Left out")), "{warnings:?}");
}

#[test]
fn at_sea_land_troops_go_aboard_as_far_as_there_is_room_and_fighters_join_the_fleet() {
    let placed = [
        "transport Bay 2 Blue",
        "infantry Bay 5 Blue",
        "aircraft_carrier Bay 1 Blue",
        "fighter Bay 2 Blue",
        "infantry Far 1 Red",
    ];
    let (world, warnings) = imported(&game(&placed, ""), GAME, None).unwrap();
    assert_eq!(
        units(&world),
        ["blue bay aboard infantry=4", "blue bay carrier=1 fighter=2 transport=2", "red far infantry=1"]
    );
    assert_warned(&warnings, "no room", "1 `infantry`");
    assert_eq!(played(world, 2).turn(), 3);
}

#[test]
fn what_is_left_out_is_counted_with_its_reason() {
    let placed = [
        "infantry Home 1 Blue",
        "aaGun Home 1 Blue",
        "aaGun Far 2 Red",
        "mech_infantry Far 4 Red",
        "infantry Free 3",
        "destroyer Far 1 Red",
        "armour Home 6 Red",
        "factory Bay 1 Blue",
    ];
    let rest = "<resourceGiven player='Red' resource='techTokens' quantity='2'/>\
        <attachment javaClass='triplea.CanalAttachment' attachTo='Bay'/><territoryOwner territory='Bay' owner='Red'/>\
        <attachment name='territoryAttachment' attachTo='Bay'><option name='production' value='2'/></attachment>";
    let (world, warnings) = imported(&game(&placed, rest), GAME, None).unwrap();
    assert_eq!(units(&world), ["blue home infantry=1"]);
    assert_warned(&warnings, "counterpart", "3 `aaGun`, 4 `mech_infantry`");
    assert_warned(&warnings, "neutral", "3 `infantry`");
    assert_warned(&warnings, "terrain", "1 `destroyer`, 1 `factory`");
    assert_warned(&warnings, "share a territory", "6 `armour`");
    assert_warned(&warnings, "resource", "2 `techTokens`");
    assert_warned(&warnings, "nobody is paid", "`Bay`");
    assert_warned(&warnings, "rules apply", "canals");
}

#[test]
fn factories_stand_where_the_map_puts_them_or_else_in_the_capitals() {
    let producing = |name: &str, moves: u32| {
        format!(
            "<attachment name='unitAttachment' attachTo='{name}'><option name='canProduceUnits' value='true'/>\
             <option name='movement' value='{moves}'/></attachment>"
        )
    };
    let placed = ["Works Hill 1 Blue", "factory_minor Free 1", "General Far 1 Red"];
    let (world, _) = imported(&game(&placed, &(producing("Works", 0) + &producing("General", 1))), GAME, None).unwrap();
    assert_eq!(terrain(&world), ["sea", "land", "land factory", "land factory", "land"]);
    let (world, _) = imported(&game(&[], ""), GAME, None).unwrap();
    assert_eq!(terrain(&world), ["sea", "land factory", "land", "land", "land factory"]);
}

#[test]
fn money_goes_to_the_treasury() {
    let given = "<resourceGiven player='Blue' resource='PUs' quantity='30'/><resourceGiven player='Blue' resource='PUs' quantity='2'/>";
    let (world, _) = imported(&game(&["infantry Home 1 Blue"], given), GAME, None).unwrap();
    assert_eq!(Vec::from_iter(world.factions().map(|faction| world.faction(faction).values[0])), [32, 0]);
}

#[test]
fn a_map_with_no_usable_unit_gets_the_games_own() {
    let (world, warnings) = imported(&game(&["dragon Home 1 Blue"], ""), GAME, None).unwrap();
    assert!(world.factions().all(|faction| world.units_of(faction).count() > 0));
    assert!(warnings.iter().any(|warning| warning.contains("gets the game's usual ones")));
}

#[test]
fn the_table_lists_each_type_and_can_give_it_a_counterpart() {
    let map = game(&["cruiser Bay 2 Blue", "Camp Hill 1 Blue", "tank Far 1 Red", "infantry Far 1 Red"], "");
    let guessed = import(&Source::new("a.xml", &map), GAME, None).unwrap();
    let table = guessed.table.unwrap();
    assert_eq!(
        import(&Source::new("a.xml", &map), GAME, Some(&Source::new("table", &table))).unwrap().scenario,
        guessed.scenario
    );

    let edited = table
        .replace("\"cruiser\" = \"\"", "cruiser = 'destroyer'")
        .replace("\"Camp\" = \"\"", "camp = 'factory'")
        .replace("= \"armour\"", "= ''");
    let (world, _) = imported(&map, GAME, Some(&edited)).unwrap();
    assert_eq!(units(&world), ["blue bay destroyer=2", "red far infantry=1"]);
    assert_eq!(terrain(&world)[3], "land factory");
    let why = imported(&map, GAME, Some("[unit-types]\ncruiser = 'destoyer'")).err().unwrap();
    assert!(why.starts_with("table.toml:2: ") && why.contains("`destroyer`"), "{why}");
}

#[test]
fn any_ruleset_takes_the_forces_that_it_has_troops_for() {
    let map = Source::new("a.xml", &game(&["infantry Home 7 Blue", "Knight Far 2 Red", "factory Hill 1 Blue"], ""));
    let made = |name: &str, setup: &str| {
        let ruleset = RulesetChoice::read(&rules(name), Some(&Source::new("setup", setup))).unwrap();
        begun(&import(&map, ruleset, None).unwrap().scenario, &rules(name))
    };
    assert_eq!(units(&made("dominion", "")), ["blue home army=7"]);
    let strange = made("strange", "unit-types = { infantry = 'grük', knight = 'thud' }");
    assert_eq!(units(&strange), ["blue home grük=7", "red far thud=2"]);
    assert_eq!(terrain(&strange), ["bél", "dru", "dru", "dru wug", "dru"]);
}

#[test]
fn a_game_that_keeps_its_own_units_takes_the_maps_only_when_asked() {
    let map = game(&["infantry Home 9 Blue"], "");
    let units = |table| units(&imported(&map, "napoleonic", table).unwrap().0);
    assert!(!units(None).iter().any(|unit| unit.contains("=9")));
    // Territories are held only by standing in them, so the others get garrisons.
    assert_eq!(
        units(Some("unit-types.infantry = 'cavalry'")),
        ["blue hill infantry=2", "blue home cavalry=9", "red far infantry=2"]
    );
}

#[test]
fn a_placement_that_makes_no_sense_is_refused_with_its_line() {
    let refused = [
        ("infantry Hoem 1 Blue", "`Home`"),
        ("infantry Home 1 Bleu", "`Blue`"),
        ("infantry Home -1 Blue", "`quantity`"),
        ("infantry", "`territory` is missing"),
    ];
    for (placed, cause) in refused {
        let why = imported(&game(&[placed], ""), GAME, None).err().unwrap();
        assert!(why.starts_with("a.map:2: ") && why.contains(cause), "{why}");
    }
}
