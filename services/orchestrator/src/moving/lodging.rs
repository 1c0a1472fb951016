//! The rows of a campaign that is not this orchestrator's yet, or no longer is.

use daymarch_api::internal::exported::Row;
use daymarch_api::internal::{AdoptRequest, CampaignRef, EvictRequest, Listing, LodgeRequest, Nothing};
use daymarch_api::{Failure, time};
use daymarch_chassis::Retry;
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use tonic::Status;

use crate::Orchestrator;
use crate::store::{self, LISTINGS, LODGERS};

/// Whether the campaign is known to have got as far as this epoch, so that the request is a repeat.
fn is_past(rows: &impl Rows, campaign: &CampaignRef) -> Result<bool, Status> {
    let listed = rows.get(&LISTINGS, &Key::of(&campaign.id))?.and_then(|listing| listing.campaign);
    Ok(listed.is_some_and(|listed| listed.epoch >= campaign.epoch))
}

/// The epoch of the move that the campaign's rows are here for.
fn lodged(rows: &impl Rows, campaign: &CampaignRef) -> Result<Option<u64>, Status> {
    Ok(rows.get(&LODGERS, &Key::of(&campaign.id))?.map(|lodger| lodger.epoch))
}

fn lodge(rows: &mut Writer, campaign: &CampaignRef, batch: Vec<Row>) -> Result<(), Status> {
    let (prefix, lodged) = (Key::of(&campaign.id), lodged(rows, campaign)?);
    if is_past(rows, campaign)? || lodged > Some(campaign.epoch) {
        return Ok(());
    }
    if lodged.is_none() && rows.get(&store::CHARTERS, &prefix)?.is_some() {
        return Err(
            Failure::Damaged.because("Both orchestrators hold the campaign, so one has an old copy of its store.")
        );
    }
    if lodged != Some(campaign.epoch) {
        store::clear(rows, &campaign.id)?;
        rows.put(&LODGERS, &prefix, campaign)?;
    }
    batch.into_iter().try_for_each(|Row { table, key, value }| {
        let unknown =
            || Failure::BadRequest.because(format_args!("That orchestrator has no table `{table}`: upgrade it."));
        let known = store::tables().find(|known| *known == table).ok_or_else(unknown)?;
        rows.put_encoded(&Table::<()>::new(known), &prefix.clone().rest(&key), &value)
    })
}

/// Gives its listing, if the campaign is new here.
fn adopt(rows: &mut Writer, campaign: &CampaignRef) -> Result<Option<Listing>, Status> {
    if is_past(rows, campaign)? {
        return Ok(None);
    }
    if lodged(rows, campaign)? != Some(campaign.epoch) {
        return Err(Failure::Damaged.because("The rows of a campaign that has moved here are missing."));
    }
    let (key, (charter, _)) = (Key::of(&campaign.id), store::load(rows, &campaign.id)?);
    rows.remove(LODGERS.name, &key)?;
    let listing = Listing { campaign: Some(campaign.clone()), name: charter.name };
    rows.put(&LISTINGS, &key, &listing).map(|()| Some(listing))
}

fn evict(rows: &mut Writer, campaign: &CampaignRef) -> Result<(), Status> {
    if lodged(rows, campaign)? != Some(campaign.epoch) {
        return Ok(());
    }
    rows.remove(LODGERS.name, &Key::of(&campaign.id))?;
    store::clear(rows, &campaign.id)
}

impl Orchestrator {
    pub async fn lodge(self, LodgeRequest { campaign, rows: batch }: LodgeRequest) -> Result<Nothing, Status> {
        self.store.write(move |rows| lodge(rows, &campaign.unwrap_or_default(), batch)).await.map(|()| Nothing {})
    }

    pub async fn adopt(self, request: AdoptRequest) -> Result<Nothing, Status> {
        let (campaign, adopted) = (request.campaign.clone().unwrap_or_default(), request.campaign.unwrap_or_default());
        if let Some(listing) = self.store.write(move |rows| adopt(rows, &adopted)).await? {
            self.alarms.note_arrival(&campaign, request.decided.map(time::instant), self.clock.read());
            self.resume(campaign.clone());
            self.webhooks.resume(Key::of(&campaign.id)).await?;
            // The old orchestrator does so too, but the campaign must not depend on that one any longer.
            self.tell_home(listing, Retry::Limited).await?;
        }
        Ok(Nothing {})
    }

    pub async fn evict(self, request: EvictRequest) -> Result<Nothing, Status> {
        self.store.write(move |rows| evict(rows, &request.campaign.unwrap_or_default())).await.map(|()| Nothing {})
    }
}
