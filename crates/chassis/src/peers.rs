//! Finding the other services: each instance announces itself on the bus.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use daymarch_api::Failure;
use daymarch_api::internal::Presence;
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tonic::Status;

use crate::grpc::{Link, Links};
use crate::{Courier, Service, Target, Tasks, Timing};

/// How many announcements an instance may miss before it counts as gone.
const MISSED: u32 = 5;

#[derive(Clone)]
pub struct Peers {
    known: watch::Sender<BTreeMap<(Service, String), Peer>>,
    /// Spreads calls over replicas.
    turn: Arc<AtomicUsize>,
    links: Links,
    timing: Timing,
}

struct Peer {
    address: String,
    heard: Instant,
}

impl Peers {
    pub(crate) fn new(links: Links, timing: Timing) -> Self {
        Self { known: watch::Sender::default(), turn: Arc::default(), links, timing }
    }

    /// Listens for the others, and announces this instance until the node stops.
    pub(crate) async fn join(&self, own: Presence, courier: &Courier, tasks: &Tasks) -> anyhow::Result<()> {
        let mut announcements = courier.listen::<Presence>().await?;
        let (peers, answerer, answer) = (self.clone(), courier.clone(), own.clone());
        tasks.spawn(async move {
            while let Some(presence) = announcements.next().await {
                if presence.newcomer {
                    answerer.announce(&answer).await;
                }
                peers.hear(presence);
            }
        });
        let (peers, courier) = (self.clone(), courier.clone());
        tasks.spawn(async move {
            let mut newcomer = true;
            loop {
                courier.announce(&Presence { newcomer: std::mem::take(&mut newcomer), ..own.clone() }).await;
                sleep(peers.timing.beacon).await;
                peers.forget(|_, peer| peer.heard.elapsed() > peers.timing.beacon * MISSED);
            }
        });
        Ok(())
    }

    fn hear(&self, Presence { service, instance, address, leaving, .. }: Presence) {
        let Some(key) = Service::from_name(&service).map(|service| (service, instance)) else { return };
        // A goodbye that comes late must not remove the instance's next life.
        self.forget(|known, peer| *known == key && (peer.address == address) == leaving);
        if !leaving {
            self.known.send_if_modified(|known| known.insert(key, Peer { address, heard: Instant::now() }).is_none());
        }
    }

    fn forget(&self, gone: impl Fn(&(Service, String), &Peer) -> bool) {
        self.known.send_if_modified(|known| {
            let gone: Vec<_> = known.extract_if(.., |key, peer| gone(key, peer)).collect();
            gone.iter().for_each(|(_, peer)| self.links.forget(&peer.address));
            !gone.is_empty()
        });
    }

    /// How many instances of a service are known.
    pub fn count(&self, service: Service) -> usize {
        self.known.borrow().keys().filter(|(known, _)| *known == service).count()
    }

    /// The services of which no instance is known, the gateway aside.
    pub fn missing(&self) -> Vec<Service> {
        Service::ALL.into_iter().filter(|service| *service != Service::Gateway && self.count(*service) == 0).collect()
    }

    /// Ticks when an instance has come or gone.
    pub fn changes(&self) -> BoxStream<'static, ()> {
        futures::stream::unfold(self.known.subscribe(), async |mut known| {
            known.changed().await.ok().map(|()| ((), known))
        })
        .boxed()
    }

    /// An instance and the link to it. It waits a little for one that is starting.
    pub async fn find(&self, target: Target<'_>) -> Result<(String, Link), Status> {
        let (Target::Any(service) | Target::Instance(service, _)) = target;
        let fits = |(known, instance): &(Service, String)| match target {
            Target::Any(_) => *known == service,
            Target::Instance(_, wanted) => *known == service && instance == wanted,
        };
        let mut changes = self.known.subscribe();
        let Ok(Ok(known)) = timeout(self.timing.silence, changes.wait_for(|known| known.keys().any(fits))).await else {
            return Err(Failure::Unavailable.because(format_args!("The {service} service is not running. Try again.")));
        };
        let instances: Vec<_> = known.iter().filter(|(key, _)| fits(key)).collect();
        let ((_, instance), peer) = instances[self.turn.fetch_add(1, Ordering::Relaxed) % instances.len()];
        Ok((instance.clone(), self.links.to(&peer.address)?))
    }
}
