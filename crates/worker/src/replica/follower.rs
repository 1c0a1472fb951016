//! Following the published log, off the turn's path, to keep checkpoints and the read model.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use daymarch_api::Failure;
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CampaignRef, Checkpoint, Cursor, Deleted, Entry, Head, ReadLogRequest};
use daymarch_chassis::metrics::{self, Queued};
use daymarch_chassis::store::{Key, Reader, Rows, Table, Writer};
use daymarch_chassis::{BusClient, blocking};
use daymarch_engine::World;
use futures::future::BoxFuture;
use futures::future::join_all;
use futures::{StreamExt, TryStreamExt};
use tokio::sync::{RwLock, watch};
use tokio::time::Instant;
use tonic::Status;

use super::{Cached, Fork, IDLE, Publication, ReadModel, Replica, Retention, Version, checkpoints, log_truncated};

const CURSORS: Table<Cursor> = Table::new("cursors");
/// A checkpoint is made after every so many turns.
const TURNS_APART: u32 = 5;

#[derive(Default)]
pub(super) struct Follower {
    /// The world as far as it has been followed. Readers may have folded further. It is locked
    /// while the read model is written to, so whoever reads it has the read model of just that world.
    version: RwLock<Option<Version>>,
    reached: watch::Sender<Option<u64>>,
    /// Whether an announcement is being acted on.
    busy: AtomicBool,
    announced: parking_lot::Mutex<u64>,
    /// When the oldest announcement came that is not being acted on yet.
    heard: parking_lot::Mutex<Option<Instant>>,
}

impl Follower {
    /// They may have been of entries that the log no longer has.
    pub fn forget_announcements(&self) {
        *self.announced.lock() = 0;
    }
}

/// Tells when a campaign's read model has advanced, and keeps the campaign in memory meanwhile.
pub struct Progress {
    reached: watch::Receiver<Option<u64>>,
    _cached: Arc<Cached>,
}

impl Progress {
    /// Waits for an advance since this last returned.
    pub async fn changed(&mut self) {
        // The sender is in what is cached, so it cannot be gone.
        _ = self.reached.changed().await;
    }
}

impl Replica {
    /// Follows each campaign whose head is announced, unless it is another instance's.
    pub(crate) async fn follow(
        &self,
        bus: &BusClient,
        is_own: impl Fn(&CampaignRef) -> bool + Send + 'static,
    ) -> anyhow::Result<()> {
        let (mut heads, replica) = (bus.listen::<Head>().await?, self.clone());
        self.0.tasks.spawn(async move {
            while let Some(Head { campaign, sequence }) = heads.next().await {
                if let Some(campaign) = campaign.filter(&is_own) {
                    replica.on_head(campaign, sequence);
                }
            }
        });
        let (mut deletions, replica) = (bus.listen::<Deleted>().await?, self.clone());
        self.0.tasks.spawn(async move {
            while let Some(Deleted { campaign_id }) = deletions.next().await {
                if let Err(error) = replica.forget(campaign_id).await {
                    tracing::warn!(error = error.message(), "what was derived from a deleted campaign stays on disk");
                }
            }
        });
        let replica = self.clone();
        self.0.tasks.spawn(async move {
            loop {
                tokio::time::sleep(IDLE / 4).await;
                replica.forget_idle();
            }
        });
        Ok(())
    }

    async fn forget(&self, campaign: String) -> Result<(), Status> {
        let cached = self.0.campaigns.lock().remove(&campaign).map(|(_, cached)| cached).unwrap_or_default();
        let (_guard, model) = (cached.follower.version.write().await, self.model());
        self.0.store.write(move |rows| wipe(rows, model, &campaign)).await
    }

    /// Drops all that has been derived from a campaign's log, in memory and in the store.
    pub(super) async fn discard(&self, campaign: &str, cached: &Cached) -> Result<(), Status> {
        let mut followed = cached.follower.version.write().await;
        let _guards = join_all(cached.slots().map(|slot| slot.loading.lock())).await;
        if !matches!(self.0.retention, Retention::AllCheckpoints) {
            let (id, model) = (campaign.to_owned(), self.model());
            self.0.store.write(move |rows| wipe(rows, model, &id)).await?;
        }
        cached.slots().iter().for_each(|slot| *slot.version.lock() = None);
        cached.follower.reached.send_replace(None);
        *followed = None;
        Ok(())
    }

    /// An announcement that is missed here, or fails, is made up for by the next.
    fn on_head(&self, campaign: CampaignRef, head: u64) {
        let (cached, replica) = (self.cached(&campaign), self.clone());
        if !cached.confirmations.cover(&campaign) {
            return self.0.tasks.spawn(async move {
                if replica.confirmed(&campaign).await.is_ok() {
                    replica.on_head(campaign, head);
                }
            });
        }
        let announced = move |cached: &Cached| {
            let mut announced = cached.follower.announced.lock();
            *announced = head.max(*announced);
            Some(*announced).filter(|head| *cached.follower.reached.borrow() < Some(*head))
        };
        if head > *cached.follower.announced.lock() {
            cached.follower.heard.lock().get_or_insert_with(Instant::now);
        }
        if announced(&cached).is_none() || cached.follower.busy.swap(true, Ordering::AcqRel) {
            return;
        }
        self.0.tasks.spawn(async move {
            let _queued = Queued::at(replica.0.store.service, "follow");
            while let Some(head) = announced(&cached) {
                let heard = cached.follower.heard.lock().take();
                if let Err(error) = replica.advance(&campaign, &cached, head).await {
                    tracing::debug!(campaign = campaign.id, error = error.message(), "the log cannot be followed yet");
                    *cached.follower.heard.lock() = heard;
                    break;
                }
                heard.inspect(|heard| metrics::replica_caught_up(replica.0.store.service, heard.elapsed()));
            }
            cached.follower.busy.store(false, Ordering::Release);
        });
    }

    /// Reads the read model, with the world that it has got to: the published entry `head`, or a later one.
    ///
    /// The log is not followed meanwhile, so take a clone of the world for any long work.
    pub async fn read_model<T: Send + 'static>(
        &self,
        campaign: &CampaignRef,
        head: u64,
        read: impl FnOnce(&Reader, World) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let (cached, mut read) = (self.confirmed(campaign).await?, read);
        loop {
            let followed = cached.follower.version.read().await;
            let Some(Version { sequence, world, .. }) = followed.clone().filter(|version| version.sequence >= head)
            else {
                drop(followed);
                let (replica, campaign, cached) = (self.clone(), campaign.clone(), cached.clone());
                self.0.tasks.run_to_completion(async move { replica.advance(&campaign, &cached, head).await }).await?;
                continue;
            };
            let id = campaign.id.clone();
            let attempt = move |rows: &Reader| match is_at(rows, &id, sequence)? {
                true => read(rows, world).map(ControlFlow::Break),
                false => Ok(ControlFlow::Continue(read)),
            };
            match self.0.reads.read(&campaign.id, &self.0.store, attempt).await? {
                ControlFlow::Break(answer) => return Ok(answer),
                ControlFlow::Continue(unused) => read = unused,
            }
            drop(followed);
            *cached.follower.version.write().await = None;
        }
    }

    pub fn progress(&self, campaign: &CampaignRef) -> Progress {
        let cached = self.cached(campaign);
        Progress { reached: cached.follower.reached.subscribe(), _cached: cached }
    }

    fn model(&self) -> Option<&'static dyn ReadModel> {
        match self.0.retention {
            Retention::ReadModel(model) => Some(model),
            Retention::LatestCheckpoint | Retention::AllCheckpoints => None,
        }
    }

    fn advance<'a>(
        &'a self,
        campaign: &'a CampaignRef,
        cached: &'a Arc<Cached>,
        head: u64,
    ) -> BoxFuture<'a, Result<(), Status>> {
        Box::pin(async move {
            // The world is taken out while it is worked on, so a failure starts again from the store.
            let mut followed = cached.follower.version.write().await;
            // An older head may be on a branch that has been left.
            let head = head.max(cached.follower.reached.borrow().unwrap_or(0)).max(*cached.follower.announced.lock());
            let mut version = match followed.take() {
                Some(version) => Some(version),
                None => self.resume(campaign, cached, head).await?,
            };
            let have = version.as_ref().map(|version| version.sequence);
            if have < Some(head) {
                let every_entry = self.model().is_some();
                let mut items = self
                    .0
                    .log
                    .read(ReadLogRequest {
                        campaign: Some(campaign.clone()),
                        have,
                        want: head,
                        every_entry,
                        held: Vec::new(),
                    })
                    .await?;
                let mut draft = Vec::new();
                while let Some(item) = items.try_next().await? {
                    match item {
                        Item::Checkpoint(checkpoint) => {
                            version = Some(self.start_over(campaign, cached, checkpoint).await?)
                        }
                        Item::Entry(entry) => {
                            let header = entry.header.clone().unwrap_or_default();
                            draft.push(entry);
                            if header.publishes {
                                let next = self
                                    .record(
                                        campaign,
                                        cached,
                                        version.ok_or_else(log_truncated)?,
                                        std::mem::take(&mut draft),
                                    )
                                    .await?;
                                if !header.hash.is_empty() {
                                    cached.past.set_if_newer(next.clone());
                                    self.end_turn(campaign, next.clone()).await?;
                                }
                                version = Some(next);
                            }
                        }
                    }
                }
            }
            let version = version.filter(|version| version.sequence >= head).ok_or_else(log_truncated)?;
            cached.published.set_if_newer(version.clone());
            // A draft that has been published would only be a second copy of much of the world.
            cached.draft.version.lock().take_if(|draft| draft.sequence <= version.sequence);
            cached.follower.reached.send_replace(Some(version.sequence));
            *followed = Some(version);
            Ok(())
        })
    }

    /// Where following left off before this campaign was last forgotten.
    async fn resume(&self, campaign: &CampaignRef, cached: &Cached, head: u64) -> Result<Option<Version>, Status> {
        if self.model().is_none() {
            return self.checkpoint(campaign, cached, head).await;
        }
        let id = campaign.id.clone();
        match self.0.store.read(move |rows| cursor(rows, &id)).await? {
            Some(cursor) => self.load(campaign, cached, cursor.sequence).await.map(Some),
            None => Ok(None),
        }
    }

    /// Takes the read model back from a branch that the log has `left`, to the entry after which the two part.
    async fn rewind(
        &self,
        campaign: &CampaignRef,
        cached: &Cached,
        left: Version,
        sequence: u64,
    ) -> Result<Version, Status> {
        let version = self.load(campaign, cached, sequence).await?;
        let (id, model, cursor) = (campaign.id.clone(), self.model(), version.cursor());
        let fork = Fork::between(sequence, &version.world, &left.world);
        let rewind = move |rows: &mut Writer| {
            expect_at(rows, &id, left.sequence)?;
            model.into_iter().try_for_each(|model| model.rewind(rows, &id, &fork))?;
            rows.put(&CURSORS, &Key::of(&id), &cursor)
        };
        self.0.store.write_unsynced(rewind).await.map(|()| version)
    }

    /// Begins afresh from a checkpoint of the map's: at first, or with no read model after the log has branched.
    async fn start_over(
        &self,
        campaign: &CampaignRef,
        cached: &Cached,
        checkpoint: Checkpoint,
    ) -> Result<Version, Status> {
        if !matches!(self.0.retention, Retention::AllCheckpoints) {
            let (id, model, checkpoint) = (campaign.id.clone(), self.model(), checkpoint.clone());
            let reset = move |rows: &mut Writer| {
                wipe(rows, model, &id)?;
                rows.put(
                    &CURSORS,
                    &Key::of(&id),
                    &Cursor { sequence: checkpoint.sequence, digest: checkpoint.digest.clone() },
                )?;
                checkpoints::put(rows, &id, &checkpoint)
            };
            self.0.store.write(reset).await?;
        }
        let worlds = cached.worlds.clone();
        blocking(move || worlds.after(None, Item::Checkpoint(checkpoint))).await
    }

    /// Folds a published draft, and writes it to the read model as a whole.
    async fn record(
        &self,
        campaign: &CampaignRef,
        cached: &Cached,
        version: Version,
        draft: Vec<Entry>,
    ) -> Result<Version, Status> {
        let worlds = cached.worlds.clone();
        let Some(model) = self.model() else {
            return blocking(move || worlds.after_all(version, draft)).await;
        };
        let (id, job) = (campaign.id.clone(), Publication(draft));
        let (first, last, ends_turn) = (job.first(), job.last(), job.ends_turn());
        let version = match first.parent == version.sequence {
            true => version,
            false => self.rewind(campaign, cached, version, first.parent).await?,
        };
        let (before, mut world) = (version.sequence, version.into_parent_of(&first)?);
        let recorded = self.0.store.read(move |rows| {
            expect_at(rows, &id, before)?;
            let mut batch = model.record(rows, &id, job, &mut world)?;
            let version = worlds.keep(&last, world);
            batch.put(&CURSORS, Key::of(&id), &version.cursor());
            Ok((batch, version, id))
        });
        let (batch, version, id) = recorded.await?;
        let write = move |rows: &mut Writer| {
            expect_at(rows, &id, before)?;
            rows.put_all(batch).map(|()| version)
        };
        if ends_turn { self.0.store.write(write).await } else { self.0.store.write_unsynced(write).await }
    }

    async fn end_turn(
        &self,
        campaign: &CampaignRef,
        Version { sequence, digest, world, .. }: Version,
    ) -> Result<(), Status> {
        if !(world.turn() - 1).is_multiple_of(TURNS_APART) {
            return Ok(());
        }
        let (id, keeps_older) = (campaign.id.clone(), matches!(self.0.retention, Retention::AllCheckpoints));
        let checkpoint = blocking({
            let id = id.clone();
            move || {
                Ok(checkpoints::batch(&id, &Checkpoint { sequence, digest, snapshot: checkpoints::snapshot(&world) }))
            }
        });
        let checkpoint = checkpoint.await?;
        let write = move |rows: &mut Writer| {
            if !keeps_older {
                checkpoints::clear(rows, &id)?;
            }
            rows.put_all(checkpoint)
        };
        self.0.store.write(write).await
    }
}

/// Removes all that has been derived from a campaign's log.
fn wipe(rows: &mut Writer, model: Option<&dyn ReadModel>, campaign: &str) -> Result<(), Status> {
    let mut tables = model.into_iter().flat_map(ReadModel::tables).chain([CURSORS.name]);
    tables.try_for_each(|table| rows.remove(table, &Key::of(campaign)))?;
    checkpoints::clear(rows, campaign)
}

/// The entry that the read model has got to.
pub(super) fn cursor(rows: &impl Rows, campaign: &str) -> Result<Option<Cursor>, Status> {
    rows.get(&CURSORS, &Key::of(campaign))
}

/// Whether the read model has got to just this entry. An error of the disk undoes what was not synced,
/// and so leaves it behind the world in memory.
fn is_at(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<bool, Status> {
    Ok(cursor(rows, campaign)?.is_some_and(|cursor| cursor.sequence == sequence))
}

fn expect_at(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<(), Status> {
    let behind = || Failure::Unavailable.because("A derived store has fallen behind, and is catching up. Try again.");
    is_at(rows, campaign, sequence)?.then_some(()).ok_or_else(behind)
}
