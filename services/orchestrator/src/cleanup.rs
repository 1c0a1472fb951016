//! Finishing a deletion or a move in the background.

use std::time::Duration;

use daymarch_api::cannot_store;
use daymarch_api::internal::CampaignRef;
use tokio::time::sleep;
use tonic::Status;

use crate::{Orchestrator, agreement};

/// Does some work again until it has not failed for a full disk, or a backup that is away.
pub async fn until_stored<F: Future<Output = Result<(), Status>>>(work: impl Fn() -> F) -> Result<(), Status> {
    loop {
        match work().await {
            Err(error) if cannot_store(&error) => sleep(Duration::from_secs(5)).await,
            outcome => return outcome,
        }
    }
}

/// Cleans up after work that a restart seems to have interrupted. If this store is a copy that was taken in the middle
/// of that work, the log has gone on since, and is left alone.
pub fn unless_log_is_ahead(cx: &Orchestrator, campaign: CampaignRef, clean_up: fn(&Orchestrator, CampaignRef)) {
    cx.spawn(|cx| async move {
        loop {
            match agreement::is_log_ahead(&cx, &campaign).await {
                Ok(false) => return clean_up(&cx, campaign),
                Ok(true) => return tracing::error!(campaign = campaign.id, "{}", agreement::foreign_play().message()),
                Err(_) => sleep(Duration::from_secs(1)).await,
            }
        }
    });
}
