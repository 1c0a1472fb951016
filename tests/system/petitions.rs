//! Petitions: filing them with orders, the game master's rolls and rulings, and the reminders.

use daymarch_engine::Dice;
use daymarch_engine::model::Throw;
use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{BORDER, CROSSING, Club, Curl, Shell, json_file};

const BRIDGE: &str = "Burn the \"Old\" bridge, #2 *tonight*";

async fn submit(seat: &Curl, text: &str) -> Value {
    seat.must("SubmitOrders", json!({"file": json_file(text)})).await["orders"].take()
}

async fn listed(caller: &Curl, field: &str) -> Value {
    column(&caller.must("ListPetitions", json!({})).await["petitions"], field)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_petition_replaces_no_orders_counts_once_and_is_not_filed_by_a_check() {
    let club = Club::start(json!({})).await;
    let [france, russia] = club.seats();
    let orders = format!("petition {BRIDGE}\n1 move poland\npetition attack lithuania");
    let checked = france.must("CheckOrders", json!({"file": json_file(&orders)})).await;
    assert_eq!(column(&checked["orders"], "reason"), json!(["FOR_GAME_MASTER", null, "FOR_GAME_MASTER"]));
    assert_eq!(listed(&club.host, "id").await, json!([]));

    let verdicts = submit(&france, &orders).await;
    assert_eq!(column(&verdicts, "line"), json!([1, 2, 3]));
    assert_eq!(column(&verdicts, "outcome"), json!(vec!["OUTCOME_ACCEPTED"; 3]));
    submit(&france, &orders).await;
    submit(&france, &format!("PETITION: {BRIDGE}\npetition Bribe them")).await;
    submit(&russia, "petition Bribe them").await;
    assert_eq!(column(&france.must("ListOrders", json!({})).await["orders"], "text"), json!(["1 move poland"]));
    assert_eq!(listed(&france, "text").await, json!([BRIDGE, "attack lithuania", "Bribe them"]));
    assert_eq!(listed(&club.host, "id").await, json!(["france-1", "france-2", "france-3", "russia-1"]));
    assert_eq!(russia.status().await["seats"][1]["attendance"], "ATTENDANCE_MISSING");

    for id in ["france-1", "france-9"] {
        assert_eq!(russia.refusal("WithdrawPetition", json!({"petition": id})).await, "UNKNOWN_PETITION");
    }
    france.must("WithdrawPetition", json!({"petition": "FRANCE-2"})).await;
    assert_eq!(submit(&france, &orders).await[2]["message"], "It repeats petition france-2, which stays withdrawn.");
    let too_late = json!({"petition": "france-2", "text": "No."});
    assert_eq!(club.host.refusal("RuleOnPetition", too_late).await, "WRONG_STATE");

    let many: String = (0..20).map(|number| format!("petition Number {number}\n")).collect();
    let verdicts = submit(&russia, &format!("{many}2 hold")).await;
    assert_eq!(
        [18, 19, 20].map(|line| verdicts[line]["reason"].clone()),
        [json!("FOR_GAME_MASTER"), json!("TOO_MANY_PETITIONS"), Value::Null]
    );
    assert_eq!(russia.refusal("SubmitPetition", json!({"text": "One more"})).await, "TOO_LARGE");
    club.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn in_a_live_game_it_needs_no_go() {
    let club = Club::playing(CROSSING, json!({})).await;
    let [red, blue] = club.seats();
    assert_eq!(red.status().await["go"], "red");
    assert_eq!(column(&submit(&red, "1 hold\npetition Dig in").await, "reason"), json!([null, "FOR_GAME_MASTER"]));
    submit(&blue, "petition Alone").await;
    let early = submit(&blue, "stance red war\npetition With an order").await;
    assert_eq!(column(&early, "reason"), json!(["NOT_YOUR_GO", "FOR_GAME_MASTER"]));
    submit(&club.host, "faction blue\npetition By mail").await;
    assert_eq!(listed(&club.host, "text").await, json!(["Dig in", "Alone", "With an order", "By mail"]));
    assert_eq!(listed(&blue, "seat").await, json!(["blue", "blue", "host"]));
    club.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_unit_called_petition_takes_its_orders_on_a_server_and_offline() {
    let scenario = BORDER.replace(r#"id = "1""#, r#"id = "petition""#);
    let club = Club::playing(&scenario, json!({})).await;
    let [france, russia] = club.seats();
    submit(&france, "petition move poland\npetition for more men").await;
    submit(&russia, "petition move poland").await;
    assert_eq!(column(&club.host.must("ListOrders", json!({})).await["orders"], "faction"), json!(["france"]));
    assert_eq!(listed(&club.host, "text").await, json!(["for more men", "move poland"]));
    club.services.finish().await;

    let shell = Shell::new();
    shell.write("orders", "petition hold\npetition for more men");
    for (scenario, first) in [(scenario.as_str(), Value::Null), (BORDER, json!("FOR_GAME_MASTER"))] {
        shell.write("c.toml", scenario);
        let verdicts = shell.run("resolve c.toml --orders orders --json").json(0)["orders"].take();
        assert_eq!(column(&verdicts, "reason"), json!([first, "FOR_GAME_MASTER"]));
        assert!(verdicts[1]["message"].as_str().unwrap().contains("for a game master"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ruling_comes_with_its_roll_and_its_edits_or_not_at_all_and_replays() {
    let club = Club::start(json!({})).await;
    let ([france, russia], host, shell) = (club.seats(), &club.host, club.services.shell());
    club.hook(&france, "/france", "PETITION_RULED", json!({})).await;
    club.hook(&russia, "/russia", "PETITION_RULED", json!({})).await;
    submit(&france, "1 hold\npetition Bribe <b>the garrison</b>").await;

    // The scenario's seed is 4.
    let throw = Throw { turn: 1, purpose: "petition", subject: "france-1", object: "2d6", attempt: 0 };
    let faces: Vec<_> = Dice::from_seed(4).stream(throw, 6).take(2).map(|face| face + 1).collect();
    let rolls = json!([{"dice": "2d6", "faces": faces, "total": faces[0] + faces[1]}]);
    assert_eq!(shell.host("petition roll c france-1 2d6 --json").json(0)["petition"]["rolls"], rolls);
    assert_eq!(listed(&france, "rolls").await, json!([null]));

    shell.write("bad", "remove unit 3\nremove unit 99");
    shell.host("ruling c france-1 Done --roll d20 --edits bad").fails_with("bad:2");
    shell.write("good", "remove unit 3\nremove unit 1");
    assert!(
        shell.host("ruling c france-1 Done --roll d20 --edits good --check").expect(0).out.contains("nothing changed")
    );
    assert_eq!(
        (listed(host, "state").await, listed(host, "rolls").await),
        (json!(["PETITION_STATE_OPEN"]), json!([rolls]))
    );
    let units = async || column(&host.must("GetView", json!({})).await["units"], "id");
    assert_eq!(units().await, json!(["1", "2", "3", "4"]));

    let rule = || shell.host("ruling c france-1 They~desert. --roll 2d6 --edits good --request-id r --json").json(0);
    let ruled = rule();
    assert_eq!((&ruled["petition"]["rolls"], column(&ruled["dropped"], "text")), (&rolls, json!(["1 hold"])));
    assert_eq!((rule(), units().await), (ruled, json!(["2", "4"])));
    shell.host("ruling c france-1 Again").fails_with("has been ruled on");
    assert_eq!(listed(&france, "edits").await, json!([null]));
    assert_eq!(club.receiver.wait_for("/france", 1).await[0].json()["data"], json!({"campaign": "c"}));
    assert!(club.is_untold(&russia, "/russia").await);

    host.must("ResolveTurn", json!({})).await;
    host.must("RerunTurn", json!({"file": json_file("faction russia\n2 hold\npetition Not now")})).await;
    assert_eq!((units().await, listed(host, "id").await), (json!(["2", "4"]), json!(["france-1"])));
    assert_eq!(host.must("VerifyCampaign", json!({})).await["verified"], true);
    let report = shell.run_as(&club.tokens[0], "report c").expect(0).out;
    let answer = format!(
        "ruling on france-1. Rolled 2d6: {} ({}, {})\n  > They desert.",
        faces[0] + faces[1],
        faces[0],
        faces[1]
    );
    assert!(report.contains("> Bribe <b>") && report.contains(&answer) && report.contains("can no longer"), "{report}");
    assert!(shell.run_as(&club.tokens[0], "report c --html").expect(0).out.contains("Bribe &lt;b&gt;"));
    assert!(!russia.must("GetReport", json!({})).await.to_string().contains("france-1"));
    let audit = host.must("ListAudit", json!({})).await.to_string();
    assert!(audit.matches("2d6").count() == 1 && !audit.contains("Bribe") && !audit.contains("desert"), "{audit}");
    club.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_game_master_is_reminded_of_open_petitions_and_rivals_are_not() {
    let club = Club::start(json!({"schedule": "every 1 day", "review": true})).await;
    let ([france, russia], host, shell) = (club.seats(), &club.host, club.services.shell());
    for (owner, path) in [(host, "host"), (&russia, "russia")] {
        club.hook(owner, &format!("/{path}/new"), "PETITION_SUBMITTED", json!({})).await;
        club.hook(owner, &format!("/{path}/near"), "DEADLINE_NEAR", json!({})).await;
    }
    france.must("SubmitPetition", json!({"text": "Burn the bridge."})).await;
    let told = async |path: &str| club.receiver.wait_for(path, 1).await[0].json()["data"]["openPetitions"].take();
    assert_eq!(told("/host/new").await, 1);
    assert!(club.is_untold(&russia, "/russia/new").await);
    club.services.set_clock("2030-01-06T11:00:00Z");
    assert_eq!((told("/host/near").await, told("/russia/near").await), (json!(1), Value::Null));

    let reminder = "1 petition waits for a ruling";
    assert!(shell.host("campaign status c").expect(0).out.contains(reminder));
    assert!(shell.host("campaign resolve c").expect(0).err.contains(reminder));
    assert!(shell.host("campaign review c").expect(0).out.contains(reminder));
    host.must("PublishTurn", json!({})).await;
    assert_eq!(shell.host("petitions c --open --json").json(0)["petitions"][0]["id"], "france-1");
    assert_eq!(russia.status().await["openPetitions"], Value::Null);
    club.services.finish().await;
}
