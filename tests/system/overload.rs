//! Bounded queues, and work that takes long. A bus that holds calls back stands in for a huge turn.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use daymarch_api::internal::{Envelope, PhaseRequest, envelope};
use daymarch_api::pieces::join;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::*;
use daymarch_chassis::{Service, Timing};
use prost::Message;
use tokio::task::JoinSet;
use tonic::{Code, Status};

use crate::rig::{Api, Embedded, HoldingBus, PLAINS, eventually, reason};

/// As docs/scaling.md gives them.
const AT_A_DESK: usize = 1024;
const THROUGH_A_GATEWAY: usize = 2048;
const OF_A_SEAT: usize = 256;
const LARGE_OF_A_SEAT: usize = 8;
const FOUNDINGS: usize = 256;
const EXPORTS: usize = 8;

/// Nobody asks twice, so what the bus holds back waits for the test alone.
async fn start() -> (Embedded, Arc<HoldingBus>, Api, Api) {
    let (bus, hour) = (HoldingBus::new(), Duration::from_secs(3600));
    let services = Embedded::on(bus.clone(), Timing { retry_after: hour, beacon: hour, ..Timing::default() }).await;
    let [huge, small] = ["huge", "small"].map(|name| services.host().about(name));
    huge.create(PLAINS).await.unwrap();
    small.create(PLAINS).await.unwrap();
    (services, bus, huge, small)
}

/// Starts so many calls, and asserts that the first `excess` to end were refused.
async fn flood<F>(calls: usize, excess: usize, call: impl Fn() -> F) -> JoinSet<Result<(), Status>>
where
    F: Future<Output = Result<(), Status>> + Send + 'static,
{
    let mut calls: JoinSet<_> = (0..calls).map(|_| call()).collect();
    for _ in 0..excess {
        let refused = calls.join_next().await.unwrap().unwrap();
        assert_eq!(refused.as_ref().unwrap_err().code(), Code::ResourceExhausted, "{refused:?}");
        assert_eq!(reason(refused), "OVERLOADED");
    }
    calls
}

#[tokio::test(flavor = "multi_thread")]
async fn changes_pile_up_behind_a_long_turn_only_so_far_and_hold_up_no_read_and_no_other_campaign() {
    let (services, bus, huge, small) = start().await;
    bus.hold("phase");
    let resolver = huge.clone();
    let turn = tokio::spawn(async move { resolver.resolve(1).await });
    bus.holds(1).await;
    let first_phase = bus.release();

    // The turn has one of the places.
    let waiting = flood(AT_A_DESK + 9, 10, || {
        let huge = huge.clone();
        async move { huge.resolve(1).await.map(drop) }
    });
    let mut waiting = waiting.await;
    assert_eq!(huge.status().await.unwrap().state(), CampaignState::Resolving);
    assert_eq!(huge.reach("1").await.unwrap(), small.reach("1").await.unwrap());
    let hash = small.resolve(1).await.unwrap().hash;
    assert!(waiting.try_join_next().is_none());

    bus.deliver(first_phase).await;
    assert_eq!(turn.await.unwrap().unwrap().hash, hash);
    waiting.join_all().await.into_iter().for_each(Result::unwrap);
    assert_eq!(huge.status().await.unwrap().turn, 2);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_campaign_has_only_its_share_of_the_calls_in_flight() {
    let (services, bus, huge, small) = start().await;
    bus.hold("kept");
    let waiting = flood(THROUGH_A_GATEWAY + 10, 10, || {
        let mut movement = MovementServiceClient::new(huge.link());
        let request = CheckOrdersRequest { campaign: "huge".into(), amend: true, ..Default::default() };
        async move { join(movement.check_orders(request).await?).await.map(drop) }
    });
    let waiting = waiting.await;
    bus.holds(THROUGH_A_GATEWAY).await;
    assert_eq!(reason(huge.reach("1").await), "OVERLOADED");
    small.reach("1").await.unwrap();
    small.resolve(1).await.unwrap();

    // They reach movement's own queue together, which may refuse some.
    bus.deliver(bus.release()).await;
    let refused: Vec<_> = waiting.join_all().await.into_iter().filter(Result::is_err).map(reason).collect();
    assert!(refused.len() < THROUGH_A_GATEWAY && refused.iter().all(|reason| reason == "OVERLOADED"), "{refused:?}");
    huge.reach("1").await.unwrap();
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_seat_keeps_out_neither_another_nor_the_game_master() {
    let (services, bus, huge, _) = start().await;
    let seats: Vec<_> = huge.create(PLAINS).await.unwrap().0.iter().map(|token| huge.with(token)).collect();
    bus.hold("kept");
    let waiting = flood(OF_A_SEAT + 10, 10, || {
        let mut movement = MovementServiceClient::new(seats[0].link());
        let request = CheckOrdersRequest { campaign: "huge".into(), amend: true, ..Default::default() };
        async move { join(movement.check_orders(request).await?).await.map(drop) }
    });
    let waiting = waiting.await;
    bus.holds(OF_A_SEAT).await;
    assert_eq!(reason(seats[0].status().await), "OVERLOADED");
    seats[1].status().await.unwrap();
    huge.status().await.unwrap();

    bus.deliver(bus.release()).await;
    waiting.join_all().await.into_iter().for_each(Result::unwrap);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_has_few_large_requests_in_flight_and_small_ones_beside_them() {
    let (services, bus, huge, _) = start().await;
    let red = huge.with(&huge.create(PLAINS).await.unwrap().0[0]);
    let file = Some(File { name: "large".into(), content: Some(file::Content::Text("# A note.\n".repeat(7000))) });
    bus.hold("kept");
    let waiting = flood(LARGE_OF_A_SEAT + 2, 2, || {
        let (mut movement, file) = (MovementServiceClient::new(red.link()), file.clone());
        let request = CheckOrdersRequest { campaign: "huge".into(), file, amend: true, ..Default::default() };
        async move { join(movement.check_orders(request).await?).await.map(drop) }
    });
    let waiting = waiting.await;
    bus.holds(LARGE_OF_A_SEAT).await;
    red.status().await.unwrap();

    bus.deliver(bus.release()).await;
    waiting.join_all().await.into_iter().for_each(Result::unwrap);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn new_campaigns_pile_up_only_so_far_and_hold_up_no_turn() {
    let (services, bus, _, small) = start().await;
    bus.hold("found");
    let waiting = flood(FOUNDINGS + 3, 3, || {
        let host = services.host();
        async move { host.create_named("new", PLAINS).await.map(drop) }
    });
    let waiting = waiting.await;
    bus.holds(1).await;
    small.resolve(1).await.unwrap();
    bus.deliver(bus.release()).await;
    waiting.join_all().await.into_iter().for_each(Result::unwrap);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn exports_that_wait_for_the_map_pile_up_only_so_far() {
    let (mut services, _, huge, _) = start().await;
    services.stop(Service::Map).await;
    let is_away = |one: &list_instances_response::Instance| one.service == "map" && one.address.is_empty();
    let is_gone = async || huge.instances().await.ok()?.iter().any(is_away).then_some(());
    eventually("the map's leaving to be known", is_gone).await;
    let waiting = flood(EXPORTS + 2, 2, || {
        let (mut campaigns, campaign) = (huge.campaigns(), "huge".into());
        async move {
            let request = ExportCampaignRequest { campaign, ..Default::default() };
            let mut parts = campaigns.export_campaign(request).await?.into_inner();
            while parts.message().await?.is_some() {}
            Ok(())
        }
    });
    let waiting = waiting.await;
    services.resume(Service::Map).await;
    waiting.join_all().await.into_iter().for_each(Result::unwrap);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_game_master_is_told_how_far_long_work_has_got() {
    let (services, bus, huge, _) = start().await;
    let told = async |campaign: &str, of_request: &str| {
        let request =
            ListActivitiesRequest { campaign: campaign.into(), of_request: of_request.into(), ..Default::default() };
        let activities = huge.campaigns().list_activities(request).await.unwrap().into_inner().activities;
        Vec::from_iter(activities.into_iter().map(|activity| (activity.kind(), activity.step)))
    };

    bus.hold("found");
    let (created, ()) = tokio::join!(huge.create_named("new", PLAINS), async {
        bus.holds(1).await;
        assert_eq!(told("", "1").await, [(ActivityKind::Create, "storing the world".into())]);
        assert_eq!(told("", "another").await, []);
        bus.deliver(bus.release()).await;
    });
    created.unwrap();

    bus.hold("phase");
    let (resolved, ()) = tokio::join!(huge.resolve(1), async {
        bus.holds(1).await;
        let held = bus.release();
        let phase = PhaseRequest::decode(body(&held[0].1)).unwrap().phase;
        assert_eq!(told("huge", "").await, [(ActivityKind::Play, format!("playing the {phase} phase"))]);
        assert_eq!(told("small", "").await, []);
        bus.deliver(held).await;
    });
    resolved.unwrap();
    eventually("the work to be over", async || told("huge", "").await.is_empty().then_some(())).await;
    services.finish().await;
}

/// A bus message is a signature, and then an envelope.
fn body(message: &Bytes) -> Bytes {
    match Envelope::decode(message.slice(blake3::OUT_LEN..)).unwrap().content {
        Some(envelope::Content::Body(body)) => body,
        other => panic!("{other:?}"),
    }
}
