//! The intervals of the bus, which a test can shorten.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// How often a worker says that it is still working.
    pub heartbeat: Duration,
    /// How long a caller hears nothing before it asks again.
    pub silence: Duration,
    /// How long it goes on asking, when somebody is waiting.
    pub patience: Duration,
    /// How often instances announce themselves, and the map its heads.
    pub beacon: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        let millis = Duration::from_millis;
        Self { heartbeat: millis(400), silence: millis(2000), patience: millis(8000), beacon: millis(1000) }
    }
}
