//! What a backup adds to a live order and to a turn: three servers side by side, with none, a folder and S3.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::ensure;
use daymarch_api::v1::Mode;
use daymarch_bench_engine::fields::{ARMIES, FACTIONS, Field, SIDE};
use daymarch_bench_engine::figures::{heading, median, show};

use crate::client::in_flight;
use crate::cluster::{Cluster, data_folder, daymarch};
use crate::live::{PLAYERS, Table};
use crate::process::Process;

const KINDS: [&str; 3] = ["no backup", "a folder", "S3"];
const TURNS: usize = 3;

pub async fn costs() -> anyhow::Result<()> {
    let (folder, volumes) = (data_folder()?, data_folder()?);
    let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/s3-server"));
    command.arg(volumes.path());
    let mut s3 = Process::spawn(command)?;
    let (endpoint, folder_url) = (s3.wait_for("S3 is at ")?, format!("file://{}", folder.path().display()));
    let keys = [("AWS_ENDPOINT_URL", &*endpoint), ("AWS_ACCESS_KEY_ID", "test"), ("AWS_SECRET_ACCESS_KEY", "test")];
    let in_s3 = [&keys[..], &[("DAYMARCH_BACKUP", "s3://daymarch/bench")]].concat();
    let mut tables = Vec::new();
    for variables in [&[][..], &[("DAYMARCH_BACKUP", &*folder_url)], &in_s3] {
        tables.push(Table::start(Cluster::up_with(daymarch()?, variables)?, 100).await?);
    }

    heading("The backup: a live order of People's Tactics");
    let players = 0..PLAYERS as usize;
    compare(&tables, players.clone(), async |table, player| table.step(player, 0).await).await?;
    heading("The backup: 200 such orders at once");
    let together = async |table: &Table, _| {
        let start = Instant::now();
        in_flight(players.len(), players.clone(), async |player| table.step(player, 1).await).await?;
        Ok(start.elapsed().as_secs_f64())
    };
    compare(&tables, 0..1, together).await?;

    heading("The backup: a turn of 100,000 armies");
    let field = Field::spread(SIDE, FACTIONS, ARMIES)?;
    let hash = field.job().play(field.world.clone(), field.dice).world.hash();
    let turn = async |table: &Table, round| {
        let host = table.cluster.host()?.of(format!("round-{round}"));
        let seats = host.create(&field.scenario, Mode::Sealed).await?;
        in_flight(4, seats.iter().zip(&field.orders), async |(seat, orders)| seat.submit(orders).await).await?;
        table.cluster.rest().await?;
        let start = Instant::now();
        ensure!(host.resolve().await? == hash, "the hosted turn has another hash than the bare engine's");
        let took = start.elapsed().as_secs_f64();
        table.cluster.rest().await.map(|()| took)
    };
    compare(&tables, 0..TURNS, turn).await?;

    heading("The backup: a takeover of those four campaigns, from S3");
    drop(tables);
    let start = Instant::now();
    let successor = Cluster::up_with(daymarch()?, &in_s3)?;
    ensure!(successor.host()?.of("round-0".into()).status().await?.hash == hash, "the takeover has lost a turn");
    show("from an empty folder to the first answer", start.elapsed().as_secs_f64(), "s");
    show("the stores that it restored", successor.disk()?, "MiB");
    Ok(())
}

/// The servers take turns, so that whatever else the machine does falls on all.
async fn compare(
    tables: &[Table],
    rounds: std::ops::Range<usize>,
    seconds: impl AsyncFn(&Table, usize) -> anyhow::Result<f64>,
) -> anyhow::Result<()> {
    let rounds =
        in_flight(1, rounds, async |round| in_flight(1, tables, async |table| seconds(table, round).await).await);
    let rounds = rounds.await?;
    let medians = [0, 1, 2].map(|kind| median(rounds.iter().map(|round| round[kind])));
    for (kind, time) in KINDS.iter().zip(medians) {
        show(format!("with {kind}, {:.1} times that with none", time / medians[0]), 1e3 * time, "ms");
    }
    Ok(())
}
