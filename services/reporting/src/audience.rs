//! A campaign's watchers, of whom a change wakes only those that it concerns.
//!
//! One task for each watched campaign asks the orchestrator for the version of every viewer's context, and reads the
//! latest mark of every watched feed. It compares them with what each watcher last had.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use daymarch_api::internal::{CampaignChanged, CampaignRef, ContextVersionsReply, ContextVersionsRequest, FeedMark};
use daymarch_chassis::store::Reader;
use daymarch_chassis::{BusClient, Caller, Node, Retry, Target, Tasks};
use daymarch_worker::{Progress, Replica};
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until, timeout_at};
use tonic::Status;

use crate::feeds::Feed;

/// However busy a campaign is, the orchestrator is asked no more often than this.
const LEAST_GAP: Duration = Duration::from_millis(250);
/// News of a change may be lost, so it is asked this often anyway.
const LONGEST_GAP: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Audiences {
    bus: BusClient,
    replica: Replica,
    tasks: Tasks,
    /// By campaign id.
    watched: Arc<Mutex<HashMap<String, Arc<Audience>>>>,
}

struct Audience {
    epoch: u64,
    members: Mutex<Vec<Weak<Member>>>,
    /// Told when the orchestrator's record has changed.
    changed: Notify,
}

/// A watcher's place in an audience, until it is dropped.
pub struct Member {
    viewer: String,
    feed: Feed,
    pub context: Latest<u64>,
    pub mark: Latest<FeedMark>,
}

/// What a watcher last had of something.
#[derive(Default)]
pub struct Latest<T> {
    had: Mutex<Option<T>>,
    outdated: Notify,
}

impl<T: PartialEq> Latest<T> {
    pub fn set(&self, had: T) {
        *self.had.lock() = Some(had);
    }

    /// Waits until it may have become something else. Nothing is missed if the wait is given up.
    pub async fn outdated(&self) {
        self.outdated.notified().await;
    }

    /// If it could not be found out, the watcher is woken to meet the error for itself.
    fn compare(&self, now: Option<T>) {
        if now.is_none() || *self.had.lock() != now {
            self.outdated.notify_one();
        }
    }
}

impl Audiences {
    pub async fn open(node: &Node, replica: Replica) -> anyhow::Result<Self> {
        let audiences = Self { bus: node.bus.clone(), replica, tasks: node.tasks.clone(), watched: Arc::default() };
        let (mut changes, watched) = (node.bus.listen::<CampaignChanged>().await?, audiences.watched.clone());
        node.tasks.spawn(async move {
            while let Some(CampaignChanged { campaign_id }) = changes.next().await {
                if let Some(audience) = watched.lock().get(&campaign_id) {
                    audience.changed.notify_one();
                }
            }
        });
        Ok(audiences)
    }

    /// A watcher joins before its first update, so that it misses no change after that.
    pub fn join(&self, caller: &Caller) -> Result<Arc<Member>, Status> {
        let campaign = caller.campaign()?;
        let member = Arc::new(Member {
            viewer: caller.viewer().into(),
            feed: Feed::new(&campaign.id, &caller.0.faction),
            context: Latest::default(),
            mark: Latest::default(),
        });
        let mut watched = self.watched.lock();
        // The audience of an earlier epoch soon ends, since its requests are refused.
        let audience = watched.get(&campaign.id).filter(|audience| audience.epoch >= campaign.epoch).cloned();
        let audience = audience.unwrap_or_else(|| {
            let audience =
                Arc::new(Audience { epoch: campaign.epoch, members: Mutex::default(), changed: Notify::new() });
            let progress = self.replica.progress(campaign);
            self.tasks.spawn(self.clone().follow(audience.clone(), campaign.clone(), progress));
            watched.insert(campaign.id.clone(), audience.clone());
            audience
        });
        audience.members.lock().push(Arc::downgrade(&member));
        Ok(member)
    }

    async fn follow(self, audience: Arc<Audience>, mut campaign: CampaignRef, mut progress: Progress) {
        let (mut asked, mut last_job) = (Instant::now(), None);
        loop {
            tokio::select! {
                () = progress.changed() => {}
                () = audience.due(asked) => {
                    asked = Instant::now();
                    self.compare_contexts(&audience, &mut campaign).await;
                }
            }
            if self.dismiss_if_empty(&audience, &campaign.id) {
                return;
            }
            last_job = self.compare_marks(&audience, &campaign, last_job).await;
        }
    }

    /// Also learns the orchestrator's head, which makes up for an announcement that was lost.
    async fn compare_contexts(&self, audience: &Audience, campaign: &mut CampaignRef) {
        let request = ContextVersionsRequest { campaign: Some(campaign.clone()) };
        let reply = self.bus.call(Target::orchestrator_of(campaign), request, Retry::Limited).await;
        let ContextVersionsReply { versions, agreement } = reply.unwrap_or_default();
        for member in audience.members() {
            member.context.compare(versions.get(&member.viewer).copied());
        }
        campaign.agreement = agreement.or(campaign.agreement.take());
    }

    /// Gives the mark of the last job. No feed is read if that is still `known`.
    async fn compare_marks(
        &self,
        audience: &Arc<Audience>,
        campaign: &CampaignRef,
        known: Option<FeedMark>,
    ) -> Option<FeedMark> {
        let head = campaign.agreement.as_ref().and_then(|agreement| agreement.head.as_ref());
        let (all_jobs, readers) = (Feed::game_masters(&campaign.id), audience.clone());
        let compare = move |rows: &Reader, _| {
            let last_job = all_jobs.latest(rows)?;
            if Some(last_job) != known {
                for member in readers.members() {
                    member.mark.compare(Some(member.feed.latest(rows)?));
                }
            }
            Ok(last_job)
        };
        let last_job = self.replica.read_model(campaign, head.map_or(0, |head| head.sequence), compare).await.ok();
        if last_job.is_none() {
            audience.members().iter().for_each(|member| member.mark.compare(None));
        }
        last_job
    }

    fn dismiss_if_empty(&self, audience: &Arc<Audience>, campaign: &str) -> bool {
        let mut watched = self.watched.lock();
        let mut members = audience.members.lock();
        members.retain(|member| member.strong_count() > 0);
        if members.is_empty() && watched.get(campaign).is_some_and(|listed| Arc::ptr_eq(listed, audience)) {
            watched.remove(campaign);
        }
        members.is_empty()
    }
}

impl Audience {
    fn members(&self) -> Vec<Arc<Member>> {
        self.members.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// Waits until it is time to ask the orchestrator again.
    async fn due(&self, asked: Instant) {
        sleep_until(asked + LEAST_GAP).await;
        _ = timeout_at(asked + LONGEST_GAP, self.changed.notified()).await;
    }
}
