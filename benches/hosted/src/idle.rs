//! Many campaigns in which nothing is happening.

use std::time::{Duration, Instant};

use anyhow::ensure;
use daymarch_api::v1::Mode;
use daymarch_bench_engine::fields::Field;
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, show};
use daymarch_chassis::Service;

use crate::client::in_flight;
use crate::cluster::Cluster;
use crate::process::Process;

const CAMPAIGNS: usize = 1000;
/// Longer than the services keep a small world that nobody asks about.
const QUIET: Duration = Duration::from_secs(60);

pub async fn campaigns() -> anyhow::Result<()> {
    heading("1,000 idle campaigns: each has 100 armies on 40 × 40, a turn behind it, and a deadline");
    let (field, mut cluster) = (Field::spread(40, 5, 100)?, Cluster::start().await?);
    let (hash, host) = (field.job().play(field.world.clone(), field.dice).world.hash(), cluster.host()?);
    let (name, cpu) = (|number| format!("c{number}"), cluster.total(Process::cpu)?);
    let played = in_flight(4, 0..CAMPAIGNS, async |number| {
        let host = host.of(name(number));
        for (seat, orders) in host.create(&field.scenario, Mode::Sealed).await?.iter().zip(&field.orders) {
            seat.submit(orders).await?;
        }
        ensure!(host.resolve().await? == hash, "a hosted turn has another hash than the bare engine's");
        host.schedule("every 3 days").await
    });
    played.await?;
    let each = 1e3 * (cluster.total(Process::cpu)? - cpu) / CAMPAIGNS as f64;
    show("CPU to create one, take its orders and play its turn", each, "ms");
    show("disk for one", 1024.0 * cluster.disk()? / CAMPAIGNS as f64, "KiB");
    show("memory of all processes just afterwards", cluster.total(Process::share_of_memory)?, "MiB");
    tokio::time::sleep(QUIET).await;
    judge("after a quiet minute", cluster.total(Process::share_of_memory)?, "MiB", AtMost(200.0));
    for (name, process) in cluster.processes() {
        let (all, own) = (process.share_of_memory()?, process.own_memory()?);
        println!("    {name:<12} {all:4.0} MiB, of which {own:4.0} MiB are not the program's or a file's");
    }

    cluster.stop()?;
    let start = Instant::now();
    cluster.launch(&Service::ALL).await?;
    let last = cluster.host()?.of(name(CAMPAIGNS - 1)).status().await?;
    judge("ready after a restart", start.elapsed().as_secs_f64(), "s", AtMost(2.0));
    ensure!(last.hash == hash && last.deadline.is_some(), "a campaign has not come back as it was");
    judge("memory then", cluster.total(Process::share_of_memory)?, "MiB", AtMost(200.0));
    show("the same, with shared pages counted in every process", cluster.total(Process::memory)?, "MiB");
    Ok(())
}
