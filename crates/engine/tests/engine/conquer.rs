//! Conquer against the figures of the original program, and its bots at play.
//!
//! The figures are other people's work, and are not in the repository. `DAYMARCH_OUTSIDE_DATA` names
//! a folder that has them.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use daymarch_engine::event::Means;
use daymarch_engine::movement::{Mover, Profile};
use daymarch_engine::{Fact, Id, Lens, Outcome, World, bot};
use daymarch_formats::games::Game;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_test_support::playing::{dice, world};

/// The rows of a table, less its heading.
fn rows<const N: usize>(name: &str) -> Vec<[String; N]> {
    let Some(folder) = std::env::var_os("DAYMARCH_OUTSIDE_DATA").map(PathBuf::from) else {
        // Not `eprintln!`, whose output the harness hides when a test passes.
        let mut stderr = std::io::stderr();
        writeln!(stderr, "SKIPPED {name}: DAYMARCH_OUTSIDE_DATA is not set.").unwrap();
        return Vec::new();
    };
    let text = std::fs::read_to_string(folder.join(name)).unwrap();
    let cells = |line: &str| line.split(',').map(str::to_owned).collect::<Vec<_>>().try_into().unwrap();
    let rows: Vec<_> = text.lines().skip(1).map(cells).collect();
    assert!(!rows.is_empty());
    rows
}

/// One unit, with one sector to its east.
fn beside(terrain: &str, faction: &str, unit: &str) -> World {
    world(&format!(
        r#"ruleset = "conquer"
        fog = false
        map = {{ grid = "square", rows = ["a b"], legend = {{ a = "flat good harbor", b = "{terrain}" }} }}
        faction = [{{ id = "red", {faction} }}]
        unit = [{{ id = "1", faction = "red", at = "0,0", {unit} }}]"#
    ))
}

#[test]
fn every_cost_is_the_originals() {
    for row in rows("conquer-costs.csv") {
        let [mode, race, power, terrain, cost] = &row;
        let traits: Vec<_> = [race, power].into_iter().filter(|word| !word.is_empty()).collect();
        let units = match mode.as_str() {
            "flight" => ["troops = { rocs = 1 }", r#"troops = { infantry = 1 }, traits = ["flying"]"#],
            _ => ["troops = { infantry = 1 }", "troops = { wagons = 1 }"],
        };
        // A caravan pays what an army does, but takes no bridge.
        for unit in units.into_iter().filter(|unit| !(unit.contains("wagons") && terrain.contains("water"))) {
            let world = beside(terrain, &format!("traits = {traits:?}"), unit);
            let id = world.find_unit(&Id::new("1")).unwrap();
            let link = world.board().links(world.unit(id).at)[0];
            let step = Mover::new(&world, id, None).step(Lens::truth(&world), link);
            assert_eq!(&step.map_or("closed".into(), |step| world.rules().show(step.cost)), cost, "{row:?} {unit}");
        }
    }
}

#[test]
fn every_allowance_is_the_originals() {
    for row in rows("conquer-points.csv") {
        let [troop, movement, speed, crew, points] = &row;
        let values = |name, figure: &str| match figure {
            "" => "values = {}".to_owned(),
            _ => format!("values = {{ {name} = {figure} }}"),
        };
        let unit = format!(r#"troops = {{ {troop} = 1 }}, traits = ["{speed}"], {}"#, values("crew", crew));
        let world = beside("water", &values("movement", movement), &unit);
        let profile = Profile::of(&world, world.find_unit(&Id::new("1")).unwrap());
        assert_eq!(&world.rules().show(profile.allowance), points, "{row:?}");
    }
}

#[test]
fn bots_march_raid_and_fight() {
    let recipe = Recipe { ruleset: "conquer".into(), width: 40, height: 30, factions: 4, units: 40, seed: 1 };
    let demo = Game::find("conquer").unwrap().demo().text;
    for (text, expected) in
        [(demo, &["battle", "capture", "landing"][..]), (generate(&recipe).unwrap(), &["battle", "capture"])]
    {
        let (mut world, mut deeds, mut outcomes) = (world(&text), BTreeSet::new(), Vec::new());
        for _ in 0..10 {
            let turn = bot::play_turn(world, dice());
            deeds.extend(turn.events.iter().filter_map(|event| match event.fact {
                Fact::Fought(_) => Some("battle"),
                Fact::Captured { .. } => Some("capture"),
                Fact::Moved { means: Means::Landing, .. } => Some("landing"),
                _ => None,
            }));
            outcomes.extend(turn.verdicts.iter().map(|verdict| verdict.ruling.outcome));
            world = turn.world;
        }
        assert!(expected.iter().all(|deed| deeds.contains(deed)), "{deeds:?}");
        assert!(outcomes.iter().filter(|outcome| **outcome == Outcome::Refused).count() * 50 <= outcomes.len());
    }
}
