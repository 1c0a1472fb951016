//! The map service: the one writer of every campaign's world.
//!
//! It keeps the store of record for outcomes: a log that is only appended to, and checkpoints.

mod alias_secret;
mod census;
mod corrections;
mod grpc;
mod log;
mod lookups;
mod review;
mod room;
mod store;
mod transfer;

use std::sync::Arc;

use daymarch_api::internal::log_service_server::LogServiceServer;
use daymarch_api::v1::map_service_server::MapServiceServer;
use daymarch_chassis::log::{Log, RemoteLog};
use daymarch_chassis::{Node, Service, Settings, Starting, Target};
use daymarch_engine::Phase;
use daymarch_worker::{Retention, Worker};
use tonic::service::Routes;

use self::log::LocalLog;

/// The phases that this service plays.
pub const PHASES: &[Phase] = &[Phase::Income, Phase::Build, Phase::Muster, Phase::Gifts, Phase::Close];

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let store = settings.open_store(Service::Map).await?;
        let node = Node::new(Service::Map, settings, Some(store.clone())).await?;
        store.upgrade(store::upgrade_format_1).await?;
        let log = LocalLog::open(store.clone(), &node);

        let Worker { node, replica } =
            Worker::on(node, store.clone(), Arc::new(log.clone()), PHASES, Retention::AllCheckpoints).await?;

        let (bus, here) = (&node.bus, Target::Instance(Service::Map, &node.instance));
        bus.serve_with(here, &log, LocalLog::create).await?;
        bus.serve_with(here, &log, LocalLog::delete).await?;
        bus.serve_with(here, &log, |log, request| async move { log.commit(request).await }).await?;
        bus.serve_with(here, &log, LocalLog::open_log).await?;
        bus.serve_with(here, &log, LocalLog::release).await?;
        let remote = RemoteLog { bus: bus.clone(), peers: node.peers.clone() };
        bus.serve_with(here, &(store, remote), transfer::fetch).await?;
        bus.serve_with(here, &replica, lookups::identify).await?;
        bus.serve_with(here, &replica, lookups::commanded).await?;
        bus.serve_with(here, &replica, lookups::judge).await?;
        bus.serve_with(here, &replica, room::make).await?;
        let state = (replica.clone(), log.clone());
        bus.serve_with(here, &state, |(replica, log), request| corrections::correct(replica, log, request)).await?;
        bus.serve_with(here, &state, |(replica, log), request| review::compare(replica, log, request)).await?;

        node.serve(Routes::new(MapServiceServer::new(grpc::Views(replica))).add_service(LogServiceServer::new(log)))
            .await
    })
}
