//! A service's own copies of the campaigns' worlds, made by folding the map's log.

pub mod checkpoints;
mod follower;
mod history;
mod log_entry;
mod read_model;
mod worlds;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CampaignRef, EntryHeader, ReadLogRequest};
use daymarch_chassis::log::Log;
use daymarch_chassis::{Caller, FairQueue, Share, Store, Tasks, blocking};
use daymarch_engine::{Lens, UnitId, World};
use futures::TryStreamExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::time::Instant;
use tonic::{Request, Status};

use self::follower::Follower;
pub use self::follower::Progress;
use self::history::Confirmations;
pub use self::log_entry::LogEntry;
pub use self::read_model::{EventIndex, Fork, Publication, ReadModel, remove_from};
pub(crate) use self::worlds::Version;
use self::worlds::{Worlds, log_truncated};
use crate::CallerExt;

/// A campaign that nobody has asked about for this long holds no memory.
const IDLE: Duration = Duration::from_secs(15);
/// The same, for one with so many places or units that loading it again would be felt.
const IDLE_IF_LARGE: Duration = Duration::from_secs(600);
const MANY_PLACES: usize = 20_000;
const MANY_UNITS: UnitId = UnitId(5_000);
/// What one campaign may have waiting. The orchestrator asks for one phase at a time, so the rest are repeats.
const MOST_QUERIES: usize = 512;
const MOST_PHASES: usize = 256;

/// What a replica writes to its store as it follows the log.
pub enum Retention {
    /// The latest checkpoint.
    LatestCheckpoint,
    /// Every checkpoint: the map's, which serve all the others.
    AllCheckpoints,
    /// The latest checkpoint, and a read model.
    ReadModel(&'static dyn ReadModel),
}

#[derive(Clone)]
pub struct Replica(Arc<Shared>);

struct Shared {
    log: Arc<dyn Log>,
    store: Store,
    tasks: Tasks,
    retention: Retention,
    reads: FairQueue,
    queries: FairQueue,
    phases: FairQueue,
    campaigns: Mutex<HashMap<String, (Instant, Arc<Cached>)>>,
}

/// The worlds that are kept of one campaign. They share all that they have in common.
#[derive(Default)]
struct Cached {
    published: Slot,
    draft: Slot,
    /// The end of some turn, for its reports.
    past: Slot,
    /// Where some client left off.
    resumed: Slot,
    follower: Follower,
    confirmations: Confirmations,
    /// All that the process has, with those of its other services.
    worlds: Worlds,
}

impl Cached {
    fn slots(&self) -> [&Slot; 4] {
        [&self.draft, &self.past, &self.resumed, &self.published]
    }

    fn is_large(&self) -> bool {
        let mut worlds = [&self.published, &self.past].into_iter().filter_map(Slot::get).map(|version| version.world);
        worlds.any(|world| world.board().slots() > MANY_PLACES || world.has_slot(MANY_UNITS))
    }
}

#[derive(Default)]
struct Slot {
    version: Mutex<Option<Version>>,
    /// Locked while the slot is being filled, so that many callers cause one load.
    loading: tokio::sync::Mutex<()>,
}

impl Slot {
    fn get(&self) -> Option<Version> {
        self.version.lock().clone()
    }

    fn set(&self, version: Version) {
        *self.version.lock() = Some(version);
    }

    fn set_if_newer(&self, version: Version) {
        let mut slot = self.version.lock();
        if slot.as_ref().is_none_or(|old| old.sequence <= version.sequence) {
            *slot = Some(version);
        }
    }
}

impl Replica {
    pub(crate) fn new(log: Arc<dyn Log>, store: Store, tasks: Tasks, retention: Retention) -> Self {
        let reads = FairQueue::new(store.service, "reads", Share::READS);
        let queries = FairQueue::new(store.service, "queries", Share::of_cores(MOST_QUERIES));
        let phases = FairQueue::new(store.service, "phases", Share::of_cores(MOST_PHASES));
        Self(Arc::new(Shared { log, store, tasks, retention, reads, queries, phases, campaigns: Mutex::default() }))
    }

    /// For reading the read model or a request, and for bringing a watcher up to date.
    pub fn reads(&self) -> &FairQueue {
        &self.0.reads
    }

    /// For the work that the orchestrator is waiting on, which no flood of queries can hold up.
    pub fn phases(&self) -> &FairQueue {
        &self.0.phases
    }

    pub fn store(&self) -> &Store {
        &self.0.store
    }

    fn cached(&self, campaign: &CampaignRef) -> Arc<Cached> {
        let mut campaigns = self.0.campaigns.lock();
        let new = || (Instant::now(), Arc::new(Cached { worlds: Worlds::of(&campaign.id), ..Cached::default() }));
        let (used, cached) = campaigns.entry(campaign.id.clone()).or_insert_with(new);
        *used = Instant::now();
        cached.clone()
    }

    fn forget_idle(&self) {
        let is_idle = |_: &String, (used, cached): &mut (Instant, Arc<Cached>)| {
            used.elapsed() > IDLE
                && Arc::strong_count(cached) == 1
                && (used.elapsed() > IDLE_IF_LARGE || !cached.is_large())
        };
        let idle: Vec<_> = self.0.campaigns.lock().extract_if(is_idle).collect();
        Worlds::forget_unused();
        // Freeing a world takes long enough to keep others waiting.
        if !idle.is_empty() {
            tokio::task::spawn_blocking(|| drop(idle));
        }
    }

    /// Answers a public call, off the async runtime, from the published world as its caller knows it.
    pub async fn answer<M: Send + 'static, T: Send + 'static>(
        &self,
        request: Request<M>,
        answer: impl FnOnce(Lens<'_>, M) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let caller = Caller::of(&request)?;
        let world = self.world_of(&caller).await?;
        self.query(caller, move |caller| answer(caller.lens(&world)?, request.into_inner())).await
    }

    /// Does the work of a public call off the async runtime, within its campaign's share of the queue.
    pub async fn query<T: Send + 'static>(
        &self,
        caller: Caller,
        work: impl FnOnce(Caller) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let campaign = caller.campaign()?.id.clone();
        self.0.queries.run(&campaign, move || work(caller)).await
    }

    /// The published world, no older than it was when the call arrived.
    pub async fn world_of(&self, caller: &Caller) -> Result<World, Status> {
        self.published(caller.campaign()?, caller.0.head).await
    }

    /// The published world, no older than the published entry `head`.
    pub async fn published(&self, campaign: &CampaignRef, head: u64) -> Result<World, Status> {
        let cached = self.confirmed(campaign).await?;
        let fresh = || cached.published.get().filter(|version| version.sequence >= head).map(|version| version.world);
        if let Some(world) = fresh() {
            return Ok(world);
        }
        let _loading = cached.published.loading.lock().await;
        if let Some(world) = fresh() {
            return Ok(world);
        }
        let version = self.load(campaign, &cached, head).await?;
        cached.published.set_if_newer(version.clone());
        Ok(version.world)
    }

    /// The world after exactly this entry, which ended a turn.
    pub async fn past(&self, campaign: &CampaignRef, sequence: u64) -> Result<World, Status> {
        self.exactly(campaign, sequence, |cached| &cached.past).await.map(|version| version.world)
    }

    /// The entries after one, up to a later one of the same history.
    pub async fn entries(&self, campaign: &CampaignRef, after: u64, last: u64) -> Result<Vec<LogEntry>, Status> {
        let request = ReadLogRequest {
            campaign: Some(campaign.clone()),
            have: Some(after),
            want: last,
            every_entry: true,
            held: Vec::new(),
        };
        let entries = self.0.log.read(request).await?.and_then(async |item| match item {
            Item::Entry(entry) => LogEntry::try_from(entry),
            Item::Checkpoint(_) => Err(Failure::Unavailable.because("A turn was played again meanwhile. Try again.")),
        });
        entries.try_collect().await
    }

    /// The world after exactly this published entry, for a client that resumes there.
    pub async fn resumed_at(&self, campaign: &CampaignRef, sequence: u64) -> Result<World, Status> {
        self.exactly(campaign, sequence, |cached| &cached.resumed).await.map(|version| version.world)
    }

    /// The world after exactly this entry, for a phase to start from. The last draft is given up for it, so that a turn's
    /// phases do not each copy what they change.
    pub(crate) async fn take_draft(&self, campaign: &CampaignRef, sequence: u64) -> Result<Version, Status> {
        let cached = self.confirmed(campaign).await?;
        let _loading = cached.draft.loading.lock().await;
        let last = cached.draft.version.lock().take();
        self.load_from(last, campaign, &cached, sequence).await
    }

    /// Keeps the world that a phase has made, which the next one may need.
    pub(crate) fn keep_draft(&self, campaign: &CampaignRef, entry: &EntryHeader, world: World) {
        let cached = self.cached(campaign);
        cached.draft.set_if_newer(cached.worlds.keep(entry, world));
    }

    async fn exactly(
        &self,
        campaign: &CampaignRef,
        sequence: u64,
        slot: fn(&Cached) -> &Slot,
    ) -> Result<Version, Status> {
        let cached = self.confirmed(campaign).await?;
        let _loading = slot(&cached).loading.lock().await;
        let version = self.load(campaign, &cached, sequence).await?;
        slot(&cached).set(version.clone());
        Ok(version)
    }

    /// Folds the log up to `want`, from the nearest world that is in the process's memory.
    async fn load(&self, campaign: &CampaignRef, cached: &Cached, want: u64) -> Result<Version, Status> {
        self.load_from(None, campaign, cached, want).await
    }

    /// Likewise, with one more of the replica's own worlds, which is used up.
    fn load_from<'a>(
        &'a self,
        spare: Option<Version>,
        campaign: &'a CampaignRef,
        cached: &'a Cached,
        want: u64,
    ) -> BoxFuture<'a, Result<Version, Status>> {
        Box::pin(async move {
            // Only the replica's own worlds are known to be of the map's history. For any other, the map is asked.
            let kept = cached.slots().map(Slot::get);
            if let Some(own) = kept.into_iter().chain([spare.clone()]).flatten().find(|own| own.sequence == want) {
                return Ok(own);
            }
            let mut in_memory = cached.worlds.up_to(want);
            drop(spare);
            if in_memory.is_empty() {
                in_memory.extend(self.checkpoint(campaign, cached, want).await?.map(|kept| (kept.sequence, kept)));
            }
            let held = in_memory.values().map(Version::cursor).collect();
            let request = ReadLogRequest { campaign: Some(campaign.clone()), want, held, ..Default::default() };
            let mut items = self.0.log.read(request).await?;
            let mut next = items.try_next().await?;
            let mut version = match &next {
                None => in_memory.remove(&want),
                Some(Item::Entry(entry)) => entry.header.as_ref().and_then(|header| in_memory.remove(&header.parent)),
                Some(Item::Checkpoint(_)) => None,
            };
            drop(in_memory);
            while let Some(item) = next {
                let worlds = cached.worlds.clone();
                version = Some(blocking(move || worlds.after(version, item)).await?);
                next = items.try_next().await?;
            }
            version.filter(|version| version.sequence == want).ok_or_else(log_truncated)
        })
    }

    /// The latest checkpoint in the replica's own store that is not after `want`.
    async fn checkpoint(&self, campaign: &CampaignRef, cached: &Cached, want: u64) -> Result<Option<Version>, Status> {
        let id = campaign.id.clone();
        let stored = self.0.store.read(move |rows| {
            let latest = checkpoints::list(rows, &id)?.into_iter().rfind(|sequence| *sequence <= want);
            latest.map(|sequence| checkpoints::get(rows, &id, sequence)).transpose()
        });
        let Some(checkpoint) = stored.await? else { return Ok(None) };
        let worlds = cached.worlds.clone();
        blocking(move || worlds.after(None, Item::Checkpoint(checkpoint)).map(Some)).await
    }
}
