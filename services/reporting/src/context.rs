//! The context of a report or an update, which the orchestrator has: the status, the questions and the messages.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::internal::{CampaignChanged, ReportContextReply, ReportContextRequest};
use daymarch_chassis::{BusClient, Caller, Node, Retry, Target};
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout_at};
use tonic::Status;

/// However busy a campaign is, one watcher asks no more often than this.
const LEAST_GAP: Duration = Duration::from_millis(250);
/// News of a change may be lost, so a watcher asks this often anyway.
const LONGEST_GAP: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Contexts {
    bus: BusClient,
    /// By campaign, for those that are being watched.
    signals: Arc<Mutex<HashMap<String, watch::Sender<()>>>>,
}

impl Contexts {
    pub async fn open(node: &Node) -> anyhow::Result<Self> {
        let contexts = Self { bus: node.bus.clone(), signals: Arc::default() };
        let (mut changes, signals) = (node.bus.listen::<CampaignChanged>().await?, contexts.signals.clone());
        node.tasks.spawn(async move {
            while let Some(CampaignChanged { campaign_id }) = changes.next().await {
                if let Some(signal) = signals.lock().get(&campaign_id) {
                    signal.send_replace(());
                }
            }
        });
        Ok(contexts)
    }

    /// For the report of a turn, or with none for the present.
    pub async fn ask(&self, caller: &Caller, turn: Option<u32>) -> Result<ReportContextReply, Status> {
        self.ask_for(caller, turn, false).await
    }

    /// The same, with the file of the map's picture if that is wanted.
    pub async fn ask_for(
        &self,
        caller: &Caller,
        turn: Option<u32>,
        with_picture: bool,
    ) -> Result<ReportContextReply, Status> {
        let request = ReportContextRequest { grant: Some(caller.0.clone()), turn, with_picture };
        self.bus.call(Target::orchestrator_of(caller.campaign()?), request, Retry::Limited).await
    }

    pub fn refresh(&self, campaign: &str) -> Refresh {
        let mut signals = self.signals.lock();
        if !signals.contains_key(campaign) {
            signals.retain(|_, signal| !signal.is_closed());
        }
        Refresh { signal: signals.entry(campaign.into()).or_default().subscribe(), last: Instant::now() }
    }
}

/// Tells a watcher when to ask again.
pub struct Refresh {
    signal: watch::Receiver<()>,
    last: Instant,
}

impl Refresh {
    /// Nothing is missed if the wait is given up.
    pub async fn due(&mut self) {
        sleep_until(self.last + LEAST_GAP).await;
        _ = timeout_at(self.last + LONGEST_GAP, self.signal.changed()).await;
        self.last = Instant::now();
    }
}
