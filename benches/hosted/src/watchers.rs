//! What watchers cost: while nothing happens, and while a few of them can see a live order.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use daymarch_api::pieces::next_update;
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{Mode, Outcome, WatchResponse};
use daymarch_bench_engine::fields::{begin, generated};
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, show};
use daymarch_engine::FactionId;
use futures::FutureExt;
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, timeout};
use tonic::Streaming;

use crate::client::in_flight;
use crate::cluster::{Cluster, daymarch, release};
use crate::cycle::without_aim;
use crate::live::short_move;
use crate::process::Process;

const PLAYERS: u32 = 200;
const WATCHERS: usize = 400;
/// Long enough for one heartbeat, and for three of reporting's polls.
const SPAN: Duration = Duration::from_secs(15);
const ORDERS: u32 = 30;

pub async fn cost() -> anyhow::Result<()> {
    heading("400 watchers: People's Tactics, two for each of 200 players");
    let own = cores(daymarch()?).await?;
    let Some(release) = release() else { return Ok(()) };
    heading("The same, with the last release");
    let earlier = cores(release).await?;
    judge("idle, this build against that", 100.0 * own[0] / earlier[0], "%", AtMost(10.0));
    judge("with orders, this build against that", 100.0 * own[1] / earlier[1], "%", AtMost(10.0));
    Ok(())
}

/// The CPU of all processes: idle, and with two orders a second.
async fn cores(binary: PathBuf) -> anyhow::Result<[f64; 2]> {
    let (scenario, cluster) =
        (without_aim(&generated("peoples-tactics", 100, PLAYERS, 1000)?), Cluster::of(binary).await?);
    let (seats, (world, _)) = (cluster.host()?.create(&scenario, Mode::Together).await?, begin(&scenario)?);
    let streams = in_flight(8, seats.iter().cycle().take(WATCHERS), async |seat| {
        let mut stream = seat.beside(&cluster.host()?).watch().await?;
        Ok(next_update(&mut stream).await.map(|_| stream)?)
    });
    let (told, mut readers) = (Arc::new(AtomicUsize::new(0)), JoinSet::new());
    for stream in streams.await? {
        readers.spawn(count_verdicts(stream, told.clone()));
    }
    sleep(Duration::from_secs(2)).await;

    let idle = usage(&cluster, "idle", sleep(SPAN).map(Ok)).await?;
    let play = async {
        let mut beat = interval(SPAN / ORDERS);
        beat.tick().await;
        let mut moves = (0..).zip(&seats).filter_map(|(at, seat)| Some((seat, short_move(&world, FactionId(at), 0)?)));
        for _ in 0..ORDERS {
            let (seat, order) = moves.next().context("too few players can move")?;
            let verdicts = seat.submit(&order).await?;
            ensure!(verdicts.len() == 1 && verdicts[0].outcome() == Outcome::Done, "`{order}` gave {verdicts:?}");
            beat.tick().await;
        }
        Ok(())
    };
    let busy = usage(&cluster, "with two orders a second", play).await?;

    let all_told = async {
        while told.load(Relaxed) < ORDERS as usize * WATCHERS / seats.len() {
            sleep(Duration::from_millis(50)).await;
        }
    };
    timeout(SPAN, all_told).await.context("a watcher has not been told of its own faction's order")?;
    ensure!(readers.try_join_next().is_none(), "a stream has ended");
    Ok([idle, busy])
}

async fn count_verdicts(mut stream: Streaming<WatchResponse>, told: Arc<AtomicUsize>) {
    while let Ok(update) = next_update(&mut stream).await {
        let is_verdict = |news: &_| matches!(news, News::Order(_));
        told.fetch_add(update.items.into_iter().filter_map(|item| item.news).filter(is_verdict).count(), Relaxed);
    }
}

async fn usage(cluster: &Cluster, what: &str, work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<f64> {
    let (start, before) = (Instant::now(), cluster.each(Process::cpu)?);
    work.await?;
    let (after, seconds) = (cluster.each(Process::cpu)?, start.elapsed().as_secs_f64());
    let each: Vec<_> = after.iter().zip(before).map(|(after, before)| 100.0 * (after - before) / seconds).collect();
    show(format_args!("{what}: all processes, of a core"), each.iter().sum(), "%");
    let parts = cluster.processes().zip(&each).map(|((name, _), share)| format!("{name} {share:.2}"));
    println!("    {}", Vec::from_iter(parts).join(", "));
    Ok(each.iter().sum())
}
