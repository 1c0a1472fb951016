//! Events as news: without what is routine, and with like events in one sentence.

use std::collections::BTreeMap;

use daymarch_api::v1::event::Fold;
use daymarch_api::v1::{Event, EventKind};
use daymarch_engine::Reason;
use daymarch_formats::english::abridged;

/// The most places or units that one sentence names.
const MOST_NAMED: usize = 30;

/// A sentence for each event. One that is routine has none, and nor has one that an earlier sentence tells of.
pub fn sentences(events: &[&Event]) -> Vec<Option<String>> {
    let mut items = BTreeMap::<_, Vec<_>>::new();
    for Fold { before, item, after } in events.iter().filter_map(|event| event.fold.as_ref()) {
        items.entry((before, after)).or_default().push(item);
    }
    let sentences = events.iter().map(|event| match &event.fold {
        Some(Fold { before, after, .. }) => {
            items.remove(&(before, after)).map(|items| format!("{before}{}{after}", abridged(&items, MOST_NAMED)))
        }
        None => (!event.routine).then(|| event.message.clone()),
    });
    sentences.collect()
}

/// How a unit got where it is, if the event is a move of the faction's own.
pub fn means(event: &Event) -> Option<&'static str> {
    match event.kind() {
        EventKind::Marched => Some("moves"),
        EventKind::Retreated => Some("retreats"),
        EventKind::Landed => Some("lands"),
        EventKind::Airlifted => Some("is flown"),
        EventKind::Airdropped => Some("is dropped"),
        EventKind::Teleported => Some("is sent"),
        _ => None,
    }
}

/// Whether a turn's verdicts, moves, battles and dice leave the event untold.
pub fn is_untold(event: &Event) -> bool {
    let cause = Reason::from_code(&event.reason);
    match event.kind() {
        EventKind::Rolled | EventKind::Battle | EventKind::TurnEnded => false,
        EventKind::Losses => cause != Some(Reason::Battle),
        EventKind::Notice => {
            matches!(cause, Some(Reason::CutOff | Reason::Blockaded | Reason::Beached | Reason::IdTaken))
        }
        _ => means(event).is_none(),
    }
}
