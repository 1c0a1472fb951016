//! Delivering: each hook that has notices waiting has a task of its own, and no other hook has one.

use std::sync::Arc;
use std::time::Duration;

use daymarch_api::internal::{Hook, Notice};
use daymarch_api::v1::WebhookDelivery;
use daymarch_chassis::store::{Key, Rows};
use futures::FutureExt;
use tokio::sync::Notify;
use tonic::Status;

use super::http::CallFailure;
use super::{HookId, Webhooks, queue};
use crate::tables::HOOKS;

/// How long a task waits after the store has failed it.
const RETRY: Duration = Duration::from_secs(10);

impl Webhooks {
    /// Goes on with what a restart or a move interrupted, for the hooks under a prefix.
    pub async fn resume(&self, prefix: Key) -> Result<(), Status> {
        let hooks = self.store.read(move |rows| rows.all(&HOOKS, &prefix)).await?;
        self.wake(hooks.iter().filter(|hook| !hook.queue.is_empty()).map(HookId::of));
        Ok(())
    }

    /// To be called once new notices for these hooks have been committed.
    pub fn wake(&self, hooks: impl IntoIterator<Item = HookId>) {
        for id in hooks {
            let mut wakeups = self.wakeups.lock();
            let wakeup = wakeups.entry(id.clone()).or_insert_with(|| {
                let wakeup = Arc::new(Notify::new());
                self.tasks.spawn(self.clone().run(id, wakeup.clone()));
                wakeup
            });
            wakeup.notify_one();
        }
    }

    async fn run(self, id: HookId, wakeup: Arc<Notify>) {
        loop {
            match self.step(&id, &wakeup).await {
                Ok(true) => {}
                Ok(false) if self.retire(&id, &wakeup) => return,
                Ok(false) => {}
                Err(error) => {
                    tracing::error!(webhook = id.id, error = error.message(), "a webhook's queue cannot be used");
                    tokio::time::sleep(RETRY).await;
                }
            }
        }
    }

    /// Ends a task, unless it has been woken since it found the queue empty.
    fn retire(&self, id: &HookId, wakeup: &Notify) -> bool {
        let mut wakeups = self.wakeups.lock();
        let was_woken = wakeup.notified().now_or_never().is_some();
        !was_woken && wakeups.remove(id).is_some()
    }

    /// Waits for the next notice, or tries it. Says whether there was one.
    async fn step(&self, id: &HookId, wakeup: &Notify) -> Result<bool, Status> {
        let key = id.key();
        let Some(hook) = self.store.read(move |rows| rows.get(&HOOKS, &key)).await? else { return Ok(false) };
        let now = self.clock.now();
        let Some((notice, due)) = queue::next(&hook, now) else { return Ok(false) };
        if now < due {
            tokio::select! {
                () = self.clock.sleep_until(due) => {}
                () = wakeup.notified() => {}
            }
        } else if queue::has_expired(notice, now) {
            let expired = notice.id.clone();
            self.update(id, move |hook| queue::give_up(hook, &expired)).await?;
        } else {
            self.deliver(&hook, notice.clone()).await?;
        }
        Ok(true)
    }

    /// Calls a hook once, and records how that went.
    pub(super) async fn deliver(&self, hook: &Hook, notice: Notice) -> Result<WebhookDelivery, Status> {
        self.store.confirm_tenure().await?;
        let (outcome, now) = (self.client.post(hook, &notice).await, self.clock.now());
        if let Err(CallFailure { reason, .. }) = &outcome {
            tracing::info!(webhook = hook.id, error = reason, "a webhook was not delivered");
        }
        let error = outcome.as_ref().err().map(|failed| failed.reason.clone());
        let delivery = queue::delivery(&notice, error.unwrap_or_default(), now);
        self.update(&HookId::of(hook), move |hook| queue::record_attempt(hook, &notice, outcome, now))
            .await
            .map(|()| delivery)
    }

    /// Changes a hook as it is now, unless it has been deleted meanwhile.
    async fn update(&self, id: &HookId, change: impl FnOnce(&mut Hook) + Send + 'static) -> Result<(), Status> {
        let key = id.key();
        let update = self.store.write(move |rows| {
            let Some(mut hook) = rows.get(&HOOKS, &key)? else { return Ok(()) };
            change(&mut hook);
            rows.put(&HOOKS, &key, &hook)
        });
        update.await
    }
}
