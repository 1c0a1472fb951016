//! A bus that holds back one kind of call for as long as a test says.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use daymarch_chassis::bus::{Bus, LocalBus, Subscription};
use parking_lot::Mutex;

use super::eventually;

#[derive(Default)]
pub struct HoldingBus {
    inner: LocalBus,
    hold: Mutex<Option<Hold>>,
}

struct Hold {
    ending: String,
    held: Vec<(String, Bytes)>,
}

impl HoldingBus {
    pub fn new() -> Arc<Self> {
        Arc::default()
    }

    pub fn hold(&self, call: &str) {
        *self.hold.lock() = Some(Hold { ending: format!(".{call}"), held: Vec::new() });
    }

    /// Waits until so many messages are held.
    pub async fn holds(&self, count: usize) {
        let is_reached = || self.hold.lock().as_ref().is_some_and(|hold| hold.held.len() >= count);
        eventually("calls to be held", async || is_reached().then_some(())).await;
    }

    /// Lets later messages pass, and gives those that were held.
    pub fn release(&self) -> Vec<(String, Bytes)> {
        self.hold.lock().take().unwrap().held
    }

    pub async fn deliver(&self, late: Vec<(String, Bytes)>) {
        for (subject, message) in late {
            self.inner.publish(&subject, message).await.unwrap();
        }
    }
}

#[async_trait]
impl Bus for HoldingBus {
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()> {
        if let Some(hold) = self.hold.lock().as_mut().filter(|hold| subject.ends_with(&hold.ending)) {
            hold.held.push((subject.into(), message));
            return Ok(());
        }
        self.inner.publish(subject, message).await
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        self.inner.subscribe(subject, group).await
    }

    async fn has_no_subscribers(&self, subject: &str) -> anyhow::Result<bool> {
        self.inner.has_no_subscribers(subject).await
    }
}
