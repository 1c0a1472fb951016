//! Asking an orchestrator how its campaigns stand, once for all the calls that are waiting.
//!
//! A call never shares a check that was sent before it arrived, since that answer could be older than the call.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{CampaignRef, CheckCampaignsRequest, CheckedCampaign};
use daymarch_chassis::{Peers, Service, Target, Tasks};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, timeout, timeout_at};

/// Shared by so many calls, a check costs each next to nothing.
const ENOUGH: usize = 48;
/// No more share one, so that its messages stay small.
const MOST: usize = 4096;
/// How long after one check the next may be held back for more calls.
const LINGER: Duration = Duration::from_millis(10);
/// After this its calls ask for themselves, so that a connection that hangs holds up no later ones.
const PATIENCE: Duration = Duration::from_secs(1);

/// By campaign id.
type Checked = BTreeMap<String, CheckedCampaign>;

struct Waiter {
    campaign: String,
    answer: oneshot::Sender<CheckedCampaign>,
}

pub struct Checks {
    peers: Peers,
    tasks: Tasks,
    /// By orchestrator. The limits on calls and streams bound them.
    queues: Mutex<HashMap<String, mpsc::UnboundedSender<Waiter>>>,
}

impl Checks {
    pub fn new(peers: &Peers, tasks: &Tasks) -> Self {
        Self { peers: peers.clone(), tasks: tasks.clone(), queues: Mutex::default() }
    }

    /// What the next check says of a campaign. There is nothing if it fails, or the orchestrator has more to say.
    pub async fn next(&self, campaign: &CampaignRef) -> Option<CheckedCampaign> {
        let (answer, answered) = oneshot::channel();
        self.enqueue(&campaign.orchestrator, Waiter { campaign: campaign.id.clone(), answer });
        answered.await.ok()
    }

    fn enqueue(&self, orchestrator: &str, waiter: Waiter) {
        let mut queues = self.queues.lock();
        if !queues.contains_key(orchestrator) {
            let ((queue, waiters), peers, id) =
                (mpsc::unbounded_channel(), self.peers.clone(), orchestrator.to_owned());
            self.tasks.spawn(share(waiters, move |campaigns| ask(peers.clone(), id.clone(), campaigns)));
            queues.insert(orchestrator.into(), queue);
        }
        _ = queues[orchestrator].send(waiter);
    }
}

/// Has one check in flight at a time.
///
/// An orchestrator that answers quickly would get a check for every call or two. So a check lingers until as many calls
/// wait as were under way during the last one. A client that calls one at a time is therefore never held back.
async fn share<F: Future<Output = Option<Checked>>>(
    mut queue: mpsc::UnboundedReceiver<Waiter>,
    ask: impl Fn(Vec<String>) -> F,
) {
    let (mut waiters, mut expected, mut latest) = (Vec::new(), 1, Instant::now());
    while queue.recv_many(&mut waiters, MOST).await > 0 {
        while waiters.len() < expected
            && matches!(timeout_at(latest, queue.recv_many(&mut waiters, MOST)).await, Ok(1..))
        {}
        let campaigns = BTreeSet::from_iter(waiters.iter().map(|waiter| &waiter.campaign));
        let checked = timeout(PATIENCE, ask(campaigns.into_iter().cloned().collect())).await.ok().flatten();
        (expected, latest) = (ENOUGH.min(waiters.len() + queue.len()), Instant::now() + LINGER);
        for Waiter { campaign, answer } in waiters.drain(..) {
            if let Some(campaign) = checked.as_ref().and_then(|checked| checked.get(&campaign)) {
                _ = answer.send(campaign.clone());
            }
        }
    }
}

async fn ask(peers: Peers, orchestrator: String, campaign_ids: Vec<String>) -> Option<Checked> {
    let target = Some(Target::Instance(Service::Orchestrator, &orchestrator)).filter(|target| peers.knows(*target))?;
    let mut client = AccessServiceClient::new(peers.find(target).await.ok()?.1);
    Some(client.check_campaigns(CheckCampaignsRequest { campaign_ids }).await.ok()?.into_inner().campaigns)
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::Cursor;

    use super::*;

    #[tokio::test]
    async fn calls_that_arrive_during_a_check_share_the_next_and_never_that_one() {
        let ((queue, waiters), (asking, mut asked)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        tokio::spawn(share(waiters, move |campaigns| {
            let (reply, replied) = oneshot::channel::<Checked>();
            assert!(asking.send((campaigns, reply)).is_ok());
            async { replied.await.ok() }
        }));
        let call = |campaign: &str| {
            let (answer, answered) = oneshot::channel();
            assert!(queue.send(Waiter { campaign: campaign.into(), answer }).is_ok());
            async { answered.await.ok().map(|checked| checked.head.unwrap().sequence) }
        };
        let a_is_at = |sequence| {
            let head = Some(Cursor { sequence, ..Cursor::default() });
            Checked::from([("a".into(), CheckedCampaign { head, ..CheckedCampaign::default() })])
        };

        let early = call("a");
        let (_, first) = asked.recv().await.unwrap();
        let late = ["a", "b", "a"].map(call);
        first.send(a_is_at(1)).unwrap();
        let (campaigns, second) = asked.recv().await.unwrap();
        second.send(a_is_at(2)).unwrap();

        assert_eq!((early.await, campaigns), (Some(1), vec!["a".to_owned(), "b".into()]));
        assert_eq!(futures::future::join_all(late).await, [Some(2), None, Some(2)]);
    }
}
