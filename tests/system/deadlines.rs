//! Deadlines, absences and outages, on a clock that the test sets.

use daymarch_chassis::Service;
use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{BORDER, CROSSING, Embedded, PLAINS, Shell, eventually};

/// A Thursday.
pub const START: &str = "2026-01-01T12:00:00Z";
pub const DAILY: &str = "--schedule daily~21:00~UTC";

pub async fn campaign(start: &str, scenario: &str, options: &str) -> (Embedded, Shell, Vec<String>) {
    let services = Embedded::at(start).await;
    let shell = services.shell();
    let seats = shell.create(scenario, options);
    (services, shell, seats)
}

/// The open turn, the state, and the deadline.
pub fn standing(status: &Value) -> (u64, &str, &str) {
    let state = status["state"].as_str().unwrap().trim_start_matches("CAMPAIGN_STATE_");
    (
        status["turn"].as_u64().unwrap(),
        state,
        status["deadline"].as_str().unwrap_or_default().trim_end_matches(":00+00:00"),
    )
}

fn missed(shell: &Shell) -> Value {
    column(&shell.status()["seats"], "missed")
}

#[tokio::test(flavor = "multi_thread")]
async fn saturdays_at_nine_in_berlin_stays_that_through_early_turns_and_daylight_saving() {
    let options = "--schedule Saturdays~21:00,~Europe/Berlin --resolve-when-ready";
    let (services, shell, seats) = campaign("2026-03-12T12:00:00Z", PLAINS, options).await;
    assert_eq!(standing(&shell.status()), (1, "OPEN", "2026-03-14T20:00"));
    shell.submit(&seats[0], "1 hold").expect(0);
    services.set_clock("2026-03-14T19:59:59Z");
    assert_eq!(shell.status()["turn"], 1);

    // Nothing but the clock ends this turn.
    services.set_clock("2026-03-14T20:00:00Z");
    eventually("the deadline", async || (services.host().status().await.unwrap().turn == 2).then_some(())).await;
    assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-03-21T20:00"));
    shell.submit(&seats[1], "turn 1\n77 hold").fails_with("turn 2 is open");

    let end_early = |time| {
        services.set_clock(time);
        seats.iter().for_each(|seat| _ = shell.run_as(seat, "ready c").expect(0));
        shell.status()
    };
    assert_eq!(standing(&end_early("2026-03-15T09:00:00Z")), (3, "OPEN", "2026-03-21T20:00"));
    assert_eq!(standing(&end_early("2026-03-21T19:55:00Z")), (4, "OPEN", "2026-03-28T20:00"));
    // The clocks go forward on 29 March, and back on 25 October.
    assert_eq!(standing(&end_early("2026-03-28T10:00:00Z")), (5, "OPEN", "2026-04-04T19:00"));
    shell.host("campaign pause c").expect(0);
    services.set_clock("2026-10-24T19:30:00Z");
    assert_eq!(standing(&shell.host("campaign resume c --json").json(0)), (5, "OPEN", "2026-10-31T20:00"));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_an_outage_over_three_deadlines_one_turn_is_played_after_a_grace_and_nobody_is_absent() {
    let options = format!("{DAILY} --fallback open-seat --fallback-after 1");
    let (mut services, shell, seats) = campaign(START, PLAINS, &options).await;
    shell.submit(&seats[0], "1 3").expect(0);
    services.stop(Service::Orchestrator).await;
    services.set_clock("2026-01-04T02:00:00Z");
    services.resume(Service::Orchestrator).await;
    assert_eq!(standing(&shell.status()), (1, "OPEN", "2026-01-04T03:00"));

    services.set_clock("2026-01-04T03:00:00Z");
    assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-01-04T21:00"));
    assert_eq!(missed(&shell), json!([null, null]));
    shell.submit(&seats[1], "77 hold").expect(0);

    // A server that is back a minute before the deadline has been away too.
    services.stop(Service::Orchestrator).await;
    services.set_clock("2026-01-04T20:59:00Z");
    services.resume(Service::Orchestrator).await;
    services.set_clock("2026-01-04T21:00:00Z");
    assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-01-04T22:00"));

    // So has one that was only suspended, and one that lacks a service.
    services.set_clock("2026-01-07T10:00:00Z");
    assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-01-07T11:00"));
    services.stop(Service::Movement).await;
    services.set_clock("2026-01-07T11:00:00Z");
    assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-01-07T12:00"));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_campaign_that_nobody_plays_holds_and_tells_the_game_master() {
    let (services, shell, seats) = campaign(START, PLAINS, &format!("{DAILY} --hold-above 100 --fallback bot")).await;
    for day in 1..=5 {
        services.set_clock(&format!("2026-01-0{day}T21:00:00Z"));
        assert_eq!(standing(&shell.status()), (1, "HELD", ""));
    }
    assert!(shell.host("campaign status c").expect(0).out.contains("2 of 2 players are missing"));
    assert_eq!(shell.run_as(&seats[0], "campaign status c --json").json(0)["heldBecause"], json!(null));
    assert_eq!(missed(&shell), json!([null, null]));

    shell.submit(&seats[0], "1 hold").expect(0);
    assert_eq!(standing(&shell.host("campaign extend c 3h --json").json(0)), (1, "OPEN", "2026-01-06T00:00"));
    shell.host("campaign set c --hold-above 49").expect(0);
    services.set_clock("2026-01-06T00:00:00Z");
    assert_eq!(standing(&shell.status()), (1, "HELD", ""));
    assert_eq!(shell.host("campaign resolve c --json").json(0)["state"], "CAMPAIGN_STATE_OPEN");

    // Nor do bots play on among themselves.
    shell.host("seat bot c red").expect(0);
    shell.host("seat revoke c blue").expect(0);
    services.set_clock("2026-01-06T21:00:00Z");
    assert_eq!(standing(&shell.status()), (2, "HELD", ""));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_missed_turn_falls_back_on_standing_orders_and_then_on_a_bot_or_an_open_seat() {
    // Red's army 1 has more than two turns to march, and army 2 has a town to take next door.
    let scenario = PLAINS.replace(". . . . . . . . . . . .", ". T . . . . . . . . . . . . . . . . . . . . . .");
    let scenario = scenario.replace("C . . . . . . . . . . C", "C . . . . . . . . . . C . . . . . . . . . . . .");
    let scenario = scenario
        .replace("C = ", "T = 'plains town', C = ")
        .replace(r#"stance = { blue = "war" }"#, "")
        .replace("\"], }", "\"] }");
    let scenario = format!("fog = false\n{}", scenario.replace(r#"at = "6,1""#, r#"at = "11,2""#));
    for fallback in ["bot", "open-seat"] {
        let (services, shell, seats) = campaign(START, &scenario, &format!("{DAILY} --fallback {fallback}")).await;
        let day = |day: u32| {
            shell.submit(&seats[1], "77 hold").expect(0);
            services.set_clock(&format!("2026-01-0{day}T21:00:00Z"));
            assert_eq!(shell.status()["turn"], day + 1);
            let orders = shell.host("report c --as red --json").json(0)["orders"].take();
            let files = orders.as_array().into_iter().flatten().map(|order| order["file"].as_str().unwrap().to_owned());
            files.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>()
        };
        shell.submit(&seats[0], "1 standing move 23,0").expect(0);
        assert_eq!(day(1), ["sent.orders"]);
        assert_eq!((day(2), missed(&shell)), (vec!["standing".to_owned()], json!([1, null])));
        if fallback == "bot" {
            assert_eq!((day(3), missed(&shell)), (vec!["bot".to_owned(), "standing".to_owned()], json!([2, null])));
            shell.submit(&seats[0], "2 hold").expect(0);
            assert_eq!(missed(&shell), json!([null, null]));
            assert!(!day(4).contains(&"bot".to_owned()));
        } else {
            assert_eq!(day(3), ["standing"]);
            assert_eq!(shell.status()["seats"][0]["occupant"], "OCCUPANT_NOBODY");
            shell.run_as(&seats[0], "report c").fails_with("BAD_TOKEN");
        }
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn in_sequence_each_go_has_its_deadline_and_only_its_player_can_miss_it() {
    let (services, shell, seats) = campaign(START, CROSSING, "--schedule every~10h").await;
    services.set_clock("2026-01-01T22:00:00Z");
    let status = shell.status();
    assert_eq!((standing(&status), &status["go"]), ((1, "OPEN", "2026-01-02T08:00"), &json!("blue")));
    assert_eq!(missed(&shell), json!([1, null]));
    shell.submit(&seats[0], "1 go se").fails_with("It is the go of blue.");

    services.set_clock("2026-01-02T08:00:00Z");
    assert_eq!(standing(&shell.status()), (1, "HELD", ""));
    shell.submit(&seats[1], "stance red war").expect(0);
    shell.host("campaign resume c").expect(0);
    services.set_clock("2026-01-02T18:00:00Z");
    let status = shell.status();
    assert_eq!((standing(&status), &status["go"]), ((2, "OPEN", "2026-01-03T04:00"), &json!("red")));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn status_shows_who_is_in_missing_or_in_error_and_a_pause_stops_only_the_clock() {
    let (services, shell, seats) = campaign(START, BORDER, &format!("{DAILY} --resolve-when-ready")).await;
    shell.submit(&seats[0], "1 hold").expect(0);
    shell.submit(&seats[1], "2 hold\n3 mvoe poland").expect(1);
    let attendance = |status: Value| column(&status["seats"], "attendance");
    assert_eq!(attendance(shell.status()), json!(["ATTENDANCE_IN", "ATTENDANCE_IN_ERROR", "ATTENDANCE_MISSING"]));
    assert_eq!(
        attendance(shell.run_as(&seats[0], "campaign status c --json").json(0)),
        json!(["ATTENDANCE_IN", null, null])
    );

    assert_eq!(standing(&shell.host("campaign extend c 2~days --json").json(0)), (1, "OPEN", "2026-01-03T21:00"));
    shell.host("campaign extend c --until 2025-01-01T00:00Z").fails_with("in the coming year");
    shell.host("campaign set c --schedule Saturdays~21:00").fails_with("needs one time zone");
    shell.host("campaign pause c").expect(0);
    services.set_clock("2026-01-03T20:30:00Z");
    seats.iter().for_each(|seat| _ = shell.run_as(seat, "ready c").expect(0));
    assert_eq!(standing(&shell.status()), (1, "PAUSED", ""));
    shell.run_as(&seats[2], "ready c --undo").expect(0);
    assert_eq!(standing(&shell.host("campaign resume c --json").json(0)), (1, "OPEN", "2026-01-03T21:30"));
    assert_eq!(shell.run_as(&seats[2], "ready c --json").json(0)["openTurn"], 2);
    assert_eq!(standing(&shell.status()), (2, "OPEN", "2026-01-04T21:00"));
    assert_eq!(standing(&shell.host("campaign set c --schedule none --json").json(0)), (2, "OPEN", ""));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_players_question_gets_its_default_in_time_and_the_game_masters_waits() {
    let (services, shell, seats) = campaign(START, BORDER, "--answer-within 6h").await;
    shell.submit(&seats[0], "1 move poland").expect(0);
    shell.host("campaign resolve c").expect(0);
    assert_eq!(standing(&shell.status()), (1, "WAITING", "2026-01-01T18:00"));

    assert_eq!(standing(&shell.host("campaign set c --answer-within 0 --json").json(0)), (1, "WAITING", ""));
    shell.host("campaign set c --answer-within 6h").expect(0);
    for time in ["2026-01-01T18:00:00Z", "2026-02-01T18:00:00Z"] {
        services.set_clock(time);
        assert_eq!(standing(&shell.status()), (1, "WAITING", ""));
        assert_eq!(column(&shell.host("questions c --json").json(0)["questions"], "id"), json!(["1-battle-poland"]));
    }
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_turn_that_is_discarded_is_missed_only_once() {
    let (services, shell, seats) = campaign(START, PLAINS, &format!("{DAILY} --review --fallback open-seat")).await;
    shell.submit(&seats[0], "1 hold").expect(0);
    for day in 1..=2 {
        services.set_clock(&format!("2026-01-0{day}T21:00:00Z"));
        assert_eq!((standing(&shell.status()), missed(&shell)), ((1, "REVIEW", ""), json!([null, 1])));
        shell.host("campaign discard c").expect(0);
        shell.host("campaign resume c").expect(0);
    }
    shell.submit(&seats[1], "77 hold").expect(0);
    services.finish().await;
}
