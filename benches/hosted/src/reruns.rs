//! Playing the last turn again, in an old campaign and in a young one.

use std::time::Instant;

use anyhow::{Context, ensure};
use daymarch_bench_engine::fields::commands;
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, median, show};
use daymarch_engine::{FactionId, Job, World};

use crate::longevity::Campaign;
use crate::process::Process;

const YOUNG: u32 = 50;
const OLD: u32 = 450;
const SAMPLES: usize = 5;

/// `DAYMARCH_TURNS` gives the old campaign's age in place of 450.
pub async fn last_turn() -> anyhow::Result<()> {
    let old = std::env::var("DAYMARCH_TURNS").map_or(Ok(OLD), |turns| turns.parse())?;
    heading(format_args!("Re-running turn {old} against turn {YOUNG}: 2,000 armies that march every turn"));
    let (mut campaign, mut costs) = (Campaign::start().await?, Vec::new());
    for turn in [YOUNG, old] {
        while campaign.world.turn() < turn {
            campaign.play().await?;
        }
        let start = campaign.world.clone();
        campaign.play().await?;
        let mut samples = Vec::new();
        for _ in 0..SAMPLES {
            samples.push(rerun(&mut campaign, &start).await?);
        }
        let cost = [0, 1].map(|figure| median(samples.iter().map(|sample| sample[figure])));
        show(format_args!("turn {turn}: from the request until the first report"), 1e3 * cost[0], "ms");
        show("CPU of all processes, until they are at rest", 1e3 * cost[1], "ms");
        costs.push(cost);
    }
    judge("the time, of the one against the other", costs[1][0] / costs[0][0], "×", AtMost(1.5));
    judge("the CPU", costs[1][1] / costs[0][1], "×", AtMost(1.5));
    Ok(())
}

/// Has one more army stay where it was at the `start` of the turn. Gives the seconds that this takes, and the CPU's.
async fn rerun(campaign: &mut Campaign, start: &World) -> anyhow::Result<[f64; 2]> {
    let Campaign { cluster, seats, world, dice, orders, .. } = campaign;
    let march = orders[0].lines().find(|order| order.contains(" go ")).context("no army is left to hold back")?;
    let hold = format!("{} hold", march.split(' ').next().unwrap_or_default());
    orders[0] = orders[0].lines().map(|order| format!("{}\n", if order == march { &hold } else { order })).collect();
    *world = Job::whole_turn(&start.rules().turn, commands(start, orders)).play(start.clone(), *dice).world;

    cluster.rest().await?;
    let (host, cpu, begun) = (cluster.host()?, cluster.total(Process::cpu)?, Instant::now());
    let hash = host.rerun(&format!("faction {}\n{hold}", start.faction(FactionId(0)).id)).await?;
    let (report, time) = (seats[0].report().await?, begun.elapsed());
    ensure!(hash == world.hash(), "the re-run has another hash than the bare engine's");
    ensure!(report.revised && report.orders.iter().any(|order| order.text == hold), "the report is of the old run");
    cluster.rest().await?;
    Ok([time.as_secs_f64(), cluster.total(Process::cpu)? - cpu])
}
