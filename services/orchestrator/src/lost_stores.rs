//! Noticing that an instance has lost its folder, as with a volume that is not mounted.
//!
//! To itself that looks like a first start. The home orchestrator can tell, by comparing its directory with the
//! instances that run and the logs that they have.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use daymarch_api::v1::list_instances_response::Instance;
use daymarch_api::{Failure, disagreement};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Service, Target};
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::time::timeout;
use tonic::Status;

use crate::error::Error;
use crate::tables::{LISTINGS, UNLISTED};
use crate::{Orchestrator, directory};

#[derive(Default)]
pub struct LostStores {
    findings: Mutex<Findings>,
    /// Held during a check.
    checking: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Findings {
    /// The lives of the maps that have listed their logs.
    asked: HashSet<String>,
    /// The ids of the campaigns that a map has, and that this orchestrator has never heard of.
    orphans: HashSet<String>,
    /// Whether there are such, and it has heard of no others.
    is_home_lost: bool,
    /// The instances that have run while none of their kind was missing, and so stand in for none.
    added: HashSet<String>,
    /// By id, the instances whose place an empty one seems to have taken.
    lost: BTreeMap<String, Service>,
}

fn loss(service: Service, instance: &str) -> Status {
    Failure::Unavailable.because(format_args!(
        "The {service} service is not running with the {service}.redb that has this campaign, that of instance \
         {instance}, and one has started with an empty store. The host must stop that one, and give it its old \
         folder or restore a backup. If the store is lost for good, the host can delete its campaigns."
    ))
}

fn loss_of_home() -> Status {
    Failure::Unavailable.because(
        "The orchestrator has started with an empty orchestrator.redb, but map.redb has campaigns. The host must stop \
         it, and give it its old folder or restore a backup. To start without those campaigns, move map.redb and \
         map.id away too.",
    )
}

impl LostStores {
    pub fn loss_of(&self, instance: &str) -> Option<Status> {
        self.findings.lock().lost.get(instance).map(|service| loss(*service, instance))
    }

    /// Refuses every call, if this orchestrator has none of the campaigns that it should.
    pub fn expect_own_folder(&self) -> Result<(), Status> {
        if self.findings.lock().is_home_lost { Err(loss_of_home()) } else { Ok(()) }
    }

    /// Why the cluster is not ready.
    fn trouble(&self) -> Option<Status> {
        let findings = self.findings.lock();
        match findings.lost.first_key_value() {
            Some((instance, service)) => Some(loss(*service, instance)),
            None if findings.is_home_lost => Some(loss_of_home()),
            None if findings.asked.is_empty() => {
                Some(Failure::Unavailable.because("The map service is not running. Try again."))
            }
            None => None,
        }
    }
}

/// Checks whenever an instance has come or gone, and for as long as there is trouble.
pub async fn watch(cx: Orchestrator, beacon: Duration) {
    let (mut changes, mut logged) = (cx.peers.changes(), String::new());
    loop {
        let trouble = check(&cx).await.err().map(|error| error.message().to_owned()).unwrap_or_default();
        cx.peers.report(&trouble);
        if trouble.is_empty() {
            changes.next().await;
        } else {
            if trouble != logged && !cx.lost_stores.findings.lock().asked.is_empty() {
                tracing::error!("{trouble}");
            }
            _ = timeout(beacon, changes.next()).await;
        }
        logged = trouble;
    }
}

/// Fails if some instance seems to have lost its folder. A campaign that was made then could be stranded.
pub async fn check(cx: &Orchestrator) -> Result<(), Status> {
    let _alone = cx.lost_stores.checking.lock().await;
    for map in cx.peers.all(Service::Map) {
        if !cx.lost_stores.findings.lock().asked.contains(&map.life)
            && let Ok(logs) = cx.log().campaigns_of(&map.instance).await
        {
            note_logs(cx, map.life, logs).await?;
        }
    }
    let (instances, mut lost) = (directory::instances(cx).await?, BTreeMap::new());
    for service in [Service::Map, Service::Orchestrator] {
        let others = instances.iter().filter(|one| one.service == service.name() && !one.home);
        lost.extend(replaced(cx, service, others).await.into_iter().map(|id| (id, service)));
    }
    cx.lost_stores.findings.lock().lost = lost;
    cx.lost_stores.trouble().map_or(Ok(()), Err)
}

/// The ids of the instances that have campaigns and do not answer, if a new one has started with none.
async fn replaced(cx: &Orchestrator, service: Service, instances: impl Iterator<Item = &Instance>) -> Vec<String> {
    let (empty, keepers): (Vec<_>, Vec<_>) = instances.partition(|one| one.campaigns.is_empty());
    let mut silent = Vec::new();
    if empty.iter().any(|one| !cx.lost_stores.findings.lock().added.contains(&one.id)) {
        for Instance { id, address, .. } in &keepers {
            if address.is_empty() || !cx.peers.answers(Target::Instance(service, id)).await {
                silent.push(id.clone());
            }
        }
    }
    if silent.is_empty() {
        cx.lost_stores.findings.lock().added.extend(empty.into_iter().chain(keepers).map(|one| one.id.clone()));
    }
    silent
}

async fn note_logs(cx: &Orchestrator, map_life: String, logs: Vec<String>) -> Result<(), Status> {
    let read = cx.store.read(move |rows| {
        let mut orphans = Vec::new();
        for id in logs {
            if rows.get(&LISTINGS, &Key::of(&id))?.is_none() && rows.get(&UNLISTED, &Key::of(&id))?.is_none() {
                orphans.push(id);
            }
        }
        Ok((orphans, rows.page(&LISTINGS, &Key::default(), &Key::default(), 1)?.is_empty()))
    });
    let (orphans, has_heard_of_none) = read.await?;
    if !orphans.is_empty() {
        tracing::error!(campaigns = orphans.len(), "map.redb has campaigns that orchestrator.redb has no record of");
    }
    let mut findings = cx.lost_stores.findings.lock();
    // A map that has been given an empty folder in turn no longer speaks against this one.
    let running: HashSet<_> = cx.peers.all(Service::Map).into_iter().map(|map| map.life).collect();
    findings.is_home_lost &= !findings.asked.is_disjoint(&running);
    findings.is_home_lost |= has_heard_of_none && !orphans.is_empty();
    findings.orphans.extend(orphans);
    findings.asked.insert(map_life);
    Ok(())
}

/// The error for a token of no known campaign. It is called revoked only if no map knows better.
pub async fn unknown_token(cx: &Orchestrator, campaign_id: Option<&str>) -> Status {
    if !cx.is_annex() && cx.lost_stores.findings.lock().asked.is_empty() {
        let checked = async { cx.peers.find(Target::Any(Service::Map)).await.and(check(cx).await) };
        if let Err(error) = checked.await {
            return error;
        }
    }
    match campaign_id.is_some_and(|id| cx.lost_stores.findings.lock().orphans.contains(id)) {
        true => disagreement("map.redb has it, and orchestrator.redb does not"),
        false => Error::UnknownToken.into(),
    }
}
