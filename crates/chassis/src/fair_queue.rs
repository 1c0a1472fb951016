//! Bounded queues that campaigns share, and that no one campaign can fill.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::Arc;

use daymarch_api::Failure;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::Status;

use crate::metrics::Queued;
use crate::store::Reader;
use crate::{Service, Store, blocking};

/// So many campaigns can have all that one may, before another has to wait or is refused.
const CAMPAIGNS: usize = 4;

/// What one campaign may have of a queue.
#[derive(Clone, Copy)]
pub struct Share {
    /// Being worked on.
    pub running: usize,
    /// Being worked on, or waiting. Any more are refused.
    pub admitted: usize,
}

impl Share {
    /// For reading a store or a request. There is room for every watcher of a campaign to ask at once.
    pub const READS: Self = Self { running: 8, admitted: 32_768 };

    /// For work that never waits.
    pub const fn at_once(most: usize) -> Self {
        Self { running: most, admitted: most }
    }

    /// For work that keeps a core busy.
    pub fn of_cores(admitted: usize) -> Self {
        Self { running: std::thread::available_parallelism().map_or(1, NonZero::get), admitted }
    }
}

#[derive(Clone)]
pub struct FairQueue(Arc<Shared>);

struct Shared {
    service: Service,
    name: &'static str,
    share: Share,
    /// What all may have together.
    total: Share,
    /// What a refusal calls the holder of a share.
    tenant: &'static str,
    running: Arc<Semaphore>,
    admitted: Mutex<Admitted>,
}

#[derive(Default)]
struct Admitted {
    in_all: usize,
    /// How many each campaign has, and its own share of the running.
    by_campaign: HashMap<String, (usize, Arc<Semaphore>)>,
}

/// The right to run, until it is dropped.
pub struct Permit {
    _running: [OwnedSemaphorePermit; 2],
    _admission: Admission,
}

struct Admission {
    queue: Arc<Shared>,
    campaign: String,
    _queued: Queued,
}

impl FairQueue {
    /// `name` says in the plural what the queue holds.
    pub fn new(service: Service, name: &'static str, share: Share) -> Self {
        let total = Share { running: share.running * CAMPAIGNS, admitted: share.admitted * CAMPAIGNS };
        Self::with_shares("The campaign", service, name, share, total)
    }

    /// A limit for each seat, and none on all together.
    pub fn per_seat(service: Service, name: &'static str, most: usize) -> Self {
        Self::with_shares("The seat", service, name, Share::at_once(most), Share::at_once(Semaphore::MAX_PERMITS))
    }

    fn with_shares(tenant: &'static str, service: Service, name: &'static str, share: Share, total: Share) -> Self {
        let running = Arc::new(Semaphore::new(total.running));
        Self(Arc::new(Shared { service, name, share, total, tenant, running, admitted: Mutex::default() }))
    }

    /// Waits for a permit, or is refused at once. A campaign's backlog waits behind its own share, so
    /// another's work goes ahead of it.
    pub async fn take(&self, campaign: &str) -> Result<Permit, Status> {
        let (admission, own) = self.admit(campaign)?;
        let closed = |error| Failure::Internal.because(error);
        let own = own.acquire_owned().await.map_err(closed)?;
        let shared = self.0.running.clone().acquire_owned().await.map_err(closed)?;
        Ok(Permit { _running: [own, shared], _admission: admission })
    }

    /// Runs work off the async runtime. It keeps its permit to its end, even if the caller gives up.
    pub async fn run<T: Send + 'static>(
        &self,
        campaign: &str,
        work: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let permit = self.take(campaign).await?;
        blocking(move || {
            let _permit = permit;
            work()
        })
        .await
    }

    /// Likewise reads a store.
    pub async fn read<T: Send + 'static>(
        &self,
        campaign: &str,
        store: &Store,
        read: impl FnOnce(&Reader) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let permit = self.take(campaign).await?;
        let read = store.read(move |rows| {
            let _permit = permit;
            read(rows)
        });
        read.await
    }

    fn admit(&self, campaign: &str) -> Result<(Admission, Arc<Semaphore>), Status> {
        let Shared { service, name, share, total, tenant, .. } = *self.0;
        let refuse = |whose, most| {
            Failure::Overloaded
                .because(format_args!("{whose} may have {most} {name} under way at most. Try again shortly."))
        };
        let Admitted { in_all, by_campaign } = &mut *self.0.admitted.lock();
        if *in_all >= total.admitted {
            return Err(refuse("The server", total.admitted));
        }
        let (count, own) =
            by_campaign.entry(campaign.to_owned()).or_insert_with(|| (0, Arc::new(Semaphore::new(share.running))));
        if *count >= share.admitted {
            return Err(refuse(if campaign.is_empty() { "The server" } else { tenant }, share.admitted));
        }
        (*count, *in_all) = (*count + 1, *in_all + 1);
        let admission =
            Admission { queue: self.0.clone(), campaign: campaign.to_owned(), _queued: Queued::at(service, name) };
        Ok((admission, own.clone()))
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        let Admitted { in_all, by_campaign } = &mut *self.queue.admitted.lock();
        *in_all -= 1;
        match by_campaign.get_mut(&self.campaign) {
            Some((count @ 2.., _)) => *count -= 1,
            _ => drop(by_campaign.remove(&self.campaign)),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, poll};
    use tonic::Code;

    use super::*;

    fn at_once(queue: &FairQueue, campaign: &str) -> Result<Permit, Code> {
        queue.take(campaign).now_or_never().expect("it does not wait").map_err(|error| error.code())
    }

    #[tokio::test]
    async fn a_campaign_waits_behind_its_own_share_and_is_then_refused_while_others_go_ahead() {
        let queue = FairQueue::new(Service::Movement, "queries", Share { running: 1, admitted: 2 });
        let (first, mut second) = (at_once(&queue, "huge").unwrap(), queue.take("huge").boxed());
        assert!(poll!(&mut second).is_pending());
        assert_eq!(at_once(&queue, "huge").err(), Some(Code::ResourceExhausted));
        assert!(at_once(&queue, "small").is_ok());

        drop(first);
        drop(second.await.unwrap());
        assert!(queue.0.admitted.lock().by_campaign.is_empty());
    }

    #[tokio::test]
    async fn many_campaigns_fill_the_queue_only_until_there_is_room() {
        let queue = FairQueue::new(Service::Gateway, "calls", Share::at_once(1));
        let mut taken: Vec<_> = (0..CAMPAIGNS).map(|number| at_once(&queue, &number.to_string()).unwrap()).collect();
        assert_eq!(at_once(&queue, "late").err(), Some(Code::ResourceExhausted));
        taken.pop();
        assert!(at_once(&queue, "late").is_ok());
    }

    #[tokio::test]
    async fn work_keeps_its_permit_when_its_caller_gives_up() {
        let queue = FairQueue::new(Service::Movement, "queries", Share::at_once(1));
        let (_holding, held) = std::sync::mpsc::channel::<()>();
        assert!(queue.run("c", move || Ok(held.recv())).now_or_never().is_none());
        assert_eq!(at_once(&queue, "c").err(), Some(Code::ResourceExhausted));
    }
}
