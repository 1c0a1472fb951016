//! A turn as its players cause it: all their orders in, the turn, and all their reports out as text.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use daymarch_api::v1::{Mode, Outcome};
use daymarch_bench_engine::fields::{ARMIES, FACTIONS, Field, SIDE, generated};
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, show};

use crate::client::{Client, in_flight};
use crate::cluster::{Cluster, daymarch, release};
use crate::process::Process;

/// How many players call at once.
const AT_ONCE: usize = 4;
/// By then the allocator has given back what creating the campaign took.
const SETTLING: Duration = Duration::from_secs(5);

/// Seconds of CPU and MiB, of all the servers' processes.
struct Cost {
    orders: f64,
    turn: f64,
    /// What follows the turn's publication unasked: the feeds and the other derived stores.
    derived: f64,
    reports: f64,
    /// The sum of the processes' peaks.
    memory: f64,
    hash: String,
}

impl Cost {
    fn cpu(&self) -> f64 {
        self.orders + self.turn + self.derived + self.reports
    }
}

/// `DAYMARCH_FACTIONS` makes the field smaller. Each faction keeps as many armies and as much room.
pub async fn against_release() -> anyhow::Result<()> {
    let factions = std::env::var("DAYMARCH_FACTIONS").map_or(Ok(FACTIONS), |factions| factions.parse())?;
    let (side, armies) = ((SIDE * SIDE / FACTIONS * factions).isqrt().min(SIDE - 1) + 1, ARMIES / FACTIONS * factions);
    let field = Field::spread(side, factions, armies)?;
    let hash = field.job().play(field.world.clone(), field.dice).world.hash();

    for (name, is_one_process) in [("`daymarch up`", true), ("seven processes", false)] {
        let run = async |binary: PathBuf, scenario: &str| {
            let cluster = if is_one_process { Cluster::in_one_process(binary)? } else { Cluster::of(binary).await? };
            play(&cluster, scenario, &field.orders).await
        };
        heading(format_args!("From orders to text reports, {armies} armies: {name}"));
        let own = run(daymarch()?, &field.scenario).await?;
        ensure!(own.hash == hash, "the hosted turn has another hash than the bare engine's");
        let reporting = (own.derived + own.reports) / (own.orders + own.turn);
        judge("derived stores and reports, against orders and turn", reporting, "×", AtMost(1.0));

        let Some(release) = release() else {
            println!("  To compare with the last release, set DAYMARCH_RELEASE: see `just last-release`.");
            continue;
        };
        println!("  The last release:");
        let old = run(release, &without_aim(&field.scenario)).await?;
        judge("CPU, against the release", own.cpu() / old.cpu(), "×", AtMost(0.33));
        judge("peak memory, against the release", own.memory / old.memory, "×", AtMost(0.6));
    }
    Ok(())
}

/// The last release knows no briefing, and no conditions of victory.
pub fn without_aim(scenario: &str) -> String {
    let is_aim = |line: &&str| line.starts_with("briefing = ") || line.starts_with("victory = ");
    scenario.split_inclusive('\n').filter(|line| !is_aim(line)).collect()
}

async fn play(cluster: &Cluster, scenario: &str, orders: &[String]) -> anyhow::Result<Cost> {
    let host = cluster.host()?;
    let seats: Vec<_> = host.create(scenario, Mode::Sealed).await?.into_iter().zip(orders).collect();
    cluster.rest().await?;
    tokio::time::sleep(SETTLING).await;
    show("peak memory of creating the campaign, which is not counted", cluster.total(Process::peak)?, "MiB");
    cluster.processes().try_for_each(|(_, process)| process.forget_peak())?;
    let mut laps = Laps { cluster, last: cluster.each(Process::cpu)? };

    in_flight(AT_ONCE, &seats, async |(seat, orders)| submit(seat, orders).await).await?;
    let orders = laps.next("taking the orders")?;
    let hash = host.resolve().await?;
    let turn = laps.next("the turn, until it is published")?;
    cluster.rest().await?;
    let derived = laps.next("derived stores")?;
    let texts = in_flight(AT_ONCE, &seats, async |(seat, orders)| read(seat, orders).await).await?;
    let reports = laps.next("text reports")?;

    let cost = Cost { orders, turn, derived, reports, memory: cluster.total(Process::peak)?, hash };
    let (bytes, fingerprint) = texts.iter().fold((0, 0), |all, text| (all.0 + text.0, all.1 ^ text.1));
    show(format_args!("the text, whose fingerprint is {fingerprint:016x}"), bytes as f64 / 1e6, "MB");
    show("CPU in all", cost.cpu(), "s");
    show("peak memory", cost.memory, "MiB");
    Ok(cost)
}

async fn submit(seat: &Client, orders: &str) -> anyhow::Result<()> {
    let accepted = seat.submit(orders).await?.iter().filter(|verdict| verdict.outcome() == Outcome::Accepted).count();
    ensure!(accepted == orders.lines().count(), "only {accepted} of a faction's orders were accepted");
    Ok(())
}

/// Gives the size of a seat's report, and a hash by which to compare the text of two builds.
async fn read(seat: &Client, orders: &str) -> anyhow::Result<(usize, u64)> {
    let (lines, mut hasher) = (seat.text_report().await?, DefaultHasher::new());
    let count = |start: &str| lines.iter().filter(|line| line.starts_with(start)).count();
    ensure!(count("  orders:") == orders.lines().count(), "a report lacks some verdicts");
    ensure!(count("March report of ") > orders.lines().count() / 2, "a report lacks most armies' marches");
    lines.hash(&mut hasher);
    Ok((lines.iter().map(|line| line.len() + 1).sum(), hasher.finish()))
}

/// Divides the processes' CPU time among the steps.
struct Laps<'c> {
    cluster: &'c Cluster,
    last: Vec<f64>,
}

impl Laps<'_> {
    /// Prints and gives what has been used since the last step.
    fn next(&mut self, step: &str) -> anyhow::Result<f64> {
        let (now, peaks) = (self.cluster.each(Process::cpu)?, self.cluster.each(Process::peak)?);
        let used: Vec<_> = now.iter().zip(&self.last).map(|(now, last)| now - last).collect();
        let (total, peak) = (used.iter().sum(), peaks.iter().sum::<f64>());
        show(format_args!("CPU of {step} (peak so far {peak:.0} MiB)"), total, "s");
        if used.len() > 1 {
            let each = self.cluster.processes().zip(used.iter().zip(peaks));
            let each: Vec<_> = each.map(|((name, _), (used, peak))| format!("{name} {used:.2}, {peak:.0}")).collect();
            println!("    {}", each.join("; "));
        }
        self.last = now;
        Ok(total)
    }
}

/// What `map.known` adds to the reports of small factions in a large world.
pub async fn known_map() -> anyhow::Result<()> {
    const ROUNDS: usize = 10;
    heading("Reports on 400 × 400, with 10 factions of 20 armies");
    let (unknown, mut costs) = (generated("medokh", 400, 10, 200)?, Vec::new());
    let known = unknown.replacen("[map]\n", "[map]\nknown = true\n", 1);
    ensure!(known != unknown, "the generated scenario has no [map]");
    for (name, scenario) in [("an unknown map", unknown), ("a known map", known)] {
        let (cluster, field) = (Cluster::in_one_process(daymarch()?)?, Field::of(scenario)?);
        let seats = cluster.host()?.create(&field.scenario, Mode::Sealed).await?;
        in_flight(AT_ONCE, seats.iter().zip(&field.orders), async |(seat, orders)| submit(seat, orders).await).await?;
        cluster.host()?.resolve().await?;
        cluster.rest().await?;
        let before = cluster.total(Process::cpu)?;
        let places =
            in_flight(1, seats.iter().zip(&field.orders).cycle().take(ROUNDS * seats.len()), async |(seat, orders)| {
                read(seat, orders).await?;
                Ok(seat.report().await?.places.len())
            });
        let places = places.await?;
        let cpu = (cluster.total(Process::cpu)? - before) / places.len() as f64;
        show(format_args!("places in a report, on {name}"), (places.iter().sum::<usize>() / places.len()) as f64, "");
        show("CPU for one as text and as a message", 1e3 * cpu, "ms");
        costs.push(cpu);
    }
    judge("the known map's against the unknown one's", costs[1] / costs[0], "×", AtMost(2.0));
    Ok(())
}
