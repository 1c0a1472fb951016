//! The seeded simulation: the real services over a bus that loses, doubles, delays and reorders, with restarts
//! and [`restores`]. Every other seed has a backup, in a [`bucket`] with faults of its own.
//!
//! A seed's campaign is first played by the [`oracle`], which leaves a list of [`steps`] and what each must come to.
//! A [`run`] then takes those steps through the public API, amid faults. This file plays many seeds.
//!
//! A seed fixes the campaign, the restarts and the sequence of the bus's faults. Sockets, stores and instances' ids are
//! real, so which message meets which fault can vary, and a rare failure may take several tries to show again.

mod bucket;
mod oracle;
mod restores;
mod run;
mod steps;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use parking_lot::Mutex;

const SEEDS: u64 = 120;
/// So many are sure to have every kind of event among them.
const VARIED: u64 = 100;
/// A seed hangs if it takes this long in simulated time, or if that stands still for this long in real time.
const HANG: Duration = Duration::from_secs(600);

/// How often each kind of event happened.
type Counts = Vec<(&'static str, usize)>;

/// The first panic of each thread's name. That of a service's task would otherwise go unnoticed.
static PANICS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

fn note_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let name = thread::current().name().unwrap_or_default().to_owned();
        PANICS.lock().entry(name).or_insert_with(|| panic.to_string());
        usual(panic);
    }));
}

/// Time is simulated: it passes only while every task waits. So waiting costs little, and the
/// load on the machine makes no call time out.
fn simulate(seed: u64, name: &str, ticked: Arc<AtomicBool>) -> Counts {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().start_paused(true).thread_name(name).build().unwrap();
    // Tokio leaps to the next timer even when a socket is ready. This keeps each leap to a millisecond.
    runtime.spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_millis(1)).await;
            ticked.store(true, Relaxed);
        }
    });
    runtime.block_on(async { tokio::time::timeout(HANG, run::play(seed)).await }).expect("it hangs")
}

/// Plays a seed on threads that bear its name.
fn attempt(seed: u64) -> Result<Counts, String> {
    let (name, (sender, receiver)) = (format!("seed {seed}"), mpsc::channel());
    let ticked = Arc::new(AtomicBool::new(false));
    let (own, ticker) = (name.clone(), ticked.clone());
    thread::Builder::new().name(name.clone()).spawn(move || sender.send(simulate(seed, &own, ticker))).unwrap();
    let outcome = loop {
        match receiver.recv_timeout(HANG) {
            Err(RecvTimeoutError::Timeout) if ticked.swap(false, Relaxed) => {}
            outcome => break outcome,
        }
    };
    PANICS.lock().remove(&name).map_or_else(|| outcome.map_err(|_| "it hangs".into()), Err)
}

/// `just soak` chooses others than the usual ones.
fn seeds() -> Range<u64> {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect(name));
    let first = number("DAYMARCH_FIRST_SEED", 0);
    first..first + number("DAYMARCH_SEEDS", SEEDS)
}

#[test]
fn every_seed_plays_as_it_does_offline() {
    note_panics();
    let (count, unplayed) = (seeds().end - seeds().start, Mutex::new(seeds()));
    let (mut totals, mut failed) = (BTreeMap::<_, usize>::new(), Vec::new());
    thread::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        // Twice the cores, since a seed often waits for the disk.
        for sender in vec![sender; 2 * thread::available_parallelism().unwrap().get()] {
            let next = || unplayed.lock().next();
            scope.spawn(move || std::iter::from_fn(next).try_for_each(|seed| sender.send((seed, attempt(seed)))));
        }
        for (played, (seed, outcome)) in (1u64..).zip(outcomes) {
            match outcome {
                Ok(counts) => counts.into_iter().for_each(|(kind, count)| *totals.entry(kind).or_default() += count),
                Err(why) => {
                    let again = format!("DAYMARCH_FIRST_SEED={seed} DAYMARCH_SEEDS=1 tests/run --test system chaos");
                    println!("Seed {seed} failed: {why}\nTo play it again: {again}");
                    failed.push(seed);
                }
            }
            if played.is_multiple_of(100) {
                println!("{played} of {count} seeds played, {} failed", failed.len());
            }
        }
    });

    totals.iter().for_each(|(kind, total)| println!("{total:>9} {kind}"));
    failed.sort_unstable();
    assert!(failed.is_empty(), "{} of {count} seeds failed: {failed:?}", failed.len());
    assert!(count < VARIED || totals.values().all(|total| *total > 0), "some kind of event never happened");
}
