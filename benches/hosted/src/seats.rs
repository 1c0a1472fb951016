//! What the number of a campaign's seats adds to one submission of orders.

use anyhow::{Context, ensure};
use daymarch_api::v1::{Mode, Outcome};
use daymarch_bench_engine::fields::{begin, generated};
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, show};
use daymarch_chassis::Service;

use crate::cluster::Cluster;

const SEATS: u32 = 200;
/// The first submissions load the world and use each token for the first time, so as many again are timed.
const SUBMISSIONS: usize = 100;

pub async fn submissions() -> anyhow::Result<()> {
    heading("Sealed submissions of one order: the orchestrator's CPU for each");
    let (few, many) = (cost(SEATS).await?, cost(10 * SEATS).await?);
    judge("the one against the other", many / few, "×", AtMost(1.5));
    Ok(())
}

async fn cost(factions: u32) -> anyhow::Result<f64> {
    let (scenario, cluster) = (generated("medokh", 200, factions, factions)?, Cluster::start().await?);
    let (seats, world) = (cluster.host()?.create(&scenario, Mode::Sealed).await?, begin(&scenario)?.0);
    let round = async || {
        for (seat, faction) in seats.iter().zip(world.factions()).take(SUBMISSIONS) {
            let unit = world.units_of(faction).next().context("a faction has no unit")?;
            let verdicts = seat.submit(&format!("{} hold", world.unit(unit).id)).await?;
            ensure!(verdicts.len() == 1 && verdicts[0].outcome() == Outcome::Accepted, "`hold` gave {verdicts:?}");
        }
        cluster.first(Service::Orchestrator)?.process.cpu()
    };
    let (before, after) = (round().await?, round().await?);
    let each = (after - before) / SUBMISSIONS as f64;
    show(format_args!("with {factions} seats"), each * 1e3, "ms");
    Ok(each)
}
