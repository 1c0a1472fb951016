//! A whole campaign as one file, made while it runs.

mod file;
mod import;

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
use crate::store::{self, EXPORTED};
use crate::{Orchestrator, audit};

impl Orchestrator {
    /// The inputs are read at one moment, and the log, which is only appended to, is cut where it
    /// stood then. A job that was under way is driven again wherever the file is imported.
    pub async fn export(&self, caller: &Caller) -> Result<Pieces<ExportCampaignResponse>, Status> {
        let campaign = caller.campaign()?;
        let permit = self.exports.take(&campaign.id).await?;
        let entry = audit::entry(self.clock.now(), caller.0.turn, caller.actor(), "export", String::new());
        let own = campaign.clone();
        self.store
            .write(move |rows| store::fence(rows, &own).and_then(|()| audit::append(rows, &own.id, entry)))
            .await?;

        self.compare(campaign).await?;
        let (packer, last) = self.pack_inputs(campaign).await?;
        let is_known = move |item: &Item| match item {
            Item::Entry(entry) => entry.header.as_ref().is_some_and(|header| header.sequence <= last),
            Item::Checkpoint(_) => true,
        };
        let items = self.log().copy(campaign, false).await?.try_take_while(move |item| future::ok(is_known(item)));
        let parts = stream::try_unfold(Some((packer, items.boxed())), next_part);
        let pieces = parts.try_filter(|part| future::ready(!part.is_empty())).map_ok(|part| {
            stream::iter(frames(part.into()).map(|(data, _)| Ok(ExportCampaignResponse { data: data.into() })))
        });
        Ok(pieces.try_flatten().inspect(move |_| _ = &permit).boxed())
    }

    /// Also gives the last entry of the log that they speak of.
    async fn pack_inputs(&self, campaign: &CampaignRef) -> Result<(Packer, u64), Status> {
        let (id, campaign) = (campaign.id.clone(), campaign.clone());
        let packed = self.store.read(move |rows| {
            store::fence(rows, &campaign)?;
            let mut packer = Packer::new();
            for table in EXPORTED {
                rows.each(table, &Key::of(&id), |key, value| {
                    packer.add(Record::Row(Row { table: table.into(), key: key.to_vec().into(), value: value.into() }))
                })?;
            }
            let (_, progress) = store::load(rows, &id)?;
            let drafts = progress.shelved.into_iter().map(|shelved| shelved.draft).chain([progress.draft]);
            Ok((packer, drafts.filter_map(|draft| Some(draft?.entry?.sequence)).fold(progress.head, u64::max)))
        });
        packed.await
    }
}

type Packing = Option<(Packer, Items)>;

async fn next_part(packing: Packing) -> Result<Option<(Vec<u8>, Packing)>, Status> {
    let Some((mut packer, mut items)) = packing else { return Ok(None) };
    let Some(item) = items.try_next().await? else { return Ok(Some((packer.finish()?, None))) };
    let mut packer = blocking(move || packer.add(Record::Item(LogItem { item: Some(item) })).map(|()| packer)).await?;
    Ok(Some((packer.take(), Some((packer, items)))))
}
