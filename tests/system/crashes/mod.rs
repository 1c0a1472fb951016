//! Real processes that are killed, paused and stopped in the middle of a turn and of an amphibious assault.

mod draining;
mod midway;
mod rebuilding;

use std::time::Duration;

use daymarch_chassis::Service;
use tokio::time::sleep;

use self::midway::Midway;
use crate::rig::{Fleet, Nats, NatsPort};

const NATS: &str = "nats";
/// Long enough for a request to be sent twice more, and for its service to count as gone.
const PAUSE: Duration = Duration::from_millis(6500);

fn services() -> [&'static str; 7] {
    Service::ALL.map(Service::name)
}

/// Whether the calls that wait for a turn pass through it.
fn carries_calls(name: &str) -> bool {
    ["gateway", "orchestrator"].contains(&name)
}

/// Pauses a service with the work held. If a later phase is its own, the work goes on until it has been asked for that.
async fn corner(fleet: &Fleet, midway: &Midway, name: &str) {
    let later = match name {
        "movement" => [Some("supply"), Some("march")],
        "transport" => [None, Some("landing")],
        "reporting" => [Some("scouting"), None],
        "combat" => return,
        _ => return fleet.process(name).pause(),
    };
    fleet.process(name).pause();
    fleet.process("combat").resume();
    midway.waits_in(fleet, later).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_service_and_nats_is_killed_midway() {
    let port = NatsPort::alone();
    let mut fleet = Fleet::start(vec![port.start()], &[]).await;
    for name in services() {
        let midway = Midway::hold(&fleet, name).await;
        corner(&fleet, &midway, name).await;
        drop(fleet.take(name));
        fleet.launch(name);
        fleet.process("combat").resume();
        fleet.settle().await;
        midway.assert_ends_well(&fleet, !carries_calls(name)).await;
    }

    let midway = Midway::hold(&fleet, NATS).await;
    fleet.nats.clear();
    fleet.process("combat").resume();
    fleet.nats.push(port.start());
    fleet.settle().await;
    midway.assert_ends_well(&fleet, true).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_service_and_nats_is_paused_midway() {
    let fleet = Fleet::start(vec![Nats::start()], &[]).await;
    for name in services().into_iter().chain([NATS]) {
        let midway = Midway::hold(&fleet, name).await;
        if name != "combat" {
            corner(&fleet, &midway, name).await;
            fleet.process("combat").resume();
        }
        sleep(PAUSE).await;
        fleet.process(name).resume();
        fleet.settle().await;
        midway.assert_ends_well(&fleet, true).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_node_of_a_nats_cluster_that_everybody_uses_is_lost_midway() {
    let berths = NatsPort::cluster::<3>();
    let mut fleet = Fleet::empty(berths.each_ref().map(NatsPort::url).join(","));
    fleet.nats.push(berths[0].start());
    services().into_iter().for_each(|name| fleet.launch(name));
    fleet.nats.extend(berths[1..].iter().map(NatsPort::start));
    fleet.settle().await;

    let midway = Midway::hold(&fleet, "node").await;
    fleet.nats.remove(0);
    fleet.process("combat").resume();
    fleet.settle().await;
    midway.assert_ends_well(&fleet, true).await;
}

/// Waits for a service to listen before the next one starts, unless it is waiting for NATS.
fn start_in_sequence(fleet: &mut Fleet, port: &NatsPort, sequence: &[&str]) {
    for name in sequence {
        match *name {
            NATS => fleet.nats.push(port.start()),
            name => fleet.spawn(name),
        }
        if !fleet.nats.is_empty() {
            fleet.hear_addresses();
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn everything_is_killed_midway_and_starts_again_in_any_sequence() {
    let (port, mut random) = (NatsPort::alone(), fastrand::Rng::with_seed(1));
    let mut sequence = |nats_at| {
        let mut sequence = services().to_vec();
        random.shuffle(&mut sequence);
        sequence.insert(nats_at, NATS);
        println!("starting {sequence:?}");
        sequence
    };
    let mut fleet = Fleet::empty(port.url());
    start_in_sequence(&mut fleet, &port, &sequence(7));
    fleet.settle().await;

    for nats_at in [0, 2, 4, 7] {
        let midway = Midway::hold(&fleet, &nats_at.to_string()).await;
        services().into_iter().for_each(|name| drop(fleet.take(name)));
        fleet.nats.clear();
        start_in_sequence(&mut fleet, &port, &sequence(nats_at));
        fleet.settle().await;
        midway.assert_ends_well(&fleet, false).await;
    }
}
