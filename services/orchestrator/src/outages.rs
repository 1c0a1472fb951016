//! Knowing when the server has been away or its clock has jumped, so that no player is blamed for it.

use std::collections::HashMap;
use std::time::Duration;

use daymarch_api::internal::{CampaignRef, Heartbeat};
use daymarch_api::time;
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Clock, Reading, Service, Store, Target, Tasks};
use jiff::{SignedDuration, Timestamp};
use parking_lot::{Mutex, MutexGuard};
use tonic::Status;

use crate::Orchestrator;
use crate::tables::HEARTBEAT;

const HEARTBEAT_EVERY: Duration = Duration::from_secs(60);
/// A server that was away, or is late, for longer than this has had an outage.
const OUTAGE: SignedDuration = SignedDuration::from_mins(5);

pub struct Outages(Mutex<Returns>);

/// They hold until the clock jumps, which is a return of its own.
struct Returns {
    as_of: Reading,
    server: Return,
    /// By campaign, for those that have moved here.
    arrivals: HashMap<String, Return>,
}

impl Returns {
    fn new(as_of: Reading, was_long_away: bool) -> Self {
        Self { as_of, server: Return { time: as_of.time, was_long_away }, arrivals: HashMap::new() }
    }
}

/// The end of a time in which nobody served a campaign.
struct Return {
    time: Timestamp,
    was_long_away: bool,
}

impl Return {
    fn is_too_late_for(&self, deadline: Timestamp, grace: SignedDuration) -> bool {
        let served = deadline.duration_since(self.time);
        served.is_negative() || self.was_long_away && served.as_secs() + 1 < grace.as_secs()
    }
}

fn was_long_away(left: Option<Timestamp>, now: Timestamp) -> bool {
    left.is_some_and(|left| now.duration_since(left) > OUTAGE)
}

impl Outages {
    pub async fn start(store: &Store, clock: &Clock, tasks: &Tasks) -> Result<Self, Status> {
        let (started, last) = (clock.read(), store.read(|rows| rows.get(&HEARTBEAT, &Key::default())).await?);
        let left = last.and_then(|heartbeat| heartbeat.time).map(time::instant);
        // One that is missed only makes the next start more careful.
        _ = beat(store, clock).await;
        let (store, clock) = (store.clone(), clock.clone());
        tasks.spawn(async move {
            loop {
                tokio::time::sleep(HEARTBEAT_EVERY).await;
                _ = beat(&store, &clock).await;
            }
        });
        Ok(Self(Mutex::new(Returns::new(started, was_long_away(left, started.time)))))
    }

    /// `left` is when its old orchestrator gave it up.
    pub fn note_arrival(&self, campaign: &CampaignRef, left: Option<Timestamp>, now: Reading) {
        let back = Return { time: now.time, was_long_away: was_long_away(left, now.time) };
        self.returns(now).arrivals.insert(campaign.id.clone(), back);
    }

    pub fn note_time(&self, now: Reading) {
        drop(self.returns(now));
    }

    /// To the players, the time that a clock jumps over is time in which the server was away.
    fn returns(&self, now: Reading) -> MutexGuard<'_, Returns> {
        let mut returns = self.0.lock();
        if let Some(jump) = now.jump_since(returns.as_of) {
            *returns = Returns::new(now, jump.is_positive());
        }
        returns
    }
}

async fn beat(store: &Store, clock: &Clock) -> Result<(), Status> {
    let heartbeat = Heartbeat { time: Some(time::stamp(clock.now())) };
    store.write(move |rows| rows.put(&HEARTBEAT, &Key::default(), &heartbeat)).await
}

/// Whether players may have been kept from meeting a deadline that has now passed.
pub fn excuses(cx: &Orchestrator, campaign: &CampaignRef, deadline: Timestamp, grace: SignedDuration) -> bool {
    let (now, is_too_late) = (cx.clock.read(), |back: &Return| back.is_too_late_for(deadline, grace));
    let returns = cx.outages.returns(now);
    is_too_late(&returns.server)
        || returns.arrivals.get(&campaign.id).is_some_and(is_too_late)
        || now.time.duration_since(deadline) > OUTAGE
        || cx.store.has_failed_within(OUTAGE.min(grace).unsigned_abs())
        || Service::ALL.into_iter().any(|service| !cx.peers.knows(Target::of(service, campaign)))
        || !cx.peers.knows(Target::HOME)
}
