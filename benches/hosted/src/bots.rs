//! A turn of bots, against the same turn when their orders are submitted.

use std::cell::RefCell;
use std::fmt::Write;

use anyhow::ensure;
use daymarch_api::v1::Mode;
use daymarch_bench_engine::fields::{begin, chosen_games, chosen_units, roomy};
use daymarch_bench_engine::figures::Target::AtMost;
use daymarch_bench_engine::figures::{heading, judge, show};
use daymarch_engine::{Dice, World};

use crate::cluster::Cluster;
use crate::process::Process;

const FACTIONS: u32 = 10;

/// Each faction's order text, and the hash that they lead to.
struct Turn {
    orders: Vec<String>,
    hash: String,
}

pub async fn turns() -> anyhow::Result<()> {
    let units = chosen_units()?;
    for game in chosen_games() {
        heading(format_args!("The second turn of {game}, with {units} units: the CPU of all processes"));
        let scenario = roomy(game, FACTIONS, units)?;
        let (mut world, dice) = begin(&scenario)?;
        let factions = world.factions().map(|faction| world.faction(faction).id.to_string()).collect();
        let script = [(); 2].map(|()| play(&mut world, dice));
        let (people, bots) = (cost(&scenario, Vec::new(), &script).await?, cost(&scenario, factions, &script).await?);
        show("with the orders submitted", people, "s");
        show("with bots", bots, "s");
        judge("the one against the other", bots / people, "×", AtMost(3.0));
    }
    Ok(())
}

fn play(world: &mut World, dice: Dice) -> Turn {
    let orders = RefCell::new(Vec::new());
    let played = daymarch_bots::play_turn_by(world.clone(), dice, |world, faction| {
        let (plan, mut text) =
            (daymarch_bots::plan(world, faction), format!("faction {}\n", world.faction(faction).id));
        plan.iter().for_each(|order| _ = writeln!(text, "{order}"));
        orders.borrow_mut().extend((!plan.is_empty()).then_some(text));
        plan
    });
    *world = played.world;
    Turn { orders: orders.into_inner(), hash: world.hash() }
}

/// The seconds of the last turn. In the first, every service loads the world.
async fn cost(scenario: &str, bots: Vec<String>, script: &[Turn]) -> anyhow::Result<f64> {
    let (cluster, submits) = (Cluster::start().await?, bots.is_empty());
    let (host, mut spent) = (cluster.host()?, [0.0; 2]);
    host.create_with_bots(scenario, Mode::Unspecified, bots).await?;
    for Turn { orders, hash } in script {
        for text in orders.iter().filter(|_| submits) {
            host.submit(text).await?;
        }
        ensure!(host.resolve().await? == *hash, "the hosted turn has another hash than the bare engine's");
        cluster.rest().await?;
        spent = [spent[1], cluster.total(Process::cpu)?];
    }
    Ok(spent[1] - spent[0])
}
