//! The seeded simulation: the real services over a bus that loses, doubles, delays and reorders, with restarts.
//!
//! A seed's campaign is first played by the [`oracle`], which leaves a list of [`steps`] and what each must come to.
//! A [`run`] then takes those steps through the public API, amid faults. This file plays many seeds.
//!
//! A seed fixes the campaign, the restarts and the sequence of the bus's faults. Sockets, stores and instances' ids are
//! real, so which message meets which fault can vary, and a rare failure may take several tries to show again.

mod oracle;
mod run;
mod steps;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use parking_lot::Mutex;

const SEEDS: u64 = 200;
/// So many are sure to have every kind of event among them.
const VARIED: u64 = 100;
/// In real time, for a seed whose simulated time stands still.
const HANG: Duration = Duration::from_secs(300);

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
fn simulate(seed: u64, name: &str) -> Counts {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().start_paused(true).thread_name(name).build().unwrap();
    // Tokio leaps to the next timer even when a socket is ready. This keeps each leap to a millisecond.
    runtime.spawn(async {
        loop {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    });
    runtime.block_on(run::play(seed))
}

/// Plays a seed on threads that bear its name.
fn attempt(seed: u64) -> Result<Counts, String> {
    let (name, (sender, receiver)) = (format!("seed {seed}"), mpsc::channel());
    let own = name.clone();
    thread::Builder::new().name(name.clone()).spawn(move || sender.send(simulate(seed, &own))).unwrap();
    match (receiver.recv_timeout(HANG), PANICS.lock().remove(&name)) {
        (_, Some(panic)) => Err(panic),
        (Ok(counts), None) => Ok(counts),
        (Err(RecvTimeoutError::Timeout), None) => Err("it hangs".into()),
        (Err(RecvTimeoutError::Disconnected), None) => Err("it panicked".into()),
    }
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
                    println!("Seed {seed} failed: {why}\nPlay it again with `just soak 1 {seed}`.");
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
