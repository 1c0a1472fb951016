//! What the services count and time. With no exporter, all of it does nothing.

pub(crate) mod calls;
pub(crate) mod page;

use std::sync::LazyLock;
use std::time::Duration;

use opentelemetry::KeyValue;
use opentelemetry::metrics::{Counter, Histogram, Meter, UpDownCounter};

use crate::Service;

const SECONDS: [f64; 14] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 30.0, 120.0];

fn meter() -> Meter {
    opentelemetry::global::meter("daymarch")
}

fn timer(name: &'static str, description: &'static str) -> Histogram<f64> {
    meter().f64_histogram(name).with_description(description).with_unit("s").with_boundaries(SECONDS.into()).build()
}

fn counter(name: &'static str, description: &'static str) -> Counter<u64> {
    meter().u64_counter(name).with_description(description).build()
}

fn by(service: Service) -> KeyValue {
    KeyValue::new("service", service.name())
}

pub fn phase_played(service: Service, phase: &'static str, took: Duration) {
    static TIMER: LazyLock<Histogram<f64>> =
        LazyLock::new(|| timer("daymarch.phase.duration", "From a request to play a phase until its commit"));
    TIMER.record(took.as_secs_f64(), &[by(service), KeyValue::new("phase", phase)]);
}

pub fn replica_caught_up(service: Service, lag: Duration) {
    static TIMER: LazyLock<Histogram<f64>> =
        LazyLock::new(|| timer("daymarch.replica.lag", "From hearing of a published entry until having followed it"));
    TIMER.record(lag.as_secs_f64(), &[by(service)]);
}

pub fn store_committed(service: Service) {
    static COUNTER: LazyLock<Counter<u64>> = LazyLock::new(|| counter("daymarch.store.commits", "Durable commits"));
    COUNTER.add(1, &[by(service)]);
}

pub(crate) fn backed_up(service: Service, took: Duration) {
    static TIMER: LazyLock<Histogram<f64>> =
        LazyLock::new(|| timer("daymarch.backup.duration", "Storing a commit in the backup, and then in the file"));
    TIMER.record(took.as_secs_f64(), &[by(service)]);
}

pub(crate) fn backup_away(service: Service, change: i64) {
    static AWAY: LazyLock<UpDownCounter<i64>> = LazyLock::new(|| {
        meter().i64_up_down_counter("daymarch.backup.away").with_description("1 while changes fail for it").build()
    });
    AWAY.add(change, &[by(service)]);
}

/// One item in a queue, which is counted until this is dropped.
pub struct Queued([KeyValue; 2]);

static DEPTH: LazyLock<UpDownCounter<i64>> = LazyLock::new(|| {
    meter().i64_up_down_counter("daymarch.queue.depth").with_description("What is waiting or being worked on").build()
});

impl Queued {
    pub fn at(service: Service, queue: &'static str) -> Self {
        let labels = [by(service), KeyValue::new("queue", queue)];
        DEPTH.add(1, &labels);
        Self(labels)
    }
}

impl Drop for Queued {
    fn drop(&mut self) {
        DEPTH.add(-1, &self.0);
    }
}
