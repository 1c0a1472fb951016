//! Benchmarks of real clusters. `docs/performance.md` has their methods and their figures.
//!
//! They read `/proc`, and so need Linux.

mod backup;
mod bots;
mod client;
mod cluster;
mod cycle;
mod gateway;
mod idle;
mod live;
mod load;
mod longevity;
mod process;
mod queries;
mod replicas;
mod reruns;
mod seats;
mod turns;
mod watchers;

use anyhow::ensure;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const NAMES: &[&str] = &[
    "turn",
    "crowded",
    "million",
    "cycle",
    "known",
    "reach",
    "gateway",
    "replicas",
    "placement",
    "watchers",
    "live",
    "bots",
    "seats",
    "longevity",
    "rerun",
    "idle",
    "backup",
];

/// Runs the benchmarks that are named, or all.
#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let named: Vec<_> = std::env::args().skip(1).collect();
    ensure!(named.iter().all(|name| NAMES.contains(&name.as_str())), "the benchmarks are: {}", NAMES.join(" "));
    let wants = |name: &str| named.is_empty() || named.iter().any(|named| named == name);
    daymarch_chassis::tls::prepare();

    // The other two are measured against the first.
    if wants("turn") || wants("crowded") || wants("million") {
        let spread = turns::spread().await?;
        if wants("crowded") {
            turns::crowded(&spread).await?;
        }
        if wants("million") {
            turns::million(&spread).await?;
        }
    }
    if wants("cycle") {
        cycle::against_release().await?;
    }
    if wants("known") {
        cycle::known_map().await?;
    }
    if wants("reach") {
        queries::reach().await?;
    }
    if wants("gateway") {
        gateway::cost().await?;
    }
    if wants("replicas") {
        replicas::throughput().await?;
    }
    if wants("placement") {
        replicas::memory().await?;
    }
    if wants("watchers") {
        watchers::cost().await?;
    }
    if wants("live") {
        live::orders().await?;
    }
    if wants("bots") {
        bots::turns().await?;
    }
    if wants("seats") {
        seats::submissions().await?;
    }
    if wants("longevity") {
        longevity::turns().await?;
    }
    if wants("rerun") {
        reruns::last_turn().await?;
    }
    if wants("backup") {
        backup::costs().await?;
    }
    if wants("idle") {
        idle::campaigns().await?;
    }
    Ok(())
}
