//! The map service: the one writer of every campaign's world.
//!
//! Its store is the record of outcomes: a log that is only appended to, and checkpoints.

mod chronicle;
mod grpc;
mod store;

use std::sync::Arc;

use daymarch_api::internal::log_service_server::LogServiceServer;
use daymarch_api::v1::map_service_server::MapServiceServer;
use daymarch_chassis::log::Log;
use daymarch_chassis::{Node, Running, Service, Settings, Store, Target, Upkeep, Worker};
use tonic::service::Routes;

use self::chronicle::Chronicle;

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let store = Store::open(&settings.data, Service::Map).await?;
    let node = Node::new(Service::Map, settings, Some(store.clone())).await?;
    let chronicle = Chronicle::open(store.clone(), &node);

    let (here, founder, committer) =
        (Target::Instance(Service::Map, &node.instance), chronicle.clone(), chronicle.clone());
    node.courier.serve(here, move |request| founder.clone().found(request)).await?;
    let commit = move |request| {
        let chronicle = committer.clone();
        async move { chronicle.commit(request).await }
    };
    node.courier.serve(here, commit).await?;

    let Worker { node, replica } = Worker::on(node, store, Arc::new(chronicle.clone()), Upkeep::History).await?;
    node.serve(Routes::new(MapServiceServer::new(grpc::Views(replica))).add_service(LogServiceServer::new(chronicle)))
        .await
}
