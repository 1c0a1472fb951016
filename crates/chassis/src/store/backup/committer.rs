//! A running store's writes, when it has a backup.
//!
//! Writes that arrive while one commit is on its way share the next. They are rehearsed in a transaction that is thrown
//! away, and their changes are stored in the bucket. Only then does the file get them, so no read shows what could still
//! be lost, and no transaction is held open across the network.

use std::sync::Arc;
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::{BackupHeader, BackupSnapshot, RowChange};
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep};
use tonic::Status;

use super::history::History;
use super::ledger::{Ledger, Refusal};
use super::snapshots::Snapshots;
use crate::store::file::StoreFile;
use crate::store::rows::Writer;
use crate::tasks::stopping;
use crate::tenure::Tenure;
use crate::{Service, Tasks, blocking, metrics};

const MOST_WRITES: usize = 256;

type Write = Box<dyn FnOnce(&mut Writer) -> Result<(), Status> + Send>;
type Answer = oneshot::Sender<Result<(), Status>>;

#[derive(Clone)]
pub struct Committer(Arc<Shared>);

struct Shared {
    service: Service,
    history: History,
    tenure: Tenure,
    tasks: Tasks,
    queue: mpsc::UnboundedSender<(Write, Answer)>,
    absence: Mutex<Absence>,
    /// A snapshot that is whole, for the next commit to name.
    snapshot: Mutex<Option<BackupSnapshot>>,
}

#[derive(Default)]
struct Absence {
    is_away: bool,
    last_failure: Option<Instant>,
}

impl Committer {
    /// Goes on from the commit `last`. The bucket is asked for a successor at every `beat`.
    pub fn start(
        service: Service,
        mut ledger: Ledger,
        last: BackupHeader,
        tenure: Tenure,
        keep: Duration,
        beat: Duration,
    ) -> Self {
        let history = ledger.history.clone();
        ledger.history = History(history.0.in_haste());
        let ((queue, writes), (stored, commits)) = (mpsc::unbounded_channel(), watch::channel(last));
        let (hasty, file, clock) = (ledger.history.clone(), ledger.file.clone(), ledger.clock.clone());
        let (tasks, absence, snapshot) = Default::default();
        let committer = Self(Arc::new(Shared { service, history: hasty, tenure, tasks, queue, absence, snapshot }));
        metrics::backup_away(service, 0);
        let tasks = &committer.0.tasks;
        tasks.spawn(committer.clone().commit_all(ledger, writes, stored));
        tasks.spawn(committer.clone().watch_bucket(beat));
        let (snapshots, namer) = (Snapshots { history, file, clock, keep, beat }, committer.clone());
        tasks.spawn(snapshots.take_when_due(commits, move |snapshot| namer.clone().name(snapshot)));
        committer
    }

    pub async fn stop(&self) {
        self.0.tasks.stop().await;
    }

    pub(crate) fn tenure(&self) -> Tenure {
        self.0.tenure.clone()
    }

    pub fn was_away_within(&self, span: Duration) -> bool {
        self.0.absence.lock().last_failure.is_some_and(|time| time.elapsed() < span)
    }

    pub async fn write<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Writer) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let (sender, value) = oneshot::channel();
        self.submit(Box::new(|rows| write(rows).map(|value| _ = sender.send(value)))).await?;
        value.await.map_err(|_| stopping())
    }

    async fn submit(&self, write: Write) -> Result<(), Status> {
        let (answer, outcome) = oneshot::channel();
        self.0.queue.send((write, answer)).map_err(|_| stopping())?;
        outcome.await.map_err(|_| stopping())?
    }

    /// Fails unless the bucket says now that this generation is the latest.
    pub async fn confirm(&self) -> Result<(), Status> {
        match self.0.history.is_current(self.0.tenure.generation).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(self.note(Refusal::Superseded)),
            Err(error) => Err(self.note(Refusal::Bucket(error))),
        }
    }

    /// Fails if this generation is known not to be the latest, once the bucket has been asked. One that is away is not.
    pub fn expect_no_successor(&self) -> BoxFuture<'_, Result<(), Status>> {
        Box::pin(async move {
            let is_away = self.0.absence.lock().is_away;
            if !is_away {
                _ = self.confirm().await;
            }
            if self.0.tenure.superseded.is_cancelled() { Err(self.note(Refusal::Superseded)) } else { Ok(()) }
        })
    }

    async fn commit_all(
        self,
        mut ledger: Ledger,
        mut queue: mpsc::UnboundedReceiver<(Write, Answer)>,
        stored: watch::Sender<BackupHeader>,
    ) {
        let mut waiting = Vec::new();
        while queue.recv_many(&mut waiting, MOST_WRITES).await > 0 {
            let (writes, answers): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
            let outcomes = self.commit(&mut ledger, writes, &stored).await;
            let outcomes = outcomes.unwrap_or_else(|error| vec![Err(error); answers.len()]);
            answers.into_iter().zip(outcomes).for_each(|(answer, outcome)| _ = answer.send(outcome));
        }
    }

    /// Gives each write's outcome.
    async fn commit(
        &self,
        ledger: &mut Ledger,
        writes: Vec<Write>,
        stored: &watch::Sender<BackupHeader>,
    ) -> Result<Vec<Result<(), Status>>, Status> {
        if self.0.tenure.superseded.is_cancelled() {
            return Err(self.note(Refusal::Superseded));
        }
        if self.0.absence.lock().is_away {
            return Err(self.away());
        }
        let file = ledger.file.clone();
        let (changes, outcomes) = blocking(move || Ok(rehearse(&file, writes))).await?;
        if let Some(snapshot) = self.0.snapshot.lock().take() {
            ledger.next.snapshot = Some(snapshot);
        }
        let has_new_snapshot = ledger.next.snapshot != stored.borrow().snapshot;
        if outcomes.iter().any(Result::is_ok) && (!changes.is_empty() || ledger.is_in_doubt || has_new_snapshot) {
            let start = Instant::now();
            stored.send_replace(ledger.commit(changes).await.map_err(|refusal| self.note(refusal))?);
            metrics::store_committed(self.0.service);
            metrics::backed_up(self.0.service, start.elapsed());
        }
        Ok(outcomes)
    }

    /// Acts on a refusal, and puts it into words. Only the log has the bucket's address.
    fn note(&self, refusal: Refusal) -> Status {
        match refusal {
            Refusal::File(error) => error,
            Refusal::Overtaken | Refusal::Superseded => {
                self.0.tenure.superseded.cancel();
                Failure::Unavailable.because(format_args!("Another {} has taken over. Try again.", self.0.service))
            }
            Refusal::Bucket(error) => {
                let now = Absence { is_away: true, last_failure: Some(Instant::now()) };
                if !std::mem::replace(&mut *self.0.absence.lock(), now).is_away {
                    metrics::backup_away(self.0.service, 1);
                    tracing::error!(backup = self.0.history.0.url, "changes fail until the backup is back: {error:#}");
                }
                self.away()
            }
        }
    }

    fn away(&self) -> Status {
        Failure::BackupUnavailable.because(format_args!(
            "The server's backup cannot be written, so the {} takes no changes for now. Reading goes on. Send the \
             change again later; the server's log has the cause.",
            self.0.service
        ))
    }

    async fn watch_bucket(self, beat: Duration) {
        while !self.0.tenure.superseded.is_cancelled() {
            sleep(beat).await;
            if self.confirm().await.is_ok() && std::mem::take(&mut self.0.absence.lock().is_away) {
                metrics::backup_away(self.0.service, -1);
                // It settles a commit that is in doubt.
                if self.submit(Box::new(|_| Ok(()))).await.is_ok() {
                    tracing::info!(backup = self.0.history.0.url, "the backup is back");
                }
            }
        }
    }

    /// Has a commit name a snapshot. If that commit fails, the next one names it.
    async fn name(self, snapshot: BackupSnapshot) {
        *self.0.snapshot.lock() = Some(snapshot);
        _ = self.submit(Box::new(|_| Ok(()))).await;
    }
}

/// The changes of those writes that succeed, each after the ones before it, and every write's outcome.
fn rehearse(file: &StoreFile, writes: Vec<Write>) -> (Vec<RowChange>, Vec<Result<(), Status>>) {
    let (mut changes, mut outcomes) = (Vec::new(), Vec::new());
    let mut writes: Vec<_> = writes.into_iter().map(Some).collect();
    while outcomes.len() < writes.len() {
        // A write that fails may have changed something, so the rest get a new transaction.
        let rehearsed = file.rehearse(|rows| {
            rows.apply(&changes)?;
            for write in writes[outcomes.len()..].iter_mut().filter_map(Option::take) {
                changes.extend(rows.journal(write)?);
                outcomes.push(Ok(()));
            }
            Ok(())
        });
        outcomes.extend(rehearsed.err().map(Err));
    }
    (changes, outcomes)
}
