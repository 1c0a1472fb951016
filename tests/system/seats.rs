//! Seats: replacing players, sharing a faction, watching, and game masters of one campaign.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::offline::column;
use crate::rig::{CROSSING, PLAINS, Shell, daymarch};

/// The token that a `seat` command prints.
fn token(shell: &Shell, command: &str) -> String {
    shell.host(&format!("seat {command} --json")).json(0)["seat"]["token"].as_str().unwrap().into()
}

#[test]
fn a_newcomer_inherits_the_factions_memory_and_orders_but_not_its_token_or_request_ids() {
    let shell = Shell::with_server();
    let old = shell.create(PLAINS, "").remove(0);
    shell.submit(&old, "2 1").expect(0);
    shell.host("campaign resolve c").expect(0);
    shell.write("o", "1 hold");
    shell.run_as(&old, "orders submit c o --request-id first").expect(0);
    let known = |token| ["report c --json", "orders show c --json"].map(|command| shell.run_as(token, command).json(0));
    let before = known(&old);

    let lost = token(&shell, "replace c red --request-id once");
    let new = token(&shell, "replace c red --request-id once");
    [&old, &lost].into_iter().for_each(|token| shell.run_as(token, "whoami").fails_with("BAD_TOKEN"));
    assert_eq!(known(&new), before);
    shell.write("o", "2 hold");
    assert_eq!(
        shell.run_as(&new, "orders submit c o --request-id first --json").json(0)["orders"][0]["text"],
        "2 hold"
    );

    // A repeat that comes after the seat has changed hands again takes nothing back.
    let newest = token(&shell, "replace c red");
    assert_eq!(shell.host("seat replace c red --request-id once --json").json(0)["seat"]["token"], json!(null));
    assert_eq!(shell.run_as(&newest, "whoami --json").json(0)["campaign"], "c");
}

#[test]
fn each_seat_of_a_faction_commands_its_own_units_and_replaces_only_its_own_orders() {
    let shell = Shell::with_server();
    let seats = shell.create(PLAINS, "--resolve-when-ready");
    let (first, guard) = (&seats[0], &token(&shell, "invite c guard --faction red --units 1"));
    let reasons = |token, text| column(&shell.submit(token, text).json(1)["orders"], "reason");
    let standing = || column(&shell.run_as(guard, "orders show c --json").json(0)["orders"], "text");

    let theirs = "NOT_YOUR_UNIT";
    let mixed = "\"Старая гвардия\" split a regiment=2\n1-a 1\n2 4\n1 merge 2\nstance blue allied";
    assert_eq!(reasons(guard, mixed), json!([null, null, theirs, theirs, theirs]));
    assert_eq!(reasons(first, "2 1\n1-a 4\n\"старая гвардия\" 4"), json!([null, theirs, theirs]));
    shell.submit(first, "2 4").expect(0);
    assert_eq!(standing(), json!(["1 split a regiment=2", "1-a 1", "2 4"]));
    shell.write("o", "2 4");
    shell.run_as(guard, "orders check c o").fails_with("not among this seat's units");

    shell.write("o", "2 pursue 1-a");
    shell.run_as(first, "orders check c o").expect(0);
    assert_eq!(shell.run_as(guard, "actions c --json").json(0)["actions"], json!(null));
    shell.host("seat invite c rival --faction red --units 1").fails_with("commanded by guard");
    shell.host("seat invite c rival --faction red --units 77").fails_with("red has no unit `77`");
    shell.host("seat invite c Blue --game-master").fails_with("cannot be a new seat");
    shell.host("seat remove c red").fails_with("keeps its first seat");
    shell.host("seat revoke c gaurd").fails_with("Did you mean `guard`?");
    assert_eq!(
        column(&shell.run_as(&seats[1], "campaign status c --json").json(0)["seats"], "id"),
        json!(["red", "blue"])
    );

    seats.iter().for_each(|seat| _ = shell.run_as(seat, "ready c").expect(0));
    assert_eq!(shell.run_as(guard, "ready c --json").json(0)["openTurn"], 2);
    shell.submit(guard, "1-a hold").expect(0);
    shell.host("seat remove c guard").expect(0);
    assert_eq!(column(&shell.submit(first, "1 hold").json(0)["dropped"], "text"), json!(["1-a hold"]));
}

#[test]
fn no_spelling_of_a_unit_reaches_past_its_seat() {
    let shell = Shell::with_server();
    let twins = PLAINS.replace("regiment = 3 }", "regiment = 3 }, name = \"Старая гвардия\"");
    let first = &shell.create(&twins, "").remove(0);
    let guard = &token(&shell, "invite c guard --faction red --units 1");
    shell.submit(first, "2 4").expect(0);
    shell.submit(guard, "\"1\" split a regiment=2\n\"1-a\" hold").expect(0);
    let refused = [
        (first, "\"1-a\" 4", "NOT_YOUR_UNIT"),
        (guard, "\"2-a\" 4", "NOT_YOUR_UNIT"),
        (first, "\"Старая гвардия\" 4", "AMBIGUOUS_NAME"),
        (first, "2 merge \"Старая гвардия\"", "AMBIGUOUS_NAME"),
        (first, "\"Молодая гвардия\" 4", "UNKNOWN_UNIT"),
    ];
    for (seat, order, reason) in refused {
        assert_eq!(shell.submit(seat, order).json(1)["orders"][0]["reason"], reason, "{order}");
    }
    let standing = column(&shell.run_as(first, "orders show c --json").json(0)["orders"], "text");
    assert_eq!(standing, json!(["2 4", "1 split a regiment=2", "1-a hold"]));
}

#[test]
fn a_go_waits_for_all_of_a_factions_players_and_a_bot_moves_only_its_seats_units() {
    let shell = Shell::with_server();
    // A reinforcement keeps Blue in the game, whatever the bot takes.
    let due = "unit = [{ id = 9, faction = 'blue', at = '4,0', troops.infantry = 1, arrives = 9 },";
    let red = shell.create(&CROSSING.replace("unit = [", due), "").remove(0);
    let army = token(&shell, "invite c army --faction red --units 1");
    assert_eq!(shell.run_as(&red, "ready c --json").json(0)["go"], "red");
    assert_eq!(shell.run_as(&army, "whoami --json").json(0)["seat"]["units"], json!(["1"]));

    shell.host("seat bot c army").expect(0);
    assert_eq!(shell.status()["go"], "blue");
    let played = column(&shell.run_as(&red, "orders show c --json").json(0)["orders"], "text");
    let played = played.as_array().unwrap();
    assert!(!played.is_empty() && played.iter().all(|text| text.as_str().unwrap().starts_with("1 ")), "{played:?}");
    token(&shell, "invite c navy --faction red --units 3");
    assert_eq!(shell.status()["go"], "blue", "the go never moves back");
    shell.host("seat revoke c blue").expect(0);
    assert_eq!(shell.status()["turn"], 2, "an open seat is not waited for");
}

#[test]
fn a_watcher_only_watches_and_a_game_master_runs_one_campaign() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    shell.host("campaign create c.toml --name other").expect(0);
    let (watcher, master) =
        (token(&shell, "invite c w --faction red --watcher"), token(&shell, "invite c gm --game-master"));

    assert_eq!(shell.run_as(&watcher, "view c --json").json(0), shell.run_as(&red, "view c --json").json(0));
    shell.submit(&watcher, "1 hold").fails_with("only watches");
    shell.run_as(&watcher, "ready c").fails_with("only watches");

    assert_eq!(shell.run_as(&master, "view c --json").json(0), shell.host("view c --json").json(0));
    assert_eq!(shell.run_as(&master, "view c --as red --json").json(0), shell.run_as(&red, "view c --json").json(0));
    shell.submit(&master, "faction blue\n77 1").expect(0);
    shell.run_as(&master, "campaign resolve c").expect(0);
    for command in ["campaign export c -o x", "campaign delete c", "campaign list", "campaign status other"] {
        shell.run_as(&master, command).fails_with("NOT_ALLOWED");
    }
    let audit = shell.run_as(&master, "campaign audit c --json").json(0)["entries"].take();
    assert_eq!(
        column(&audit, "action"),
        json!(["create", "invite-seat", "invite-seat", "act-as", "enter-orders", "resolve"])
    );
    assert_eq!(column(&audit, "actor"), json!(["host", "host", "host", "gm", "gm", "gm"]));
    assert_eq!(audit[4]["detail"], "blue: 77 1");
}

#[test]
fn a_change_for_another_turn_or_revision_is_refused_and_rivals_do_not_raise_the_revision() {
    let shell = Shell::with_server();
    let seats = shell.create(PLAINS, "");
    shell.write("o", "1 hold");
    let submit = |more: &str| shell.run_as(&seats[0], &format!("orders submit c o --json {more}"));
    shell.submit(&seats[1], "77 hold").expect(0);
    let first = submit("--if-revision 0 --if-turn 1 --request-id a").json(0);
    assert_eq!((&first["revision"], &submit("--if-revision 0 --request-id a").json(0)), (&json!("1"), &first));
    submit("--if-revision 0").fails_with("WRONG_REVISION");

    shell.host("campaign resolve c").expect(0);
    submit("--if-revision 1").fails_with("WRONG_REVISION");
    shell.host("campaign pause c --if-turn 1").fails_with("WRONG_TURN");
    let revision = shell.status()["revision"].take();
    shell.host(&format!("campaign pause c --if-revision {}", revision.as_str().unwrap())).expect(0);
}

#[test]
fn orders_are_for_the_turn_in_which_the_command_began() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let mut command = daymarch();
    command.args(["orders", "submit", "c", "-"]).env("DAYMARCH_SERVER", &shell.server).env("DAYMARCH_TOKEN", &red);
    let mut typing = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the command has begun to read.
    writeln!(typing.stdin.as_mut().unwrap(), "{}1 hold", "# thinking\n".repeat(20_000)).unwrap();
    shell.host("campaign resolve c").expect(0);

    let error = String::from_utf8(typing.wait_with_output().unwrap().stderr).unwrap();
    assert!(error.contains("WRONG_TURN"), "{error}");
    assert_eq!(shell.run_as(&red, "orders show c --json").json(0), json!({"turn": 2, "revision": "1"}));
}

#[test]
fn an_invitation_has_the_public_address_or_else_the_one_that_was_called() {
    let mut shell = Shell::with_server();
    shell.create(PLAINS, "");
    let link =
        |shell: &Shell| shell.host("seat replace c red").expect(0).out.split_whitespace().last().unwrap().to_owned();
    assert!(link(&shell).starts_with(&format!("{}/#campaign=c&token=", shell.server)));

    shell.up = None;
    shell.start("--public-url https://club.example/war/");
    let link = link(&shell);
    let token = link.strip_prefix("https://club.example/war/#campaign=c&token=").unwrap();
    assert_eq!(shell.run_as(token, "whoami --json").json(0)["seat"]["id"], "red");
    shell.run("up --listen 127.0.0.1:0 --public-url club.example").fails_with("cannot be the --public-url");
}

#[test]
fn nobody_is_missing_before_their_go_or_after_the_end() {
    let shell = Shell::with_server();
    let seats = shell.create(CROSSING, "");
    let missing = || {
        let seats = shell.host("campaign status c --json").json(0)["seats"].take();
        [0, 1].map(|seat| seats[seat]["attendance"] == "ATTENDANCE_MISSING")
    };
    assert_eq!(missing(), [true, false]);
    assert!(shell.host("campaign status c").expect(0).out.contains("its go is to come"));
    shell.run_as(&seats[0], "ready c").expect(0);
    assert_eq!(missing(), [false, true]);
    shell.host("campaign end c").expect(0);
    assert_eq!(missing(), [false, false]);
    let text = shell.host("campaign status c").expect(0).out;
    assert!(!text.contains("not ready") && !text.contains("ready\n"), "{text}");
}
