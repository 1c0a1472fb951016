//! An old campaign against a young one.

use std::time::Instant;

use anyhow::ensure;
use daymarch_api::v1::Mode;
use daymarch_bench_engine::fields::{begin, commands, generated, marches};
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, median, show, timed};
use daymarch_chassis::Service;
use daymarch_engine::{Dice, FactionId, Job, World};
use fastrand::Rng;

use crate::client::{Client, in_flight};
use crate::cluster::Cluster;

/// So many turns are timed around each of the two, and so many starts.
const SAMPLES: u32 = 9;

/// A hosted campaign, and the same in the bare engine.
pub struct Campaign {
    pub cluster: Cluster,
    pub seats: Vec<Client>,
    pub world: World,
    pub dice: Dice,
    /// Each faction's, in the last turn.
    pub orders: Vec<String>,
    rng: Rng,
}

impl Campaign {
    /// All are at peace, so that the old campaign has as many armies as the young one.
    pub async fn start() -> anyhow::Result<Self> {
        let scenario = generated("medokh", 80, 10, 2000)?.replace("\"war\"", "\"neutral\"");
        let (cluster, (world, dice)) = (Cluster::start().await?, begin(&scenario)?);
        let seats = cluster.host()?.create(&scenario, Mode::Sealed).await?;
        Ok(Self { cluster, seats, world, dice, orders: Vec::new(), rng: Rng::with_seed(1) })
    }

    /// Plays a turn in which every army marches, and gives the seconds that it took: hosted, and in the bare engine.
    pub async fn play(&mut self) -> anyhow::Result<(f64, f64)> {
        let (host, orders) = (self.cluster.host()?, marches(&self.world, &mut self.rng));
        let job = Job::whole_turn(&self.world.rules().turn, commands(&self.world, &orders));
        let bare;
        (self.world, bare) = timed(|| job.play(self.world.clone(), self.dice).world);
        in_flight(2, self.seats.iter().zip(&orders), async |(seat, orders)| seat.beside(&host).submit(orders).await)
            .await?;
        let start = Instant::now();
        let (hash, time) = (host.resolve().await?, start.elapsed());
        ensure!(hash == self.world.hash(), "a hosted turn has another hash than the bare engine's");
        self.orders = orders;
        Ok((time.as_secs_f64(), bare.as_secs_f64()))
    }

    /// The seconds from starting the services until a player has had a reach and a report.
    async fn resume(&mut self) -> anyhow::Result<f64> {
        let start = Instant::now();
        self.cluster.launch(&Service::ALL).await?;
        let seat = self.seats[0].beside(&self.cluster.host()?);
        for army in self.world.units_of(FactionId(0)).take(1) {
            seat.reach(self.world.unit(army).id.as_str()).await?;
        }
        ensure!(seat.report().await?.turn + 1 == self.world.turn(), "the report is of another turn");
        Ok(start.elapsed().as_secs_f64())
    }
}

pub async fn turns() -> anyhow::Result<()> {
    heading("Turn 500 against turn 5: 2,000 armies that march every turn, 80 × 80, 10 factions");
    let mut old = Campaign::start().await?;
    while old.world.turn() < 500 - SAMPLES / 2 {
        old.play().await?;
    }
    let (mut both, mut times, mut starts) = ([Campaign::start().await?, old], [vec![], vec![]], [vec![], vec![]]);
    for _ in 0..SAMPLES {
        for (campaign, times) in both.iter_mut().zip(&mut times) {
            times.push(campaign.play().await?);
            campaign.cluster.rest().await?;
        }
    }
    // Both are now four turns past a checkpoint, which is the most.
    for _ in 0..SAMPLES {
        for (campaign, starts) in both.iter_mut().zip(&mut starts) {
            campaign.cluster.rest().await?;
            campaign.cluster.stop()?;
            starts.push(campaign.resume().await?);
        }
    }
    let hosted = times.each_ref().map(|times| median(times.iter().map(|(hosted, _)| *hosted)));
    let bare = times.map(|times| median(times.into_iter().map(|(_, bare)| bare)));
    for (what, [young, old]) in [("a turn", hosted), ("start-up", starts.map(median))] {
        show(format_args!("{what}, around turn 5"), 1e3 * young, "ms");
        show(format_args!("{what}, around turn 500"), 1e3 * old, "ms");
        judge("the one against the other", old / young, "×", AtMost(1.2));
    }
    show("the bare engine's turn 500 against its turn 5", bare[1] / bare[0], "×");
    for (turn, campaign) in [5, 500].into_iter().zip(&mut both) {
        campaign.cluster.kill();
        show(format_args!("start-up after a crash, around turn {turn}"), 1e3 * campaign.resume().await?, "ms");
    }
    let [young, old] = &both;
    show("armies that the old campaign has left", old.world.units().count() as f64, "");
    let turns = f64::from(old.world.turn() - young.world.turn());
    show("disk for a turn, of all stores", 1024.0 * (old.cluster.disk()? - young.cluster.disk()?) / turns, "KiB");
    Ok(())
}
