//! Importing a campaign: it is staged under a new id, verified, and only then listed.

use daymarch_api::Failure;
use daymarch_api::internal::exported::{Record, Row};
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CampaignRef, Charter, CommitRequest, FoundRequest, Halt, LogItem, Progress};
use daymarch_api::v1::{ActivityKind, ImportCampaignRequest, ImportCampaignResponse};
use daymarch_chassis::store::{Key, Table};
use daymarch_chassis::{Caller, Retry, Target, blocking};
use prost::bytes::Bytes;
use tonic::{Code, Status};

use super::file::{Unpacker, damaged};
use crate::Orchestrator;
use crate::activities::Work;
use crate::founding::Reservation;
use crate::store::{self, CHARTERS, EXPORTED};

/// So many records are unpacked, and their rows stored, at a time, unless they have so many bytes first.
const BATCH: usize = 256;
const BATCH_BYTES: u64 = 16 << 20;

impl Orchestrator {
    pub async fn import(
        self,
        caller: Caller,
        request: ImportCampaignRequest,
    ) -> Result<ImportCampaignResponse, Status> {
        let ImportCampaignRequest { name, export, request_id } = request;
        let _permit = self.foundings.take("").await?;
        let work = self.activities.begin(&request_id, ActivityKind::Import);
        work.step("checking the file");
        let (file, _charge) = self.requests.data(&caller, export.unwrap_or_default().content).await?;
        let (charter, unpacker) = blocking(move || open(file)).await?;
        let name = if name.is_empty() { charter.name.clone() } else { name };

        let (welcome, turn) = match self.reserve(&name, &request_id).await? {
            Reservation::Repeat(welcome) => (welcome.created.unwrap_or_default(), welcome.turn),
            Reservation::Free(_reserved) => {
                let ((campaign, place), charter) = (self.stage().await?, Charter { name, request_id, ..charter });
                let restored = self.restore(&campaign, &charter, unpacker, &work).await;
                let mut progress = restored.inspect_err(|_| self.purge_later(campaign.clone())).map_err(blame_file)?;
                if progress.halt() == Halt::Unspecified {
                    progress.set_halt(Halt::Paused);
                }
                let (turn, mut desk) = (progress.turn, self.new_desk(&campaign, charter, progress).await);
                let welcome = desk.activate(&caller, "import").await?;
                desk.take_to(place).await;
                (welcome, turn)
            }
        };
        Ok(ImportCampaignResponse { name: welcome.name, seats: welcome.seats, turn })
    }

    async fn restore(
        &self,
        campaign: &CampaignRef,
        charter: &Charter,
        mut unpacker: Unpacker,
        work: &Work,
    ) -> Result<Progress, Status> {
        work.step("storing the record");
        let (key, charter) = (Key::of(&campaign.id), charter.clone());
        self.store.write(move |rows| rows.put(&CHARTERS, &key, &charter)).await?;
        loop {
            let (rows, items);
            (unpacker, rows, items) = blocking(move || batch(unpacker)).await?;
            if rows.is_empty() && items.is_empty() {
                break;
            }
            self.store_rows(campaign, rows).await?;
            for item in items {
                self.log_item(campaign, item).await?;
            }
        }
        if let Some(turn) = self.verify(campaign, work).await?.turns.iter().find(|turn| !turn.fault.is_empty()) {
            return Err(damaged(format_args!("turn {} does not verify. {}", turn.turn, turn.fault)));
        }
        self.compare(campaign).await?;
        let id = campaign.id.clone();
        Ok(self.store.read(move |rows| store::load(rows, &id)).await?.1)
    }

    async fn store_rows(&self, campaign: &CampaignRef, all: Vec<Row>) -> Result<(), Status> {
        let prefix = Key::of(&campaign.id);
        let stored = self.store.write(move |rows| {
            all.into_iter().try_for_each(|Row { table, key, value }| {
                let known = EXPORTED.into_iter().find(|known| *known == table);
                let table = known.ok_or_else(|| damaged(format_args!("it has an unknown table `{table}`.")))?;
                rows.put_encoded(&Table::<()>::new(table), &prefix.clone().rest(&key), &value)
            })
        });
        stored.await
    }

    /// Entries that are committed in their old sequence get their old numbers.
    async fn log_item(&self, campaign: &CampaignRef, item: Item) -> Result<(), Status> {
        let (map, campaign) = (Target::map_of(campaign), Some(campaign.clone()));
        match item {
            Item::Checkpoint(start) => {
                self.bus.call(map, FoundRequest { campaign, snapshot: start.snapshot }, Retry::Limited).await.map(drop)
            }
            Item::Entry(entry) => {
                self.bus.call(map, CommitRequest { campaign, entry: Some(entry) }, Retry::Limited).await.map(drop)
            }
        }
    }
}

/// The charter, which comes first, and the rest.
fn open(file: Bytes) -> Result<(Charter, Unpacker), Status> {
    let mut unpacker = Unpacker::open(file)?;
    match unpacker.next()? {
        Some(Record::Row(row)) if row.table == CHARTERS.name => {
            Ok((daymarch_api::decode(row.value).map_err(blame_file)?, unpacker))
        }
        _ => Err(damaged("it does not start with a campaign.")),
    }
}

fn batch(mut unpacker: Unpacker) -> Result<(Unpacker, Vec<Row>, Vec<Item>), Status> {
    let (mut rows, mut items, full) = (Vec::new(), Vec::new(), unpacker.unpacked() + BATCH_BYTES);
    // An item may be large, so it ends the batch.
    while rows.len() < BATCH && unpacker.unpacked() < full && items.is_empty() {
        match unpacker.next()? {
            Some(Record::Row(row)) => rows.push(row),
            Some(Record::Item(LogItem { item })) => {
                items.push(item.ok_or_else(|| damaged("its log has an empty item."))?)
            }
            None => break,
        }
    }
    Ok((unpacker, rows, items))
}

/// What would be damage to a store is here the file's.
fn blame_file(error: Status) -> Status {
    let is_told = daymarch_api::reason_of(&error).is_some_and(|reason| reason == Failure::BadExport.reason());
    match error {
        _ if is_told || error.code() == Code::Unavailable => error,
        _ if Failure::StoresDisagree.is(&error) => damaged("its log and its orders are not of one history."),
        _ => damaged(error.message()),
    }
}
