//! Moving a campaign between instances. The orchestrator that has it drives the move:
//!
//! 1. It begins a transaction, so that changes wait, and records the move under a new epoch.
//! 2. The log and the rows are copied. Reads go on.
//! 3. One commit decides the move. From then on the old epoch is refused here.
//! 4. The new orchestrator adopts the campaign, the home one is told, and the old copies are dropped.
//!
//! A move that is interrupted before its decision is abandoned, and one after it is finished.

pub mod staging;

use daymarch_api::internal::exported::Row;
use daymarch_api::internal::{
    AdoptRequest, CampaignRef, FetchLogRequest, Listing, Move, OpenLogRequest, ReleaseLogRequest, StageRowsRequest,
    UnstageRowsRequest,
};
use daymarch_api::v1::{ActivityKind, MoveCampaignRequest, MoveCampaignResponse};
use daymarch_api::{Failure, time};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, Retry, Target};
use tokio::sync::mpsc;
use tonic::{Code, Status};

use crate::activities::Work;
use crate::campaign::Sender;
use crate::duties::{self, alarms};
use crate::tables::{self, LISTINGS, MOVES, STAGED};
use crate::transaction::Transaction;
use crate::{Orchestrator, cleanup, directory, placement};

/// Rows are sent together until they have so many bytes.
const BATCH: usize = 4 << 20;

fn key(to: &CampaignRef) -> Key {
    Key::of(&to.id).number(to.epoch)
}

pub async fn handle(tx: Transaction, host: Caller, req: MoveCampaignRequest) -> Result<MoveCampaignResponse, Status> {
    let to = placement::destination(&tx.cx, &tx.place, &req)?;
    let moved = to != tx.place;
    if moved {
        send(tx, &Sender::of(host), to.clone()).await?;
    }
    Ok(MoveCampaignResponse { orchestrator: to.orchestrator, map: to.map, reporting: to.reporting, moved })
}

pub async fn send(mut tx: Transaction, sender: &Sender, place: CampaignRef) -> Result<(), Status> {
    let cx = tx.cx.clone();
    let work = cx.activities.begin(&place.id, ActivityKind::Move);
    // No two attempts share an input's number, wherever the campaign has been in between.
    let to = CampaignRef { epoch: tx.record_action(sender, "move"), ..place };
    let (own, begun) = (key(&to), record(&tx, &to, false));
    tx.commit_with(move |rows| rows.put(&MOVES, &own, &begun)).await?;

    let interrupted = |error: Status, outcome: &str| {
        finish_later(&cx, to.clone());
        match error.code() {
            Code::Unavailable => Failure::Unavailable.because(format_args!("{outcome} {}", error.message())),
            _ => error,
        }
    };
    decide(&mut tx, sender, &to, &work)
        .await
        .map_err(|error| interrupted(error, "The campaign stays where it was."))?;
    work.step("handing over");
    let finished = finish(&cx, &to, Retry::Limited).await;
    finished.map_err(|error| interrupted(error, "The move is decided, and will be finished without you."))
}

async fn decide(tx: &mut Transaction, sender: &Sender, to: &CampaignRef, work: &Work) -> Result<(), Status> {
    copy(&tx.cx, &tx.place, to, work).await?;
    let (CampaignRef { orchestrator, map, reporting, .. }, stays) = (to, to.orchestrator == tx.place.orchestrator);
    tx.audit(sender.actor(), "move", format!("to orchestrator {orchestrator}, map {map}, reporting {reporting}"));
    let (place, decided, name) = (to.clone(), record(tx, to, true), tx.config.name.clone());
    let committed = tx.commit_with(move |rows| {
        rows.put(&MOVES, &key(&place), &decided)?;
        rows.put(&LISTINGS, &Key::of(&place.id), &Listing { campaign: Some(place.clone()), name })?;
        if stays { Ok(()) } else { rows.put(&STAGED, &Key::of(&place.id), &place) }
    });
    committed.await?;
    tracing::info!(campaign = tx.config.name, orchestrator, map, reporting, "moved");
    alarms::set(&tx.cx, &tx.place, None);
    if stays {
        duties::run_later(&tx.cx, to.clone());
    }
    Ok(())
}

fn record(tx: &Transaction, to: &CampaignRef, decided: bool) -> Move {
    Move { from: Some(tx.place.clone()), to: Some(to.clone()), decided, time: Some(time::stamp(tx.now())) }
}

/// Copies all that cannot change while the campaign is locked.
async fn copy(cx: &Orchestrator, from: &CampaignRef, to: &CampaignRef, work: &Work) -> Result<(), Status> {
    if from.map != to.map {
        work.step("copying the log");
        let request = FetchLogRequest { from: Some(from.clone()), to: Some(to.clone()) };
        cx.bus.call(Target::map_of(to), request, Retry::Limited).await?;
    }
    if from.orchestrator != to.orchestrator {
        work.step("copying the orders and seats");
        let locked = tables::all().filter(|table| tables::unlocked().all(|other| other != *table)).collect();
        send_rows(cx, to, locked, Retry::Limited).await?;
    }
    Ok(())
}

/// Finishes a move if it was decided, and otherwise removes what it had copied.
async fn finish(cx: &Orchestrator, to: &CampaignRef, retry: Retry) -> Result<(), Status> {
    let (own, id) = (key(to), Key::of(&to.id));
    // As a write, after which a decision whose commit failed can no longer take effect.
    let read = cx.store.write(move |rows| Ok((rows.get(&MOVES, &own)?, rows.need(&LISTINGS, &id)?)));
    let (Some(Move { from: Some(from), decided, time, .. }), listing) = read.await? else { return Ok(()) };
    let campaign = || Some(to.clone());
    if decided {
        cx.bus.call(Target::map_of(to), OpenLogRequest { campaign: campaign() }, retry).await?;
        if from.orchestrator != to.orchestrator {
            send_rows(cx, to, tables::unlocked().collect(), retry).await?;
            let adoption = AdoptRequest { campaign: campaign(), decided: time };
            cx.bus.call(Target::orchestrator_of(to), adoption, retry).await?;
        }
        directory::tell_home(cx, Listing { campaign: campaign(), ..listing }, retry).await?;
    }

    let left = if decided { &from } else { to };
    if from.orchestrator != to.orchestrator {
        cx.bus.call(Target::orchestrator_of(left), UnstageRowsRequest { campaign: campaign() }, retry).await?;
    }
    if from.map != to.map {
        cx.bus.call(Target::map_of(left), ReleaseLogRequest { campaign: Some(left.clone()) }, retry).await?;
    }
    let own = key(to);
    cx.store.write(move |rows| rows.remove(MOVES.name, &own)).await
}

fn finish_later(cx: &Orchestrator, to: CampaignRef) {
    cx.spawn(|cx| async move {
        if let Err(error) = cleanup::until_stored(|| finish(&cx, &to, Retry::Endless)).await {
            tracing::error!(campaign = to.id, error = error.message(), "a move stays unfinished until the next start");
        }
    });
}

/// Finishes or abandons the moves that a restart interrupted.
pub async fn finish_interrupted(cx: &Orchestrator) -> Result<(), Status> {
    for Move { from, to, decided, .. } in cx.store.read(|rows| rows.all(&MOVES, &Key::default())).await? {
        let (from, to) = (from.unwrap_or_default(), to.unwrap_or_default());
        match !decided && cx.store.read(move |rows| tables::fence(rows, &from)).await.is_ok() {
            true => cleanup::unless_log_is_ahead(cx, to, finish_later),
            false => finish_later(cx, to),
        }
    }
    Ok(())
}

/// Sends the tables as they are at one moment, with a few batches in memory at most.
async fn send_rows(cx: &Orchestrator, to: &CampaignRef, tables: Vec<&'static str>, retry: Retry) -> Result<(), Status> {
    let (prefix, (sender, mut batches)) = (Key::of(&to.id), mpsc::channel(1));
    let read = cx.store.read(move |rows| {
        let pass =
            |batch| sender.blocking_send(batch).map_err(|_| Failure::Unavailable.because("The move has stopped."));
        let (mut batch, mut size) = (Vec::new(), 0);
        for table in tables {
            rows.each(table, &prefix, |key, value| {
                size += key.len() + value.len();
                batch.push(Row { table: table.into(), key: key.to_vec().into(), value: value.into() });
                if size < BATCH {
                    return Ok(());
                }
                size = 0;
                pass(std::mem::take(&mut batch))
            })?;
        }
        pass(batch)
    });
    let send = async move {
        while let Some(rows) = batches.recv().await {
            let request = StageRowsRequest { campaign: Some(to.clone()), rows };
            cx.bus.call(Target::orchestrator_of(to), request, retry).await?;
        }
        Ok(())
    };
    tokio::try_join!(biased; send, read).map(drop)
}
