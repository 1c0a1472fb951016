//! A node's background work, which ends when the node stops.
//!
//! Work is boxed before tokio gets it, since tokio's task machinery is compiled anew for each type that is spawned.

use daymarch_api::Failure;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::Status;
use tracing::{Instrument, Span};

#[derive(Clone, Default)]
pub struct Tasks {
    tracker: TaskTracker,
    stopping: CancellationToken,
    /// The work that is finished between leaving and stopping.
    in_flight: TaskTracker,
    /// The calls to its port whose answers have not begun.
    calls: TaskTracker,
    leaving: CancellationToken,
}

impl Tasks {
    /// Runs a future until it ends or the node stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.spawn_boxed(Box::pin(task));
    }

    /// Runs a future to its end even if the caller gives up, as tonic's handlers do at a deadline.
    pub async fn run_to_completion<T: Send + 'static>(
        &self,
        task: impl Future<Output = Result<T, Status>> + Send + 'static,
    ) -> Result<T, Status> {
        let (sender, result) = oneshot::channel();
        let task = task.map(|done| _ = sender.send(done)).in_current_span();
        outcome(self.spawn_boxed(Box::pin(task)), result).await
    }

    fn spawn_boxed(&self, task: BoxFuture<'static, ()>) -> JoinHandle<()> {
        self.tracker.spawn(self.stopping.clone().run_until_cancelled_owned(task).map(drop))
    }

    /// Waits for a future, but not past the node's stopping.
    pub async fn unless_stopping<T>(&self, wait: impl Future<Output = Result<T, Status>>) -> Result<T, Status> {
        self.stopping.run_until_cancelled(wait).await.unwrap_or_else(|| Err(stopping()))
    }

    pub(crate) fn stopped(&self) -> impl Future<Output = ()> + use<> {
        self.stopping.clone().cancelled_owned()
    }

    pub(crate) fn leaving(&self) -> impl Future<Output = ()> + use<> {
        self.leaving.clone().cancelled_owned()
    }

    /// Keeps [`drain`](Self::drain) waiting until it is dropped.
    pub(crate) fn in_flight(&self) -> TaskTrackerToken {
        self.in_flight.token()
    }

    /// Takes no more work that others can do, announces that it is leaving, and waits for the work in flight.
    pub(crate) async fn drain(&self, announce_leaving: impl Future<Output = ()>) {
        self.leaving.cancel();
        announce_leaving.await;
        self.in_flight.close();
        self.in_flight.wait().await;
    }

    /// Keeps [`calls_answered`](Self::calls_answered) waiting until it is dropped.
    pub(crate) fn call(&self) -> TaskTrackerToken {
        self.calls.token()
    }

    pub(crate) async fn calls_answered(&self) {
        self.calls.close();
        self.calls.wait().await;
    }

    /// Ends all work at once, and takes no more.
    pub(crate) fn abort(&self) {
        self.leaving.cancel();
        self.stopping.cancel();
    }

    pub(crate) async fn stop(&self) {
        self.stopping.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }
}

/// Runs the engine or the store off the async runtime, where either would stall every other call.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    let (sender, result) = oneshot::channel();
    outcome(blocking_boxed(Box::new(|| _ = sender.send(work()))), result).await
}

fn blocking_boxed(work: Box<dyn FnOnce() + Send>) -> JoinHandle<()> {
    let span = Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work))
}

/// What a task has sent by its end. One that sent nothing, and did not panic, was stopped with the node.
async fn outcome<T>(task: JoinHandle<()>, mut result: oneshot::Receiver<Result<T, Status>>) -> Result<T, Status> {
    task.await.map_err(crashed)?;
    result.try_recv().unwrap_or_else(|_| Err(stopping()))
}

pub(crate) fn stopping() -> Status {
    Failure::Unavailable.because("The service is stopping. Try again.")
}

fn crashed(error: tokio::task::JoinError) -> Status {
    if error.is_cancelled() {
        return stopping();
    }
    tracing::error!(%error, "a task failed");
    Failure::Internal.because("The server met a fault of its own. Its log has the details.")
}
