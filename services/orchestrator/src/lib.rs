//! The orchestrator: campaigns, seats and tokens, the taking of orders, and the driving of turns.
//!
//! Its store is the record of inputs. It holds no world: whatever needs one, it asks of the others.

mod access;
mod desk;
mod founding;
mod grpc;
mod store;
mod uploads;

use std::sync::Arc;

use daymarch_api::internal::access_service_server::AccessServiceServer;
use daymarch_api::v1::campaign_service_server::CampaignServiceServer;
use daymarch_chassis::{Courier, Node, Peers, Running, Service, Settings, Store, Target, Tasks};
use tonic::service::Routes;

pub use self::access::host_token_path;

/// What all of the orchestrator's parts share.
#[derive(Clone)]
struct Orchestrator {
    store: Store,
    courier: Courier,
    peers: Peers,
    tasks: Tasks,
    host: blake3::Hash,
    desks: Arc<desk::Desks>,
    uploads: Arc<uploads::Uploads>,
}

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let store = Store::open(&settings.data, Service::Orchestrator).await?;
    let host = access::host_token_hash(&settings.data)?;
    let node = Node::new(Service::Orchestrator, settings, Some(store.clone())).await?;
    let (courier, peers, tasks) = (node.courier.clone(), node.peers.clone(), node.tasks.clone());
    let orchestrator =
        Orchestrator { store, courier, peers, tasks, host, desks: Arc::default(), uploads: Arc::default() };

    let uploads = orchestrator.uploads.clone();
    node.courier
        .serve(Target::Any(Service::Orchestrator), move |request| std::future::ready(uploads.get(&request)))
        .await?;
    node.tasks.spawn(orchestrator.uploads.clone().expire());
    orchestrator.resume_all().await?;
    node.serve(
        Routes::new(CampaignServiceServer::new(orchestrator.clone()))
            .add_service(AccessServiceServer::new(orchestrator)),
    )
    .await
}
