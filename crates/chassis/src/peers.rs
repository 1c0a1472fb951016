//! The instances that this one knows of, and choosing one of them for a call.

use std::cmp::Reverse;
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
use crate::{Service, Target, Timing};

/// How many announcements an instance may miss before it counts as gone.
const MISSED: u32 = 5;
const PROBE: Duration = Duration::from_secs(1);

type Known = BTreeMap<(Service, String), Peer>;

#[derive(Clone)]
pub struct Peers {
    known: watch::Sender<Known>,
    /// For each service, spreads calls over its replicas.
    round_robin: Arc<[AtomicUsize; Service::ALL.len()]>,
    pub(crate) links: Links,
    pub(crate) timing: Timing,
    /// What this instance announces as its `trouble`.
    pub(crate) trouble: watch::Sender<String>,
}

struct Peer {
    presence: Presence,
    heard: Instant,
    /// Whether it has failed a call since then.
    is_suspect: AtomicBool,
}

impl Peers {
    pub(crate) fn new(links: Links, timing: Timing) -> Self {
        Self {
            known: watch::Sender::default(),
            round_robin: Arc::default(),
            links,
            timing,
            trouble: watch::Sender::default(),
        }
    }

    /// Tells the others why the cluster is not ready, or with no text that this instance knows of no reason.
    pub fn report(&self, trouble: &str) {
        self.trouble.send_if_modified(|told| std::mem::replace(told, trouble.into()) != trouble);
    }

    /// What some instance has reported.
    pub fn trouble(&self) -> Option<String> {
        self.known.borrow().values().map(|peer| &peer.presence.trouble).find(|trouble| !trouble.is_empty()).cloned()
    }

    pub(crate) fn forget_silent(&self) {
        self.forget(|_, peer| peer.heard.elapsed() > self.timing.beacon * MISSED);
    }

    pub(crate) fn record(&self, presence: Presence) {
        // One that is disputing an id may not be serving.
        let is_serving = presence.since.is_some() && presence.rival.is_empty();
        let Some(service) = Service::from_name(&presence.service).filter(|_| is_serving) else { return };
        let key = (service, presence.instance.clone());
        // A notice of leaving that comes late must not remove the instance's next life.
        self.forget(|known, peer| *known == key && (peer.presence.life == presence.life) == presence.leaving);
        if !presence.leaving {
            let trouble = presence.trouble.clone();
            let peer = Peer { presence, heard: Instant::now(), is_suspect: AtomicBool::new(false) };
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
    pub fn suspect(&self, service: Service, instance: String) {
        if let Some(peer) = self.known.borrow().get(&(service, instance)) {
            peer.is_suspect.store(true, Ordering::Relaxed);
        }
    }

    /// The known instances of a service, annexes included.
    pub fn all(&self, service: Service) -> Vec<Presence> {
        let known = self.known.borrow();
        known.iter().filter(|((own, _), _)| *own == service).map(|(_, peer)| peer.presence.clone()).collect()
    }

    /// How many instances of a service are known, annexes aside.
    pub fn count(&self, service: Service) -> usize {
        matching(&self.known.borrow(), Target::Any(service)).count()
    }

    /// Whether an instance is known that could serve the target.
    pub fn knows(&self, target: Target<'_>) -> bool {
        matching(&self.known.borrow(), target).next().is_some()
    }

    /// What tells the target's instance from itself before a restart, if it is known.
    pub fn life(&self, target: Target<'_>) -> Option<String> {
        matching(&self.known.borrow(), target).next().map(|peer| peer.presence.life.clone())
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
        self.pick(&self.known.borrow(), target, |_| 0).map(|presence| presence.instance.clone())
    }

    /// An instance and the link to it. It waits a little for one that is starting.
    pub async fn find(&self, target: Target<'_>) -> Result<(String, Link), Status> {
        self.find_among(target, |_| 0).await
    }

    /// Likewise, but `choose` says which of a ranking to take, in place of the first.
    pub async fn find_among(
        &self,
        target: Target<'_>,
        choose: impl FnOnce(&[&str]) -> usize,
    ) -> Result<(String, Link), Status> {
        if !self.knows(target) {
            let mut changes = self.known.subscribe();
            _ = timeout(self.timing.retry_after, changes.wait_for(|known| matching(known, target).next().is_some()))
                .await;
        }
        let (known, service) = (self.known.borrow(), target.service());
        if matches!(target, Target::Any(Service::Orchestrator)) && matching(&known, target).count() > 1 {
            return Err(Failure::Unavailable.because("Several orchestrators run without --annex. Only the first may."));
        }
        let absent = || match target {
            Target::Instance(_, wanted) if matching(&known, Target::Any(service)).next().is_some() => {
                Failure::Unavailable.because(format_args!(
                    "The {service} service is not running with the {service}.redb that has this campaign, that of \
                     instance {wanted}. Try again; if that store is lost, the host must restore it."
                ))
            }
            _ => Failure::Unavailable.because(format_args!("The {service} service is not running. Try again.")),
        };
        let Presence { instance, address, tls, .. } = self.pick(&known, target, choose).ok_or_else(absent)?;
        if *tls != self.links.use_tls() {
            return Err(Failure::Unavailable.because(format_args!(
                "The {service} service and its caller differ on TLS. The host must give --cluster-ca to all or none."
            )));
        }
        Ok((instance.clone(), self.links.to(address)?.meant_for(instance)))
    }

    /// Whether an instance answers when it is asked, since one that has just died is still remembered for a while.
    pub async fn answers(&self, target: Target<'_>) -> bool {
        let check = async { HealthClient::new(self.find(target).await?.1).check(HealthCheckRequest::default()).await };
        matches!(timeout(PROBE, check).await, Ok(Ok(_)))
    }

    fn pick<'k>(
        &self,
        known: &'k Known,
        target: Target<'_>,
        choose: impl FnOnce(&[&str]) -> usize,
    ) -> Option<&'k Presence> {
        let healthy = matching(known, target).filter(|peer| !peer.is_suspect.load(Ordering::Relaxed));
        let mut instances: Vec<_> = healthy.map(|peer| &peer.presence).collect();
        let is_any_healthy = !instances.is_empty();
        if !is_any_healthy {
            instances.extend(matching(known, target).map(|peer| &peer.presence));
        }
        let at = match target {
            _ if instances.len() < 2 => 0,
            // Everybody picks the same substitute, so that only one has to load the campaigns.
            Target::Preferably(_, key) => choose(&rank(&mut instances, key)),
            // If all have failed they are tried in turn, since the first may be the one that has died.
            Target::Placed(_, key) if is_any_healthy => choose(&rank(&mut instances, key)),
            _ => self.round_robin[target.service() as usize].fetch_add(1, Ordering::Relaxed) % instances.len(),
        };
        instances.get(at).copied()
    }
}

/// Sorts instances by their rendezvous hash with a key, and gives their ids. One whose id is the key comes first.
fn rank<'k>(instances: &mut [&'k Presence], key: &str) -> Vec<&'k str> {
    instances.sort_by_cached_key(|Presence { instance, .. }| {
        let hash = blake3::Hasher::new().update(key.as_bytes()).update(instance.as_bytes()).finalize();
        Reverse((instance == key, *hash.as_bytes()))
    });
    instances.iter().map(|presence| presence.instance.as_str()).collect()
}

fn matching<'k>(known: &'k Known, target: Target<'_>) -> impl Iterator<Item = &'k Peer> {
    let is_match = move |((service, instance), peer): &(&(Service, String), &Peer)| match target {
        _ if *service != target.service() => false,
        Target::Instance(_, wanted) => instance == wanted,
        Target::Any(_) | Target::Placed(..) | Target::Preferably(..) => !peer.presence.annex,
    };
    known.iter().filter(is_match).map(|(_, peer)| peer)
}
