//! Finding the other services: each instance announces itself on the bus.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::Presence;
use futures::StreamExt;
use futures::stream::BoxStream;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tonic::Status;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::grpc::{Link, Links};
use crate::{BusClient, Service, Settings, Target, Tasks, Timing};

/// How many announcements an instance may miss before it counts as gone.
const MISSED: u32 = 5;
const PROBE: Duration = Duration::from_secs(1);

type Known = BTreeMap<(Service, String), Peer>;

#[derive(Clone)]
pub struct Peers {
    known: watch::Sender<Known>,
    /// For each service, spreads calls over its replicas.
    turns: Arc<[AtomicUsize; Service::ALL.len()]>,
    links: Links,
    timing: Timing,
    /// What this instance announces as its `trouble`.
    trouble: watch::Sender<String>,
}

struct Peer {
    presence: Presence,
    heard: Instant,
    /// Whether it has failed a call since then.
    doubted: AtomicBool,
}

impl Peers {
    pub(crate) fn new(links: Links, &Settings { timing, .. }: &Settings) -> Self {
        Self {
            known: watch::Sender::default(),
            turns: Arc::default(),
            links,
            timing,
            trouble: watch::Sender::default(),
        }
    }

    /// Listens for the others, and announces this instance until the node leaves.
    pub(crate) async fn join(&self, own: Presence, bus: &BusClient, tasks: &Tasks) -> anyhow::Result<()> {
        let mut announcements = bus.listen::<Presence>().await?.take_until(tasks.leaving()).boxed();
        let (peers, answerer, answer) = (self.clone(), bus.clone(), own.clone());
        tasks.spawn(async move {
            while let Some(presence) = announcements.next().await {
                if presence.newcomer {
                    answerer.announce(&peers.troubled(&answer)).await;
                }
                peers.hear(presence);
            }
        });
        let (peers, bus, leaving) = (self.clone(), bus.clone(), tasks.leaving());
        tasks.spawn(async move {
            tokio::select! {
                biased;
                () = leaving => {}
                () = peers.beacon(own, &bus) => {}
            }
        });
        Ok(())
    }

    async fn beacon(&self, own: Presence, bus: &BusClient) {
        let (mut newcomer, mut trouble) = (true, self.trouble.subscribe());
        loop {
            bus.announce(&Presence { newcomer: std::mem::take(&mut newcomer), ..self.troubled(&own) }).await;
            _ = timeout(self.timing.beacon, trouble.changed()).await;
            self.forget(|_, peer| peer.heard.elapsed() > self.timing.beacon * MISSED);
        }
    }

    fn troubled(&self, own: &Presence) -> Presence {
        Presence { trouble: self.trouble.borrow().clone(), ..own.clone() }
    }

    /// Tells the others why the cluster is not ready, or with no text that this instance knows of no reason.
    pub fn report(&self, trouble: &str) {
        self.trouble.send_if_modified(|told| std::mem::replace(told, trouble.into()) != trouble);
    }

    /// What some instance has reported.
    pub fn trouble(&self) -> Option<String> {
        self.known.borrow().values().map(|peer| &peer.presence.trouble).find(|trouble| !trouble.is_empty()).cloned()
    }

    fn hear(&self, presence: Presence) {
        // One that is disputing an id may not be serving.
        let is_serving = presence.since.is_some() && presence.rival.is_empty();
        let Some(service) = Service::from_name(&presence.service).filter(|_| is_serving) else { return };
        let key = (service, presence.instance.clone());
        // A goodbye that comes late must not remove the instance's next life.
        self.forget(|known, peer| *known == key && (peer.presence.life == presence.life) == presence.leaving);
        if !presence.leaving {
            let trouble = presence.trouble.clone();
            let peer = Peer { presence, heard: Instant::now(), doubted: AtomicBool::new(false) };
            self.known
                .send_if_modified(|known| known.insert(key, peer).is_none_or(|old| old.presence.trouble != trouble));
        }
    }

    fn forget(&self, gone: impl Fn(&(Service, String), &Peer) -> bool) {
        self.known.send_if_modified(|known| {
            let gone: Vec<_> = known.extract_if(.., |key, peer| gone(key, peer)).collect();
            gone.iter().for_each(|(_, peer)| self.links.forget(&peer.presence.address));
            !gone.is_empty()
        });
    }

    /// Passes an instance over, where another will do, until it announces itself again.
    pub fn doubt(&self, service: Service, instance: String) {
        if let Some(peer) = self.known.borrow().get(&(service, instance)) {
            peer.doubted.store(true, Ordering::Relaxed);
        }
    }

    /// The known instances of a service, annexes included.
    pub fn all(&self, service: Service) -> Vec<Presence> {
        let known = self.known.borrow();
        known.iter().filter(|((own, _), _)| *own == service).map(|(_, peer)| peer.presence.clone()).collect()
    }

    /// How many instances of a service are known, annexes aside.
    pub fn count(&self, service: Service) -> usize {
        fitting(&self.known.borrow(), Target::Any(service)).count()
    }

    /// Whether an instance is known that could serve the target.
    pub fn knows(&self, target: Target<'_>) -> bool {
        fitting(&self.known.borrow(), target).next().is_some()
    }

    /// What tells the target's instance from itself before a restart, if it is known.
    pub fn life(&self, target: Target<'_>) -> Option<String> {
        fitting(&self.known.borrow(), target).next().map(|peer| peer.presence.life.clone())
    }

    /// The services of which no instance is known, the gateway aside.
    pub fn missing(&self) -> Vec<Service> {
        Service::ALL.into_iter().filter(|service| *service != Service::Gateway && self.count(*service) == 0).collect()
    }

    /// Ticks when an instance has come, gone or restarted, or reports another trouble.
    pub fn changes(&self) -> BoxStream<'static, ()> {
        futures::stream::unfold(self.known.subscribe(), async |mut known| {
            known.changed().await.ok().map(|()| ((), known))
        })
        .boxed()
    }

    /// The instance that [`find`](Self::find) would give now.
    pub fn choose(&self, target: Target<'_>) -> Option<String> {
        self.pick(&self.known.borrow(), target).map(|presence| presence.instance.clone())
    }

    /// An instance and the link to it. It waits a little for one that is starting.
    pub async fn find(&self, target: Target<'_>) -> Result<(String, Link), Status> {
        if !self.knows(target) {
            let mut changes = self.known.subscribe();
            _ = timeout(self.timing.silence, changes.wait_for(|known| fitting(known, target).next().is_some())).await;
        }
        let (known, service) = (self.known.borrow(), target.service());
        if matches!(target, Target::Any(Service::Orchestrator)) && fitting(&known, target).count() > 1 {
            return Err(Failure::Unavailable.because("Several orchestrators run without --annex. Only the first may."));
        }
        let absent = || match target {
            Target::Instance(_, wanted) if fitting(&known, Target::Any(service)).next().is_some() => {
                Failure::Unavailable.because(format_args!(
                    "The {service} service is not running with the {service}.redb that has this campaign, that of \
                     instance {wanted}. Try again; if that store is lost, the host must restore it."
                ))
            }
            _ => Failure::Unavailable.because(format_args!("The {service} service is not running. Try again.")),
        };
        let Presence { instance, address, .. } = self.pick(&known, target).ok_or_else(absent)?;
        Ok((instance.clone(), self.links.to(address)?.meant_for(instance)))
    }

    /// Whether an instance answers when it is asked, since one that has just died is still remembered for a while.
    pub async fn answers(&self, target: Target<'_>) -> bool {
        let check = async { HealthClient::new(self.find(target).await?.1).check(HealthCheckRequest::default()).await };
        matches!(timeout(PROBE, check).await, Ok(Ok(_)))
    }

    fn pick<'k>(&self, known: &'k Known, target: Target<'_>) -> Option<&'k Presence> {
        let is_sound = |peer: &&Peer| !peer.doubted.load(Ordering::Relaxed);
        let mut peers: Vec<_> = fitting(known, target).filter(is_sound).collect();
        if peers.is_empty() {
            peers.extend(fitting(known, target));
        }
        let mut instances = peers.into_iter().map(|peer| &peer.presence);
        match target {
            // Everybody picks the same stand-in, so that only one has to load the campaigns.
            Target::Preferably(_, wanted) => instances.max_by_key(|Presence { instance, .. }| {
                let rank = blake3::Hasher::new().update(wanted.as_bytes()).update(instance.as_bytes()).finalize();
                (instance == wanted, *rank.as_bytes())
            }),
            _ => {
                let turn = self.turns[target.service() as usize].fetch_add(1, Ordering::Relaxed);
                instances.nth(turn.checked_rem(instances.len())?)
            }
        }
    }
}

fn fitting<'k>(known: &'k Known, target: Target<'_>) -> impl Iterator<Item = &'k Peer> {
    let fits = move |((service, instance), peer): &(&(Service, String), &Peer)| match target {
        _ if *service != target.service() => false,
        Target::Instance(_, wanted) => instance == wanted,
        Target::Any(_) | Target::Preferably(..) => !peer.presence.annex,
    };
    known.iter().filter(fits).map(|(_, peer)| peer)
}
