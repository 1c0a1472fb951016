//! A load of queries: seats that each have one call in flight, whose answers are held to the bare engine's.

use std::time::{Duration, Instant};

use anyhow::ensure;
use daymarch_api::v1::{GetReachResponse, Mode, Outcome, Verdict};
use daymarch_bench_engine::fields::{Field, commands, generated};
use daymarch_convert::{orders, shown};
use daymarch_engine::{FactionId, Lens, turn};
use futures::future::try_join_all;

use crate::client::{Client, in_flight};
use crate::cluster::Cluster;

pub struct Asker {
    pub seat: Client,
    questions: Questions,
}

/// What a faction asks, with the answers.
#[derive(Clone)]
struct Questions {
    /// Those of its armies that can reach about 60 places, each with its reach.
    armies: Vec<(String, GetReachResponse)>,
    /// A march for each of its armies, and what a check says of each.
    orders: String,
    outcomes: Vec<Outcome>,
}

impl Asker {
    /// Asks for the reach of one of its armies, by a function that makes the call.
    pub async fn reach_by(
        &self,
        nth: usize,
        call: impl AsyncFn(&Client, &str) -> anyhow::Result<GetReachResponse>,
    ) -> anyhow::Result<()> {
        let (army, expected) = &self.questions.armies[nth % self.questions.armies.len()];
        ensure!(call(&self.seat, army).await? == *expected, "the reach of {army} is not the engine's");
        Ok(())
    }

    pub async fn reach(&self, nth: usize) -> anyhow::Result<()> {
        self.reach_by(nth, Client::reach).await
    }

    pub async fn check(&self, _: usize) -> anyhow::Result<()> {
        let verdicts = self.seat.check(&self.questions.orders).await?;
        ensure!(
            Vec::from_iter(verdicts.iter().map(Verdict::outcome)) == self.questions.outcomes,
            "a check is not the engine's"
        );
        Ok(())
    }
}

impl Questions {
    fn of(Field { world, orders, .. }: &Field, faction: FactionId) -> Self {
        let ids = world.units_of(faction).map(|unit| world.unit(unit).id.to_string());
        let reaches =
            ids.filter_map(|id| shown::reach(Lens::of(world, faction), &id, "").ok().map(|reach| (id, reach)));
        let (orders, mut only_own) = (orders[faction.index()].clone(), vec![String::new(); faction.index()]);
        only_own.push(orders.clone());
        let verdicts = turn::check(world, commands(world, &only_own)).into_iter().map(orders::verdict);
        Self {
            armies: reaches.filter(|(_, reach)| (50..=70).contains(&reach.places.len())).collect(),
            orders,
            outcomes: verdicts.map(|verdict| verdict.outcome()).collect(),
        }
    }
}

/// The players of some Medokh campaigns that are all alike. Those without such an army are left out.
pub async fn askers(
    cluster: &Cluster,
    campaigns: usize,
    [side, factions, armies]: [u32; 3],
) -> anyhow::Result<Vec<Asker>> {
    let (field, host) = (Field::of(generated("medokh", side, factions, armies)?)?, cluster.host()?);
    let questions: Vec<_> = field.world.factions().map(|faction| Questions::of(&field, faction)).collect();
    let create = async |at| host.of(format!("c{at}")).create(&field.scenario, Mode::Sealed).await;
    let seats = in_flight(4, 0..campaigns, create)
        .await?
        .into_iter()
        .flat_map(|seats| seats.into_iter().zip(questions.clone()));
    let askers =
        seats.filter(|(_, questions)| !questions.armies.is_empty()).map(|(seat, questions)| Asker { seat, questions });
    cluster.rest().await.map(|()| askers.collect())
}

/// 64 seats, of so many campaigns.
pub async fn sixty_four(cluster: &Cluster, campaigns: usize) -> anyhow::Result<Vec<Asker>> {
    let mut all = askers(cluster, campaigns, if campaigns == 1 { [200, 72, 4000] } else { [40, 2, 110] }).await?;
    all.dedup_by(|a, b| campaigns > 1 && a.seat.campaign == b.seat.campaign);
    ensure!(all.len() >= 64, "only {} seats have an army that reaches about 60 places", all.len());
    all.truncate(64);
    Ok(all)
}

/// Has all ask again and again, for some seconds. Gives the number of calls.
pub async fn run(
    askers: &[Asker],
    seconds: f64,
    ask: impl AsyncFn(&Asker, usize) -> anyhow::Result<()>,
) -> anyhow::Result<f64> {
    let end = Instant::now() + Duration::from_secs_f64(seconds);
    let calls = try_join_all(askers.iter().map(async |asker| {
        let mut calls = 0;
        while Instant::now() < end {
            ask(asker, calls).await?;
            calls += 1;
        }
        anyhow::Ok(calls)
    }));
    Ok(calls.await?.into_iter().sum::<usize>() as f64)
}
