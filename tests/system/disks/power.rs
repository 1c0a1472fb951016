//! The power fails at each write and each sync of a turn in turn, in either store of record.

use daymarch_chassis::Service;

use super::trial::{DERIVED, Plan, RECORDS, at_every_point, nth, tally};
use crate::rig::{Fault, Operation, eventually};

/// The percentages of the unsynced sectors that reach the disk all the same.
const KEPT: [u8; 4] = [0, 50, 97, 100];

/// If the point lies beyond the turn's last operation, the power fails once all is acknowledged.
async fn lose_power(plan: &Plan, store: Service, point: u64, kept: u8, is_alone: bool) -> Option<Operation> {
    let label = format!("power lost at operation {point} of {store}.redb, with {kept}% kept, alone: {is_alone}");
    let hit = if is_alone { vec![store] } else { [&RECORDS[..], &DERIVED].concat() };
    let mut trial = plan.begin().await;
    let disk = trial.disk.clone();
    disk.arm(Fault::PowerLoss, &hit, nth(store, point));
    tokio::select! {
        played = trial.play() => assert!(played.is_ok() || disk.struck().is_some(), "{label}: {played:?}"),
        _ = eventually("the fault", async || disk.struck()) => {}
    }
    disk.cut_power(&hit, kept, point);
    trial.restart(&hit).await;
    trial.finish_turn(&label).await;
    trial.check(&label).await;
    trial.services.finish().await;
    disk.struck()
}

/// At every other point the store has a machine to itself, and the other services run on.
async fn lose_power_everywhere(name: &str, plan: Plan, store: Service, commits: usize) {
    for is_alone in [true, false] {
        assert_eq!(lose_power(&plan, store, u64::MAX, 0, is_alone).await, None);
    }
    let struck = at_every_point(async |point| {
        let (first, is_alone) = (point as usize / 2, point % 2 == 0);
        let mut shares = KEPT.into_iter().cycle().skip(first).take(KEPT.len());
        let struck = lose_power(&plan, store, point, shares.next().unwrap(), is_alone).await;
        // Only at a sync can a whole commit have reached the disk, so there every share is tried.
        for kept in shares.filter(|_| struck == Some(Operation::Sync)) {
            lose_power(&plan, store, point, kept, is_alone).await;
        }
        struck
    });
    tally(&format!("power lost in {name}, in {store}.redb"), &struck.await, commits);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sealed_turn_outlives_it_in_the_orchestrators_store() {
    lose_power_everywhere("a sealed turn", Plan::sealed().await, Service::Orchestrator, 4).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sealed_turn_outlives_it_in_the_maps_store() {
    lose_power_everywhere("a sealed turn", Plan::sealed().await, Service::Map, 3).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_live_order_outlives_it_in_either_store() {
    for store in RECORDS {
        lose_power_everywhere("a live order", Plan::live().await, store, 2).await;
    }
}
