//! The queue of each campaign's commands. It is bounded, since they stay in it even if their callers give up.

use std::collections::VecDeque;
use std::sync::Arc;

use daymarch_api::v1::SubmitOrdersResponse;
use daymarch_chassis::Service;
use daymarch_chassis::metrics::Queued;
use daymarch_formats::orders::Intake;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tonic::Status;

use crate::campaign::Sender;
use crate::error::Error;
use crate::locks::PerKey;

const LONGEST_QUEUE: usize = 1024;

#[derive(Default)]
pub struct Queues(PerKey<Mutex<VecDeque<Submitted>>>);

/// A command's place in a queue.
pub struct Ticket {
    /// The campaign's submissions that no transaction has taken yet. Each ticket shares them, and so is counted.
    pub submissions: Arc<Mutex<VecDeque<Submitted>>>,
    _queued: Queued,
}

pub struct Submitted {
    pub sender: Sender,
    pub intake: Intake,
    pub amend: bool,
    pub reply: oneshot::Sender<Result<SubmitOrdersResponse, Status>>,
}

impl Queues {
    /// Only commands need a ticket: a duty is never refused.
    pub fn join(&self, campaign: &str) -> Result<Ticket, Error> {
        match self.0.get(campaign) {
            submissions if Arc::strong_count(&submissions) > LONGEST_QUEUE => Err(Error::QueueFull),
            submissions => Ok(Ticket { submissions, _queued: Queued::at(Service::Orchestrator, "desks") }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_refuses_only_its_own_campaign_and_only_until_there_is_room() {
        let queues = Queues::default();
        let mut tickets: Vec<_> = (0..LONGEST_QUEUE).map(|_| queues.join("a").unwrap()).collect();
        assert_eq!(queues.join("a").err(), Some(Error::QueueFull));
        assert!(queues.join("b").is_ok());
        tickets.pop();
        assert!(queues.join("a").is_ok());
    }
}
