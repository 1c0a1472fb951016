//! The orchestrator: campaigns, seats and tokens, the taking of orders, and the driving of turns.
//!
//! Its store is the record of inputs. It keeps no world: whatever needs one, it asks of the others.

mod access;
mod alarms;
mod audit;
mod desk;
mod export;
mod founding;
mod games;
mod grpc;
mod happening;
mod removal;
mod roster;
mod schedule;
mod script;
mod status;
mod store;
mod terms;
mod uploads;
mod verify;
mod victory;
mod webhooks;

use std::sync::Arc;

use daymarch_api::internal::access_service_server::AccessServiceServer;
use daymarch_api::v1::campaign_service_server::CampaignServiceServer;
use daymarch_api::v1::correction_service_server::CorrectionServiceServer;
use daymarch_api::v1::seat_service_server::SeatServiceServer;
use daymarch_api::v1::turn_service_server::TurnServiceServer;
use daymarch_api::v1::webhook_service_server::WebhookServiceServer;
use daymarch_chassis::log::RemoteLog;
use daymarch_chassis::{Clock, Courier, Node, Peers, Running, Service, Settings, Store, Target, Tasks};
use tonic::service::Routes;

pub use self::access::host_token_path;

/// What all of the orchestrator's parts share.
#[derive(Clone)]
struct Orchestrator {
    store: Store,
    courier: Courier,
    peers: Peers,
    tasks: Tasks,
    clock: Clock,
    host: blake3::Hash,
    desks: Arc<desk::Desks>,
    alarms: Arc<alarms::Alarms>,
    uploads: Arc<uploads::Uploads>,
    webhooks: webhooks::Webhooks,
}

impl Orchestrator {
    fn log(&self) -> RemoteLog {
        RemoteLog { courier: self.courier.clone(), peers: self.peers.clone() }
    }
}

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let store = Store::open(&settings.data, Service::Orchestrator).await?;
    let host = access::host_token_hash(&settings.data)?;
    let node = Node::new(Service::Orchestrator, settings, Some(store.clone())).await?;
    let orchestrator = Orchestrator {
        alarms: Arc::new(alarms::Alarms::start(&store, &settings.clock, &node.tasks).await?),
        webhooks: webhooks::Webhooks::new(&store, &node.tasks, settings)?,
        store,
        courier: node.courier.clone(),
        peers: node.peers.clone(),
        tasks: node.tasks.clone(),
        clock: settings.clock.clone(),
        host,
        desks: Arc::default(),
        uploads: Arc::default(),
    };

    let (any, uploads) = (Target::Any(Service::Orchestrator), &orchestrator.uploads);
    node.courier.serve_with(any, uploads, |uploads, request| std::future::ready(uploads.get(&request))).await?;
    node.courier.serve_with(any, &orchestrator.store, status::brief).await?;
    node.courier.serve_with(any, &orchestrator.store, desk::kept).await?;
    node.tasks.spawn(uploads.clone().expire());
    orchestrator.webhooks.resume().await?;
    orchestrator.resume_all().await?;
    orchestrator.purge_leftovers().await?;

    let routes = Routes::new(AccessServiceServer::new(orchestrator.clone()))
        .add_service(CampaignServiceServer::new(orchestrator.clone()))
        .add_service(TurnServiceServer::new(orchestrator.clone()))
        .add_service(SeatServiceServer::new(orchestrator.clone()))
        .add_service(WebhookServiceServer::new(orchestrator.clone()))
        .add_service(CorrectionServiceServer::new(orchestrator));
    node.serve(routes).await
}
