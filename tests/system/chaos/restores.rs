//! Backups, and restores in which each store is from the backup or from now, as chance has it.

use std::collections::BTreeMap;
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::v1::CampaignState;
use daymarch_chassis::Service;
use fastrand::Rng;
use tokio::time::sleep;

use crate::rig::{Api, Embedded};

/// Outlasts every message that is still on its way, and every call that is still being repeated.
const QUIET: Duration = Duration::from_secs(2);

/// A set's number, and one of its services.
type Instance = (usize, Service);

pub const RECORDS: [Instance; 4] =
    [(0, Service::Orchestrator), (0, Service::Map), (1, Service::Orchestrator), (1, Service::Map)];
const DERIVED: [Instance; 5] = [
    (0, Service::Movement),
    (0, Service::Transport),
    (0, Service::Combat),
    (0, Service::Reporting),
    (1, Service::Reporting),
];

/// Every store, as it was at one moment.
pub struct Backup(BTreeMap<Instance, Vec<u8>>);

pub async fn stop(sets: &mut [Embedded; 2], instances: &[Instance]) {
    for (set, service) in instances {
        sets[*set].stop(*service).await;
    }
    sleep(QUIET).await;
}

pub async fn resume(sets: &mut [Embedded; 2], instances: &[Instance]) {
    for (set, service) in instances {
        sets[*set].insist_on(*service).await;
    }
}

impl Backup {
    pub async fn take(sets: &mut [Embedded; 2]) -> Self {
        let all = [&RECORDS[..], &DERIVED].concat();
        stop(sets, &all).await;
        let files = all.iter().map(|&(set, service)| ((set, service), sets[set].store(service))).collect();
        resume(sets, &all).await;
        Self(files)
    }

    /// Restarts the records, with these of them from the backup. Each derived store is put back, or stays as it is
    /// with its service running.
    async fn put_back(&self, sets: &mut [Embedded; 2], records: &[Instance], chance: &mut Rng) {
        let derived: Vec<_> = DERIVED.into_iter().filter(|_| chance.u8(..3) == 0).collect();
        let stopped = [&RECORDS[..], &derived].concat();
        stop(sets, &stopped).await;
        for &(set, service) in records.iter().chain(&derived) {
            sets[set].put_store(service, &self.0[&(set, service)]);
        }
        resume(sets, &stopped).await;
    }

    /// The campaign is then as it was at the backup.
    pub async fn restore(&self, sets: &mut [Embedded; 2], chance: &mut Rng) {
        self.put_back(sets, &RECORDS, chance).await;
    }

    /// Puts back only some of the records, and then undoes that. Says whether the campaign was refused meanwhile.
    pub async fn mix(&self, sets: &mut [Embedded; 2], chance: &mut Rng) -> bool {
        let now = Self::take(sets).await;
        let count = chance.usize(1..RECORDS.len());
        self.put_back(sets, &chance.choose_multiple(RECORDS, count), chance).await;
        sleep(QUIET).await;
        let is_refused = is_refused_or_whole(&sets[0].host(), false).await;
        now.restore(sets, chance).await;
        is_refused
    }
}

/// Whatever is served is of one history: its orders give its hashes, and every service shows its open turn.
pub async fn is_refused_or_whole(host: &Api, may_be_midway: bool) -> bool {
    let status = match host.status().await {
        Ok(status) => status,
        Err(error) => return Failure::StoresDisagree.is(&error),
    };
    let turns = [host.view(None).await.map(|view| view.turn), host.snapshot(None).await.map(|snapshot| snapshot.turn)];
    // The map publishes a turn that is being resolved before the orchestrator has recorded that.
    let open = status.turn..=status.turn + u32::from(may_be_midway && status.state() == CampaignState::Resolving);
    for turn in turns {
        let is_whole = turn.as_ref().map_or_else(|error| Failure::Unavailable.is(error), |turn| open.contains(turn));
        assert!(is_whole, "{turn:?}, with {open:?} open");
    }
    let verified = host.verify().await;
    assert!(verified.as_ref().map_or_else(|error| Failure::Unavailable.is(error), |all| all.verified), "{verified:?}");
    false
}
