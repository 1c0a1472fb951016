//! Four movement replicas against one: in queries a second, and in the memory of each.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use daymarch_bench_engine::figures::Target::{AtLeast, AtMost};
use daymarch_bench_engine::figures::{heading, judge, show};
use daymarch_chassis::Service;

use crate::client::in_flight;
use crate::cluster::Cluster;
use crate::load::{self, Asker};
use crate::process::Process;

/// Of a core, for each replica, unless `DAYMARCH_REPLICA_SHARE` has another.
const SHARE: f64 = 0.2;
const TICK: Duration = Duration::from_millis(5);
/// A replica can save up its share of so many seconds, as in a control group's period.
const PERIOD: f64 = 0.1;
const SECONDS: f64 = 5.0;
const CAMPAIGNS: usize = 200;

fn replicas(cluster: &Cluster) -> Vec<&Process> {
    cluster.instances.iter().filter(|one| one.service == Service::Movement).map(|one| &one.process).collect()
}

/// A reach costs the gateway and the client more than it does a replica, so it takes more cores to keep four busy with
/// reaches than with checks.
pub async fn throughput() -> anyhow::Result<()> {
    let share = std::env::var("DAYMARCH_REPLICA_SHARE").map_or(Ok(SHARE), |share| share.parse())?;
    for campaigns in [1, 64] {
        heading(format_args!("Replicas with {share} of a core each: 64 seats of {campaigns} campaign(s)"));
        let mut cluster = Cluster::start().await?;
        let askers = load::sixty_four(&cluster, campaigns).await?;
        let rates = async |cluster: &Cluster| {
            let checks = held_rate(cluster, share, &askers, "checks of a faction's orders", Asker::check).await?;
            anyhow::Ok([checks, held_rate(cluster, share, &askers, "reaches", Asker::reach).await?])
        };
        let one = rates(&cluster).await?;
        cluster.launch(&[Service::Movement; 3]).await?;
        let four = rates(&cluster).await?;
        judge("checks, with four against one", four[0] / one[0], "×", AtLeast(3.4));
        judge("reaches, with four against one", four[1] / one[1], "×", AtLeast(3.4));
    }
    Ok(())
}

/// Calls a second.
async fn held_rate(
    cluster: &Cluster,
    share: f64,
    askers: &[Asker],
    what: &str,
    ask: impl AsyncFn(&Asker, usize) -> anyhow::Result<()>,
) -> anyhow::Result<f64> {
    let replicas = replicas(cluster);
    let cpu = || replicas.iter().map(|replica| replica.cpu()).sum::<anyhow::Result<f64>>();
    let measure = async {
        load::run(askers, 3.0, &ask).await?;
        let (start, before, calls) = (Instant::now(), cpu()?, load::run(askers, SECONDS, &ask).await?);
        let (seconds, used) = (start.elapsed().as_secs_f64(), cpu()? - before);
        show(format_args!("{what}, with {}", replicas.len()), calls / seconds, "/s");
        show("  of its share, a replica has used", 100.0 * used / seconds / share / replicas.len() as f64, "%");
        show("  its CPU for a call", 1e6 * used / calls, "µs");
        Ok(calls / seconds)
    };
    let rate = tokio::select! {
        rate = measure => rate,
        Err(error) = hold(&replicas, share) => Err(error),
    };
    replicas.iter().try_for_each(|replica| replica.set_paused(false)).and(rate)
}

/// Pauses each process whenever it has used more than its share.
async fn hold(processes: &[&Process], share: f64) -> anyhow::Result<Infallible> {
    let start = Instant::now();
    // For each, the CPU time that it may have used by now, less its share of the time since the start.
    let mut allowances: Vec<_> = processes.iter().map(|process| process.cpu()).collect::<Result<_, _>>()?;
    loop {
        tokio::time::sleep(TICK).await;
        let earned = share * start.elapsed().as_secs_f64();
        for (process, allowance) in processes.iter().zip(&mut allowances) {
            let used = process.cpu()?;
            *allowance = allowance.min(used + share * PERIOD - earned);
            process.set_paused(used > *allowance + earned)?;
        }
    }
}

pub async fn memory() -> anyhow::Result<()> {
    heading("A replica's memory: 200 campaigns of 500 armies on 80 × 80, each with turns and two seats that ask");
    let [alone, among_four] = [largest_replica(1).await?, largest_replica(4).await?];
    for (at, what) in ["resident", "of that, heap and stacks"].into_iter().enumerate() {
        show(format_args!("{what}: alone"), alone[at], "MiB");
        show(format_args!("{what}: the largest of four"), among_four[at], "MiB");
        judge("the one against the other", 100.0 * among_four[at] / alone[at], "%", AtMost(60.0));
    }
    Ok(())
}

/// The campaigns are asked about all the while, so that none is evicted for being idle.
async fn largest_replica(count: usize) -> anyhow::Result<[f64; 2]> {
    let mut cluster = Cluster::start().await?;
    cluster.launch(&vec![Service::Movement; count - 1]).await?;
    let (askers, host) = (load::askers(&cluster, CAMPAIGNS, [80, 2, 500]).await?, cluster.host()?);
    for quarter in [0, 1, 2, 3].map(|at| at * CAMPAIGNS / 4..(at + 1) * CAMPAIGNS / 4) {
        load::run(&askers, 2.0, Asker::reach).await?;
        in_flight(4, quarter, async |at| host.of(format!("c{at}")).resolve().await).await?;
    }
    load::run(&askers, 3.0, Asker::reach).await?;
    let largest = |figure: fn(&Process) -> anyhow::Result<f64>| {
        replicas(&cluster).into_iter().try_fold(0.0, |most, replica| figure(replica).map(|own| own.max(most)))
    };
    Ok([largest(Process::memory)?, largest(Process::own_memory)?])
}
