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
use daymarch_chassis::{Node, Running, Service, Settings, Store, Target, Upkeep, Worker};
use tonic::service::Routes;

use self::chronicle::Chronicle;

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let store = Store::open(&settings.data, Service::Map, &settings.disk).await?;
    let node = Node::new(Service::Map, settings, Some(store.clone())).await?;
    store.upgrade(store::upgrade_format_1).await?;
    let chronicle = Chronicle::open(store.clone(), &node);

    let Worker { node, replica } =
        Worker::on(node, store.clone(), Arc::new(chronicle.clone()), Upkeep::History).await?;

    let (courier, here) = (&node.courier, Target::Instance(Service::Map, &node.instance));
    courier.serve_with(here, &chronicle, Chronicle::found).await?;
    courier.serve_with(here, &chronicle, Chronicle::delete).await?;
    courier.serve_with(here, &chronicle, |log, request| async move { log.commit(request).await }).await?;
    courier.serve_with(here, &chronicle, Chronicle::open_log).await?;
    courier.serve_with(here, &chronicle, Chronicle::release).await?;
    let remote = RemoteLog { courier: courier.clone(), peers: node.peers.clone() };
    courier.serve_with(here, &(store, remote), fetching::fetch).await?;
    courier.serve_with(here, &replica, census::identify).await?;
    courier.serve_with(here, &replica, census::commanded).await?;
    courier.serve_with(here, &replica, census::standings).await?;
    let both = (replica.clone(), chronicle.clone());
    courier.serve_with(here, &both, |(replica, log), request| correcting::correct(replica, log, request)).await?;
    courier.serve_with(here, &both, |(replica, log), request| comparing::compare(replica, log, request)).await?;

    node.serve(Routes::new(MapServiceServer::new(grpc::Views(replica))).add_service(LogServiceServer::new(chronicle)))
        .await
}
