//! The time of day, which deadlines go by. A test can hold it still, and set it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use tokio::sync::watch;

/// A sleeper looks at the clock this often, in case it has been set or the machine suspended.
const SLEEP_POLL: Duration = Duration::from_secs(30);
/// Likewise for whoever waits for a jump.
const JUMP_POLL: Duration = Duration::from_secs(2);

/// By default, the system's.
#[derive(Clone, Default)]
pub struct Clock(Option<watch::Sender<Reading>>);

/// The time of day, beside that of the monotonic clock.
#[derive(Clone, Copy)]
pub struct Reading {
    pub time: Timestamp,
    monotonic: SignedDuration,
}

impl Reading {
    /// How far the time of day has jumped: the clock was set, or the machine was suspended.
    pub fn jump_since(self, earlier: Self) -> Option<SignedDuration> {
        let jump = self.time.duration_since(earlier.time) - (self.monotonic - earlier.monotonic);
        (jump.abs() > Clock::TOLERANCE).then_some(jump)
    }
}

impl Clock {
    /// A clock that is out by no more than this counts as right.
    pub const TOLERANCE: SignedDuration = SignedDuration::from_mins(1);

    /// A clock that moves only when it is [set](Self::set).
    pub fn manual(start: Timestamp) -> Self {
        Self(Some(watch::Sender::new(Reading { time: start, monotonic: SignedDuration::ZERO })))
    }

    /// Lets time pass. An earlier time is a [jump](Self::jump).
    ///
    /// # Panics
    /// If this is the system's clock.
    pub fn set(&self, time: Timestamp) {
        self.manual_reading().send_modify(|reading| {
            reading.monotonic += time.duration_since(reading.time).max(SignedDuration::ZERO);
            reading.time = time;
        });
    }

    /// Changes the time of day, while no time passes.
    ///
    /// # Panics
    /// If this is the system's clock.
    pub fn jump(&self, time: Timestamp) {
        self.manual_reading().send_modify(|reading| reading.time = time);
    }

    fn manual_reading(&self) -> &watch::Sender<Reading> {
        self.0.as_ref().expect("only a manual clock can be set")
    }

    pub fn now(&self) -> Timestamp {
        self.read().time
    }

    pub fn read(&self) -> Reading {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        match &self.0 {
            Some(manual) => *manual.borrow(),
            None => Reading { time: Timestamp::now(), monotonic: START.elapsed().try_into().unwrap_or_default() },
        }
    }

    pub async fn sleep_until(&self, time: Timestamp) {
        if let Some(manual) = &self.0 {
            _ = manual.subscribe().wait_for(|now| now.time >= time).await;
        }
        while let Ok(left) = Duration::try_from(time.duration_since(self.now()))
            && !left.is_zero()
        {
            tokio::time::sleep(left.min(SLEEP_POLL)).await;
        }
    }

    /// Waits until the time of day has jumped since a reading.
    pub async fn jumped(&self, since: Reading) {
        match &self.0 {
            Some(manual) => _ = manual.subscribe().wait_for(|now| now.jump_since(since).is_some()).await,
            None => {
                while self.read().jump_since(since).is_none() {
                    tokio::time::sleep(JUMP_POLL).await;
                }
            }
        }
    }
}
