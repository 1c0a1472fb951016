//! A bus that loses, doubles and delays messages, by a seed, and notes what it was given.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use daymarch_chassis::bus::{Bus, LocalBus, Subscription};
use fastrand::Rng;
use parking_lot::Mutex;

pub struct FaultyBus {
    inner: Arc<LocalBus>,
    /// The chance of each fault, in percent.
    percent: u8,
    dice: Mutex<Rng>,
    sent: Mutex<Vec<(String, Bytes)>>,
    /// How many messages were lost, doubled and delayed.
    pub faults: Mutex<[u32; 3]>,
}

impl FaultyBus {
    pub fn new(seed: u64, percent: u8) -> Arc<Self> {
        let (inner, dice) = (Arc::default(), Mutex::new(Rng::with_seed(seed)));
        Arc::new(Self { inner, percent, dice, sent: Mutex::default(), faults: Mutex::default() })
    }

    /// The last message on a subject that ends so.
    pub fn last(&self, ending: &str) -> Option<(String, Bytes)> {
        self.sent.lock().iter().rfind(|(subject, _)| subject.ends_with(ending)).cloned()
    }

    /// After how long each copy of a message arrives.
    fn fate(&self) -> Vec<Duration> {
        let (mut dice, mut faults) = (self.dice.lock(), self.faults.lock());
        let struck = [(); 3].map(|()| dice.u8(..100) < self.percent);
        faults.iter_mut().zip(struck).for_each(|(count, struck)| *count += u32::from(struck));
        let [lost, doubled, delayed] = struck;
        let mut late = |late| Duration::from_millis(if late { dice.u64(1..200) } else { 0 });
        [(!lost).then(|| late(delayed)), doubled.then(|| late(true))].into_iter().flatten().collect()
    }
}

#[async_trait]
impl Bus for FaultyBus {
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()> {
        self.sent.lock().push((subject.to_owned(), message.clone()));
        for delay in self.fate() {
            let (bus, subject, message) = (self.inner.clone(), subject.to_owned(), message.clone());
            if delay.is_zero() {
                bus.publish(&subject, message).await?;
            } else {
                tokio::spawn(async move {
                    tokio::time::sleep(delay).await;
                    bus.publish(&subject, message).await
                });
            }
        }
        Ok(())
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        self.inner.subscribe(subject, group).await
    }
}
