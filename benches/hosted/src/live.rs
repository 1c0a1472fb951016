//! Live orders, from the request until they are acknowledged and durable.

use std::time::Instant;

use anyhow::{Context, ensure};
use daymarch_api::v1::{Mode, Outcome};
use daymarch_bench_engine::fields::{begin, generated};
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, median, show};
use daymarch_chassis::Service;
use daymarch_engine::play::{Mover, reach};
use daymarch_engine::{FactionId, Lens, World};

use crate::client::{Client, in_flight};
use crate::cluster::Cluster;

pub const PLAYERS: u32 = 200;
/// One unit to ten places, whatever the size of the world.
const PLACES_A_UNIT: u32 = 10;

/// A People's Tactics campaign in which all play at once.
pub struct Table {
    pub cluster: Cluster,
    seats: Vec<Client>,
    world: World,
}

impl Table {
    pub async fn start(cluster: Cluster, side: u32) -> anyhow::Result<Self> {
        let scenario = generated("peoples-tactics", side, PLAYERS, side * side / PLACES_A_UNIT)?;
        let seats = cluster.host()?.create(&scenario, Mode::Together).await?;
        cluster.rest().await?;
        Ok(Self { cluster, seats, world: begin(&scenario)?.0 })
    }

    /// Has a player make a [`short_move`]. Gives the seconds that it took.
    pub async fn step(&self, player: usize, nth: usize) -> anyhow::Result<f64> {
        let order = short_move(&self.world, FactionId(player as u16), nth);
        let (order, start) = (order.context("a player has too few units that can move")?, Instant::now());
        let verdicts = self.seats[player].submit(&order).await?;
        ensure!(verdicts.len() == 1 && verdicts[0].outcome() == Outcome::Done, "`{order}` gave {verdicts:?}");
        Ok(start.elapsed().as_secs_f64())
    }

    /// The durable commits so far, of both stores of record.
    async fn commits(&self) -> anyhow::Result<f64> {
        let of = async |service| self.cluster.first(service)?.count("daymarch_store_commits_total", "").await;
        Ok(of(Service::Orchestrator).await? + of(Service::Map).await?)
    }
}

/// The order that moves a faction's `nth` unit that can move to the nearest of its own places.
pub fn short_move(world: &World, faction: FactionId, nth: usize) -> Option<String> {
    let mut moves = world.units_of(faction).filter_map(|unit| {
        let places = reach(Lens::of(world, faction), &Mover::new(world, unit, None));
        let to = places.iter().find(|to| world.owner(to.place) == Some(faction))?.place;
        Some(format!("{} move {}", world.unit(unit).id, world.board().name(to)))
    });
    moves.nth(nth)
}

pub async fn orders() -> anyhow::Result<()> {
    heading("Live orders: People's Tactics, 200 players");
    let (small, large) =
        (Table::start(Cluster::start().await?, 100).await?, Table::start(Cluster::start().await?, 1000).await?);
    let (players, before) = (0..PLAYERS as usize, large.commits().await?);
    // The two worlds take turns, so that whatever else the machine does falls on both.
    let pairs =
        in_flight(1, players.clone(), async |player| Ok([small.step(player, 0).await?, large.step(player, 0).await?]));
    let (pairs, between) = (pairs.await?, large.commits().await?);
    let [near, far] = [0, 1].map(|world| median(pairs.iter().map(|pair| pair[world])));
    show("one order, among 10,000 places", 1e3 * near, "ms");
    show("one order, among 1,000,000 places", 1e3 * far, "ms");
    judge("the one against the other", far / near, "×", AtMost(1.5));

    let start = Instant::now();
    in_flight(players.len(), players, async |player| large.step(player, 1).await).await?;
    let together = start.elapsed().as_secs_f64();
    show("200 orders at once, among 1,000,000 places", 1e3 * together, "ms");
    show("their rate against one at a time", f64::from(PLAYERS) * far / together, "×");
    show("commits for 200 orders, one at a time", between - before, "");
    show("commits for 200 orders at once", large.commits().await? - between, "");
    Ok(())
}
