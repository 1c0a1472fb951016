//! Staged rows: those of a moving campaign that is not this orchestrator's yet, or no longer is.

use daymarch_api::internal::exported::Row;
use daymarch_api::internal::{AdoptRequest, CampaignRef, Listing, Nothing, StageRowsRequest, UnstageRowsRequest};
use daymarch_api::{Failure, time};
use daymarch_chassis::Retry;
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use tonic::Status;

use crate::tables::{self, CONFIGS, LISTINGS, STAGED};
use crate::{Orchestrator, directory, duties};

/// Whether the campaign is known to have got as far as this epoch, so that the request is a repeat.
fn is_past(rows: &impl Rows, campaign: &CampaignRef) -> Result<bool, Status> {
    let listed = rows.get(&LISTINGS, &Key::of(&campaign.id))?.and_then(|listing| listing.campaign);
    Ok(listed.is_some_and(|listed| listed.epoch >= campaign.epoch))
}

/// The epoch of the move that the campaign's rows are here for.
fn staged(rows: &impl Rows, campaign: &CampaignRef) -> Result<Option<u64>, Status> {
    Ok(rows.get(&STAGED, &Key::of(&campaign.id))?.map(|place| place.epoch))
}

fn stage_rows(rows: &mut Writer, campaign: &CampaignRef, batch: Vec<Row>) -> Result<(), Status> {
    let (prefix, staged) = (Key::of(&campaign.id), staged(rows, campaign)?);
    if is_past(rows, campaign)? || staged > Some(campaign.epoch) {
        return Ok(());
    }
    if staged.is_none() && rows.get(&CONFIGS, &prefix)?.is_some() {
        return Err(
            Failure::Damaged.because("Both orchestrators hold the campaign, so one has an old copy of its store.")
        );
    }
    if staged != Some(campaign.epoch) {
        tables::clear(rows, &campaign.id)?;
        rows.put(&STAGED, &prefix, campaign)?;
    }
    batch.into_iter().try_for_each(|Row { table, key, value }| {
        let unknown =
            || Failure::BadRequest.because(format_args!("That orchestrator has no table `{table}`: upgrade it."));
        let known = tables::all().find(|known| *known == table).ok_or_else(unknown)?;
        rows.put_encoded(&Table::<()>::new(known), &prefix.clone().rest(&key), &value)
    })
}

/// Gives its listing, if the campaign is new here.
fn adopt_rows(rows: &mut Writer, campaign: &CampaignRef) -> Result<Option<Listing>, Status> {
    if is_past(rows, campaign)? {
        return Ok(None);
    }
    if staged(rows, campaign)? != Some(campaign.epoch) {
        return Err(Failure::Damaged.because("The rows of a campaign that has moved here are missing."));
    }
    let (key, (config, _)) = (Key::of(&campaign.id), tables::load(rows, &campaign.id)?);
    rows.remove(STAGED.name, &key)?;
    let listing = Listing { campaign: Some(campaign.clone()), name: config.name };
    rows.put(&LISTINGS, &key, &listing).map(|()| Some(listing))
}

fn unstage_rows(rows: &mut Writer, campaign: &CampaignRef) -> Result<(), Status> {
    if staged(rows, campaign)? != Some(campaign.epoch) {
        return Ok(());
    }
    rows.remove(STAGED.name, &Key::of(&campaign.id))?;
    tables::clear(rows, &campaign.id)
}

pub async fn stage(cx: Orchestrator, request: StageRowsRequest) -> Result<Nothing, Status> {
    let (campaign, batch) = (request.campaign.unwrap_or_default(), request.rows);
    cx.store.write(move |rows| stage_rows(rows, &campaign, batch)).await.map(|()| Nothing {})
}

pub async fn adopt(cx: Orchestrator, request: AdoptRequest) -> Result<Nothing, Status> {
    let (campaign, adopted) = (request.campaign.clone().unwrap_or_default(), request.campaign.unwrap_or_default());
    if let Some(listing) = cx.store.write(move |rows| adopt_rows(rows, &adopted)).await? {
        cx.outages.note_arrival(&campaign, request.decided.map(time::instant), cx.clock.read());
        duties::run_later(&cx, campaign.clone());
        cx.mail.wake();
        cx.webhooks.resume(Key::of(&campaign.id)).await?;
        // The old orchestrator does so too, but the campaign must not depend on that one any longer.
        directory::tell_home(&cx, listing, Retry::Limited).await?;
    }
    Ok(Nothing {})
}

pub async fn unstage(cx: Orchestrator, request: UnstageRowsRequest) -> Result<Nothing, Status> {
    cx.store.write(move |rows| unstage_rows(rows, &request.campaign.unwrap_or_default())).await.map(|()| Nothing {})
}
