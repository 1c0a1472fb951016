//! The map service: the one writer of every campaign's world.
//!
//! Its store is the record of outcomes: a log that is only appended to, and checkpoints.

mod census;
mod chronicle;
mod comparing;
mod correcting;
mod fetching;
mod grpc;
mod secret;
mod store;

use std::sync::Arc;

use daymarch_api::internal::log_service_server::LogServiceServer;
use daymarch_api::v1::map_service_server::MapServiceServer;
use daymarch_chassis::log::{Log, RemoteLog};
use daymarch_chassis::{Node, Running, Service, Settings, Store, Target};
use daymarch_engine::Phase;
use daymarch_worker::{Retention, Worker};
use tonic::service::Routes;

use self::chronicle::Chronicle;

/// The phases that this service plays.
pub const PHASES: &[Phase] = &[Phase::Income, Phase::Build, Phase::Muster, Phase::Close];

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let store = Store::open(&settings.data, Service::Map, &settings.disk).await?;
    let node = Node::new(Service::Map, settings, Some(store.clone())).await?;
    store.upgrade(store::upgrade_format_1).await?;
    let chronicle = Chronicle::open(store.clone(), &node);

    let Worker { node, replica } =
        Worker::on(node, store.clone(), Arc::new(chronicle.clone()), PHASES, Retention::AllCheckpoints).await?;

    let (bus, here) = (&node.bus, Target::Instance(Service::Map, &node.instance));
    bus.serve_with(here, &chronicle, Chronicle::found).await?;
    bus.serve_with(here, &chronicle, Chronicle::delete).await?;
    bus.serve_with(here, &chronicle, |log, request| async move { log.commit(request).await }).await?;
    bus.serve_with(here, &chronicle, Chronicle::open_log).await?;
    bus.serve_with(here, &chronicle, Chronicle::release).await?;
    let remote = RemoteLog { bus: bus.clone(), peers: node.peers.clone() };
    bus.serve_with(here, &(store, remote), fetching::fetch).await?;
    bus.serve_with(here, &replica, census::identify).await?;
    bus.serve_with(here, &replica, census::commanded).await?;
    bus.serve_with(here, &replica, census::standings).await?;
    let both = (replica.clone(), chronicle.clone());
    bus.serve_with(here, &both, |(replica, log), request| correcting::correct(replica, log, request)).await?;
    bus.serve_with(here, &both, |(replica, log), request| comparing::compare(replica, log, request)).await?;

    node.serve(Routes::new(MapServiceServer::new(grpc::Views(replica))).add_service(LogServiceServer::new(chronicle)))
        .await
}
