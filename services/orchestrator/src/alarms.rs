//! Waking each campaign at its next deadline, and knowing when the server has been away.

use std::collections::HashMap;
use std::time::Duration;

use daymarch_api::internal::{CampaignRef, Pulse};
use daymarch_api::time;
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Clock, Service, Store, Target, Tasks};
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};
use tonic::Status;

use crate::Orchestrator;
use crate::store::PULSE;

const PULSE_EVERY: Duration = Duration::from_secs(60);
/// A server that was away, or is late, for longer than this has had an outage.
const OUTAGE: SignedDuration = SignedDuration::from_mins(5);

pub struct Alarms {
    /// By campaign. Dropping the guard ends the task that is waiting.
    set: Mutex<HashMap<String, (Timestamp, DropGuard)>>,
    start: Return,
    /// By campaign, for those that have moved here.
    arrivals: Mutex<HashMap<String, Return>>,
}

/// The end of a time in which nobody served a campaign.
struct Return {
    time: Timestamp,
    was_long_away: bool,
}

impl Return {
    fn at(time: Timestamp, left: Option<Timestamp>) -> Self {
        Self { time, was_long_away: left.is_some_and(|left| time.duration_since(left) > OUTAGE) }
    }

    fn is_too_late_for(&self, deadline: Timestamp, grace: SignedDuration) -> bool {
        let served = deadline.duration_since(self.time);
        served.is_negative() || self.was_long_away && served.as_secs() + 1 < grace.as_secs()
    }
}

impl Alarms {
    pub async fn start(store: &Store, clock: &Clock, tasks: &Tasks) -> Result<Self, Status> {
        let (started, last) = (clock.now(), store.read(|rows| rows.get(&PULSE, &Key::default())).await?);
        let start = Return::at(started, last.and_then(|pulse| pulse.time).map(time::instant));
        // One that is missed only makes the next start more careful.
        _ = beat(store, clock).await;
        let (store, clock) = (store.clone(), clock.clone());
        tasks.spawn(async move {
            loop {
                tokio::time::sleep(PULSE_EVERY).await;
                _ = beat(&store, &clock).await;
            }
        });
        Ok(Self { set: Mutex::default(), start, arrivals: Mutex::default() })
    }

    /// `left` is when its old orchestrator gave it up.
    pub fn note_arrival(&self, campaign: &CampaignRef, left: Option<Timestamp>, now: Timestamp) {
        self.arrivals.lock().insert(campaign.id.clone(), Return::at(now, left));
    }
}

async fn beat(store: &Store, clock: &Clock) -> Result<(), Status> {
    let pulse = Pulse { time: Some(time::stamp(clock.now())) };
    store.write(move |rows| rows.put(&PULSE, &Key::default(), &pulse)).await
}

impl Orchestrator {
    /// Replaces the campaign's alarm.
    pub fn wake_at(&self, campaign: &CampaignRef, time: Option<Timestamp>) {
        let mut set = self.alarms.set.lock();
        let Some(time) = time else { return drop(set.remove(&campaign.id)) };
        if set.get(&campaign.id).is_some_and(|(known, _)| *known == time) {
            return;
        }
        let (replaced, orchestrator, campaign) = (CancellationToken::new(), self.clone(), campaign.clone());
        set.insert(campaign.id.clone(), (time, replaced.clone().drop_guard()));
        self.tasks.spawn(async move {
            if replaced.run_until_cancelled(orchestrator.clock.sleep_until(time)).await.is_some() {
                orchestrator.alarms.set.lock().retain(|id, (known, _)| *id != campaign.id || *known != time);
                orchestrator.resume(campaign);
            }
        });
    }

    /// Whether players may have been kept from meeting a deadline that has now passed.
    pub fn was_out(&self, campaign: &CampaignRef, deadline: Timestamp, grace: SignedDuration) -> bool {
        let is_too_late = |back: &Return| back.is_too_late_for(deadline, grace);
        is_too_late(&self.alarms.start)
            || self.alarms.arrivals.lock().get(&campaign.id).is_some_and(is_too_late)
            || self.clock.now().duration_since(deadline) > OUTAGE
            || self.store.has_failed_within(OUTAGE.min(grace).unsigned_abs())
            || Service::ALL.into_iter().any(|service| !self.peers.knows(Target::of(service, campaign)))
            || !self.peers.knows(Target::HOME)
    }
}
