//! Drafts and branches of the log, and the stores that are derived from it.

use daymarch_api::internal::{Command, EntryKey, Head, PhaseRequest};
use daymarch_api::v1::{self, CampaignState};
use daymarch_chassis::{Node, Retry, Service, Target, Timing};
use daymarch_engine::Dice;
use futures::StreamExt;
use prost::Message;

use crate::rig::{Api, CROSSING, CROSSING_ORDERS, Embedded, FaultyBus, PLAINS, eventually};

/// All that a player can read.
async fn readings(player: &Api, unit: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    let (view, reach, report) =
        (player.view(None).await.unwrap(), player.reach(unit).await.unwrap(), player.report(None).await.unwrap());
    (view, reach, report, player.feed(0).await.unwrap(), player.battles().await.unwrap(), player.lifts().await.unwrap())
}

async fn at(api: &Api, unit: &str) -> String {
    api.view(None).await.unwrap().units.into_iter().find(|seen| seen.id == unit).unwrap().at
}

#[tokio::test(flavor = "multi_thread")]
async fn readers_get_the_published_world_while_a_draft_is_open() {
    let bus = FaultyBus::new(0, 0);
    let mut services = Embedded::on(bus.clone(), Timing::default()).await;
    let host = services.host();
    let red = host.with(&host.create(PLAINS).await.unwrap().0[0]);
    red.submit("1 3 2 3 2").await.unwrap();
    let before = readings(&red, "1").await;

    // The marches and the battle are committed; then the turn waits for the scouting phase.
    services.stop(Service::Reporting).await;
    let resolving = tokio::spawn({
        let host = host.clone();
        async move { host.resolve(1).await }
    });
    eventually("the draft", async || bus.last("reporting.phase")).await;
    assert_eq!(host.status().await.unwrap().state(), CampaignState::Resolving);
    assert_eq!((at(&red, "1").await, at(&host, "1").await), ("1,1".into(), "1,1".into()));
    assert_eq!(host.battles().await.unwrap(), []);

    // Nor does a replica that has to read the log afresh take the draft for the world.
    services.restart(Service::Map).await;
    services.restart_without_store(Service::Movement).await;
    assert_eq!(at(&red, "1").await, "1,1");
    assert_eq!(red.reach("1").await.unwrap().places[0].place, "1,0");

    services.resume(Service::Reporting).await;
    resolving.await.unwrap().unwrap();
    assert_eq!((at(&red, "1").await, host.battles().await.unwrap().len()), ("5,1".into(), 1));
    assert_ne!(readings(&red, "1").await, before);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn replicas_and_read_models_follow_the_log_onto_a_branch() {
    let services = Embedded::start().await;
    let (host, driver) = (services.host(), Node::new(Service::Orchestrator, &services.settings, None).await.unwrap());
    let mut heads = driver.bus.listen::<Head>().await.unwrap();
    host.create(CROSSING).await.unwrap();
    host.submit(CROSSING_ORDERS).await.unwrap();
    assert_eq!((at(&host, "1").await, host.lifts().await.unwrap().len()), ("3,0".into(), 2));

    // The same input is run again from the start of the turn, with another order.
    let go = v1::order::Kind::Go(v1::order::Go { steps: vec!["se".into()], pace: String::new() });
    let order = v1::Order { faction: "red".into(), unit: "1".into(), kind: Some(go), anyway: false };
    let again = PhaseRequest {
        campaign: heads.next().await.unwrap().campaign,
        key: Some(EntryKey { input: 1, run: 1, step: 0 }),
        parent: 0,
        phase: "march".into(),
        commands: vec![Command { order: Some(order), ..Default::default() }.encode_to_vec().into()],
        seed: Dice::from_seed(7).key().to_vec().into(),
        ends_job: true,
        ..Default::default()
    };
    driver.bus.call(Target::Any(Service::Movement), again, Retry::Limited).await.unwrap();
    eventually("the branch", async || {
        (at(&host, "1").await == "1,0" && host.lifts().await.unwrap().is_empty()).then_some(())
    })
    .await;
    assert_eq!(at(&host, "2").await, "0,1");
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn derived_stores_that_are_deleted_come_back_the_same() {
    let mut services = Embedded::start().await;
    let host = services.host();
    let defended = CROSSING
        .replace("unit = [", r#"unit = [{ id = "9", faction = "blue", at = "3,1", troops = { infantry = 1 } },"#);
    let red = host.with(&host.create(&defended).await.unwrap().0[0]);
    red.submit(CROSSING_ORDERS).await.unwrap();
    for turn in 1..=6 {
        host.resolve(turn).await.unwrap();
    }
    let (before, first) = (readings(&red, "1").await, red.report(Some(1)).await.unwrap());
    assert_eq!((red.battles().await.unwrap().len(), red.lifts().await.unwrap().len()), (1, 2));

    for service in [Service::Movement, Service::Transport, Service::Combat, Service::Reporting] {
        services.restart_without_store(service).await;
    }
    assert_eq!((readings(&red, "1").await, red.report(Some(1)).await.unwrap()), (before, first));
    services.finish().await;
}
