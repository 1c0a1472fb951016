//! Copying a campaign's log from another map, while its orchestrator keeps it from growing.

use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CampaignRef, FetchLogRequest, Nothing};
use daymarch_chassis::Store;
use daymarch_chassis::log::RemoteLog;
use daymarch_chassis::store::Writer;
use daymarch_worker::checkpoints;
use futures::TryStreamExt;
use tonic::Status;

use crate::store;

/// Items are stored together until they have so many bytes.
const BATCH: usize = 1 << 20;

/// Nothing is announced, since the campaign is not here until its orchestrator says so.
pub async fn fetch((store, remote): (Store, RemoteLog), request: FetchLogRequest) -> Result<Nothing, Status> {
    let FetchLogRequest { from, to } = request;
    let (mut items, to) = (remote.copy(&from.unwrap_or_default(), true).await?, to.unwrap_or_default());
    let (mut batch, mut size) = (Vec::new(), 0);
    while let Some(item) = items.try_next().await? {
        size += item.encoded_len();
        batch.push(item);
        if size >= BATCH {
            store_all(&store, to.clone(), std::mem::take(&mut batch)).await?;
            size = 0;
        }
    }
    store_all(&store, to, batch).await.map(|()| Nothing {})
}

async fn store_all(store: &Store, campaign: CampaignRef, items: Vec<Item>) -> Result<(), Status> {
    store.write(move |rows| items.into_iter().try_for_each(|item| store_item(rows, &campaign, item))).await
}

/// Entries that are committed in their old sequence get their old numbers.
fn store_item(rows: &mut Writer, campaign: &CampaignRef, item: Item) -> Result<(), Status> {
    match item {
        Item::Checkpoint(start) if start.sequence == 0 => store::receive(rows, campaign, start.snapshot),
        Item::Checkpoint(later) => {
            store::state(rows, campaign).and_then(|_| checkpoints::put(rows, &campaign.id, &later))
        }
        Item::Entry(entry) => store::commit(rows, campaign, entry).map(drop),
    }
}
