//! Servers that hang, and so neither answer nor close their connections.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use daymarch_chassis::bus::{Bus, LocalBus, Subscription};
use daymarch_chassis::{Service, Timing};
use parking_lot::Mutex;

use crate::rig::{Embedded, Fleet, Nats, NatsPort, PLAINS, eventually};

/// Less than the three minutes in which async-nats, left to itself, gives a server up.
const HANG: Duration = Duration::from_secs(90);

#[tokio::test(flavor = "multi_thread")]
async fn turns_go_on_while_the_nats_server_that_everybody_used_is_paused() {
    let berths = NatsPort::cluster::<3>();
    let mut fleet = Fleet::empty(berths.each_ref().map(NatsPort::url).join(","));
    fleet.nats.push(berths[0].start());
    Service::ALL.into_iter().for_each(|service| fleet.launch(service.name()));
    fleet.nats.extend(berths[1..].iter().map(NatsPort::start));
    fleet.settle().await;
    let host = fleet.host();
    host.create(PLAINS).await.unwrap();
    host.resolve(1).await.unwrap();

    fleet.process("nats").pause();
    let turns = async {
        for turn in 2..=4 {
            eventually("a turn", async || host.resolve(turn).await.ok()).await;
        }
    };
    tokio::time::timeout(HANG, turns).await.unwrap();

    // An instance that starts meanwhile may try the paused server first.
    fleet.launch("movement-2");
    fleet.settle().await;
}

/// A bus on which every queue group has a member that never reads, as the clients of a paused NATS server are.
#[derive(Default)]
struct DeafMembers(LocalBus, Mutex<Vec<Subscription>>);

#[async_trait]
impl Bus for DeafMembers {
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()> {
        self.0.publish(subject, message).await
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        if group.is_some() {
            let deaf = self.0.subscribe(subject, group).await?;
            self.1.lock().push(deaf);
        }
        self.0.subscribe(subject, group).await
    }

    async fn has_no_subscribers(&self, subject: &str) -> anyhow::Result<bool> {
        self.0.has_no_subscribers(subject).await
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_call_of_a_turn_is_lost_to_the_subscriptions_that_a_paused_server_leaves() {
    let never_asks_again = Timing { retry_after: HANG * 100, ..Timing::default() };
    let services = Embedded::on(Arc::new(DeafMembers::default()), never_asks_again).await;
    let (host, count) = (services.host(), Service::ALL.len());
    eventually("every instance", async || host.instances().await.ok().filter(|all| all.len() == count)).await;
    let turn = async { host.create(PLAINS).await.and(host.resolve(1).await) };
    tokio::time::timeout(HANG, turn).await.unwrap().unwrap();
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_query_that_meets_a_paused_replica_is_answered_by_another() {
    let fleet = Fleet::start(vec![Nats::start()], &["movement-2"]).await;
    let host = fleet.host();
    host.create(PLAINS).await.unwrap();
    let reach = host.reach("1").await.unwrap();
    fleet.process("movement").pause();
    let (first, second) = tokio::join!(host.reach("1"), host.reach("1"));
    assert_eq!([first.unwrap(), second.unwrap()], [reach.clone(), reach]);
}
