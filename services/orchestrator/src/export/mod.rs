//! A whole campaign as one file, made while it runs.

mod file;
pub mod import;

use daymarch_api::internal::exported::{Record, Row};
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CampaignRef, LogItem};
use daymarch_api::v1::ExportCampaignResponse;
use daymarch_chassis::grpc::{Pieces, frames};
use daymarch_chassis::log::Items;
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, blocking};
use futures::{StreamExt, TryStreamExt, future, stream};
use tonic::Status;

use self::file::Packer;
use crate::campaign::{Change, audit_entry};
use crate::tables::{self, EXPORTED};
use crate::{Orchestrator, agreement};

/// The inputs are read at one moment, and the log, which is only appended to, is cut where it
/// stood then. A job that was under way is driven again wherever the file is imported.
pub async fn export(cx: &Orchestrator, caller: &Caller) -> Result<Pieces<ExportCampaignResponse>, Status> {
    let campaign = caller.campaign()?;
    let permit = cx.exports.take(&campaign.id).await?;
    let entry = audit_entry(cx.clock.now(), caller.0.turn, caller.actor(), "export", String::new());
    let own = campaign.clone();
    cx.store
        .write(move |rows| tables::fence(rows, &own).and_then(|()| tables::apply(rows, &own.id, Change::Audit(entry))))
        .await?;

    agreement::compare(cx, campaign).await?;
    let (packer, last) = pack_inputs(cx, campaign).await?;
    let is_known = move |item: &Item| match item {
        Item::Entry(entry) => entry.header.as_ref().is_some_and(|header| header.sequence <= last),
        Item::Checkpoint(_) => true,
    };
    let items = cx.log().copy(campaign, false).await?.try_take_while(move |item| future::ok(is_known(item)));
    let parts = stream::try_unfold(Some((packer, items.boxed())), next_part);
    let pieces = parts.try_filter(|part| future::ready(!part.is_empty())).map_ok(|part| {
        stream::iter(frames(part.into()).map(|(data, _)| Ok(ExportCampaignResponse { data: data.into() })))
    });
    Ok(pieces.try_flatten().inspect(move |_| _ = &permit).boxed())
}

/// Also gives the last entry of the log that they speak of.
async fn pack_inputs(cx: &Orchestrator, campaign: &CampaignRef) -> Result<(Packer, u64), Status> {
    let (id, campaign) = (campaign.id.clone(), campaign.clone());
    let packed = cx.store.read(move |rows| {
        tables::fence(rows, &campaign)?;
        let mut packer = Packer::new();
        for table in EXPORTED {
            rows.each(table, &Key::of(&id), |key, value| {
                packer.add(Record::Row(Row { table: table.into(), key: key.to_vec().into(), value: value.into() }))
            })?;
        }
        let (_, progress) = tables::load(rows, &id)?;
        let drafts = progress.shelved.into_iter().map(|shelved| shelved.draft).chain([progress.draft]);
        Ok((packer, drafts.filter_map(|draft| Some(draft?.entry?.sequence)).fold(progress.head, u64::max)))
    });
    packed.await
}

type Packing = Option<(Packer, Items)>;

async fn next_part(packing: Packing) -> Result<Option<(Vec<u8>, Packing)>, Status> {
    let Some((mut packer, mut items)) = packing else { return Ok(None) };
    let Some(item) = items.try_next().await? else { return Ok(Some((packer.finish()?, None))) };
    let mut packer = blocking(move || packer.add(Record::Item(LogItem { item: Some(item) })).map(|()| packer)).await?;
    Ok(Some((packer.take(), Some((packer, items)))))
}
