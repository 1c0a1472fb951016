//! `daymarch up` and the commands that call it, as game masters and players use them.

use daymarch_api::pieces::join;
use daymarch_api::v1::{self, LiftKind, Outcome, SubmitOrdersRequest, Viewport};
use daymarch_chassis::Service;
use serde_json::json;

use crate::offline::column;
use crate::rig::{Api, CROSSING, CROSSING_ORDERS, Embedded, Nats, PLAINS, Shell, eventually, reason, root};

#[test]
fn live_goes_come_in_sequence_and_the_game_master_waits_for_none() {
    let shell = Shell::with_server();
    let seats = shell.create(CROSSING, "");
    shell.write("red.orders", CROSSING_ORDERS);
    shell.write("blue.orders", "faction blue\nstance red war");

    assert_eq!(
        shell.run_as(&seats[1], "orders submit c blue.orders --json").json(1)["orders"][0]["reason"],
        "NOT_YOUR_GO"
    );
    shell.host("orders submit c blue.orders --as blue").fails_with("It is the go of red.");
    shell.run_as(&seats[1], "ready c").fails_with("NOT_YOUR_GO");
    assert!(shell.run_as(&seats[1], "orders check c blue.orders").expect(0).err.contains("it is the go of red"));
    shell.run_as(&seats[0], "orders submit c blue.orders").fails_with("you give the orders of red");
    shell.host("orders submit c blue.orders").expect(0);

    let checked = shell.run_as(&seats[0], "orders check c red.orders --json").json(0)["orders"].take();
    assert_eq!(shell.run_as(&seats[0], "orders submit c red.orders --json").json(0)["orders"], checked);
    let listed = shell.run_as(&seats[0], "orders show c --json").json(0)["orders"].take();
    assert_eq!((&listed[0]["reason"], json!(listed.as_array().unwrap()[1..])), (&json!("NOT_YOUR_FACTION"), checked));
    assert_eq!(shell.run_as(&seats[0], "ready c --json").json(0)["go"], "blue");
    assert_eq!(shell.host("ready c --as blue --json").json(0)["openTurn"], 2);

    shell.write("turn/1", "faction blue\nstance red war");
    shell.write("turn/2", CROSSING_ORDERS);
    let offline = shell.run("resolve c.toml --orders turn --json").json(0);
    assert_eq!(shell.host("campaign status c --json").json(0)["hash"], offline["hash"]);
    assert_eq!(shell.run_as(&seats[0], "report c --json").json(0)["units"], offline["units"]);
}

#[test]
fn factions_can_play_a_live_game_all_at_once() {
    let shell = Shell::with_server();
    let seats = shell.create(CROSSING, "--goes together");
    shell.write("blue.orders", "stance red war");
    shell.run_as(&seats[1], "orders submit c blue.orders").expect(0);
    seats.iter().for_each(|seat| _ = shell.run_as(seat, "ready c").expect(0));
    assert_eq!(shell.host("campaign status c --json").json(0)["turn"], 1);
}

#[test]
fn a_sealed_submission_replaces_the_last_one_unless_it_amends_or_has_no_valid_order() {
    let shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let submit = |text: &str, more: &str, code| {
        shell.write("o", text);
        shell.run_as(&red, &format!("orders submit c o --json {more}")).json(code)
    };
    let standing = || column(&shell.run_as(&red, "orders show c --json").json(0)["orders"], "text");

    let first = submit("1 split a regiment=2\n1-a 1\n2 4\n77 hold\n2 hodl", "", 1);
    assert_eq!(column(&first["orders"], "reason"), json!([null, null, null, "UNKNOWN_UNIT", "UNREADABLE"]));
    assert_eq!(first["orders"][0]["outcome"], "OUTCOME_ACCEPTED");
    for (text, more, code) in
        [("", "", 0), ("2 7 77", "", 1), ("2 7 77", "--amend", 1), ("turn 2\n2 1", "", 1), ("campaign d\n2 1", "", 1)]
    {
        submit(text, more, code);
        assert_eq!(standing(), json!(["1 split a regiment=2", "1-a 1", "2 4"]), "after {text}");
    }

    assert_eq!(column(&submit("1-A 4\n2 7 77", "--amend", 1)["dropped"], "text"), json!(["1-a 1"]));
    assert_eq!(standing(), json!(["1 split a regiment=2", "2 4", "1-A 4"]));
    // Without the split there is no 1-a to order.
    assert_eq!(column(&submit("1 hold", "--amend", 0)["dropped"], "text"), json!(["1 split a regiment=2", "1-A 4"]));
    assert_eq!(column(&submit("\"старая гвардия\" 4\n1 1", "", 0)["dropped"], "text"), json!(["2 4", "1 hold"]));
    assert_eq!(standing(), json!(["1 1"]));

    let played = shell.host("campaign resolve c --turn 1 --json").json(0);
    assert_eq!(shell.host("campaign resolve c --turn 1 --json").json(0), played);
    assert_eq!(played["hash"], shell.run("resolve c.toml --orders o --json").json(0)["hash"]);
    assert_eq!(shell.host("campaign status c --json").json(0)["turn"], 2);
    shell.host("campaign resolve c --turn 3").fails_with("turn 2 is open");

    let report = shell.run_as(&red, "report c").expect(0).out;
    assert!(
        ["Старая гвардия (1) reaches 1,0", "March report of Regiments (2), at 0,1"]
            .iter()
            .all(|words| report.contains(words)),
        "{report}"
    );
    assert_eq!(shell.host("report c --as red --turn 0 --json").json(0)["units"][0]["at"], "1,1");
    shell.run_as(&red, "report c --turn 2").fails_with("the latest report is 1");
}

#[test]
fn mistakes_get_a_clear_error_and_change_nothing() {
    let shell = Shell::with_server();
    let typos = (0..300)
        .map(|id| format!("{{ id = \"u{id}\", faction = \"red\", at = \"0,0\", troops = {{ regimnt = 1 }} }},\n"));
    shell.write("bad.toml", PLAINS.replace("unit = [\n", &format!("unit = [\n{}", typos.collect::<String>())));
    let refused = shell.host("campaign create bad.toml --name c").expect(1).err;
    assert_eq!((refused.lines().count(), refused), (300, shell.run("validate bad.toml").err));
    shell.write("s.toml", PLAINS);
    shell.host("campaign create s.toml --name c --bot blu").fails_with("Did you mean `blue`?");
    shell.host("campaign create s.toml --name c --goes together").fails_with("sealed orders");
    shell.host("campaign create s.toml --name ../c").fails_with("letters, digits and hyphens");
    assert_eq!(shell.host("campaign list").expect(0).out, "");

    assert!(shell.host("campaign create s.toml --name осень").expect(0).err.contains("fixes the seed"));
    shell.host("campaign create s.toml --name ОСЕНЬ").fails_with("NAME_TAKEN");
    shell.host("campaign status осен").fails_with("Did you mean `осень`?");
    shell.host("orders template осень").fails_with("--as FACTION");
    shell.host("report осень --as green").fails_with("UNKNOWN_FACTION");
    shell.write("o", "1 hold");
    shell.host("orders submit осень o").fails_with("o:1: Put a `faction` line");
    shell.run("campaign list").fails_with("DAYMARCH_TOKEN");
    shell.run("up --data data --listen 127.0.0.1:0").fails_with("another process is using it");
    shell.run("serve map --nats nats://127.0.0.1:1 --data d").fails_with("DAYMARCH_CLUSTER_SECRET");
}

#[test]
fn a_campaign_keeps_its_own_ruleset_and_bots_play_as_they_do_offline() {
    let (nats, mut shell) = (Nats::start(), Shell::new());
    shell.start(&format!("--nats {}", nats.url));
    let rules = std::fs::read_to_string(root().join("games/medokh/ruleset.toml")).unwrap();
    shell.write("rules/slow.toml", rules.replace("moves = 20", "moves = 9"));
    shell.create(&PLAINS.replace("\"medokh\"", "\"rules/slow.toml\""), "--bot red,blue");
    let offline = shell.run("simulate c.toml --turns 2 --json").json(0);

    shell.write("rules/slow.toml", "gone");
    shell.up.take().unwrap().terminate();
    shell.start("");
    assert_eq!(shell.host("view c --json").json(0)["units"][0]["points"], 9.0);
    shell.host("campaign resolve c").expect(0);
    assert_eq!(shell.host("campaign resolve c --json").json(0)["hash"], offline["hash"]);
}

#[test]
fn a_ruleset_that_extends_files_is_merged_before_it_is_sent() {
    let shell = Shell::with_server();
    let scenario = PLAINS.replace("\"medokh\"", "\"rules/own.toml\"");
    shell.write("rules/own.toml", "id = 'own'\nextends = 'slow.toml'");
    shell.write("rules/slow.toml", "id = 'slow'\nextends = 'medokh'\ntroops.regiment.moves = 9");
    shell.create(&scenario, "");
    assert_eq!(shell.host("view c --json").json(0)["units"][0]["points"], 9.0);

    shell.write("rules/slow.toml", "id = 'slow'\nextends = 'own.toml'");
    shell.host("campaign create c.toml --name d").fails_with("slow.toml:2: `extends` goes round in a loop");
}

#[test]
fn files_and_answers_larger_than_any_one_message_go_through() {
    let shell = Shell::with_server();
    shell.run("generate --ruleset medokh --size 200x200 --factions 2 --units 6000 --seed 1 -o big.toml").expect(0);
    let padding = "# padding\n".repeat(500_000);
    let seats = shell.create(&format!("seed = 1\n{}{padding}", shell.read("big.toml")), "");
    let units = shell.host("view c --json").json(0)["units"].take();
    let own = units.as_array().unwrap().iter().filter(|unit| unit["faction"] == units[0]["faction"]);
    let orders: String = own.map(|unit| format!("{} 1 2 3 4\n", unit["id"].as_str().unwrap())).collect();
    shell.write("o", orders.clone() + &padding);

    assert_eq!(
        shell.run_as(&seats[0], "orders submit c o --json").json(0)["orders"].as_array().unwrap().len(),
        orders.lines().count()
    );
    assert_eq!(
        shell.host("campaign resolve c --json").json(0)["hash"],
        shell.run("resolve c.toml --orders o --json").json(0)["hash"]
    );
    assert!(shell.run_as(&seats[0], "report c --json").json(0)["orders"].as_array().unwrap().len() >= 3000);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_can_find_legal_actions_and_give_structured_orders_once() {
    let services = Embedded::start().await;
    let host = services.host();
    let defended =
        CROSSING.replace("unit = [", r#"unit = [{ id = "9", faction = "blue", at = "3,1", troops = { truck = 1 } },"#);
    let red = host.with(&host.create(&defended).await.unwrap().0[0]);
    let offers = async || {
        let offers = red.manifest("3").await.unwrap().offers.into_iter();
        offers.map(|offer| (offer.kind(), offer.passenger, offer.places.join(" "))).collect::<Vec<_>>()
    };
    assert_eq!(offers().await, [(LiftKind::Load, "2".into(), "0,2".into())]);

    let order = |kind| v1::Order { unit: "3".into(), kind, ..Default::default() };
    let load = v1::order::Kind::Load(v1::order::Carry { passenger: "2".into(), to: String::new() });
    let sail = v1::order::Kind::Go(v1::order::Go { steps: vec!["se".into(), "ne".into()], pace: String::new() });
    let orders = vec![order(Some(load)), order(None), order(Some(sail))];
    let request =
        SubmitOrdersRequest { campaign: "c".into(), orders, request_id: "once".into(), turn: 1, ..Default::default() };
    let submit = async |request| join(red.turns().submit_orders(request).await?).await;
    let answer = submit(request.clone()).await.unwrap();
    assert_eq!(
        answer.orders.iter().map(v1::Verdict::outcome).collect::<Vec<_>>(),
        [Outcome::Done, Outcome::Refused, Outcome::Done]
    );
    assert_eq!(submit(request.clone()).await.unwrap(), answer);

    let shore = red.view(Some(Viewport { west: 2, north: 2, east: 2, south: 2 })).await.unwrap();
    assert_eq!(shore.units.iter().map(|unit| (&*unit.id, &*unit.aboard)).collect::<Vec<_>>(), [("2", "3"), ("3", "")]);
    assert_eq!(
        offers().await,
        [(LiftKind::Unload, "2".into(), "1,1 2,1".into()), (LiftKind::Assault, "2".into(), "3,1".into())]
    );
    assert_eq!(red.odds("2", "3,1").await.unwrap().win_chance, 1.0, "a truck does not fight");

    host.resolve(1).await.unwrap();
    assert_eq!(submit(request.clone()).await.unwrap(), answer);
    assert_eq!(reason(submit(SubmitOrdersRequest { request_id: "late".into(), ..request }).await), "WRONG_TURN");
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_lists_its_own_lines_only_and_live_orders_that_still_wait() {
    let mut services = Embedded::start().await;
    let host = services.host();
    let seats = host.create(CROSSING).await.unwrap().0;
    let (red, blue) = (host.with(&seats[0]), host.with(&seats[1]));
    let listed = async |seat: &Api| {
        let request = v1::ListOrdersRequest { campaign: "c".into(), ..Default::default() };
        let listed = join(seat.turns().list_orders(request).await.unwrap()).await.unwrap().orders;
        listed.iter().map(|verdict| (verdict.line, verdict.outcome())).collect::<Vec<_>>()
    };

    services.stop(Service::Movement).await;
    let submitting = tokio::spawn({
        let red = red.clone();
        async move { red.submit("1 go se\nfaction blue\nstance red allied\n9 mvoe 1,1").await }
    });
    eventually("the order to be recorded", async || (listed(&red).await == [(1, Outcome::Accepted)]).then_some(()))
        .await;
    assert_eq!(listed(&blue).await, []);

    services.resume(Service::Movement).await;
    submitting.await.unwrap().unwrap();
    assert_eq!(listed(&red).await, [(1, Outcome::Done), (3, Outcome::Refused), (4, Outcome::Refused)]);
    assert_eq!(listed(&blue).await, []);
    services.finish().await;
}

#[test]
fn an_amendment_knows_a_unit_by_name_or_id_and_can_be_checked_first() {
    let shell = Shell::with_server();
    let red =
        shell.create(&PLAINS.replace(r#"id = "red","#, r#"id = "red", values = { treasury = 30 },"#), "").remove(0);
    let amend = |verb: &str, text: &str| {
        shell.write("o", text);
        shell.run_as(&red, &format!("orders {verb} c o --amend --json")).json(0)
    };
    shell.submit(&red, "\"Старая гвардия\" split a regiment=2\n1-a 1\n2 4\nbuild 0,1 regiment=2").expect(0);
    let checked = amend("check", "1 hold");
    assert_eq!(column(&checked["dropped"], "text"), json!(["1-a 1"]));
    assert_eq!(checked["warnings"], json!(null), "2 is not idle, since its order is kept");
    assert_eq!(column(&amend("submit", "1 hold")["dropped"], "text"), json!(["1 split a regiment=2", "1-a 1"]));
    assert_eq!(column(&amend("submit", "build 0,1 regiment=1")["dropped"], "text"), json!(["build 0,1 regiment=2"]));
}
