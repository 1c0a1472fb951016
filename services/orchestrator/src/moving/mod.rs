//! Moving a campaign between instances. The orchestrator that has it drives the move:
//!
//! 1. It takes the desk, so that changes wait, and records the move under a new epoch.
//! 2. The log and the rows are copied. Reads go on.
//! 3. One commit decides the move. From then on the old epoch is refused here.
//! 4. The new orchestrator adopts the campaign, the home one is told, and the old copies are dropped.
//!
//! A move that is interrupted before its decision is abandoned, and one after it is finished.

pub mod lodging;

use daymarch_api::Failure;
use daymarch_api::internal::exported::Row;
use daymarch_api::internal::{
    AdoptRequest, CampaignRef, EvictRequest, FetchLogRequest, Listing, LodgeRequest, Move, OpenLogRequest,
    ReleaseLogRequest,
};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Retry, Target};
use tokio::sync::mpsc;
use tonic::Status;

use crate::Orchestrator;
use crate::activities::Work;
use crate::room::when_there_is_room;
use crate::store::{self, LISTINGS, MOVES, OFF_DESK};

/// Rows are sent together until they have so many bytes.
const BATCH: usize = 4 << 20;

pub fn key(to: &CampaignRef) -> Key {
    Key::of(&to.id).number(to.epoch)
}

impl Orchestrator {
    /// Copies all that cannot change while the desk is held.
    pub async fn copy(&self, from: &CampaignRef, to: &CampaignRef, work: &Work) -> Result<(), Status> {
        if from.map != to.map {
            work.step("copying the log");
            let request = FetchLogRequest { from: Some(from.clone()), to: Some(to.clone()) };
            self.bus.call(Target::map_of(to), request, Retry::Limited).await?;
        }
        if from.orchestrator != to.orchestrator {
            work.step("copying the orders and seats");
            let tables = store::tables().filter(|table| !OFF_DESK.contains(table)).collect();
            self.send_rows(to, tables, Retry::Limited).await?;
        }
        Ok(())
    }

    /// Finishes a move if it was decided, and otherwise removes what it had copied.
    pub async fn conclude_move(&self, to: &CampaignRef, patience: Retry) -> Result<(), Status> {
        let (own, id) = (key(to), Key::of(&to.id));
        let read = self.store.read(move |rows| Ok((rows.get(&MOVES, &own)?, rows.need(&LISTINGS, &id)?)));
        let (Some(Move { from: Some(from), decided, time, .. }), listing) = read.await? else { return Ok(()) };
        let campaign = || Some(to.clone());
        if decided {
            self.bus.call(Target::map_of(to), OpenLogRequest { campaign: campaign() }, patience).await?;
            if from.orchestrator != to.orchestrator {
                self.send_rows(to, OFF_DESK.into(), patience).await?;
                let adoption = AdoptRequest { campaign: campaign(), decided: time };
                self.bus.call(Target::orchestrator_of(to), adoption, patience).await?;
            }
            self.tell_home(Listing { campaign: campaign(), ..listing }, patience).await?;
        }

        let left = if decided { &from } else { to };
        if from.orchestrator != to.orchestrator {
            self.bus.call(Target::orchestrator_of(left), EvictRequest { campaign: campaign() }, patience).await?;
        }
        if from.map != to.map {
            self.bus.call(Target::map_of(left), ReleaseLogRequest { campaign: Some(left.clone()) }, patience).await?;
        }
        let own = key(to);
        self.store.write(move |rows| rows.remove(MOVES.name, &own)).await
    }

    pub fn conclude_move_later(&self, to: CampaignRef) {
        let orchestrator = self.clone();
        self.tasks.spawn(async move {
            if let Err(error) = when_there_is_room(|| orchestrator.conclude_move(&to, Retry::Endless)).await {
                tracing::error!(
                    campaign = to.id,
                    error = error.message(),
                    "a move stays unfinished until the next start"
                );
            }
        });
    }

    /// Sees to the moves that a restart interrupted.
    pub async fn conclude_moves(&self) -> Result<(), Status> {
        for Move { from, to, decided, .. } in self.store.read(|rows| rows.all(&MOVES, &Key::default())).await? {
            let (from, to) = (from.unwrap_or_default(), to.unwrap_or_default());
            match !decided && self.store.read(move |rows| store::fence(rows, &from)).await.is_ok() {
                true => self.unless_gone_on(to, Self::conclude_move_later),
                false => self.conclude_move_later(to),
            }
        }
        Ok(())
    }

    /// Sends the tables as they are at one moment, with a few batches in memory at most.
    async fn send_rows(&self, to: &CampaignRef, tables: Vec<&'static str>, patience: Retry) -> Result<(), Status> {
        let (prefix, (sender, mut batches)) = (Key::of(&to.id), mpsc::channel(1));
        let read = self.store.read(move |rows| {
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
                let request = LodgeRequest { campaign: Some(to.clone()), rows };
                self.bus.call(Target::orchestrator_of(to), request, patience).await?;
            }
            Ok(())
        };
        tokio::try_join!(biased; send, read).map(drop)
    }
}
