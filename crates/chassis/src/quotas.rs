//! The limits on clients that the host can set.

use std::num::NonZero;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Quotas {
    /// Calls a second with one token.
    pub rate: NonZero<u32>,
    /// Calls a second from one address that have no good token.
    pub anonymous_rate: NonZero<u32>,
    pub connections: usize,
    /// Open streams of one campaign.
    pub streams: usize,
    /// How long a client may send nothing of a request, take nothing of an answer, or leave a connection unused.
    pub stall: Duration,
    /// The bytes of a file from the host, such as an export.
    pub upload: usize,
}

impl Quotas {
    pub const DEFAULT: Self = Self {
        rate: NonZero::new(50_000).expect("it is not zero"),
        anonymous_rate: NonZero::new(1000).expect("it is not zero"),
        connections: 50_000,
        streams: 8192,
        stall: Duration::from_secs(120),
        upload: 512 << 20,
    };
}

impl Default for Quotas {
    fn default() -> Self {
        Self::DEFAULT
    }
}
