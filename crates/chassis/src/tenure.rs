//! What a store's backup and the bus tell each other: who holds an instance's id, and in what order commits came.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio_util::sync::CancellationToken;

/// The default is that of an instance with no backup.
#[derive(Clone, Default)]
pub(crate) struct Tenure {
    /// Each takeover raises it.
    pub generation: u64,
    /// Whether this start has raised it.
    pub is_new: bool,
    /// Cancelled once a later generation is known of.
    pub superseded: CancellationToken,
    pub order: LogicalClock,
}

/// A Lamport clock. Every bus message carries its reading, and every commit to a backup advances it. So the commits up
/// to one reading, in all stores, are what a crash of them all at once could have left.
#[derive(Clone, Default)]
pub(crate) struct LogicalClock(Arc<AtomicU64>);

impl LogicalClock {
    pub fn read(&self) -> u64 {
        self.0.load(Ordering::SeqCst)
    }

    pub fn observe(&self, reading: u64) {
        self.0.fetch_max(reading, Ordering::SeqCst);
    }

    pub fn tick(&self) -> u64 {
        self.0.fetch_add(1, Ordering::SeqCst) + 1
    }
}
