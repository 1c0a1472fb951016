//! What a client is shown of the orchestrator's record: the status, the questions and the messages.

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
pub struct Briefs {
    bus: BusClient,
    /// By campaign, for those that are being watched.
    bells: Arc<Mutex<HashMap<String, watch::Sender<()>>>>,
}

impl Briefs {
    pub async fn open(node: &Node) -> anyhow::Result<Self> {
        let briefs = Self { bus: node.bus.clone(), bells: Arc::default() };
        let (mut stirrings, bells) = (node.bus.listen::<CampaignChanged>().await?, briefs.bells.clone());
        node.tasks.spawn(async move {
            while let Some(CampaignChanged { campaign_id }) = stirrings.next().await {
                if let Some(bell) = bells.lock().get(&campaign_id) {
                    bell.send_replace(());
                }
            }
        });
        Ok(briefs)
    }

    /// For the report of a turn, or with none for the present.
    pub async fn ask(&self, caller: &Caller, turn: Option<u32>) -> Result<ReportContextReply, Status> {
        let request = ReportContextRequest { grant: Some(caller.0.clone()), turn };
        self.bus.call(Target::orchestrator_of(caller.campaign()?), request, Retry::Limited).await
    }

    pub fn bell(&self, campaign: &str) -> Bell {
        let mut bells = self.bells.lock();
        if !bells.contains_key(campaign) {
            bells.retain(|_, bell| !bell.is_closed());
        }
        Bell { stirred: bells.entry(campaign.into()).or_default().subscribe(), rang: Instant::now() }
    }
}

/// Tells a watcher when to ask again.
pub struct Bell {
    stirred: watch::Receiver<()>,
    rang: Instant,
}

impl Bell {
    /// Nothing is missed if the wait is given up.
    pub async fn rings(&mut self) {
        sleep_until(self.rang + LEAST_GAP).await;
        _ = timeout_at(self.rang + LONGEST_GAP, self.stirred.changed()).await;
        self.rang = Instant::now();
    }
}
