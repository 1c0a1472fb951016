//! A hook's queue: which notice goes next, when one is tried again, and when it is given up.

use daymarch_api::internal::hook::Pause;
use daymarch_api::internal::{Hook, Notice};
use daymarch_api::time::{instant, stamp};
use daymarch_api::v1::WebhookDelivery;
use jiff::{SignedDuration, Timestamp};

use super::http::{CallFailure, Demand};
use crate::campaign::deadline::{after, is_yet_to_come};
use crate::campaign::schedule::WEEK;

/// The wait after each failure. A notice that fails once more is given up.
const BACKOFF: [SignedDuration; 7] = [
    SignedDuration::from_secs(10),
    SignedDuration::from_mins(1),
    SignedDuration::from_mins(5),
    SignedDuration::from_mins(30),
    SignedDuration::from_hours(2),
    SignedDuration::from_hours(6),
    SignedDuration::from_hours(12),
];
/// Beyond this, the oldest notice is given up.
const LONGEST_QUEUE: usize = 100;
/// However long a receiver asks for.
const LONGEST_PAUSE: SignedDuration = WEEK;

/// A hook that is switched off has room for none.
pub fn push(hook: &mut Hook, notice: Notice) {
    hook.queue.push(notice);
    if hook.switched_off || hook.queue.len() > LONGEST_QUEUE {
        hook.queue.remove(0);
        hook.given_up += 1;
    }
}

/// When a notice may be tried. If that is further off than its wait is long, the clock has been set back.
fn due(notice: &Notice, now: Timestamp) -> Timestamp {
    let wait = (notice.failures as usize).checked_sub(1).and_then(|last| BACKOFF.get(last));
    let due = instant(notice.due.unwrap_or_default());
    if due > after(now, wait.copied().unwrap_or_default()) { now } else { due.max(now) }
}

/// The end of the pause that the receiver has asked for, unless it is over or was timed by a wrong clock.
pub fn paused_until(hook: &Hook, now: Timestamp) -> Option<Timestamp> {
    let Pause { since, until } = hook.pause?;
    Some(instant(until?)).filter(|until| *until > now && !is_yet_to_come(instant(since.unwrap_or_default()), now))
}

/// The notice to try next, and when. One that is waiting to be tried again does not keep fresh ones waiting.
pub fn next(hook: &Hook, now: Timestamp) -> Option<(&Notice, Timestamp)> {
    let earliest = paused_until(hook, now).unwrap_or(now);
    hook.queue.iter().map(|notice| (notice, due(notice, now).max(earliest))).min_by_key(|(_, due)| *due)
}

pub fn has_expired(notice: &Notice, now: Timestamp) -> bool {
    notice.expires.is_some_and(|expires| instant(expires) <= now)
}

pub fn give_up(hook: &mut Hook, id: &str) {
    hook.given_up += hook.queue.extract_if(.., |notice| notice.id == id).count() as u32;
}

/// Records a try at a notice, which for a test is in no queue, and does as the receiver demands.
pub fn record_attempt(hook: &mut Hook, tried: &Notice, outcome: Result<(), CallFailure>, now: Timestamp) {
    let Err(CallFailure { reason, demand }) = outcome else {
        hook.queue.retain(|notice| notice.id != tried.id);
        (hook.switched_off, hook.last_delivery) = (false, Some(delivery(tried, String::new(), now)));
        return;
    };
    hook.last_delivery = Some(delivery(tried, reason, now));
    if let Some(notice) = hook.queue.iter_mut().find(|notice| notice.id == tried.id)
        && let Some(wait) = BACKOFF.get(notice.failures as usize)
    {
        notice.failures += 1;
        notice.due = Some(stamp(after(now, *wait)));
    } else {
        give_up(hook, &tried.id);
    }
    match demand {
        Some(Demand::Stop) => {
            hook.switched_off = true;
            hook.given_up += std::mem::take(&mut hook.queue).len() as u32;
        }
        Some(Demand::Wait(wait)) => {
            // Stored times are whole seconds, and this one must not come early.
            let until = after(now, wait.clamp(SignedDuration::ZERO, LONGEST_PAUSE) + SignedDuration::from_millis(999));
            hook.pause = Some(Pause { since: Some(stamp(now)), until: Some(stamp(until)) });
        }
        None => {}
    }
}

pub fn delivery(notice: &Notice, error: String, now: Timestamp) -> WebhookDelivery {
    WebhookDelivery { time: Some(stamp(now)), topic: notice.topic, error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_gives_up_its_oldest() {
        let mut hook = Hook::default();
        for number in 0..LONGEST_QUEUE + 2 {
            push(&mut hook, Notice { id: number.to_string(), ..Notice::default() });
        }
        assert_eq!((hook.queue.len(), hook.given_up, hook.queue[0].id.as_str()), (LONGEST_QUEUE, 2, "2"));
    }
}
