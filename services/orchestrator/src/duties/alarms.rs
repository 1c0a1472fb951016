//! Waking each campaign when its next deadline or reminder is due.

use std::collections::HashMap;

use daymarch_api::internal::CampaignRef;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::run_later;
use crate::Orchestrator;

/// By campaign id. Dropping the guard ends the task that is waiting.
#[derive(Default)]
pub struct Alarms(Mutex<HashMap<String, (Timestamp, DropGuard)>>);

/// Replaces the campaign's alarm.
pub fn set(cx: &Orchestrator, campaign: &CampaignRef, time: Option<Timestamp>) {
    let mut alarms = cx.alarms.0.lock();
    let Some(time) = time else { return drop(alarms.remove(&campaign.id)) };
    if alarms.get(&campaign.id).is_some_and(|(known, _)| *known == time) {
        return;
    }
    let (replaced, campaign) = (CancellationToken::new(), campaign.clone());
    alarms.insert(campaign.id.clone(), (time, replaced.clone().drop_guard()));
    cx.spawn(|cx| async move {
        if replaced.run_until_cancelled(cx.clock.sleep_until(time)).await.is_some() {
            cx.alarms.0.lock().retain(|id, (known, _)| *id != campaign.id || *known != time);
            run_later(&cx, campaign);
        }
    });
}
