//! What work costs: this thread's CPU time, which other programs hardly disturb, and bytes of heap.

use std::time::Duration;

use cap::Cap;
use mimalloc::MiMalloc;
use nix::time::ClockId;

#[global_allocator]
static HEAP: Cap<MiMalloc> = Cap::new(MiMalloc, usize::MAX);

/// What some work gives, and the seconds of CPU that it takes.
pub fn cpu<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let now = || ClockId::CLOCK_THREAD_CPUTIME_ID.now().map_or(f64::NAN, |time| Duration::from(time).as_secs_f64());
    let start = now();
    (work(), now() - start)
}

/// The MiB that are allocated now.
pub fn heap() -> f64 {
    HEAP.allocated() as f64 / f64::from(1 << 20)
}

/// What some work gives, and all the bytes that it allocates, freed or not.
pub fn allocating<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = HEAP.total_allocated();
    (work(), HEAP.total_allocated() - before)
}
