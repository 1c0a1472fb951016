//! A hook's queue: which notice goes next, when one is tried again, and when it is given up.

use daymarch_api::internal::{Hook, Notice};
use daymarch_api::time::{instant, stamp};
use daymarch_api::v1::WebhookDelivery;
use jiff::{SignedDuration, Timestamp};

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

pub fn push(hook: &mut Hook, notice: Notice) {
    hook.queue.push(notice);
    if hook.queue.len() > LONGEST_QUEUE {
        hook.queue.remove(0);
        hook.given_up += 1;
    }
}

pub fn due(notice: &Notice) -> Timestamp {
    instant(notice.due.unwrap_or_default())
}

/// A notice that is waiting to be tried again does not keep fresh ones waiting.
pub fn next(hook: &Hook) -> Option<&Notice> {
    hook.queue.iter().min_by_key(|notice| due(notice))
}

pub fn has_expired(notice: &Notice, now: Timestamp) -> bool {
    notice.expires.is_some_and(|expires| instant(expires) <= now)
}

pub fn give_up(hook: &mut Hook, id: &str) {
    hook.given_up += hook.queue.extract_if(.., |notice| notice.id == id).count() as u32;
}

/// Records a try at a notice.
pub fn settle(hook: &mut Hook, id: &str, delivery: WebhookDelivery) {
    if delivery.error.is_empty() {
        hook.queue.retain(|notice| notice.id != id);
    } else if let Some(notice) = hook.queue.iter_mut().find(|notice| notice.id == id)
        && let Some(wait) = BACKOFF.get(notice.failures as usize)
    {
        notice.failures += 1;
        notice.due = Some(stamp(instant(delivery.time.unwrap_or_default()) + *wait));
    } else {
        give_up(hook, id);
    }
    hook.last_delivery = Some(delivery);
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
        assert_eq!((hook.queue.len(), hook.given_up, next(&hook).unwrap().id.as_str()), (LONGEST_QUEUE, 2, "2"));
    }
}
