//! The orchestrator: campaigns, seats and tokens, the taking of orders, and the driving of turns.
//!
//! Its store is the record of inputs. It keeps no world: whatever needs one, it asks of the others.
//! The home orchestrator has the host's token and the [`directory`]. Any others are annexes, which only keep campaigns.

mod access;
mod activities;
mod agreement;
mod alarms;
mod audit;
mod deadline;
mod desk;
mod directory;
mod export;
mod filed;
mod founding;
mod games;
mod gates;
mod grpc;
mod happening;
mod mending;
mod moving;
mod placing;
mod removal;
mod renumbering;
mod room;
mod roster;
mod schedule;
mod script;
mod status;
mod store;
mod survey;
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
use daymarch_chassis::store::{Key, Reader};
use daymarch_chassis::{
    BusClient, Caller, Clock, FairQueue, Node, Peers, Running, Service, Settings, Share, Starting, Store, Target, Tasks,
};
use daymarch_engine::Phase;
use daymarch_worker::requests::RequestReader;
use tonic::Status;
use tonic::service::Routes;

pub use self::access::host_token_path;

/// Verifying plays a whole campaign again, in this process.
const REPLAYS: Share = Share { running: 1, admitted: 8 };
/// Creating and importing, which hold a file and its world in memory. All of them have one share.
const FOUNDINGS: Share = Share { running: 4, admitted: 256 };
/// An export has its permit until its last byte has been read.
const EXPORTS: Share = Share { running: 2, admitted: 8 };

/// What all of the orchestrator's parts share.
#[derive(Clone)]
struct Orchestrator {
    store: Store,
    bus: BusClient,
    requests: RequestReader,
    peers: Peers,
    tasks: Tasks,
    clock: Clock,
    service_playing: fn(Phase) -> Service,
    /// The hash of the host's token, which an annex does not know.
    host: Option<blake3::Hash>,
    agreements: Arc<agreement::Agreements>,
    survey: Arc<survey::Survey>,
    gates: Arc<gates::Gates>,
    activities: Arc<activities::Activities>,
    reads: FairQueue,
    replays: FairQueue,
    foundings: FairQueue,
    exports: FairQueue,
    desks: Arc<desk::Desks>,
    alarms: Arc<alarms::Alarms>,
    uploads: Arc<uploads::Uploads>,
    webhooks: webhooks::Webhooks,
}

impl Orchestrator {
    fn is_annex(&self) -> bool {
        self.host.is_none()
    }

    /// Reads the caller's campaign without waiting for its desk, unless it has moved since the call arrived.
    async fn read_for<T: Send + 'static>(
        &self,
        caller: Caller,
        read: impl FnOnce(&Reader, &Caller) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let id = caller.campaign()?.id.clone();
        let read = move |rows: &Reader| store::fence(rows, caller.campaign()?).and_then(|()| read(rows, &caller));
        self.reads.read(&id, &self.store, read).await
    }

    async fn serve_bus(&self) -> anyhow::Result<()> {
        let (bus, here) = (&self.bus, Target::Instance(Service::Orchestrator, self.store.instance()));
        bus.serve_with(here, self, status::brief).await?;
        bus.serve_with(here, self, filed::kept).await?;
        bus.serve_with(here, self, Self::own_summaries).await?;
        bus.serve_with(here, self, Self::lodge).await?;
        bus.serve_with(here, self, Self::adopt).await?;
        bus.serve_with(here, self, Self::evict).await?;
        if self.is_annex() {
            return Ok(());
        }
        bus.serve_with(Target::HOME, self, Self::relist).await?;
        bus.serve_with(Target::HOME, &self.uploads, |uploads, request| std::future::ready(uploads.get(&request))).await
    }

    fn log(&self) -> RemoteLog {
        RemoteLog { bus: self.bus.clone(), peers: self.peers.clone() }
    }
}

/// `service_playing` says which service plays a phase.
pub fn start(settings: &Settings, service_playing: fn(Phase) -> Service) -> Starting<'_> {
    Box::pin(serve(settings, service_playing))
}

async fn serve(settings: &Settings, service_playing: fn(Phase) -> Service) -> anyhow::Result<Running> {
    let store = Store::open(&settings.data, Service::Orchestrator, &settings.disk).await?;
    directory::keep_rank(&store, settings.annex).await?;
    let host = (!settings.annex).then(|| access::host_token_hash(&settings.data)).transpose()?;
    let node = Node::new(Service::Orchestrator, settings, Some(store.clone())).await?;
    // Format 2 only adds fields here, and a record without them is checked by its published hashes.
    store.upgrade(|_| Ok(())).await?;
    let orchestrator = Orchestrator {
        alarms: Arc::new(alarms::Alarms::start(&store, &settings.clock, &node.tasks).await?),
        webhooks: webhooks::Webhooks::new(&store, &node.tasks, settings)?,
        store,
        bus: node.bus.clone(),
        requests: RequestReader { bus: node.bus.clone(), memory: settings.memory.clone() },
        peers: node.peers.clone(),
        tasks: node.tasks.clone(),
        clock: settings.clock.clone(),
        service_playing,
        host,
        agreements: Arc::default(),
        survey: Arc::default(),
        gates: Arc::default(),
        activities: Arc::default(),
        reads: FairQueue::new(Service::Orchestrator, "reads", Share::READS),
        replays: FairQueue::new(Service::Orchestrator, "replays", REPLAYS),
        foundings: FairQueue::new(Service::Orchestrator, "foundings", FOUNDINGS),
        exports: FairQueue::new(Service::Orchestrator, "exports", EXPORTS),
        desks: Arc::default(),
        uploads: Arc::new(uploads::Uploads::new(settings.quotas.upload, settings.memory.clone())),
    };

    node.tasks.spawn(orchestrator.uploads.clone().expire());
    node.tasks.spawn(orchestrator.gates.clone().expire());
    node.tasks.spawn(orchestrator.clone().watch_agreements());
    if !settings.annex {
        node.peers.report("The orchestrator has not yet heard from a map.");
        node.tasks.spawn(orchestrator.clone().watch_instances(settings.timing.beacon));
    }
    orchestrator.follow_clock();
    orchestrator.serve_bus().await?;
    orchestrator.conclude_moves().await?;
    orchestrator.webhooks.resume(Key::default()).await?;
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
