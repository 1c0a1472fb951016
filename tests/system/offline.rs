//! The commands that need no server, as a script sees them: exit status, JSON and errors.

use serde_json::{Value, json};

use crate::rig::{CROSSING, CROSSING_ORDERS, PLAINS, Shell, root};

fn crossing() -> Shell {
    let shell = Shell::new();
    shell.write("s.toml", CROSSING);
    shell.write("red.orders", CROSSING_ORDERS);
    shell
}

/// One field of each item of a list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().into_iter().flatten().map(|item| item[field].clone()).collect()
}

#[test]
fn validate_counts_a_scenario_and_knows_a_ruleset() {
    let shell = crossing();
    let counts = shell.run("validate s.toml --json").json(0);
    assert_eq!((&counts["places"], &counts["borders"]), (&json!(15), &json!(30)));
    assert_eq!(counts["terrain"], json!({"grass": 5, "town": 2, "forest": 2, "mountain": 1, "sea": 5}));
    shell.write("r.toml", std::fs::read(root().join("games/medokh/ruleset.toml")).unwrap());
    assert_eq!(shell.run("validate r.toml --json").json(0), json!({"ruleset": "medokh", "clauses": 26}));
}

#[test]
fn rules_prints_the_rulebook_of_a_built_in_game_or_a_file() {
    let shell = Shell::new();
    assert!(shell.run("rules medokh").expect(0).out.starts_with("# The Keys of Medokh\n"));
    shell.write("own.toml", "id = 'own'\nextends = 'medokh'\nclause = [{ id = 'KM-1', says = 'Ours.', house = true }]");
    let (text, book) = (shell.run("rules own.toml").expect(0).out, shell.run("rules own.toml --json").json(0));
    assert!(text.contains("\n**KM-1.** **House rule:** Ours.\n"), "{text}");
    assert_eq!((&book["ruleset"], &book["markdown"]), (&json!("own"), &json!(text)));
    assert_eq!(book["clauses"][0], json!({"id": "KM-1", "says": "Ours.", "house": true}));
    shell.run("rules medoch").fails_with("Did you mean `medokh`?");
    shell.write("own.toml", "id = 'own'\nextends = 'own.toml'");
    shell.run("rules own.toml").fails_with("own.toml:2: `extends` goes round in a loop");
}

#[test]
fn a_broken_file_gets_every_defect_and_wrong_usage_is_told_apart() {
    let shell = Shell::new();
    shell.write("s.toml", CROSSING.replace("\"forest\"", "\"forrest\"").replace("truck", "truk"));
    let ran = shell.run("validate s.toml").expect(1);
    let lines: Vec<_> = ran.err.lines().collect();
    assert_eq!(
        lines,
        [
            "error: s.toml:9: Unknown troop `truk`. Did you mean `truck`?",
            "error: s.toml:21: Unknown terrain `forrest`. Did you mean `forest`?"
        ]
    );
    assert_eq!(ran.out, "");
    shell.run("validate missing.toml").fails_with("missing.toml");
    for wrong in [
        "validate",
        "resolv s.toml",
        "generate --ruleset medokh --size big --factions 2 --units 2 -o x",
        "serve nobody",
    ] {
        shell.run(wrong).expect(2);
    }
}

#[test]
fn reach_and_route_give_costs_and_no_route_is_a_failure() {
    let shell = crossing();
    let reach = shell.run("reach s.toml 2 --json").json(0);
    // The river makes 1,1 cost 2, by either way; the forests are then out of reach but by the road.
    assert_eq!(column(&reach["places"], "place"), json!(["0,0", "1,0", "2,0", "1,1", "2,1"]));
    assert_eq!(column(&reach["places"], "cost"), json!([1.0, 1.0, 2.0, 2.0, 3.0]));
    let route = shell.run("route s.toml 1 3,0 --json").json(0);
    assert_eq!((column(&route["steps"], "place"), &route["cost"]), (json!(["1,0", "2,0", "3,0"]), &json!(4.0)));
    shell.run("route s.toml 1 2,2").fails_with("CLOSED_TERRAIN, PT-6");
    shell.run("reach s.toml 99").fails_with("There is no unit 99");
}

#[test]
fn resolve_plays_a_turn_for_each_file_or_folder_and_a_bad_line_costs_only_itself() {
    let shell = crossing();
    shell.write("second/a.orders", "1 fly\n1 go sw nw sw se ne se ne se");
    shell.write("second/.hidden", "2 go n");
    let first = shell.run("resolve s.toml --orders red.orders --json").json(0);
    assert_eq!(column(&first["units"], "at"), json!(["3,0", "3,1", "3,2"]));
    assert_eq!([&first["owners"]["3,0"], &first["owners"]["3,1"], &first["owners"]["4,0"]], ["red", "red", "blue"]);
    assert_eq!(column(&first["orders"], "line"), json!([2, 3, 4, 5]));

    let second = shell.run("resolve s.toml --orders red.orders --orders second --json").json(0);
    assert_eq!(
        (&second["turns"], column(&second["orders"], "outcome")),
        (&json!(2), json!(["OUTCOME_REFUSED", "OUTCOME_PARTIAL"]))
    );
    assert!(shell.run("resolve s.toml").expect(0).out.starts_with("Played 1 turn."));
}

#[test]
fn refused_orders_leave_the_hash_as_it_was() {
    let shell = crossing();
    shell.write("bad.orders", "1 go n\n2 go s\n3 load 1\n3 unload 2\n2 attack 1,1\n1 split a infantry=99\n7 hold");
    let (refused, idle) =
        (shell.run("resolve s.toml --orders bad.orders --json").json(0), shell.run("resolve s.toml --json").json(0));
    assert_eq!(column(&refused["orders"], "outcome"), json!(vec!["OUTCOME_REFUSED"; 7]));
    assert_eq!(refused["hash"], idle["hash"]);
}

#[test]
fn test_runs_cases_and_names_the_line_of_a_failure() {
    let shell = Shell::new();
    let case =
        |at| format!("says = \"A march.\"\nturn = [{{ orders = \"1 1\", expect.units.1.at = \"{at}\" }}]\n{PLAINS}");
    shell.write("cases/good.toml", case("1,0"));
    shell.write("cases/scenario.toml", PLAINS);
    assert_eq!(shell.run("test cases").expect(0).out, "1 passed, 0 failed\n");
    shell.write("cases/wrong.toml", case("1,2"));
    shell.run("test cases").fails_with("wrong.toml:2: units.1.at: expected `1,2`, but found `1,0`.");
}

#[test]
fn generated_and_imported_worlds_can_be_simulated_and_drawn() {
    let shell = Shell::new();
    shell.write(
        "m.map",
        format!("{0}{0}Gg, 1 Kh, Gg, Gg, Hh, Gg, Gg, 2 Kh, Gg\n{0}{0}", "Gg, Gg, Gg, Gg^Fp, Gg, Gg, Gg, Gg, Gg\n"),
    );
    for ruleset in ["peoples-tactics", "medokh"] {
        let generate =
            format!("generate --ruleset {ruleset} --size 24x16 --factions 3 --units 30 --seed 5 -o s.toml --json");
        for (command, places) in
            [(generate, 24 * 16), (format!("import m.map --ruleset {ruleset} -o s.toml --json"), 7 * 3)]
        {
            assert_eq!(shell.run(&command).json(0)["places"], places);
            let played = shell.run("simulate s.toml --turns 3 --json").json(0);
            assert_eq!(
                (&played["turns"], &played),
                (&json!(3), &shell.run("simulate s.toml --turns 3 --json").json(0))
            );
            shell.run("render s.toml -o s.svg").expect(0);
            assert!(shell.read("s.svg").contains("<svg"));
        }
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let shell = Shell::new();
    shell.write("s.toml", PLAINS.replace("Старая гвардия", "\\u001b[2J\\nГвардия"));
    let out = shell.run("resolve s.toml").expect(0).out;
    assert!(out.contains("\u{fffd}[2J\u{fffd}Гвардия") && !out.contains('\u{1b}'), "{out}");
}
