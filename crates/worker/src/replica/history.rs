//! Making sure that what a replica has of a campaign is of the history that the map has now.
//!
//! The stores of record can be restored under a replica that is running, or beside its store. Their log then gives the
//! same numbers to other entries. A restore takes a restart, and so a new agreement: that is when a replica asks.

use std::collections::HashSet;
use std::sync::Arc;

use daymarch_api::internal::{CampaignRef, Cursor, ReadHeadersRequest};
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tonic::Status;

use super::{Cached, Replica, Retention, Slot, checkpoints, follower};

#[derive(Default)]
pub(super) struct Confirmations {
    /// The ids of the agreements under which the map has been asked.
    under: Mutex<HashSet<String>>,
    asking: tokio::sync::Mutex<()>,
}

fn agreement(campaign: &CampaignRef) -> &str {
    campaign.agreement.as_ref().map_or("", |agreement| &agreement.id)
}

impl Confirmations {
    pub fn cover(&self, campaign: &CampaignRef) -> bool {
        self.under.lock().contains(agreement(campaign))
    }
}

impl Replica {
    /// What is cached of a campaign, once nothing is left in it or in the store that the map's log lacks.
    pub(super) async fn confirmed(&self, campaign: &CampaignRef) -> Result<Arc<Cached>, Status> {
        let cached = self.cached(campaign);
        if !cached.confirmations.cover(campaign) {
            let _asking = cached.confirmations.asking.lock().await;
            if !cached.confirmations.cover(campaign) {
                self.confirm(campaign, &cached).await?;
                cached.confirmations.under.lock().insert(agreement(campaign).into());
            }
        }
        Ok(cached)
    }

    /// A digest stands for all that came before, so only the furthest entry is asked about.
    fn confirm<'a>(&'a self, campaign: &'a CampaignRef, cached: &'a Cached) -> BoxFuture<'a, Result<(), Status>> {
        Box::pin(async move {
            let in_memory: Vec<_> =
                cached.slots().into_iter().filter_map(Slot::get).map(|known| known.cursor()).collect();
            let all = self.stored_entries(campaign).await?.into_iter().chain(in_memory);
            cached.follower.forget_announcements();
            let Some(Cursor { sequence, digest }) = all.max_by_key(|entry| entry.sequence) else { return Ok(()) };
            let request =
                ReadHeadersRequest { campaign: Some(campaign.clone()), sequences: vec![sequence], after: None };
            if self.0.log.headers(request).await?.named.iter().any(|entry| entry.digest == digest) {
                return Ok(());
            }
            let service = self.0.store.service;
            tracing::warn!(%service, campaign = campaign.id, "what was derived is of another history, and is rebuilt");
            self.discard(&campaign.id, cached).await
        })
    }

    /// The entries that the store has something of. The map's own store is the log itself.
    async fn stored_entries(&self, campaign: &CampaignRef) -> Result<Vec<Cursor>, Status> {
        if matches!(self.0.retention, Retention::AllCheckpoints) {
            return Ok(Vec::new());
        }
        let id = campaign.id.clone();
        let read = self.0.store.read(move |rows| Ok([follower::cursor(rows, &id)?, checkpoints::latest(rows, &id)?]));
        Ok(read.await?.into_iter().flatten().collect())
    }
}
