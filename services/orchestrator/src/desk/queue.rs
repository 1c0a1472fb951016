//! Waiting for a campaign's desk.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use daymarch_api::Failure;
use daymarch_chassis::Service;
use daymarch_chassis::metrics::Queued;
use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;
use tonic::Status;

use super::tray::Handed;

/// The most requests that may be at one desk. They stay there even if their callers give up.
const LONGEST_QUEUE: usize = 1024;

/// One of something for each campaign, for as long as anybody holds it.
struct Each<T>(Mutex<HashMap<String, Weak<T>>>);

impl<T> Default for Each<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Default> Each<T> {
    fn of(&self, id: &str) -> Arc<T> {
        let mut all = self.0.lock();
        all.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let new = Arc::default();
            all.retain(|_, other| other.strong_count() > 0);
            all.insert(id.to_owned(), Arc::downgrade(&new));
            new
        })
    }
}

#[derive(Default)]
pub struct Desks {
    locks: Each<tokio::sync::Mutex<()>>,
    trays: Each<Mutex<VecDeque<Handed>>>,
}

/// A request's place in a desk's queue.
pub struct Ticket {
    /// The submissions that nobody has taken up yet.
    pub(super) tray: Arc<Mutex<VecDeque<Handed>>>,
    _queued: Queued,
}

impl Desks {
    pub async fn lock(&self, id: &str) -> OwnedMutexGuard<()> {
        self.locks.of(id).lock_owned().await
    }

    /// Only requests need one: what the orchestrator does of its own accord is never refused.
    pub fn ticket(&self, id: &str) -> Result<Ticket, Status> {
        let tray = self.trays.of(id);
        if Arc::strong_count(&tray) > LONGEST_QUEUE {
            return Err(
                Failure::Overloaded.because("Too many changes to this campaign are waiting. Try again shortly.")
            );
        }
        Ok(Ticket { tray, _queued: Queued::at(Service::Orchestrator, "desks") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_refuses_only_its_own_campaign_and_only_until_there_is_room() {
        let desks = Desks::default();
        let mut tickets: Vec<_> = (0..LONGEST_QUEUE).map(|_| desks.ticket("a").unwrap()).collect();
        assert_eq!(desks.ticket("a").err().unwrap().code(), tonic::Code::ResourceExhausted);
        assert!(desks.ticket("b").is_ok());
        tickets.pop();
        assert!(desks.ticket("a").is_ok());
    }
}
