//! Reach over gRPC: against an empty call, and through the gateway.

use std::time::Instant;

use anyhow::ensure;
use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{AuthorizeRequest, Scope};
use daymarch_api::pieces::join;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::{GetReachRequest, GetReachResponse, Mode};
use daymarch_bench_engine::fields::{begin, generated};
use daymarch_bench_engine::figures::Target::AtLeast;
use daymarch_bench_engine::figures::{heading, judge, median, show};
use daymarch_chassis::{Caller, Service};
use daymarch_convert::shown;
use daymarch_engine::{FactionId, Lens};
use tonic::Request;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::client::{Client, in_flight};
use crate::cluster::Cluster;

const IN_FLIGHT: usize = 64;
const CALLS: usize = 20_000;
const ROUNDS: usize = 5;

/// A campaign, and those of one faction's armies that can reach about 60 places.
struct Bench {
    cluster: Cluster,
    seat: Client,
    /// Each army, with the bare engine's answer.
    armies: Vec<(String, GetReachResponse)>,
}

impl Bench {
    async fn start() -> anyhow::Result<Self> {
        let (scenario, cluster) = (generated("medokh", 200, 4, 4000)?, Cluster::start().await?);
        let (world, _) = begin(&scenario)?;
        let lens = Lens::of(&world, FactionId(0));
        let ids = world.units_of(FactionId(0)).map(|unit| world.unit(unit).id.to_string());
        let answers = ids.filter_map(|id| shown::reach(lens, &id, "").ok().map(|reach| (id, reach)));
        let armies: Vec<_> = answers.filter(|(_, reach)| (55..=65).contains(&reach.places.len())).collect();
        ensure!(armies.len() >= 10, "only {} armies reach about 60 places", armies.len());
        let seat = cluster.host()?.create(&scenario, Mode::Sealed).await?.swap_remove(0);
        cluster.rest().await?;
        Ok(Self { cluster, seat, armies })
    }

    /// Calls a second. An answer is compared with the engine's, if the call gives one.
    async fn rate(
        &self,
        calls: usize,
        call: impl AsyncFn(&str) -> anyhow::Result<Option<GetReachResponse>>,
    ) -> anyhow::Result<f64> {
        let start = Instant::now();
        let all = in_flight(IN_FLIGHT, self.armies.iter().cycle().take(calls), async |(army, expected)| {
            ensure!(
                call(army).await?.is_none_or(|reach| reach == *expected),
                "the reach of {army} is not the engine's"
            );
            Ok(())
        });
        all.await.map(|_| calls as f64 / start.elapsed().as_secs_f64())
    }

    async fn through_gateway(&self, calls: usize) -> anyhow::Result<f64> {
        self.rate(calls, async |army| self.seat.reach(army).await.map(Some)).await
    }
}

pub async fn reach() -> anyhow::Result<()> {
    heading("A reach of about 60 places over gRPC, 64 in flight");
    let bench = Bench::start().await?;
    let (cluster, Client { token, campaign, .. }) = (&bench.cluster, bench.seat.clone());
    let claim = AuthorizeRequest {
        token,
        scope: Some(Scope { campaign: campaign.clone(), ..Scope::default() }),
        deletes: false,
        as_visitor: false,
    };
    let granted = AccessServiceClient::new(cluster.first(Service::Orchestrator)?.link()?).authorize(claim).await?;
    let grant = Caller(granted.into_inner().grant.unwrap_or_default()).metadata();
    let link = cluster.first(Service::Movement)?.link()?;

    let (mut empty, mut full) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let nothing = bench.rate(CALLS, async |_| {
            let request = Request::from_parts(grant.clone(), Default::default(), HealthCheckRequest::default());
            Ok(HealthClient::new(link.clone()).check(request).await.map(|_| None)?)
        });
        empty.push(nothing.await?);
        let reach = bench.rate(CALLS, async |army| {
            let asked = GetReachRequest { campaign: campaign.clone(), unit: army.into(), ..Default::default() };
            let request = Request::from_parts(grant.clone(), Default::default(), asked);
            Ok(Some(join(MovementServiceClient::new(link.clone()).get_reach(request).await?).await?))
        });
        full.push(reach.await?);
    }
    let share = median(full.iter().zip(&empty).map(|(full, empty)| 100.0 * full / empty));
    show("an empty call to a movement replica", median(empty), "/s");
    show("a reach from it", median(full), "/s");
    judge("the one against the other", share, "%", AtLeast(70.0));
    show("a reach through the gateway", bench.through_gateway(CALLS).await?, "/s");
    Ok(())
}
