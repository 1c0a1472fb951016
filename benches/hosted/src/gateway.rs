//! What a query costs the services that only pass it on or vouch for it, against the one that answers it.

use std::io::Read;

use anyhow::ensure;
use daymarch_api::v1::GetReachResponse;
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, show};
use daymarch_chassis::Service;
use flate2::bufread::GzDecoder;
use serde_json::json;

use crate::client::Client;
use crate::cluster::Cluster;
use crate::load::{self, Asker};

const SECONDS: f64 = 4.0;

pub async fn cost() -> anyhow::Result<()> {
    let cluster = Cluster::start().await?;
    let (mut one, url) = (load::sixty_four(&cluster, 1).await?, &cluster.first(Service::Gateway)?.url);
    heading("A reach through the gateway, by 64 seats of one campaign: gRPC, on one connection");
    measure(&cluster, &one, Some(1.0), Client::reach).await?;

    heading("gRPC, on a connection for each seat");
    for Asker { seat, .. } in &mut one {
        *seat = seat.beside(&cluster.host()?);
    }
    measure(&cluster, &one, Some(1.0), Client::reach).await?;

    let http = reqwest::Client::builder().no_proxy().build()?;
    for (encoding, most) in [("identity", Some(2.0)), ("gzip", None)] {
        heading(format_args!("JSON over HTTP/1.1, with the encoding {encoding}"));
        let in_json = async |seat: &Client, army: &str| {
            let post = http.post(format!("{url}/daymarch.v1.MovementService/GetReach")).bearer_auth(&seat.token);
            let asked = json!({"campaign": seat.campaign, "unit": army}).to_string();
            read(post.header("accept-encoding", encoding).body(asked).send().await?, encoding == "gzip").await
        };
        measure(&cluster, &one, most, in_json).await?;
    }

    heading("gRPC, on one connection, by 64 seats of as many campaigns");
    let cluster = Cluster::start().await?;
    measure(&cluster, &load::sixty_four(&cluster, 64).await?, Some(1.0), Client::reach).await
}

async fn read(response: reqwest::Response, is_compressed: bool) -> anyhow::Result<GetReachResponse> {
    ensure!(response.headers().contains_key("content-encoding") == is_compressed, "the encoding is another");
    let (body, mut plain) = (response.error_for_status()?.bytes().await?, Vec::new());
    if is_compressed {
        GzDecoder::new(&body[..]).read_to_end(&mut plain)?;
    }
    Ok(serde_json::from_slice(if is_compressed { &plain } else { &body })?)
}

async fn measure(
    cluster: &Cluster,
    askers: &[Asker],
    most: Option<f64>,
    reach: impl AsyncFn(&Client, &str) -> anyhow::Result<GetReachResponse>,
) -> anyhow::Result<()> {
    let cpu = || -> anyhow::Result<[f64; 3]> {
        let of = |service| cluster.first(service)?.process.cpu();
        Ok([of(Service::Movement)?, of(Service::Gateway)?, of(Service::Orchestrator)? + of(Service::Map)?])
    };
    let checks = async || cluster.first(Service::Orchestrator)?.count("daymarch_requests_total", "AccessService").await;
    let ask = async |asker: &Asker, nth| asker.reach_by(nth, &reach).await;
    load::run(askers, 1.0, ask).await?;
    let earlier_checks = checks().await?;
    let (before, calls, after) = (cpu()?, load::run(askers, SECONDS, ask).await?, cpu()?);
    let [movement, gateway, record] = [0, 1, 2].map(|at| 1e6 * (after[at] - before[at]) / calls);
    show("calls", calls / SECONDS, "/s");
    show("calls to each question that the orchestrator is asked", calls / (checks().await? - earlier_checks), "");
    show("movement's CPU for each", movement, "µs");
    show("the gateway's", gateway, "µs");
    match most {
        Some(most) => judge("the gateway's against movement's", gateway / movement, "×", AtMost(most)),
        None => show("the gateway's against movement's", gateway / movement, "×"),
    }
    judge("the orchestrator's and the map's against movement's", 100.0 * record / movement, "%", AtMost(10.0));
    Ok(())
}
