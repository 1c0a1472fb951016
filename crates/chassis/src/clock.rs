//! The time of day, which deadlines go by. A test can hold it still, and set it.

use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::watch;

/// A sleeper looks at the clock this often, in case it has been set or the machine suspended.
const GLANCE: Duration = Duration::from_secs(30);

/// By default, the system's.
#[derive(Clone, Default)]
pub struct Clock(Option<watch::Sender<Timestamp>>);

impl Clock {
    /// A clock that moves only when it is [set](Self::set).
    pub fn manual(start: Timestamp) -> Self {
        Self(Some(watch::Sender::new(start)))
    }

    /// # Panics
    /// If this is the system's clock.
    pub fn set(&self, time: Timestamp) {
        self.0.as_ref().expect("only a manual clock can be set").send_replace(time);
    }

    pub fn now(&self) -> Timestamp {
        self.0.as_ref().map_or_else(Timestamp::now, |time| *time.borrow())
    }

    pub async fn sleep_until(&self, time: Timestamp) {
        if let Some(manual) = &self.0 {
            _ = manual.subscribe().wait_for(|now| *now >= time).await;
        }
        while let Ok(left) = Duration::try_from(time.duration_since(self.now()))
            && !left.is_zero()
        {
            tokio::time::sleep(left.min(GLANCE)).await;
        }
    }
}
