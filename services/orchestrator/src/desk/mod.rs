//! A campaign's desk, at which one request at a time is recorded and then carried out.

mod agenda;
mod jobs;
mod questions;
mod sealed;
mod taking;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{CampaignRef, Charter, Input, InputNumber, Progress, Receipt};
use daymarch_chassis::store::{Key, Rows, Writer};
use tokio::sync::{Mutex, OwnedMutexGuard};
use tonic::Status;

pub use self::agenda::Agenda;
use self::agenda::Duty;
pub use self::questions::is_for;
use crate::Orchestrator;
use crate::store::{CHARTERS, DIRECTORY, INPUTS, PROGRESS, RECEIPTS, REQUESTS};

/// A lock for each campaign that is in use.
#[derive(Default)]
pub struct Desks(parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>);

impl Desks {
    pub async fn lock(&self, id: &str) -> OwnedMutexGuard<()> {
        let lock = {
            let mut locks = self.0.lock();
            locks.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
                let lock = Arc::default();
                locks.retain(|_, lock| lock.strong_count() > 0);
                locks.insert(id.to_owned(), Arc::downgrade(&lock));
                lock
            })
        };
        lock.lock_owned().await
    }
}

/// The sole right to change a campaign. `progress` is always what the store holds.
pub struct Desk {
    orchestrator: Orchestrator,
    campaign: CampaignRef,
    charter: Charter,
    progress: Progress,
    _lock: OwnedMutexGuard<()>,
}

/// Who an input is from, and the id under which it may be sent again.
#[derive(Clone, Default)]
pub struct Sender {
    /// Empty for the game master, and for the orchestrator itself.
    pub seat: String,
    pub method: &'static str,
    pub request_id: String,
}

pub fn load(rows: &impl Rows, campaign: &str) -> Result<(Charter, Progress), Status> {
    Ok((rows.need(&CHARTERS, &Key::of(campaign))?, rows.need(&PROGRESS, &Key::of(campaign))?))
}

impl Orchestrator {
    /// Waits for the campaign's desk, and first finishes whatever was left on it.
    pub async fn desk(&self, campaign: &CampaignRef) -> Result<Desk, Status> {
        let (lock, id) = (self.desks.lock(&campaign.id).await, campaign.id.clone());
        let (charter, progress) = self.store.read(move |rows| load(rows, &id)).await?;
        let mut desk = Desk { orchestrator: self.clone(), campaign: campaign.clone(), charter, progress, _lock: lock };
        desk.settle().await.map(|()| desk)
    }

    /// Sees to a campaign's duties in the background.
    pub fn resume(&self, campaign: CampaignRef) {
        let orchestrator = self.clone();
        self.tasks.spawn(async move {
            if let Err(error) = orchestrator.desk(&campaign).await {
                tracing::error!(campaign = campaign.id, error = error.message(), "a recorded input cannot be finished");
            }
        });
    }

    /// Finishes what a restart interrupted.
    pub async fn resume_all(&self) -> Result<(), Status> {
        let unfinished = self.store.read(|rows| {
            let mut unfinished = Vec::new();
            for campaign in rows.all(&DIRECTORY, &Key::default())?.into_iter().filter_map(|listing| listing.campaign) {
                let (charter, progress) = load(rows, &campaign.id)?;
                unfinished.extend(Agenda { charter: &charter, progress: &progress }.duty().map(|_| campaign));
            }
            Ok(unfinished)
        });
        unfinished.await?.into_iter().for_each(|campaign| self.resume(campaign));
        Ok(())
    }
}

impl Desk {
    pub fn agenda(&self) -> Agenda<'_> {
        Agenda { charter: &self.charter, progress: &self.progress }
    }

    fn key(&self) -> Key {
        Key::of(&self.campaign.id)
    }

    fn request_key(&self, Sender { seat, method, request_id }: &Sender) -> Option<Key> {
        (!request_id.is_empty()).then(|| self.key().text(seat).text(method).text(request_id))
    }

    /// Does all that needs nobody's say: recorded jobs, bots' goes, the end of the turn.
    async fn settle(&mut self) -> Result<(), Status> {
        while let Some(duty) = self.agenda().duty() {
            match duty {
                Duty::Finish => self.finish_job().await?,
                Duty::Bot(seat) => self.play_bot(seat).await?,
                Duty::Default(answers) => self.record_answers(&Sender::default(), answers).await?,
                Duty::Resolve => {
                    let progress =
                        Progress { job: self.progress.last_input + 1, closing: true, ..self.progress.clone() };
                    self.record(&Sender::default(), Kind::Resolve(Default::default()), progress, |_, _| Ok(())).await?;
                }
            }
        }
        Ok(())
    }

    /// Numbers an input and stores it, in one transaction with the progress and whatever `more` writes.
    async fn record(
        &mut self,
        sender: &Sender,
        kind: Kind,
        progress: Progress,
        more: impl FnOnce(&mut Writer, Key) -> Result<(), Status> + Send + 'static,
    ) -> Result<u64, Status> {
        let number = self.progress.last_input + 1;
        let input = Input { turn: self.progress.turn, seat: sender.seat.clone(), kind: Some(kind) };
        let (key, request) = (self.key().number(number), self.request_key(sender));
        let write = move |rows: &mut Writer| {
            rows.put(&INPUTS, &key, &input)?;
            request.map_or(Ok(()), |request| rows.put(&REQUESTS, &request, &InputNumber { number }))?;
            more(rows, key)
        };
        self.save(Progress { last_input: number, ..progress }, write).await.map(|()| number)
    }

    async fn save(
        &mut self,
        progress: Progress,
        more: impl FnOnce(&mut Writer) -> Result<(), Status> + Send + 'static,
    ) -> Result<(), Status> {
        let key = self.key();
        let write =
            move |rows: &mut Writer| more(rows).and_then(|()| rows.put(&PROGRESS, &key, &progress)).map(|()| progress);
        self.progress = self.orchestrator.store.write(write).await?;
        Ok(())
    }

    async fn receipt(&self, input: u64) -> Result<Option<Receipt>, Status> {
        let key = self.key().number(input);
        self.orchestrator.store.read(move |rows| rows.get(&RECEIPTS, &key)).await
    }

    /// The answer that this request has had before, if it has.
    async fn earlier(&self, sender: &Sender) -> Result<Option<Receipt>, Status> {
        let Some(key) = self.request_key(sender) else { return Ok(None) };
        match self.orchestrator.store.read(move |rows| rows.get(&REQUESTS, &key)).await? {
            Some(InputNumber { number }) => self.receipt(number).await,
            None => Ok(None),
        }
    }
}
