//! Service discovery: each instance announces itself on the bus, and listens for the others.

use daymarch_api::internal::Presence;
use futures::{FutureExt, StreamExt, future};
use tokio::time::timeout;

use crate::{BusClient, Peers, Tasks};

/// Keeps `peers` up to date, and announces this instance, until the node leaves.
pub(crate) async fn join(own: Presence, peers: &Peers, bus: &BusClient, tasks: &Tasks) -> anyhow::Result<()> {
    let announcer = Announcer { own, peers: peers.clone(), bus: bus.clone() };
    let (mut heard, replier) = (bus.listen::<Presence>().await?.take_until(tasks.leaving()).boxed(), announcer.clone());
    tasks.spawn(async move {
        while let Some(presence) = heard.next().await {
            if presence.newcomer {
                replier.announce(false).await;
            }
            replier.peers.record(presence);
        }
    });
    // `select` polls its first future first, so nothing is announced after the notice of leaving.
    tasks.spawn(future::select(tasks.leaving().boxed(), announcer.repeat().boxed()).map(drop));
    Ok(())
}

#[derive(Clone)]
struct Announcer {
    own: Presence,
    peers: Peers,
    bus: BusClient,
}

impl Announcer {
    async fn announce(&self, newcomer: bool) {
        let trouble = self.peers.trouble.borrow().clone();
        self.bus.announce(&Presence { newcomer, trouble, ..self.own.clone() }).await;
    }

    async fn repeat(self) {
        let (mut newcomer, mut trouble) = (true, self.peers.trouble.subscribe());
        loop {
            self.announce(std::mem::take(&mut newcomer)).await;
            _ = timeout(self.peers.timing.beacon, trouble.changed()).await;
            self.peers.forget_silent();
        }
    }
}
