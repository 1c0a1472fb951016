//! Importing a campaign: it is staged under a new id, verified, and only then listed.

use daymarch_api::Failure;
use daymarch_api::internal::exported::{Record, Row};
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CampaignConfig, CampaignRef, CommitRequest, FoundRequest, Halt, LogItem, Progress};
use daymarch_api::v1::{ActivityKind, ImportCampaignRequest, ImportCampaignResponse};
use daymarch_chassis::store::{Key, Table};
use daymarch_chassis::{Caller, Retry, Target, blocking};
use prost::bytes::Bytes;
use tonic::{Code, Status};

use super::file::{Unpacker, damaged};
use crate::activities::Work;
use crate::creation::{self, Reservation};
use crate::tables::{self, CONFIGS, EXPORTED};
use crate::transaction::Transaction;
use crate::{Orchestrator, agreement, deletion, verify};

/// So many records are unpacked, and their rows stored, at a time, unless they have so many bytes first.
const BATCH: usize = 256;
const BATCH_BYTES: u64 = 16 << 20;

pub async fn import(
    cx: Orchestrator,
    host: Caller,
    req: ImportCampaignRequest,
) -> Result<ImportCampaignResponse, Status> {
    let ImportCampaignRequest { name, export, request_id } = req;
    let _permit = cx.creations.take("").await?;
    let work = cx.activities.begin(&request_id, ActivityKind::Import);
    work.step("checking the file");
    let (file, _charge) = cx.requests().data(&host, export.unwrap_or_default().content).await?;
    let (config, unpacker) = blocking(move || open(file)).await?;
    let name = if name.is_empty() { config.name.clone() } else { name };

    let (created, turn) = match creation::reserve(&cx, &name, &request_id).await? {
        Reservation::Repeat(welcome) => (welcome.created.unwrap_or_default(), welcome.turn),
        Reservation::Free(_reserved) => {
            let ((campaign, place), config) =
                (creation::stage(&cx).await?, CampaignConfig { name, request_id, ..config });
            let restored = restore(&cx, &campaign, &config, unpacker, &work).await;
            let mut progress =
                restored.inspect_err(|_| deletion::purge_later(&cx, campaign.clone())).map_err(blame_file)?;
            if progress.halt() == Halt::Unspecified {
                progress.set_halt(Halt::Paused);
            }
            let (turn, lock) = (progress.turn, cx.campaign_locks.lock(&campaign.id).await);
            let tx = Transaction::create(&cx, &campaign, lock, config.into(), progress);
            (creation::activate(tx, host, "import", place).await?, turn)
        }
    };
    Ok(ImportCampaignResponse { name: created.name, seats: created.seats, turn })
}

async fn restore(
    cx: &Orchestrator,
    campaign: &CampaignRef,
    config: &CampaignConfig,
    mut unpacker: Unpacker,
    work: &Work,
) -> Result<Progress, Status> {
    work.step("storing the record");
    let (key, config) = (Key::of(&campaign.id), config.clone());
    cx.store.write(move |rows| rows.put(&CONFIGS, &key, &config)).await?;
    loop {
        let (rows, items);
        (unpacker, rows, items) = blocking(move || batch(unpacker)).await?;
        if rows.is_empty() && items.is_empty() {
            break;
        }
        store_rows(cx, campaign, rows).await?;
        for item in items {
            log_item(cx, campaign, item).await?;
        }
    }
    if let Some(turn) = verify::verify(cx, campaign, work).await?.turns.iter().find(|turn| !turn.fault.is_empty()) {
        return Err(damaged(format_args!("turn {} does not verify. {}", turn.turn, turn.fault)));
    }
    agreement::compare(cx, campaign).await?;
    let id = campaign.id.clone();
    Ok(cx.store.read(move |rows| tables::load(rows, &id)).await?.1)
}

async fn store_rows(cx: &Orchestrator, campaign: &CampaignRef, all: Vec<Row>) -> Result<(), Status> {
    let prefix = Key::of(&campaign.id);
    let stored = cx.store.write(move |rows| {
        all.into_iter().try_for_each(|Row { table, key, value }| {
            let known = EXPORTED.into_iter().find(|known| *known == table);
            let table = known.ok_or_else(|| damaged(format_args!("it has an unknown table `{table}`.")))?;
            rows.put_encoded(&Table::<()>::new(table), &prefix.clone().rest(&key), &value)
        })
    });
    stored.await
}

/// Entries that are committed in their old sequence get their old numbers.
async fn log_item(cx: &Orchestrator, campaign: &CampaignRef, item: Item) -> Result<(), Status> {
    let (map, campaign) = (Target::map_of(campaign), Some(campaign.clone()));
    match item {
        Item::Checkpoint(start) => {
            cx.bus.call(map, FoundRequest { campaign, snapshot: start.snapshot }, Retry::Limited).await.map(drop)
        }
        Item::Entry(entry) => {
            cx.bus.call(map, CommitRequest { campaign, entry: Some(entry) }, Retry::Limited).await.map(drop)
        }
    }
}

/// The config, which comes first, and the rest.
fn open(file: Bytes) -> Result<(CampaignConfig, Unpacker), Status> {
    let mut unpacker = Unpacker::open(file)?;
    match unpacker.next()? {
        Some(Record::Row(row)) if row.table == CONFIGS.name => {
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
