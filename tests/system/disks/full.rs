//! A full disk is reported, reads go on, and so does all else when there is room.

use daymarch_api::Failure;
use daymarch_chassis::{Clock, Service};
use tonic::Status;

use super::trial::{DERIVED, Plan, RECORDS, Step, at_every_point, insist, nth, tally};
use crate::rig::{CROSSING, Embedded, Fault, FaultyDisk, Operation, PLAINS, eventually, reason};

/// Fills the disk at one operation of a store's.
async fn fill(plan: &Plan, store: Service, point: u64) -> Option<Operation> {
    let label = format!("full at operation {point} of {store}.redb");
    let mut trial = plan.begin().await;
    trial.disk.arm(Fault::Full, &[&[store], &DERIVED[..]].concat(), nth(store, point));
    let played = trial.play().await;
    let is_told = |played: &Result<(), Status>| {
        let words = format!("disk is full, so {store}.redb");
        played.as_ref().is_err_and(|error| Failure::DiskFull.is(error) && error.message().contains(&words))
    };
    // A file may be resized after its commit, which then stands whatever the answer was.
    if trial.disk.struck().is_some_and(|operation| operation != Operation::Resize) && played.is_err() {
        let again = trial.play().await;
        assert!(is_told(&played) && is_told(&again), "{label}: {played:?}, and then {again:?}");

        let red = trial.seat(0);
        assert_eq!(insist(&label, async || red.status().await).await.turn, 1, "{label}");
        assert!(!insist(&label, async || red.view(None).await).await.units.is_empty(), "{label}");
        insist(&label, async || red.reach("2").await).await;
        insist(&label, async || red.feed(0).await).await;
    } else {
        assert!(played.is_ok() || is_told(&played), "{label}: {played:?}");
    }
    trial.disk.mend();
    trial.finish_turn(&label).await;

    // What has been acknowledged since is on the disk, and not only in its cache.
    trial.disk.cut_power(&[store], 0, 0);
    trial.restart(&[store]).await;
    trial.check(&label).await;
    let struck = trial.disk.struck();
    trial.services.finish().await;
    struck
}

#[tokio::test(flavor = "multi_thread")]
async fn it_may_fill_at_any_point_of_a_live_order() {
    let plan = Plan::live().await;
    for store in RECORDS {
        let struck = at_every_point(async |point| fill(&plan, store, point).await).await;
        tally(&format!("full in a live order, in {store}.redb"), &struck, 2);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it is long, so `just soak` runs it"]
async fn it_may_fill_at_any_point_of_a_sealed_turn() {
    let plan = Plan::sealed().await;
    for store in RECORDS {
        let struck = at_every_point(async |point| fill(&plan, store, point).await).await;
        tally(&format!("full in a sealed turn, in {store}.redb"), &struck, 3);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_turn_that_it_has_stopped_ends_unasked_when_there_is_room() {
    let plan = Plan::sealed().await;
    let mut trial = plan.begin().await;
    trial.disk.arm(Fault::Full, &[Service::Map], nth(Service::Map, 0));
    assert_eq!(reason(trial.play().await), "DISK_FULL");
    trial.disk.mend();
    eventually("the turn's end", async || (trial.seat(0).status().await.unwrap().turn == 2).then_some(())).await;
    trial.check("unasked").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn derived_stores_go_on_in_memory_and_catch_up() {
    let plan = Plan::live().await;
    let mut trial = plan.begin().await;
    trial.disk.arm(Fault::Full, &DERIVED, |service, _| DERIVED.contains(&service));
    trial.play().await.unwrap();
    trial.send(Step::Resolve).await.unwrap();
    trial.check("while full").await;
    assert!(trial.disk.struck().is_some());
    let lifts = trial.seat(0).lifts().await.unwrap();
    assert!(!lifts.is_empty());

    trial.disk.mend();
    trial.restart(&DERIVED).await;
    trial.check("with room").await;
    assert_eq!(insist("lifts", async || trial.seat(0).lifts().await).await, lifts);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_read_model_that_another_campaigns_commit_sets_back_loses_nothing() {
    let disk = FaultyDisk::default();
    let services = Embedded::adjusted(|settings| settings.disk = disk.disk()).await;
    let (host, other) = (services.host(), services.host().about("other"));
    let other_red = other.with(&other.create(PLAINS).await.unwrap().0[0]);
    other_red.feed(0).await.unwrap();

    // The first is read straight after the setback, and the second is written to.
    let mut players = Vec::new();
    for name in ["read", "written"] {
        let red = host.about(name).with(&host.about(name).create(CROSSING).await.unwrap().0[0]);
        red.feed(0).await.unwrap();
        players.push(red);
    }
    for red in &players {
        red.submit("1 go se").await.unwrap();
    }
    let before = players[0].feed(0).await.unwrap();
    assert!(!before.is_empty() && players[1].feed(0).await.unwrap() == before);

    disk.arm(Fault::Full, &[Service::Reporting], |service, at| (service, at) == (Service::Reporting, Operation::Sync));
    other.resolve(1).await.unwrap();
    eventually("the fault", async || disk.struck()).await;
    insist("the other's report", async || other_red.report(None).await).await;
    disk.mend();

    assert_eq!(insist("the feed", async || players[0].feed(0).await).await, before);
    let mut feeds = Vec::new();
    for red in &players {
        red.submit("1 go ne").await.unwrap();
        feeds.push(insist("the feed", async || red.feed(0).await).await);
    }
    assert!(feeds[0].len() > before.len() && feeds[0].starts_with(&before));
    assert_eq!(feeds[0], feeds[1]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deadline_moves_if_it_has_kept_orders_out() {
    let disk = FaultyDisk::default();
    let services = Embedded::adjusted(|settings| {
        settings.disk = disk.disk();
        settings.clock = Clock::manual("2026-01-01T12:00:00Z".parse().unwrap());
    });
    let services = services.await;
    let shell = services.shell();
    let red = services.host().with(&shell.create(PLAINS, "--schedule daily~21:00~UTC")[0]);
    disk.arm(Fault::Full, &RECORDS, |service, _| service == Service::Orchestrator);
    assert_eq!(reason(red.submit("1 1").await), "DISK_FULL");
    disk.mend();

    services.set_clock("2026-01-01T21:00:00Z");
    assert_eq!(insist("the orders", async || red.submit("1 1").await).await.turn, 1);
    assert!(shell.host("campaign audit c").expect(0).out.contains("outage"));
}
