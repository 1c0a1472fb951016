//! What an order is said to cost and to risk, before it is given.

use serde_json::{Value, json};

use crate::news::{DUEL, assert_says};
use crate::rig::{PLAINS, Shell};

const COURT: &str = "ruleset = 'conquer'
    seed = 1
    faction = [{ id = 'red', owns = ['0,0..1,0'], traits = ['air', 'sending'], stance.blue = 'war' }, { id = 'blue' }]
    unit = [
      { id = 1, faction = 'red', at = '0,0', troops.wizard = 1, values.spell-points = 30 },
      { id = 2, faction = 'red', at = '0,0', troops.infantry = 101 },
      { id = 3, faction = 'red', at = '0,0', troops.wagons = 1, values.materials = 2500 },
      { id = 9, faction = 'blue', at = '1,0', troops.infantry = 10 },
    ]
    map = { grid = 'square', rows = ['. . . .'], legend = { '.' = 'flat good' } }";

fn hosted(scenario: &str) -> Shell {
    let shell = Shell::with_server();
    shell.create(scenario, "");
    shell
}

fn action(shell: &Shell, template: &str) -> Value {
    let listed = shell.host(&format!("actions c {} --as red --json", &template[..1])).json(0);
    listed["actions"].as_array().unwrap().iter().find(|action| action["template"] == template).unwrap().clone()
}

/// The lines that lead to a battle, each with its kind and its place.
fn battles(shell: &Shell, orders: &str) -> Vec<String> {
    shell.write("o", orders);
    let checked = shell.host("orders check c o --as red --json").json(0);
    let battle =
        |one: &Value| format!("{} {} {}", one["line"], one["odds"]["sheet"]["kind"], one["odds"]["sheet"]["at"]);
    checked["battles"].as_array().into_iter().flatten().map(|one| battle(one).replace('"', "")).collect()
}

#[test]
fn spells_works_and_changes_of_status_have_their_price_and_their_chance() {
    let shell = hosted(COURT);
    let terms = |template| action(&shell, template)["terms"].clone();
    // A point lifts 100 men, and sends 20 a step.
    assert_eq!(terms("1 cast flight 2"), "Costs 2 spell-points. Works 80% of the time.");
    assert_eq!(
        terms("1 cast teleport 2 {place}"),
        "Costs 6 spell-points for each step of the distance. Works 65% of the time."
    );
    assert_eq!(terms("3 construct road"), "Costs 2000 materials and the rest of its movement.");
    assert_eq!(terms("1 set attack"), "Costs 10% of its movement.");
    assert_eq!(terms("1 set garrison"), "Costs 25% of its movement.");
    assert_eq!(terms("1 hold"), Value::Null);
    let flight = action(&shell, "1 cast flight 2");
    assert_eq!(
        (&flight["payments"], &flight["chance"]),
        (&json!([{"word": "spell-points", "amount": "2"}]), &json!(0.8))
    );

    shell.write("o", "1 cast flight 2");
    assert_says(&shell.host("orders check c o --as red").expect(0).out, &["costs 2 spell-points", "working is 80%"]);
}

#[test]
fn builds_force_marches_and_attacks_have_their_price() {
    let printed = hosted(DUEL).host("actions c 1 --as red").expect(0).out;
    assert_says(
        &printed,
        &["1 force-march\n    Costs 100 training.", "PLACE: 1,0\n    Costs 1 order and the rest of its movement."],
    );
    let printed = hosted(PLAINS).host("actions c --as red").expect(0).out;
    assert_says(&printed, &["Costs 3 for each regiment. Upkeep is 4% of that each turn."]);
}

#[test]
fn a_leader_has_the_points_of_its_group() {
    let shell = hosted(COURT);
    shell.write("o", "2 group 1");
    shell.host("orders submit c o --as red").expect(0);
    // The faction's movement is 8, which a wizard doubles. Infantry gain 2 by being led.
    let leader = &shell.host("view c --as red --json").json(0)["units"][0];
    assert_eq!((leader["points"].as_f64(), leader["groupPoints"].as_f64()), (Some(16.0), Some(10.0)));
    assert_says(&shell.host("view c --as red").expect(0).out, &["10 points with its group", "follows Wizard (1)"]);
}

#[test]
fn a_route_between_two_forces_has_the_chance_that_it_is_dared() {
    let shell = Shell::new();
    shell.write(
        "s.toml",
        "ruleset = 'medokh'
        fog = false
        faction = [{ id = 'red' }, { id = 'blue' }]
        unit = [
          { id = 3, faction = 'red', at = '1,0', troops.regiment = 1 },
          { id = 8, faction = 'blue', at = '0,2', troops.regiment = 1 },
          { id = 9, faction = 'blue', at = '2,2', troops.regiment = 1 },
        ]
        map = { grid = 'hex', rows = ['p p p', 'p p p', 'p p p'], legend = { p = 'plains' } }",
    );
    assert_eq!(shell.run("route s.toml 3 1,1 --json").json(0)["steps"][0]["chance"], 0.05);
    assert_says(&shell.run("route s.toml 3 1,1").expect(0).out, &["chance to get here: 5%"]);
}

#[test]
fn a_march_that_ends_beside_an_enemy_has_the_odds_of_the_encounter() {
    let shell = hosted(&PLAINS.replace("seed = 1", "seed = 1\nfog = false"));
    assert_eq!(battles(&shell, "1 move 4,1"), [""; 0]);
    assert_eq!(battles(&shell, "2 hold\n1 move 5,1"), ["2 encounter 6,1"]);
    let foreseen = ["The encounter at 6,1: Старая гвардия (1) against Regiments (77)", "Chance to win: "];
    for command in ["orders check c o --as red", "route c 1 5,1 --as red", "route c.toml 1 5,1"] {
        assert_says(&shell.host(command).expect(0).out, &foreseen);
    }
    // No scout has seen that far.
    assert_eq!(battles(&hosted(&PLAINS.replace("6,1", "7,1")), "1 move 6,1"), [""; 0]);
}

#[test]
fn entering_an_enemys_sector_is_a_battle_only_in_attack_status() {
    let shell = hosted(COURT);
    assert_eq!(battles(&shell, "2 move 1,0"), [""; 0]);
    assert_eq!(battles(&shell, "2 set attack\n2 move 1,0"), ["1 encounter 1,0"]);
}

#[test]
fn attacks_landings_and_invasions_have_their_odds() {
    let shell = hosted(DUEL);
    assert_eq!(battles(&shell, "1 attack 1,0\n2 attack 1,0"), ["1 attack 1,0", "2 attack 1,0"]);
    assert_says(&shell.host("orders check c o --as red").expect(0).out, &["Damage: 6 dealt, 0 taken."]);
    assert_eq!(battles(&hosted(include_str!("scenarios/beachhead.toml")), "1 unload 2 1,0"), ["1 assault 1,0"]);

    let shell = hosted(&crate::reports::named("x"));
    assert_eq!(battles(&shell, "1 move b\n3 move b"), ["1 skirmish b"]);
    // Four infantry against one win 4 times in 5.
    assert_says(
        &shell.host("orders check c o --as red").expect(0).out,
        &["Chance to win: 80%", "must retreat, and cannot, is destroyed"],
    );
}
