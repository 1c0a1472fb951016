//! SIGTERM: a process answers the calls that it has, and then ends with success.

use std::net::TcpStream;

use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{AuthorizeRequest, Scope};
use daymarch_api::v1::*;
use daymarch_chassis::grpc::{Link, Links};
use daymarch_chassis::{Caller, ClusterSecret};
use daymarch_formats::games::Game;
use futures::channel::oneshot;
use futures::{FutureExt, stream};
use prost::Message;
use tonic::client::Grpc;
use tonic::metadata::MetadataMap;
use tonic::{Extensions, Request};
use tonic_prost::ProstCodec;

use super::midway::{ASSAULT, BEACHHEAD, Midway};
use super::services;
use crate::rig::{Api, Fleet, Nats, Script, Shell, eventually, http_get, metric};

const REQUESTS: &str = "daymarch_requests_total";

fn link(server: &str) -> Link {
    Links::new(ClusterSecret::new(Fleet::SECRET)).to(server.trim_start_matches("http://")).unwrap()
}

/// Sends a call's headers at once, and its request only when something else has been done.
async fn call_around<R, M>(server: &str, method: &str, metadata: MetadataMap, request: R, meanwhile: impl Future) -> M
where
    R: Message + 'static,
    M: Message + Default + 'static,
{
    let (mut client, (done, is_done)) = (Grpc::new(link(server)), oneshot::channel::<()>());
    let request = Request::from_parts(metadata, Extensions::new(), stream::once(is_done.map(|_| request)));
    client.ready().await.unwrap();
    let call =
        client.client_streaming(request, format!("/daymarch.v1.{method}").parse().unwrap(), ProstCodec::default());
    let (answer, ()) = tokio::join!(call, meanwhile.map(|_| drop(done)));
    answer.unwrap_or_else(|error| panic!("{method}: {error:?}")).into_inner()
}

async fn until_closed(server: &str) {
    let address = server.trim_start_matches("http://");
    eventually("the port to close", async || TcpStream::connect(address).err()).await;
}

/// Sends SIGTERM, and waits until the others have heard that it is leaving.
async fn send_off(fleet: &Fleet, name: &str) {
    let gateway = fleet.address("gateway");
    fleet.process(name).ask_to_stop();
    fleet.process(name).resume();
    match name {
        "gateway" => until_closed(gateway).await,
        _ => eventually("the goodbye", async || http_get(gateway, "/readyz").1.contains(name).then_some(())).await,
    }
}

async fn replace(fleet: &mut Fleet, name: &str) {
    fleet.take(name).process.assert_ends_cleanly();
    fleet.launch(name);
    fleet.settle().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_service_is_stopped_midway_and_no_call_fails() {
    let mut fleet = Fleet::start(vec![Nats::start()], &[]).await;
    for name in services() {
        let midway = Midway::hold(&fleet, name).await;
        send_off(&fleet, name).await;
        fleet.process("combat").resume();
        replace(&mut fleet, name).await;
        midway.assert_ends_well(&fleet, true).await;
    }
}

/// The answer to a call at a service's own port, which is told to stop while it has that call.
async fn last_answer<R, M>(fleet: &mut Fleet, name: &str, method: &str, request: R) -> M
where
    R: Message + 'static,
    M: Message + Default + 'static,
{
    let scope = Some(Scope { campaign: "c".into(), as_faction: "red".into() });
    let claim = AuthorizeRequest { token: fleet.token().trim().into(), scope, deletes: false, as_visitor: false };
    let granted = AccessServiceClient::new(link(fleet.address("orchestrator"))).authorize(claim).await.unwrap();
    let grant = Caller(granted.into_inner().grant.unwrap()).metadata();
    let before = fleet.count(name, REQUESTS, method);
    let stop = async {
        eventually("the call to arrive", async || (fleet.count(name, REQUESTS, method) > before).then_some(())).await;
        send_off(fleet, name).await;
    };
    let answer = call_around(fleet.address(name), method, grant, request, stop).await;
    replace(fleet, name).await;
    answer
}

/// The gateway and the orchestrator have the calls that wait for a turn, in the test above.
#[tokio::test(flavor = "multi_thread")]
async fn a_service_that_is_stopped_answers_the_query_that_it_has() {
    let fleet = &mut Fleet::start(vec![Nats::start()], &[]).await;
    let red = fleet.host().with(&fleet.host().create(BEACHHEAD).await.unwrap().0[0]);
    red.submit(ASSAULT).await.unwrap();

    let view: GetViewResponse = last_answer(fleet, "map", "MapService/GetView", GetViewRequest::default()).await;
    assert_eq!(view, red.view(None).await.unwrap());
    let request = GetReachRequest { unit: "4".into(), ..Default::default() };
    let reach: GetReachResponse = last_answer(fleet, "movement", "MovementService/GetReach", request).await;
    assert_eq!(reach, red.reach("4").await.unwrap());
    let lifts: ListLiftsResponse =
        last_answer(fleet, "transport", "TransportService/ListLifts", ListLiftsRequest::default()).await;
    assert_eq!(lifts.lifts, red.lifts().await.unwrap());
    let battles: ListBattlesResponse =
        last_answer(fleet, "combat", "CombatService/ListBattles", ListBattlesRequest::default()).await;
    assert_eq!(battles.battles, red.battles().await.unwrap());
    let feed: ReadFeedResponse =
        last_answer(fleet, "reporting", "ReportingService/ReadFeed", ReadFeedRequest::default()).await;
    assert_eq!(feed.items, red.feed(0).await.unwrap());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_single_process_that_is_stopped_plays_the_turn_that_it_has_been_asked_for() {
    let (script, mut shell) = (Script::of(Game::find("medokh").unwrap(), 3, 1), Shell::new());
    let up = shell.launch("--metrics 127.0.0.1:0", &[]);
    let (metrics, server) = (up.wait_for("Metrics are at "), up.wait_for("listening on "));
    let (token, method) = (shell.read("data/admin.token"), "TurnService/ResolveTurn");
    let host = Api::new(&server, token.trim());
    for (token, orders) in host.create(&script.scenario).await.unwrap().0.iter().zip(&script.turns[0].orders) {
        host.with(token).submit(orders).await.unwrap();
    }

    let (up, mut metadata) = (shell.up.take().unwrap(), MetadataMap::new());
    metadata.insert("authorization", format!("Bearer {}", token.trim()).parse().unwrap());
    let stop = async {
        eventually("the call to arrive", async || (metric(&metrics, REQUESTS, method) > 0).then_some(())).await;
        up.ask_to_stop();
        until_closed(&server).await;
    };
    let request = ResolveTurnRequest { campaign: "c".into(), ..Default::default() };
    let resolved: ResolveTurnResponse = call_around(&server, method, metadata, request, stop).await;
    assert_eq!(resolved.hash, script.turns[0].hash);
    up.assert_ends_cleanly();

    shell.start("");
    assert_eq!(shell.status()["hash"], resolved.hash);
}
