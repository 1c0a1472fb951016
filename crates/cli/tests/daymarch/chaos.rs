//! The real services over a bus that loses, doubles and delays, with restarts.
//!
//! A seed fixes the game, the sequence of faults and the restarts. Threads and sockets are real, so
//! which message meets which fault varies from run to run.

use std::time::Duration;

use daymarch_chassis::{Service, Timing};
use daymarch_formats::games::GAMES;
use fastrand::Rng;
use futures::StreamExt;
use tonic::{Code, Status};

use crate::rig::{Api, Embedded, FaultyBus, Script};

const SEEDS: u64 = 50;
const TURNS: usize = 3;
const FAULT_PERCENT: u8 = 8;

struct Run {
    seed: u64,
    dice: Rng,
    services: Embedded,
    restarts: u32,
}

impl Run {
    /// Makes a call until it is answered, as a client would. Now and then a service restarts under it.
    async fn insist<T>(&mut self, call: impl AsyncFn(Api) -> Result<T, Status>) -> T {
        for _ in 0..500 {
            let (outcome, ()) = tokio::join!(call(self.services.host()), self.maybe_restart());
            match outcome {
                Ok(answer) => return answer,
                Err(error) if error.code() == Code::Unavailable || daymarch_api::reason_of(&error).is_none() => {}
                Err(error) => panic!("seed {}: {error:?}", self.seed),
            }
        }
        panic!("seed {}: a call was never answered", self.seed);
    }

    async fn maybe_restart(&mut self) {
        if self.dice.u8(..100) >= 30 {
            return;
        }
        tokio::time::sleep(Duration::from_millis(self.dice.u64(..80))).await;
        let service = Service::ALL[self.dice.usize(..Service::ALL.len())];
        let is_derived =
            matches!(service, Service::Movement | Service::Transport | Service::Combat | Service::Reporting);
        if is_derived && self.dice.bool() {
            self.services.restart_without_store(service).await;
        } else {
            self.services.restart(service).await;
        }
        self.restarts += 1;
    }
}

/// Gives the counts of messages lost, doubled and delayed, and of restarts.
async fn play(seed: u64) -> [u32; 4] {
    let script = Script::of(&GAMES[seed as usize % GAMES.len()], seed, TURNS);
    let (bus, millis) = (FaultyBus::new(seed, FAULT_PERCENT), Duration::from_millis);
    let timing = Timing { heartbeat: millis(25), silence: millis(80), patience: millis(2000), beacon: millis(200) };
    let mut run =
        Run { seed, dice: Rng::with_seed(seed), services: Embedded::on(bus.clone(), timing).await, restarts: 0 };

    let seats = run.insist(async |host| host.create(&script.scenario).await).await.0;
    for (number, turn) in (1..).zip(&script.turns) {
        for (token, orders) in seats.iter().zip(&turn.orders) {
            run.insist(async |host| host.with(token).submit(orders).await).await;
            if script.live {
                run.insist(async |host| host.with(token).ready(number).await).await;
            }
        }
        assert_eq!(
            run.insist(async |host| host.resolve(number).await).await.hash,
            turn.hash,
            "seed {seed}, turn {number}"
        );
    }

    // What the other services derived has everything once, too.
    let battles = run.insist(async |host| host.battles().await).await;
    assert_eq!(battles.len(), script.turns.iter().map(|turn| turn.battles).sum::<usize>(), "seed {seed}");
    let feed = run.insist(async |host| host.with(&seats[0]).feed(0).await).await;
    let verdicts = feed.iter().filter(|item| matches!(item.news, Some(daymarch_api::v1::feed_item::News::Order(_))));
    let given: usize = script.turns.iter().map(|turn| turn.orders[0].lines().count() - 2).sum();
    assert_eq!(verdicts.count(), given, "seed {seed}");
    assert!(feed.iter().map(|item| item.number).eq(1..=feed.len() as u64), "seed {seed}");

    run.services.finish().await;
    let [lost, doubled, delayed] = *bus.faults.lock();
    [lost, doubled, delayed, run.restarts]
}

/// `DAYMARCH_SEED` plays just that one.
#[tokio::test(flavor = "multi_thread")]
async fn every_seed_gives_the_offline_hashes() {
    let seeds =
        std::env::var("DAYMARCH_SEED").map_or(0..SEEDS, |seed| seed.parse().map(|seed| seed..seed + 1).unwrap());
    let limited = |seed| async move {
        tokio::time::timeout(Duration::from_secs(300), play(seed)).await.unwrap_or_else(|_| panic!("seed {seed} hangs"))
    };
    let counts: Vec<_> = futures::stream::iter(seeds).map(limited).buffer_unordered(4).collect().await;
    let totals: [u32; 4] = std::array::from_fn(|kind| counts.iter().map(|counts| counts[kind]).sum());
    println!("lost, doubled, delayed, restarts: {totals:?}");
    assert!(totals.iter().all(|total| *total > 0), "some kind of fault never happened");
}
