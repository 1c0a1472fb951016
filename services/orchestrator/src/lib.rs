//! The orchestrator: campaigns, seats and tokens, the taking of orders, and the driving of turns.
//!
//! Its store is the record of inputs. It keeps no world: whatever needs one, it asks of the others.
//! The home orchestrator has the host's token and the [`directory`]. Any others are annexes, which only keep campaigns.
//!
//! A call arrives in [`grpc`], and is one of the [`queries`] or the [`commands`]. A command changes a [`campaign`] in
//! a [`transaction`], and the [`duties`] do what follows from that.

mod activities;
mod agreement;
mod auth_cache;
mod campaign;
mod checking;
mod cleanup;
mod commands;
mod configs;
mod contacts;
mod context_versions;
mod creation;
mod deletion;
mod directory;
mod dockets;
mod duties;
mod error;
mod export;
mod games;
mod grants;
mod grpc;
mod locks;
mod lost_stores;
mod mail;
mod mailboxes;
mod moving;
mod outages;
mod paging;
mod placement;
mod public;
mod queries;
mod recovery;
mod script;
mod sheets;
mod tables;
mod tokens;
mod transaction;
mod uploads;
mod verify;
mod webhooks;

use std::future::ready;
use std::sync::Arc;

use daymarch_api::internal::InboxStateRequest;
use daymarch_api::internal::access_service_server::AccessServiceServer;
use daymarch_api::v1::campaign_service_server::CampaignServiceServer;
use daymarch_api::v1::correction_service_server::CorrectionServiceServer;
use daymarch_api::v1::gazette_service_server::GazetteServiceServer;
use daymarch_api::v1::letter_service_server::LetterServiceServer;
use daymarch_api::v1::mail_service_server::MailServiceServer;
use daymarch_api::v1::petition_service_server::PetitionServiceServer;
use daymarch_api::v1::public_service_server::PublicServiceServer;
use daymarch_api::v1::seat_service_server::SeatServiceServer;
use daymarch_api::v1::turn_service_server::TurnServiceServer;
use daymarch_api::v1::webhook_service_server::WebhookServiceServer;
use daymarch_chassis::log::RemoteLog;
use daymarch_chassis::store::{Key, Reader};
use daymarch_chassis::{
    BusClient, Caller, Clock, FairQueue, Memory, Node, Peers, Running, Service, Settings, Share, Starting, Store,
    Target, Tasks,
};
use daymarch_engine::Phase;
use daymarch_worker::requests::RequestReader;
use tonic::Status;
use tonic::service::Routes;

pub use self::tokens::host_token_path;

/// Verifying plays a whole campaign again, in this process.
const REPLAYS: Share = Share { running: 1, admitted: 8 };
/// Creating and importing, which hold a file and its world in memory. All of them have one share.
const CREATIONS: Share = Share { running: 4, admitted: 256 };
/// An export has its permit until its last byte has been read.
const EXPORTS: Share = Share { running: 2, admitted: 8 };

/// What all of the orchestrator's parts share. Functions take it as `cx`.
#[derive(Clone)]
struct Orchestrator {
    store: Store,
    bus: BusClient,
    memory: Memory,
    peers: Peers,
    tasks: Tasks,
    clock: Clock,
    service_playing: fn(Phase) -> Service,
    /// The hash of the host's token, which an annex does not know.
    host: Option<blake3::Hash>,
    agreements: Arc<agreement::Agreements>,
    lost_stores: Arc<lost_stores::LostStores>,
    auth_cache: Arc<auth_cache::AuthCache>,
    activities: Arc<activities::Activities>,
    reads: FairQueue,
    replays: FairQueue,
    creations: FairQueue,
    exports: FairQueue,
    queues: Arc<commands::queue::Queues>,
    /// By campaign id. A transaction holds one.
    campaign_locks: Arc<locks::Locks>,
    /// By campaign id. The task that plays its bots holds one, and takes it before the campaign's.
    bot_locks: Arc<locks::Locks>,
    /// By folded name. A campaign that is being made holds one.
    name_locks: Arc<locks::Locks>,
    alarms: Arc<duties::alarms::Alarms>,
    outages: Arc<outages::Outages>,
    uploads: Arc<uploads::Uploads>,
    webhooks: webhooks::Webhooks,
    mail: Arc<mail::Mail>,
}

impl Orchestrator {
    fn is_annex(&self) -> bool {
        self.host.is_none()
    }

    /// Reads the caller's campaign without waiting for its lock, unless it has moved since the call arrived.
    async fn read_for<T: Send + 'static>(
        &self,
        caller: Caller,
        read: impl FnOnce(&Reader, &Caller) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let id = caller.campaign()?.id.clone();
        let read = move |rows: &Reader| tables::fence(rows, caller.campaign()?).and_then(|()| read(rows, &caller));
        self.reads.read(&id, &self.store, read).await
    }

    fn spawn<F: Future<Output = ()> + Send + 'static>(&self, task: impl FnOnce(Self) -> F) {
        self.tasks.spawn(task(self.clone()));
    }

    async fn serve_bus(&self) -> anyhow::Result<()> {
        let (bus, here) = (&self.bus, Target::Instance(Service::Orchestrator, self.store.instance()));
        bus.serve_with(here, self, queries::report_context).await?;
        bus.serve_with(here, self, context_versions::serve).await?;
        bus.serve_with(here, self, queries::kept_orders).await?;
        bus.serve_with(here, self, queries::own_summaries).await?;
        bus.serve_with(here, self, public::own_list).await?;
        bus.serve_with(here, self, mail::errands::serve).await?;
        bus.serve_with(here, self, moving::staging::stage).await?;
        bus.serve_with(here, self, moving::staging::adopt).await?;
        bus.serve_with(here, self, moving::staging::unstage).await?;
        if self.is_annex() {
            return Ok(());
        }
        bus.serve_with(Target::HOME, self, directory::relist).await?;
        bus.serve_with(Target::HOME, &self.mail, |mail, _: InboxStateRequest| ready(Ok(mail.inbox_state()))).await?;
        bus.serve_with(Target::HOME, &self.uploads, |uploads, request| ready(uploads.get(&request))).await
    }

    fn requests(&self) -> RequestReader {
        RequestReader { bus: self.bus.clone(), memory: self.memory.clone() }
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
    let mail = Arc::new(mail::Mail::new(settings.mail.as_ref())?);
    let store = settings.open_store(Service::Orchestrator).await?;
    directory::keep_role(&store, settings.annex).await?;
    let host = (!settings.annex).then(|| tokens::host_token_hash(&settings.data)).transpose()?;
    let node = Node::new(Service::Orchestrator, settings, Some(store.clone())).await?;
    // Format 2 only adds fields here, and a record without them is checked by its published hashes.
    store.upgrade(|_| Ok(())).await?;
    if host.is_some() {
        store.keep_file(&host_token_path(&settings.data)).await?;
    }
    let cx = Orchestrator {
        outages: Arc::new(outages::Outages::start(&store, &settings.clock, &node.tasks).await?),
        webhooks: webhooks::Webhooks::new(&store, &node.tasks, settings)?,
        mail,
        store,
        bus: node.bus.clone(),
        memory: settings.memory.clone(),
        peers: node.peers.clone(),
        tasks: node.tasks.clone(),
        clock: settings.clock.clone(),
        service_playing,
        host,
        agreements: Arc::default(),
        lost_stores: Arc::default(),
        auth_cache: Arc::default(),
        activities: Arc::default(),
        reads: FairQueue::new(Service::Orchestrator, "reads", Share::READS),
        replays: FairQueue::new(Service::Orchestrator, "replays", REPLAYS),
        creations: FairQueue::new(Service::Orchestrator, "foundings", CREATIONS),
        exports: FairQueue::new(Service::Orchestrator, "exports", EXPORTS),
        queues: Arc::default(),
        campaign_locks: Arc::default(),
        bot_locks: Arc::default(),
        name_locks: Arc::default(),
        alarms: Arc::default(),
        uploads: Arc::new(uploads::Uploads::new(settings.quotas.upload, settings.memory.clone())),
    };

    cx.spawn(|cx| cx.uploads.expire());
    cx.spawn(|cx| cx.auth_cache.expire());
    cx.spawn(recovery::watch_maps);
    if !settings.annex {
        node.peers.report("The orchestrator has not yet heard from a map.");
        cx.spawn(|cx| lost_stores::watch(cx, settings.timing.beacon));
    }
    cx.spawn(|cx| recovery::watch_clock(cx, settings.clock.read()));
    cx.serve_bus().await?;
    moving::finish_interrupted(&cx).await?;
    cx.webhooks.resume(Key::default()).await?;
    recovery::resume_all(&cx).await?;
    deletion::purge_leftovers(&cx).await?;
    mail::start(&cx).await?;

    let routes = Routes::new(AccessServiceServer::new(cx.clone()))
        .add_service(CampaignServiceServer::new(cx.clone()))
        .add_service(TurnServiceServer::new(cx.clone()))
        .add_service(SeatServiceServer::new(cx.clone()))
        .add_service(WebhookServiceServer::new(cx.clone()))
        .add_service(LetterServiceServer::new(cx.clone()))
        .add_service(MailServiceServer::new(cx.clone()))
        .add_service(PetitionServiceServer::new(cx.clone()))
        .add_service(PublicServiceServer::new(cx.clone()))
        .add_service(GazetteServiceServer::new(cx.clone()))
        .add_service(CorrectionServiceServer::new(cx));
    node.serve(routes).await
}
