//! The intervals of the bus, which a test can shorten.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// How often a worker says that it is still working.
    pub heartbeat: Duration,
    /// How long a caller hears nothing before it asks again.
    pub retry_after: Duration,
    /// How long it goes on asking, when somebody is waiting.
    pub give_up_after: Duration,
    /// How often instances announce themselves, and the map its heads.
    pub beacon: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        let millis = Duration::from_millis;
        Self { heartbeat: millis(400), retry_after: millis(2000), give_up_after: millis(8000), beacon: millis(1000) }
    }
}
