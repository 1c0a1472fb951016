//! A turn that waits: on a player's retreat, and on a battle that is fought on the table.

use serde_json::json;

use crate::offline::column;
use crate::rig::{BORDER, Shell};

/// A campaign in which France has ordered its march, and the seats' tokens.
fn invasion(options: &str) -> (Shell, Vec<String>) {
    let shell = Shell::with_server();
    shell.write("o", "1 move poland");
    let seats = shell.create(BORDER, options);
    shell.run_as(&seats[0], "orders submit c o").expect(0);
    (shell, seats)
}

#[test]
fn a_turn_waits_across_restarts_for_a_retreat_and_then_for_the_table() {
    let (mut shell, seats) = invasion("");
    let [france, russia, austria] = &seats[..] else { unreachable!() };
    let asked = shell.host("campaign resolve c --json").json(0);
    assert_eq!((&asked["state"], &asked["hash"]), (&json!("CAMPAIGN_STATE_WAITING"), &json!(null)));
    assert_eq!(column(&asked["questions"], "choices"), json!([["stand", "lithuania"]]));

    shell.up = None;
    shell.start("");
    assert_eq!(shell.host("campaign resolve c --json").json(0), asked);
    assert_eq!(shell.run_as(france, "questions c --json").json(0), json!({"turn": 1}));
    assert_eq!(shell.run_as(france, "view c --json").json(0)["units"][0]["at"], "warsaw");
    shell.run_as(france, "orders submit c o").fails_with("TURN_WAITING");
    shell.run_as(france, "answer c 1-retreat-2 lithuania").fails_with("UNKNOWN_QUESTION");
    shell.run_as(russia, "answer c 1-retreat-2 warsaw").fails_with("stand, lithuania");
    shell.run_as(russia, "answer c 1-retreat-2 stand").expect(0);

    shell.up = None;
    shell.start("");
    let sheet = shell.run_as(france, "battle sheet c poland --json").json(0);
    assert_eq!(sheet["sheet"]["defenders"][0]["troops"], json!({"infantry": 8}));
    assert_eq!(shell.run_as(russia, "battle sheet c 1-battle-poland --json").json(0)["sheet"], sheet["sheet"]);
    shell.run_as(austria, "battle sheet c poland").fails_with("no battle `poland`");
    shell.run_as(france, "answer c 1-battle-poland winner=france").fails_with("NOT_ALLOWED");
    shell.host("answer c 1-battle-poland winner=france 2:infantry=9").fails_with("BAD_ANSWER");
    let result = "1-battle-poland winner=france 1:infantry=2 2:infantry=5 retreat=lithuania";
    assert_eq!(shell.host(&format!("answer c {result} --json")).json(0)["state"], "CAMPAIGN_STATE_OPEN");

    shell.write("a", format!("1-retreat-2 stand  # they fight\n{result}"));
    let offline = shell.run("resolve c.toml --orders o --answers a --json").json(0);
    assert_eq!(shell.host("campaign status c --json").json(0)["hash"], offline["hash"]);
    assert_eq!(column(&offline["units"], "at"), json!(["poland", "lithuania", "lithuania", "vienna"]));
    assert_eq!(
        column(&offline["units"], "troops"),
        json!([{"infantry": 7}, {"infantry": 3}, {"infantry": 1}, {"infantry": 1}])
    );
    shell.write("a", "1-retreat-22 lithuania");
    assert!(shell.run("resolve c.toml --orders o --answers a").expect(0).err.contains("`1-retreat-2` has no answer"));
    shell.write("a", "\n1-battle-poland winner=austria");
    shell.run("resolve c.toml --orders o --answers a").fails_with("a:2: `austria` is not in this battle.");
}

#[test]
fn defaults_give_what_offline_play_gives_with_no_answers() {
    for (options, resolve) in [("", "--defaults"), ("--table-above 17 --bot russia", "")] {
        let (shell, _) = invasion(options);
        let hosted = shell.host(&format!("campaign resolve c {resolve} --json")).json(0);
        assert_eq!(hosted["state"], "CAMPAIGN_STATE_OPEN");
        if options.is_empty() {
            let offline = shell.run("resolve c.toml --orders o --json").json(0);
            assert_eq!(column(&offline["questions"], "id"), json!(["1-retreat-2", "1-battle-poland"]));
            assert_eq!(hosted["hash"], offline["hash"]);
        }
    }
}
