//! A campaign's desk, at which one request at a time is recorded and then carried out.
//!
//! Its methods change the charter and the progress in memory, and stage whatever else is to be
//! written; [`Desk::commit`] stores it all at once. A desk is set up afresh each time, so after an error
//! nothing that was not committed is seen again.

mod agenda;
mod closing;
mod concluding;
mod corrections;
mod deadlines;
mod departure;
mod driving;
mod inputs;
mod jobs;
mod judging;
mod lifecycle;
mod questions;
mod queue;
mod rerun;
mod review;
mod sealed;
mod seats;
mod sender;
mod spending;
mod taking;
mod tray;
mod webhooks;
mod withdrawal;

use std::time::Duration;

use daymarch_api::internal::{CampaignChanged, CampaignRef, Charter, Progress};
use daymarch_api::v1::CampaignStatus;
use daymarch_api::{Failure, has_moved};
use daymarch_chassis::store::{Key, Reader, Table, Writer};
use daymarch_chassis::telemetry::traced;
use daymarch_chassis::{Call, Retry, Target};
use jiff::Timestamp;
use prost::Message;
use tokio::sync::OwnedMutexGuard;
use tonic::{Code, Status};

pub use self::agenda::Agenda;
use self::agenda::Duty;
pub use self::queue::Desks;
pub use self::sender::Sender;
use crate::happening::Happening;
use crate::roster::Roster;
use crate::store::{self, CHARTERS, PROGRESS};
use crate::terms::Terms;
use crate::{Orchestrator, agreement, audit, directory, status};

/// How long a duty waits when a store or a service cannot be used.
const RETRY: Duration = Duration::from_secs(5);

/// The sole right to change a campaign.
pub struct Desk {
    orchestrator: Orchestrator,
    campaign: CampaignRef,
    /// The id of the records' agreement.
    agreement: String,
    /// Changed only through [`charter_mut`](Self::charter_mut).
    charter: Charter,
    progress: Progress,
    staged: Staged,
    _lock: OwnedMutexGuard<()>,
}

type Write = Box<dyn FnOnce(&mut Writer) -> Result<(), Status> + Send + Sync>;

/// What the next commit stores, besides the progress.
#[derive(Default)]
struct Staged {
    charter: bool,
    writes: Vec<Write>,
    /// The inputs among them that have request ids.
    requests: Vec<(Key, u64)>,
    happenings: Vec<Happening>,
}

impl Orchestrator {
    /// Waits for the campaign's desk, and first does whatever was due on it.
    pub async fn desk(&self, campaign: &CampaignRef) -> Result<Desk, Status> {
        self.sit_down(campaign, self.desks.lock(&campaign.id).await).await
    }

    async fn sit_down(&self, campaign: &CampaignRef, _lock: OwnedMutexGuard<()>) -> Result<Desk, Status> {
        let (campaign, agreement) = (CampaignRef { agreement: None, ..campaign.clone() }, self.agreed(campaign).await?);
        let (own, staged) = (campaign.clone(), Staged::default());
        let (charter, progress) =
            self.store.read(move |rows| store::fence(rows, &own).and_then(|()| store::load(rows, &own.id))).await?;
        let mut desk = Desk { orchestrator: self.clone(), campaign, agreement, charter, progress, staged, _lock };
        desk.settle().await.map(|()| desk)
    }

    pub async fn new_desk(&self, campaign: &CampaignRef, charter: Charter, progress: Progress) -> Desk {
        let (_lock, staged) = (self.desks.lock(&campaign.id).await, Staged::default());
        Desk {
            orchestrator: self.clone(),
            campaign: campaign.clone(),
            agreement: String::new(),
            charter,
            progress,
            staged,
            _lock,
        }
    }

    /// Sees to a campaign's duties in the background.
    pub fn resume(&self, campaign: CampaignRef) {
        let orchestrator = self.clone();
        self.tasks.spawn(async move {
            let span = || tracing::info_span!("duties", campaign = campaign.id);
            while let Err(error) = traced(span(), orchestrator.desk(&campaign)).await.map(drop)
                && !has_moved(&error)
                && !Failure::UnknownCampaign.is(&error)
            {
                tracing::error!(campaign = campaign.id, error = error.message(), "what is due cannot be done");
                if error.code() != Code::Unavailable {
                    break;
                }
                tokio::time::sleep(RETRY).await;
            }
        });
    }

    /// Finishes what a restart interrupted, and sets the alarms.
    pub async fn resume_all(&self) -> Result<(), Status> {
        let orchestrator = self.clone();
        let resumed = self.store.read(move |rows| {
            for campaign in directory::kept_by(rows, orchestrator.store.instance())? {
                let (charter, progress) = store::load(rows, &campaign.id)?;
                let agenda = Agenda { charter: &charter, progress: &progress };
                let now = orchestrator.clock.now();
                match agenda.duty(now) {
                    Some(_) => orchestrator.resume(campaign),
                    None => orchestrator.wake_at(&campaign, agenda.alarm(now)),
                }
            }
            Ok(())
        });
        resumed.await
    }
}

impl Desk {
    pub fn agenda(&self) -> Agenda<'_> {
        Agenda { charter: &self.charter, progress: &self.progress }
    }

    /// Does all that needs nobody's say: recorded jobs, bots' goes, deadlines, the end of the turn.
    async fn settle(&mut self) -> Result<(), Status> {
        while let Some(duty) = self.agenda().duty(self.now()) {
            match duty {
                Duty::Finish => self.finish_job().await?,
                Duty::Publish => self.publish_draft().await?,
                Duty::Answer(answers) => _ = self.record_answers(&Sender::server(), answers),
                Duty::Judge => self.judge_victory().await?,
                Duty::Revise => self.apply_revision().await?,
                Duty::Check => self.check_again().await?,
                Duty::Bot(seat) => self.play_bot(seat).await?,
                Duty::Resolve => self.record_turn_end(),
                Duty::Retime => self.retime(),
                Duty::Remind(deadline) => self.remind(deadline),
                Duty::Deadline(deadline) => self.meet_deadline(deadline),
            }
            self.commit().await?;
        }
        self.orchestrator.wake_at(&self.campaign, self.agenda().alarm(self.now()));
        Ok(())
    }

    /// Commits, and does what follows. What a disk or a service keeps it from is done later, unasked.
    async fn proceed(&mut self) -> Result<(), Status> {
        let done = match self.commit().await {
            Ok(()) => self.settle().await,
            failed => failed,
        };
        if done.as_ref().is_err_and(|error| error.code() == Code::Unavailable) {
            self.orchestrator.resume(self.campaign.clone());
        }
        done
    }

    async fn commit(&mut self) -> Result<(), Status> {
        self.time_the_go();
        let Staged { charter, writes, happenings, .. } = std::mem::take(&mut self.staged);
        let (key, charter, progress) = (self.key(), charter.then(|| self.charter.clone()), self.progress.clone());
        let (id, name, now) = (self.campaign.id.clone(), self.charter.name.clone(), self.now());
        let write = move |rows: &mut Writer| {
            charter.map_or(Ok(()), |charter| rows.put(&CHARTERS, &key, &charter))?;
            rows.put(&PROGRESS, &key, &progress)?;
            writes.into_iter().try_for_each(|write| write(rows))?;
            crate::webhooks::announce(rows, &id, &name, &happenings, now).map(|hooks| (happenings, hooks))
        };
        let (happenings, hooks) = {
            let _shut = self.orchestrator.gates.shut(&self.campaign.id);
            self.orchestrator.store.write(write).await?
        };
        happenings.iter().for_each(|happening| tracing::info!(campaign = self.charter.name, ?happening));
        self.orchestrator.webhooks.wake(hooks);
        self.orchestrator.bus.announce(&CampaignChanged { campaign_id: self.campaign.id.clone() }).await;
        Ok(())
    }

    fn stage(&mut self, write: impl FnOnce(&mut Writer) -> Result<(), Status> + Send + Sync + 'static) {
        self.staged.writes.push(Box::new(write));
    }

    fn put<M: Message + 'static>(&mut self, table: Table<M>, key: Key, record: M) {
        self.stage(move |rows| rows.put(&table, &key, &record));
    }

    fn remove(&mut self, table: &'static str, prefix: Key) {
        self.stage(move |rows| rows.remove(table, &prefix));
    }

    fn audit(&mut self, actor: &str, action: &str, detail: impl Into<String>) {
        let (id, entry) =
            (self.campaign.id.clone(), audit::entry(self.now(), self.progress.turn, actor, action, detail.into()));
        self.stage(move |rows| audit::append(rows, &id, entry));
    }

    fn tell(&mut self, happening: Happening) {
        self.staged.happenings.push(happening);
    }

    fn charter_mut(&mut self) -> &mut Charter {
        self.staged.charter = true;
        &mut self.charter
    }

    /// Reads what has been committed. `read` gets the campaign's id.
    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Reader, &str) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let id = self.campaign.id.clone();
        self.orchestrator.store.read(move |rows| read(rows, &id)).await
    }

    async fn status(&self, sender: &Sender) -> Result<Option<CampaignStatus>, Status> {
        let caller = sender.caller.clone();
        self.read(move |rows, _| status::read(rows, &caller).map(Some)).await
    }

    async fn ask_map<C: Call>(&self, request: C, patience: Retry) -> Result<C::Reply, Status> {
        self.orchestrator.bus.call(Target::map_of(&self.campaign), request, patience).await
    }

    /// The campaign as a request to another service names it.
    fn reference(&self) -> Option<CampaignRef> {
        let agreement = Some(agreement::at_head(self.agreement.clone(), &self.progress));
        Some(CampaignRef { agreement, ..self.campaign.clone() })
    }

    fn key(&self) -> Key {
        Key::of(&self.campaign.id)
    }

    fn now(&self) -> Timestamp {
        self.orchestrator.clock.now()
    }

    fn roster(&self) -> Roster<'_> {
        Roster(&self.charter.seats)
    }

    fn terms(&self) -> Terms {
        Terms::of(&self.charter)
    }
}
