//! Whole Medokh turns, from the request until they are durable and published.

use std::time::Instant;

use anyhow::ensure;
use daymarch_api::v1::{Mode, Outcome};
use daymarch_bench_engine::fields::{ARMIES, FACTIONS, Field, SIDE};
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, show, timed};
use daymarch_engine::Fact;

use crate::client::{Client, in_flight};
use crate::cluster::Cluster;
use crate::process::Process;

/// How many players call at once.
const AT_ONCE: usize = 4;

/// In seconds and MiB.
pub struct Cost {
    time: f64,
    cpu: f64,
    memory: f64,
    checks: f64,
    reports: f64,
}

pub async fn spread() -> anyhow::Result<Cost> {
    heading("A turn of 100,000 armies: 548 × 548, 100 factions");
    let cost = play(Field::spread(SIDE, FACTIONS, ARMIES)?).await?;
    judge("checking the orders, a faction's at a time", cost.checks, "s", AtMost(1.0));
    judge("the turn", cost.time, "s", AtMost(3.0));
    judge("its CPU, of all processes", cost.cpu, "s", AtMost(4.0));
    judge("its memory, as the sum of all processes' peaks", cost.memory, "MiB", AtMost(1024.0));
    judge("then every report, in full", cost.reports, "s", AtMost(5.0));
    Ok(cost)
}

pub async fn crowded(spread: &Cost) -> anyhow::Result<()> {
    for (name, field) in
        [("crowded together and at war", Field::crowded as fn() -> _), ("1,000 of them in one hex", Field::heaped)]
    {
        heading(format_args!("The same armies, {name}"));
        let cost = play(field()?).await?;
        show("the turn", cost.time, "s");
        judge("against the spread-out turn", cost.time / spread.time, "×", AtMost(3.0));
    }
    Ok(())
}

pub async fn million(spread: &Cost) -> anyhow::Result<()> {
    heading("A turn of 1,000,000 armies: 1,732 × 1,732, 2,000 factions");
    let cost = play(Field::spread(1732, 2000, 1_000_000)?).await?;
    show("the turn", cost.time, "s");
    show("its memory", cost.memory, "MiB");
    show("then every report, in full", cost.reports, "s");
    judge("its time against that of 100,000", cost.time / spread.time, "×", AtMost(12.0));
    judge("its memory against that of 100,000", cost.memory / spread.memory, "×", AtMost(12.0));
    Ok(())
}

/// Plays the turn in the bare engine, and gives its hash and its time.
fn bare(field: &Field) -> (String, f64) {
    let job = field.job();
    let (played, time) = timed(|| {
        let played = job.play(field.world.clone(), field.dice);
        (played.world.hash(), played.events)
    });
    let (hash, events) = played;
    let steps = events.iter().map(|event| if let Fact::Moved { path, .. } = &event.fact { path.len() } else { 0 });
    let battles = events.iter().filter(|event| matches!(event.fact, Fact::Fought(_))).count();
    println!("  {} steps, {battles} battles and {} events in all", steps.sum::<usize>(), events.len());
    (hash, time.as_secs_f64())
}

async fn play(field: Field) -> anyhow::Result<Cost> {
    let (hash, engine) = bare(&field);
    let Field { scenario, orders, world, .. } = field;
    drop(world);
    let cluster = Cluster::start().await?;
    let (host, start) = (cluster.host()?, Instant::now());
    let seats: Vec<_> = host.create(&scenario, Mode::Sealed).await?.into_iter().zip(orders).collect();
    show("creating the campaign", start.elapsed().as_secs_f64(), "s");
    cluster.rest().await?;
    let checks = every(&seats, async |seat, orders| Ok(seat.check(orders).await?.len())).await?;
    let submissions = every(&seats, async |seat, orders| {
        Ok(seat.submit(orders).await?.iter().filter(|verdict| verdict.outcome() == Outcome::Accepted).count())
    });
    show("submitting the orders", submissions.await?, "s");
    cluster.rest().await?;

    cluster.processes().try_for_each(|(_, process)| process.forget_peak())?;
    let (disk, idle, start) = (cluster.disk()?, cluster.each(Process::cpu)?, Instant::now());
    ensure!(host.resolve().await? == hash, "the hosted turn has another hash than the bare engine's");
    let (time, busy, peaks) =
        (start.elapsed().as_secs_f64(), cluster.each(Process::cpu)?, cluster.each(Process::peak)?);
    let reports = every(&seats, async |seat, _| Ok(seat.report().await?.orders.len())).await?;
    cluster.rest().await?;

    let (rested, later_peaks) = (cluster.each(Process::cpu)?, cluster.each(Process::peak)?);
    for (at, (name, _)) in cluster.processes().enumerate() {
        let (turn, after, peak, later) = (busy[at] - idle[at], rested[at] - busy[at], peaks[at], later_peaks[at]);
        println!("    {name:<12} {turn:6.2} s {peak:6.0} MiB in the turn; {after:6.2} s {later:6.0} MiB after it");
    }
    let sum = |figures: &[f64]| figures.iter().sum::<f64>();
    show("the bare engine", engine, "s");
    show("the hosted turn against it", time / engine, "×");
    show("CPU afterwards, for derived stores and reports", sum(&rested) - sum(&busy), "s");
    show("the sum of the peaks by then", sum(&later_peaks), "MiB");
    show("disk that the turn added", cluster.disk()? - disk, "MiB");
    Ok(Cost { time, cpu: sum(&busy) - sum(&idle), memory: sum(&peaks), checks, reports })
}

/// Times a call by every seat, which must give a verdict for each of the seat's orders.
async fn every(
    seats: &[(Client, String)],
    verdicts: impl AsyncFn(&Client, &str) -> anyhow::Result<usize>,
) -> anyhow::Result<f64> {
    let start = Instant::now();
    let calls = in_flight(AT_ONCE, seats, async |(seat, orders)| {
        let (given, judged) = (orders.lines().count(), verdicts(seat, orders).await?);
        ensure!(given == judged, "{given} orders got {judged} verdicts");
        Ok(())
    });
    calls.await.map(|_| start.elapsed().as_secs_f64())
}
