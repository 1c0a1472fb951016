//! Conquer against the figures of the original program, which are other people's work and not in the repository.

use daymarch_engine::play::{Mover, Profile};
use daymarch_engine::{Id, Lens, World};
use daymarch_test_support::playing::world;
use daymarch_test_support::repository::outside_data;

/// The rows of a table, less its heading.
fn rows<const N: usize>(name: &str) -> Vec<[String; N]> {
    let text = std::fs::read_to_string(outside_data().join(name)).unwrap();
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
#[ignore = "needs the folder that DAYMARCH_OUTSIDE_DATA names"]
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
#[ignore = "needs the folder that DAYMARCH_OUTSIDE_DATA names"]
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
