//! A bus that holds back one kind of call for as long as a test says.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use daymarch_chassis::bus::{Bus, LocalBus, Subscription};
use parking_lot::Mutex;

use super::eventually;

#[derive(Default)]
pub struct DammedBus {
    inner: LocalBus,
    dam: Mutex<Option<Dam>>,
}

struct Dam {
    ending: String,
    held: Vec<(String, Bytes)>,
}

impl DammedBus {
    pub fn new() -> Arc<Self> {
        Arc::default()
    }

    pub fn dam(&self, call: &str) {
        *self.dam.lock() = Some(Dam { ending: format!(".{call}"), held: Vec::new() });
    }

    /// Waits until so many messages are held.
    pub async fn holds(&self, count: usize) {
        let is_reached = || self.dam.lock().as_ref().is_some_and(|dam| dam.held.len() >= count);
        eventually("calls to reach the dam", async || is_reached().then_some(())).await;
    }

    /// Lets later messages pass, and gives those that were held.
    pub fn open(&self) -> Vec<(String, Bytes)> {
        self.dam.lock().take().unwrap().held
    }

    pub async fn deliver(&self, late: Vec<(String, Bytes)>) {
        for (subject, message) in late {
            self.inner.publish(&subject, message).await.unwrap();
        }
    }
}

#[async_trait]
impl Bus for DammedBus {
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()> {
        if let Some(dam) = self.dam.lock().as_mut().filter(|dam| subject.ends_with(&dam.ending)) {
            dam.held.push((subject.into(), message));
            return Ok(());
        }
        self.inner.publish(subject, message).await
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        self.inner.subscribe(subject, group).await
    }

    async fn is_unheard(&self, subject: &str) -> anyhow::Result<bool> {
        self.inner.is_unheard(subject).await
    }
}
