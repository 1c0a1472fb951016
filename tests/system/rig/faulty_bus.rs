//! A bus that loses, doubles, delays and so reorders messages, by a seed, and notes what it was given.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use daymarch_chassis::bus::{Bus, LocalBus, Subscription};
use fastrand::Rng;
use parking_lot::Mutex;

#[derive(Clone)]
pub struct FaultyBus {
    inner: Arc<LocalBus>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// The chance of each fault, in percent.
    percent: u8,
    dice: Rng,
    sent: Vec<(String, Bytes)>,
    /// For each subject, the position in `sent` of the newest message that has arrived.
    newest: HashMap<String, usize>,
    faults: Faults,
}

/// What has befallen messages. The instances' beacons suffer alike, but they would swamp the counts.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    pub lost: usize,
    pub doubled: usize,
    pub delayed: usize,
    /// Those that arrived after a later one on the same subject. A double does not count.
    pub reordered: usize,
}

fn counts(subject: &str) -> bool {
    !subject.ends_with("presence")
}

impl State {
    /// After how long a message arrives, and after how long its double does.
    fn fate(&mut self, subject: &str) -> [Option<Duration>; 2] {
        if self.percent == 0 {
            return [Some(Duration::ZERO), None];
        }
        let [lost, doubled, delayed] = [(); 3].map(|()| self.dice.u8(..100) < self.percent);
        if counts(subject) {
            self.faults.lost += usize::from(lost && !doubled);
            self.faults.doubled += usize::from(doubled && !lost);
            self.faults.delayed += usize::from(if lost { doubled } else { delayed });
        }
        // Even a prompt one takes a moment, so that a restart can come between any two.
        [(!lost).then(|| if delayed { self.delay() } else { FaultyBus::PROMPT }), doubled.then(|| self.delay())]
    }

    /// One in four may be so late that the campaign has gone on to other things.
    fn delay(&mut self) -> Duration {
        let longest = FaultyBus::LONGEST_DELAY / if self.dice.u8(..4) == 0 { 1 } else { 20 };
        FaultyBus::PROMPT.max(longest.mul_f64(self.dice.f64()))
    }

    fn note_arrival(&mut self, subject: &str, position: usize, is_double: bool) {
        let newest = self.newest.entry(subject.to_owned()).or_default();
        self.faults.reordered += usize::from(*newest > position && !is_double && counts(subject));
        *newest = position.max(*newest);
    }
}

impl FaultyBus {
    const PROMPT: Duration = Duration::from_millis(1);
    const LONGEST_DELAY: Duration = Duration::from_secs(1);

    pub fn new(seed: u64, percent: u8) -> Arc<Self> {
        let state = State { percent, dice: Rng::with_seed(seed), ..State::default() };
        Arc::new(Self { inner: Arc::default(), state: Arc::new(Mutex::new(state)) })
    }

    /// The last message on a subject that ends so.
    pub fn last(&self, ending: &str) -> Option<(String, Bytes)> {
        self.state.lock().sent.iter().rfind(|(subject, _)| subject.ends_with(ending)).cloned()
    }

    pub fn faults(&self) -> Faults {
        self.state.lock().faults
    }

    /// Ends the faults, and waits for the messages that are still on their way.
    pub async fn heal(&self) {
        self.state.lock().percent = 0;
        tokio::time::sleep(Self::LONGEST_DELAY).await;
    }

    async fn deliver(&self, position: usize, is_double: bool) -> anyhow::Result<()> {
        let (subject, message) = self.state.lock().sent[position].clone();
        self.state.lock().note_arrival(&subject, position, is_double);
        self.inner.publish(&subject, message).await
    }
}

#[async_trait]
impl Bus for FaultyBus {
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()> {
        let (position, fate) = {
            let mut state = self.state.lock();
            state.sent.push((subject.to_owned(), message));
            (state.sent.len() - 1, state.fate(subject))
        };
        for (delay, is_double) in fate.into_iter().zip([false, true]) {
            match delay {
                None => {}
                Some(Duration::ZERO) => self.deliver(position, is_double).await?,
                Some(delay) => {
                    let bus = self.clone();
                    tokio::spawn(async move {
                        tokio::time::sleep(delay).await;
                        bus.deliver(position, is_double).await
                    });
                }
            }
        }
        Ok(())
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        self.inner.subscribe(subject, group).await
    }

    async fn has_no_subscribers(&self, subject: &str) -> anyhow::Result<bool> {
        self.inner.has_no_subscribers(subject).await
    }
}
