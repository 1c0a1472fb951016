//! Calls and watchers share their questions to the orchestrator, and are answered as if each had asked alone.

use daymarch_api::pieces::next_update;
use daymarch_api::v1::{CampaignState, Stale};
use daymarch_chassis::Service;
use futures::future::join_all;
use serde_json::{Value, json};

use crate::rig::{Api, Curl, Embedded, Fleet, HoldingBus, Mirror, Nats, PLAINS, eventually, reason};

fn token(answer: &Value) -> &str {
    answer["seat"]["token"].as_str().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_is_shown_once_and_calls_at_the_same_time_share_checks_across_campaigns() {
    let fleet = Fleet::start(vec![Nats::start()], &[]).await;
    let mut seats = Vec::new();
    for host in ["a", "b"].map(|name| fleet.host().about(name)) {
        seats.push(host.with(&host.create(PLAINS).await.unwrap().0[0]));
        seats.last().unwrap().reach("1").await.unwrap();
    }
    let asked =
        || ["/Authorize", "/CheckCampaigns"].map(|rpc| fleet.count("orchestrator", "daymarch_requests_total", rpc));

    let [shown, checked] = asked();
    for seat in seats.iter().cycle().take(10) {
        seat.reach("1").await.unwrap();
    }
    assert_eq!(asked(), [shown, checked + 10], "a call by itself has a check of its own");

    for answer in join_all(seats.iter().cycle().take(200).map(|seat| seat.reach("1"))).await {
        answer.unwrap();
    }
    assert!(asked()[1] - (checked + 10) < 100, "{:?}", asked());
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_done_through_one_gateway_holds_at_once_at_another_that_remembers_the_token() {
    let mut services = Embedded::start().await;
    let other = daymarch::hosting::start(Service::Gateway, &services.settings).await.unwrap();
    let (host, curl) = (services.host(), Curl::host(&services));
    let at_other = |token: &str| Api::new(&format!("http://{}", other.address), token);
    let scenario = r#"ruleset = "peoples-tactics"
        faction = [{ id = "red", owns = ["0,0..8,0"] }, { id = "blue", owns = ["9,0"] }]
        unit = [{ id = "1", faction = "red", at = "0,0", troops = { truck = 1 } }]
        map = { grid = "hex", rows = ["g g g g g g g g g g"], legend = { g = "grass" } }"#;
    let mut red = at_other(&host.create(scenario).await.unwrap().0[0]);

    for place in ["1,0", "2,0", "3,0"] {
        red.view(None).await.unwrap();
        host.submit(&format!("faction red\n1 move {place}")).await.unwrap();
        assert_eq!(red.view(None).await.unwrap().units[0].at, place);

        let replaced = curl.must("UpdateSeat", json!({"seat": "red", "occupant": "OCCUPANT_PERSON"})).await;
        assert_eq!(reason(red.view(None).await), "BAD_TOKEN");
        red = at_other(token(&replaced));
    }

    let file = services.settings.data.join("admin.token");
    let former_host = at_other(std::fs::read_to_string(&file).unwrap().trim());
    former_host.view(None).await.unwrap();
    std::fs::remove_file(file).unwrap();
    services.restart(Service::Orchestrator).await;
    eventually("the orchestrator to be back", async || red.view(None).await.ok()).await;
    assert_eq!(reason(former_host.view(None).await), "BAD_TOKEN");
    other.stop().await;
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_factions_orders_have_no_other_factions_watchers_ask_for_their_status() {
    let bus = HoldingBus::new();
    let services = Embedded::on(bus.clone(), Default::default()).await;
    let host = services.host();
    let seats: Vec<_> = host.create(PLAINS).await.unwrap().0.iter().map(|token| host.with(token)).collect();
    let mut mirrors = join_all([&seats[0], &seats[1], &seats[1], &seats[1]].map(|seat| Mirror::of(seat.clone()))).await;
    for mirror in &mut mirrors {
        mirror.catch_up().await;
    }

    bus.hold("brief");
    seats[0].submit("1 hold").await.unwrap();
    bus.holds(1).await;
    // The others would have been woken in the same moment.
    tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    let asked = bus.release();
    assert_eq!(asked.len(), 1);
    bus.deliver(asked).await;
    assert_eq!(mirrors[0].catch_up().await, Stale::Unspecified);
    drop(mirrors);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_change_to_a_status_reaches_those_who_watch_it() {
    let services = Embedded::start().await;
    let (host, master) = (services.host(), Curl::host(&services));
    let tokens = host.create(PLAINS).await.unwrap().0;
    let [red, blue] = [0, 1].map(|seat| master.with(&tokens[seat]));
    let mut mirrors = join_all([host.with(&tokens[0]), host.with(&tokens[1]), host].map(Mirror::of)).await;
    let steps = [
        (&red, "GetCampaign", json!({})),
        (&red, "SubmitOrders", json!({"file": {"text": "1 hold"}})),
        (&red, "SendLetter", json!({"to": ["blue"], "text": "Peace?"})),
        (&blue, "MarkLetters", json!({"letters": [1]})),
        (&red, "SubmitPetition", json!({"text": "May I build a bridge?"})),
        (&master, "SendMessage", json!({"factions": ["blue"], "text": "Beware."})),
        (&blue, "MarkReady", json!({})),
    ];
    for (caller, method, request) in steps {
        caller.must(method, request).await;
        join_all(mirrors.iter_mut().map(Mirror::catch_up)).await;
    }
    drop(mirrors);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn of_two_watchers_that_share_checks_the_revoked_one_gets_nothing_more() {
    let services = Embedded::start().await;
    let (host, master) = (services.host(), Curl::host(&services));
    let red = host.with(&host.create(PLAINS).await.unwrap().0[0]);
    let invited = master.must("CreateSeat", json!({"seat": "fan", "faction": "red", "role": "ROLE_WATCHER"})).await;
    let cursor = red.snapshot(None).await.unwrap().cursor;
    let (mut stays, mut goes) =
        (red.watch(&cursor).await.unwrap(), host.with(token(&invited)).watch(&cursor).await.unwrap());
    for stream in [&mut stays, &mut goes] {
        next_update(stream).await.unwrap();
    }

    master.must("DeleteSeat", json!({"seat": "fan"})).await;
    master.must("PauseCampaign", json!({})).await;
    assert_eq!(reason(next_update(&mut goes).await), "BAD_TOKEN");
    while next_update(&mut stays).await.unwrap().status.unwrap().state() != CampaignState::Paused {}
    drop(stays);
    services.finish().await;
}
