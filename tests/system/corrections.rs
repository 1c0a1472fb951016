//! Reviews, re-runs, edits, new rules and messages. Offline play says what each must come to.

use std::collections::BTreeSet;

use daymarch_formats::games::GAMES;
use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{BORDER, CROSSING, CROSSING_ORDERS, PLAINS, Ran, Script, Shell};

/// The hash of the campaign's scenario after these turns.
fn offline(shell: &Shell, turns: &[&str]) -> Value {
    let files = turns.iter().enumerate().map(|(turn, orders)| {
        shell.write(&format!("{turn}.orders"), orders);
        format!(" --orders {turn}.orders")
    });
    shell.run(&format!("resolve c.toml --json{}", files.collect::<String>())).json(0)["hash"].take()
}

fn rerun(shell: &Shell, orders: &str, more: &str) -> Value {
    shell.write("mended", orders);
    shell.host(&format!("campaign rerun c mended --json {more}")).json(0)
}

fn edit(shell: &Shell, edits: &str) -> Ran {
    shell.write("e", edits);
    shell.host("campaign edit c e --json")
}

#[test]
fn in_every_game_a_rerun_gives_what_the_mended_orders_would_have() {
    for game in GAMES.iter() {
        let (shell, script) = (Shell::with_server(), Script::of(game, 5, 3));
        let seats = shell.create(&script.scenario, "--table-above 1000000");
        let texts: Vec<_> = script.turns.iter().map(|turn| turn.orders.concat()).collect();
        // In the second turn the first faction's file is cut short after its first order.
        let (whole, others) = script.turns[1].orders.split_first().unwrap();
        let cut: String = whole.lines().take(3).map(|line| format!("{line}\n")).collect();
        for orders in [&texts[0], &(cut + &others.concat())] {
            shell.write("o", orders);
            shell.host("orders submit c o");
            shell.host("campaign resolve c --defaults").expect(0);
        }
        assert_ne!(shell.status()["hash"], script.turns[1].hash, "{}", game.id);

        let again = rerun(&shell, whole, "");
        shell.host("campaign resolve c --turn 2").expect(0);
        if again["state"] == "CAMPAIGN_STATE_WAITING" {
            shell.host("campaign resolve c --defaults").expect(0);
        } else {
            assert!(again["changes"].is_array() && again["orders"].is_array(), "{}: {again}", game.id);
        }
        assert_eq!(shell.status()["hash"], script.turns[1].hash, "{}", game.id);
        let revised =
            |turn| shell.run_as(&seats[1], &format!("report c --turn {turn} --json")).json(0)["revised"].take();
        assert_eq!([revised(1), revised(2)], [json!(null), json!(true)]);

        shell.write("o", &texts[2]);
        shell.host("orders submit c o");
        assert_eq!(
            shell.host("campaign resolve c --defaults --json").json(0)["hash"],
            script.turns[2].hash,
            "{}",
            game.id
        );
        shell.host("campaign verify c").expect(0);
    }
}

#[test]
fn a_rerun_leaves_unrelated_dice_shows_the_difference_and_checks_the_next_turns_orders_again() {
    let shell = Shell::with_server();
    let seats = shell.create(PLAINS, "");
    shell.host("campaign rerun c").fails_with("No turn has been played");
    shell.submit(&seats[0], "1 3 2 3 2\n2 split a regiment=1").expect(0);
    shell.host("campaign resolve c").expect(0);
    let battles = || {
        let mut events = shell.run_as(&seats[1], "report c --json").json(0)["events"].take();
        events.as_array_mut().unwrap().extract_if(.., |event| event["battle"].is_object()).collect::<Vec<_>>()
    };
    let fought = battles();
    shell.submit(&seats[0], "2-a 1\n2 1").expect(0);

    shell.write("mended", "faction red\n2 mvoe 0,2");
    shell.host("campaign rerun c mended").fails_with("mended:2: `mvoe` is not an order");
    for (futile, why) in
        [("faction red\n22 4", "mended:2: Faction red has no unit 22"), ("faction red", "has no orders")]
    {
        shell.write("mended", futile);
        shell.host("campaign rerun c mended").fails_with(why);
    }
    let (before, tried) = (shell.status()["hash"].take(), rerun(&shell, "faction red\n2 4", "--amend --check"));
    assert_eq!(shell.status()["hash"], before);
    let again = rerun(&shell, "turn 1\nfaction red\n2 4", "--amend");
    assert_eq!(again["changes"], tried["changes"]);
    assert_eq!(again["hash"], offline(&shell, &["1 3 2 3 2\n2 4"]));
    assert_eq!((fought.len(), battles()), (1, fought));
    let units: Vec<_> = again["changes"].as_array().unwrap().iter().map(|change| &change["unit"]).collect();
    let places: Vec<_> =
        units.iter().map(|unit| json!([unit["before"]["id"], unit["before"]["at"], unit["after"]["at"]])).collect();
    assert_eq!(json!(places), json!([["2", "0,1", "0,2"], ["2-a", "0,1", null]]));
    assert_eq!(
        (column(&again["orders"], "text"), column(&again["dropped"], "text")),
        (json!(["2 4"]), json!(["2-a 1"]))
    );
    assert_eq!(shell.status()["seats"][0]["attendance"], "ATTENDANCE_IN_ERROR");

    assert_eq!(shell.host("campaign resolve c --json").json(0)["hash"], offline(&shell, &["1 3 2 3 2\n2 4", "2 1"]));
    shell.submit(&seats[0], "2 4").expect(0);
    assert_eq!(column(&edit(&shell, "remove unit 2").json(0)["dropped"], "reason"), json!(["UNKNOWN_UNIT"]));
    shell.host("campaign rerun c").fails_with("has had live orders or edits");
    shell.host("campaign verify c").expect(0);
}

#[test]
fn a_rerun_that_would_undo_an_edit_or_a_live_order_changes_nothing() {
    let shell = Shell::with_server();
    let seats = shell.create(CROSSING, "");
    shell.submit(&seats[0], "2 split a infantry=5").expect(0);
    edit(&shell, "unit 2-a at 1,1").expect(0);
    let hash = shell.host("campaign resolve c --json").json(0)["hash"].take();
    shell.write("mended", "faction red\n2 hold");
    shell.host("campaign rerun c mended").fails_with("An edit of that turn would no longer apply");
    assert_eq!(shell.status()["hash"], hash);

    shell.submit(&seats[0], "2-a go n").expect(0);
    shell.host("campaign rerun c").fails_with("has had live orders or edits");
    shell.host("campaign resolve c").expect(0);
    shell.host("campaign verify c").expect(0);
}

#[test]
fn a_rerun_keeps_the_answers_to_the_same_questions_and_asks_the_others() {
    let shell = Shell::with_server();
    let seats = shell.create(BORDER, "");
    shell.submit(&seats[0], "1 move poland").expect(0);
    shell.host("campaign resolve c").expect(0);
    shell.run_as(&seats[1], "answer c 1-retreat-2 stand").expect(0);
    shell.host("answer c 1-battle-poland winner=france 2:infantry=5").expect(0);

    let same = rerun(&shell, "faction austria\nstance france allied", "");
    assert_eq!((&same["state"], same["changes"].as_array().unwrap().len()), (&json!("CAMPAIGN_STATE_OPEN"), 1));
    assert_eq!(same["changes"][0]["faction"]["after"]["stances"], json!({"france": "allied"}));
    let hash = shell.status()["hash"].take();

    // With other forces it is another battle, though its id is the same.
    let asked = rerun(&shell, "faction france\n1 split a infantry=1\n1 move poland", "");
    assert_eq!((&asked["state"], &asked["turn"]), (&json!("CAMPAIGN_STATE_WAITING"), &json!(1)));
    shell.submit(&seats[2], "4 hold").fails_with("TURN_WAITING");
    assert_eq!(shell.host("campaign discard c --json").json(0)["state"], "CAMPAIGN_STATE_OPEN");
    assert_eq!(shell.status()["hash"], hash);

    assert_eq!(
        column(&shell.host("campaign rerun c --ask-again --json").json(0)["questions"], "id"),
        json!(["1-retreat-2"])
    );
    assert_eq!(shell.run_as(&seats[1], "answer c 1-retreat-2 lithuania --json").json(0)["turn"], 1);
    assert_eq!(shell.host("view c --json").json(0)["units"][1]["at"], "lithuania");
    shell.host("campaign verify c").expect(0);
}

#[test]
fn nobody_sees_a_turn_until_it_has_been_reviewed_and_published() {
    let mut shell = Shell::with_server();
    let seats = shell.create(PLAINS, "--review --resolve-when-ready");
    shell.submit(&seats[0], "1 3 2 3 2").expect(0);
    let before = shell.run_as(&seats[0], "view c --json").json(0);
    seats.iter().for_each(|seat| _ = shell.run_as(seat, "ready c").expect(0));
    shell.up = None;
    shell.start("");

    assert_eq!(shell.host("campaign resolve c --json").json(0), json!({"turn": 1, "state": "CAMPAIGN_STATE_REVIEW"}));
    assert_eq!(shell.run_as(&seats[0], "view c --json").json(0), before);
    shell.submit(&seats[0], "1 hold").fails_with("review");
    let review = shell.host("campaign review c --json").json(0);
    assert_eq!((&review["hash"], column(&review["battles"], "at")), (&offline(&shell, &["1 3 2 3 2"]), json!(["6,1"])));

    assert_eq!(shell.host("campaign discard c --json").json(0)["state"], "CAMPAIGN_STATE_PAUSED");
    shell.host("campaign publish c").fails_with("No turn is under review");
    shell.submit(&seats[1], "77 1").expect(0);
    assert_eq!(shell.host("campaign resume c --json").json(0)["state"], "CAMPAIGN_STATE_REVIEW");
    assert_eq!(rerun(&shell, "faction red\n1 1", "")["state"], "CAMPAIGN_STATE_REVIEW");
    assert_eq!(shell.run_as(&seats[0], "view c --json").json(0), before);

    // A re-run that is refused or discarded leaves the one before it under review.
    shell.write("mended", "faction red\n9 hold");
    shell.host("campaign rerun c mended").fails_with("no unit 9");
    rerun(&shell, "faction red\n1 hold", "");
    assert_eq!(shell.host("campaign discard c --json").json(0)["state"], "CAMPAIGN_STATE_REVIEW");
    assert_eq!(shell.host("campaign publish c --json").json(0)["hash"], offline(&shell, &["1 1\n77 1"]));
    let report = shell.run_as(&seats[0], "report c --json").json(0);
    assert_eq!(
        (&report["turn"], &report["revised"], &report["units"][0]["at"]),
        (&json!(1), &json!(null), &json!("1,0"))
    );
    rerun(&shell, "faction red\n1 4", "");
    assert_eq!(shell.run_as(&seats[0], "report c --json").json(0), report);
    assert_eq!(shell.host("campaign publish c --json").json(0)["hash"], offline(&shell, &["1 4\n77 1"]));
    shell.host("campaign verify c").expect(0);
}

#[test]
fn edits_are_made_whole_or_not_at_all_and_cargo_shares_its_carriers_fate() {
    let shell = Shell::with_server();
    let red = shell.create(CROSSING, "").remove(0);
    shell.submit(&red, "3 load 2").expect(0);
    let units = || shell.host("view c --json").json(0)["units"].take();
    let before = units();

    let refused = edit(&shell, "unit 3 at 4,2\nunit 9 at 0,0\nplace 0,0 terrain forrest").expect(1).err;
    assert!(refused.contains("e:2:") && refused.contains("e:3:") && refused.contains("`forest`"), "{refused}");
    shell.write("e", "unit 3 at 4,2");
    shell.host("campaign edit c e --check").expect(0);
    assert_eq!(units(), before);

    shell.host("campaign edit c e").expect(0);
    assert_eq!(column(&units(), "at"), json!(["0,0", "4,2", "4,2"]));
    edit(&shell, "remove unit 3").expect(0);
    assert_eq!(column(&units(), "id"), json!(["1"]));
    shell.host("campaign resolve c").expect(0);
    shell.host("campaign verify c").expect(0);
}

#[test]
fn a_faction_that_joins_mid_game_gets_a_seat_a_go_and_reports() {
    let shell = Shell::with_server();
    let seats = shell.create(CROSSING, "");
    shell.submit(&seats[0], CROSSING_ORDERS).expect(0);
    shell.host("campaign resolve c").expect(0);
    let added =
        edit(&shell, "add faction green stance blue war\nadd unit 40 faction green at 4,0 troops infantry=5").json(0);
    let green = added["seats"][0]["token"].as_str().unwrap();
    assert_eq!(shell.run_as(green, "view c --json").json(0)["units"][3]["id"], "40");
    assert_eq!(shell.run_as(green, "report c --json").json(0)["units"][3]["id"], "40");

    seats.iter().for_each(|seat| _ = shell.run_as(seat, "ready c").expect(0));
    shell.submit(green, "40 go s").expect(0);
    assert_eq!(shell.run_as(green, "ready c --json").json(0)["openTurn"], 3);
    assert_eq!(shell.run_as(green, "report c --json").json(0)["orders"][0]["endsAt"], "4,1");
    rerun(&shell, "faction green\n40 hold", "");
    assert_eq!(column(&shell.status()["seats"], "id"), json!(["red", "blue", "green"]));
    shell.run_as(green, "report c --turn 0").fails_with("joined after turn 0");
    shell.host("campaign verify c").expect(0);
}

#[test]
fn a_ruleset_holds_from_its_turn_on_and_a_message_reaches_only_its_faction() {
    let shell = Shell::with_server();
    let seats = shell.create(PLAINS, "");
    let points = || shell.host("view c --json").json(0)["units"][0]["points"].take();
    shell.host("campaign revise c old-world").fails_with("sealed");
    shell.write("slow.toml", "id = 'slow'\nextends = 'medokh'\ntroops.regiment.moves = 9\ntroops.levy = { element = 'land', moves = 9, price = 1 }");
    shell.host("campaign revise c slow.toml --from-turn 3").expect(0);
    shell.host("campaign revise c --withdraw --from-turn 3").expect(0);
    shell.host("campaign revise c slow.toml --from-turn 2").expect(0);
    shell.host("campaign message c The~roads~are~mud. --to red").expect(0);
    assert_eq!((points(), shell.status()["newRulesFrom"].take()), (json!(20.0), json!([2])));
    assert!(shell.run_as(&seats[0], "report c").expect(0).out.contains("The roads are mud."));

    shell.host("campaign resolve c").expect(0);
    assert_eq!((points(), shell.status()["ruleset"].take()), (json!(9.0), json!("slow")));
    assert_eq!(shell.run_as(&seats[1], "campaign rules c --json").json(0)["id"], "slow");
    shell.host("campaign revise c slow.toml --from-turn 1").fails_with("has been played");
    shell.submit(&seats[1], "build 11,1 levy=1").expect(0);
    assert_eq!(rerun(&shell, "faction red\n1 3 2 3 2", "")["dropped"], json!(null), "the new rules still have levies");
    assert_eq!((points(), shell.status()["hash"].take()), (json!(9.0), offline(&shell, &["1 3 2 3 2"])));
    shell.host("campaign resolve c").expect(0);
    shell.host("campaign verify c").expect(0);

    let told = |seat: usize, turn: u32| {
        shell.run_as(&seats[seat], &format!("report c --turn {turn}")).expect(0).out.contains("mud")
    };
    assert_eq!([told(0, 0), told(0, 1), told(0, 2), told(1, 1)], [false, true, false, false]);
}

#[test]
fn mended_live_orders_keep_their_places_among_those_of_other_factions() {
    let shell = Shell::with_server();
    let rival = r#"unit = [{ id = "9", faction = "blue", at = "1,0", troops = { infantry = 1 } },"#;
    let seats = shell.create(&CROSSING.replace("unit = [", rival), "--goes together");
    // Red's second order needs blue to have left the way.
    for (seat, order) in [(0, "3 load 2"), (1, "9 go ne"), (0, "1 go se")] {
        shell.submit(&seats[seat], order).expect(0);
    }
    let hash = shell.host("campaign resolve c --json").json(0)["hash"].take();
    assert_eq!(rerun(&shell, "faction red\n3 load 2\n1 go se", "")["hash"], hash);
    for mended in ["1 go se", "2 split a infantry=1\n3 load 2\n1 go se"] {
        let orders = rerun(&shell, &format!("faction red\n{mended}"), "")["orders"].take();
        assert_eq!(orders.as_array().unwrap().last().unwrap()["outcome"], "OUTCOME_DONE", "{orders}");
    }
}

#[test]
fn sealed_orders_that_are_entered_for_a_bot_stand() {
    let shell = Shell::with_server();
    shell.create(PLAINS, "--bot red");
    shell.write("o", "1 hold");
    shell.host("orders submit c o --as red").expect(0);
    shell.host("campaign resolve c").expect(0);
    let orders = shell.host("report c --as red --json").json(0)["orders"].take();
    let about = |unit: &str| {
        orders
            .as_array()
            .unwrap()
            .iter()
            .filter(|order| order["text"].as_str().unwrap().starts_with(unit))
            .map(|order| order["file"].as_str().unwrap())
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(json!([about("1 "), about("2 ")]), json!([["o"], ["bot"]]));
}

#[test]
fn a_review_has_every_place_that_the_turn_changes_as_publishing_leaves_it() {
    let shell = Shell::with_server();
    let seats = shell.create(&PLAINS.replace("C . . .", "C . C ."), "--review");
    shell.submit(&seats[0], "1 move 2,1").expect(0);
    let places = || shell.host("view c --json").json(0)["places"].as_array().unwrap().clone();
    let before = places();
    shell.host("campaign resolve c").expect(0);
    let review = shell.host("campaign review c --json").json(0);
    shell.host("campaign publish c").expect(0);
    let changed: Vec<_> = places().into_iter().filter(|place| !before.contains(place)).collect();
    assert_eq!((&review["places"], column(&review["places"], "id")), (&json!(changed), json!(["2,1"])));
}
