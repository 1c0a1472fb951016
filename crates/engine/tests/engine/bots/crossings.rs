//! Bots get over water by whatever means their game has.

use super::*;

#[test]
fn bots_cross_the_strait_by_sea_and_air() {
    for seed in SEEDS {
        assert_deeds(&campaign(demo("peoples-tactics"), seed), &["load", "landing", "flight", "strike", "capture"]);
    }
}

#[test]
fn a_bot_on_an_island_builds_transports_and_storms_the_other() {
    let places = [("land factory", "us"), ("sea", ""), ("sea", ""), ("sea", ""), ("sea", ""), ("land", "them")];
    let units = r#"{ id = "1", faction = "us", at = "a", troops.infantry = 4 },
        { id = "2", faction = "them", at = "f", troops.infantry = 3 }"#;
    for seed in SEEDS {
        let turns: Vec<_> = against_the_idle(row_of_territories(&places, 60, units), seed).take(60).collect();
        assert_deeds(&turns, &["build", "load", "landing", "capture"]);
        assert!(!has_enemy_units(&turns[59].world));
    }
}

#[test]
fn a_fleet_storms_a_weak_shore_but_not_a_strong_one() {
    let storms = |defenders: u32| {
        let units = ["us 1,0 cargoship = 1", "us 1 infantry = 50", &format!("them 2,0 infantry = {defenders}")];
        let scenario = field("peoples-tactics", "g = 'grass', s = 'sea'", &["g s g"], ["owns = '0,0'", ""], &units);
        plan_of(scenario).contains(&"1 unload 2 2,0".to_owned())
    };
    assert_eq!([10, 100].map(storms), [true, false]);
}

const ISLANDS: [&str; 3] = [". . ~ ~ ~ ~ . .", "B B ~ ~ ~ ~ . B", ". . ~ ~ ~ ~ . ."];
const OWNERS: [&str; 2] = ["owns = '0,0..1,2'", "owns = '6,0..7,2'"];

#[test]
fn a_bot_with_no_ships_builds_one_and_invades() {
    let units = ["us 0,1 infantry = 60", "them 7,1 infantry = 10"];
    let turns =
        conquest(field("peoples-tactics", "'.' = 'grass', B = 'town', '~' = 'sea'", &ISLANDS, OWNERS, &units), 30);
    assert_deeds(&turns, &["build", "load", "landing"]);
}

#[test]
fn an_anchored_ship_bridges_a_strait() {
    let units = ["us 0,1 swordsman = 1", "us 0,0 swordsman = 1", "them 7,1 militia = 1"];
    let turns = conquest(
        field(
            "old-world",
            "'.' = 'flat', B = 'flat city', '~' = 'ocean'",
            &ISLANDS,
            [&format!("{}, values.treasury = 1000", OWNERS[0]), OWNERS[1]],
            &units,
        ),
        30,
    );
    assert_ordered(&turns, "anchor");
}

const SECTORS: &str = "'.' = 'flat good', B = 'flat good supply-center', '~' = 'water'";

#[test]
fn where_only_some_troops_can_get_ashore_a_bot_builds_those() {
    conquest(field("conquer", SECTORS, &ISLANDS, OWNERS, &["us 0,1 infantry = 300", "them 7,1 infantry = 50"]), 40);
}

#[test]
fn spells_carry_an_army_over_water() {
    for (power, spell) in [("air", "cast flight"), ("sending", "cast teleport")] {
        let units = ["us 1,1 infantry = 100", "us 1,1 wizard = 1, values.spell-points = 30"];
        let ours = format!("{}, traits = ['{power}']", OWNERS[0]);
        let turns: Vec<_> =
            against_the_idle(field("conquer", SECTORS, &ISLANDS, [&ours, OWNERS[1]], &units), 1).take(1).collect();
        assert_ordered(&turns, &format!("2 {spell} 1"));
    }
}

#[test]
fn a_bot_that_knows_a_spell_buys_a_wizard() {
    let ours = format!("{}, traits = ['air'], values.treasury = 2000", OWNERS[0]);
    let plan = plan_of(field(
        "conquer",
        SECTORS,
        &["B B . . . . . B", ". . . . . . . .", ". . . . . . . ."],
        [&ours, OWNERS[1]],
        &["us 0,0 infantry = 2000"],
    ));
    assert!(plan.iter().any(|order| order.ends_with("wizard=1")), "{plan:?}");
}
