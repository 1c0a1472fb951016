//! Setting and moving a campaign's deadlines and its reminder.

use daymarch_api::time;
use jiff::Timestamp;

use super::deadline::{Awaited, Deadline, after};
use super::notification::Notification;
use super::{Campaign, Sender, petitions};

/// Starts the schedule that has just been set.
pub fn start_schedule(campaign: &mut Campaign) {
    let now = campaign.now();
    campaign.config.scheduled = Some(time::stamp(now));
    note_go(campaign);
    reschedule(campaign, Awaited::Orders, campaign.settings().first_deadline(now));
}

/// Notes whose go the deadline is for.
pub fn note_go(campaign: &mut Campaign) {
    campaign.progress.go = campaign.agenda().go().unwrap_or_default().into();
}

/// Gives a turn or a go that begins now its deadline.
pub fn start_go(campaign: &mut Campaign) {
    note_go(campaign);
    campaign.progress.excused = false;
    start_waiting(campaign, Awaited::Orders);
}

/// In sequence, starts the next go if it has come. The go never moves back: a seat that is filled after its faction's
/// go waits for the next turn.
pub fn follow_go(campaign: &mut Campaign) {
    let has_moved = |campaign: &Campaign| campaign.agenda().go().is_some_and(|go| go != campaign.progress.go);
    if !has_moved(campaign) {
        return;
    }
    let current = campaign.roster().players().position(|seat| seat.faction == campaign.progress.go).unwrap_or(0);
    let passed = campaign.roster().players().take(current).map(|seat| seat.id.clone());
    let passed: Vec<_> = passed.filter(|seat| !campaign.progress.ready.contains(seat)).collect();
    campaign.progress.ready.extend(passed);
    if has_moved(campaign) {
        start_go(campaign);
        campaign.notifications.push(Notification::GoBegun);
    }
}

/// Gives what is awaited from now on the time that the settings allow it.
pub fn start_waiting(campaign: &mut Campaign, awaited: Awaited) {
    let (settings, now) = (campaign.settings(), campaign.now());
    set_deadline(campaign, awaited, settings.deadline(awaited, now).map(|due| Deadline::scheduled(due, now)));
}

/// Applies settings that have changed, unless the game master has extended the deadline.
pub fn reschedule(campaign: &mut Campaign, awaited: Awaited, due: Option<Timestamp>) {
    let now = campaign.now();
    let extension = awaited.deadline(&campaign.progress).filter(|deadline| deadline.is_extension(now));
    set_deadline(campaign, awaited, extension.or(due.map(|due| Deadline::scheduled(due, now))));
}

/// After a time in which players could not count on the deadline, leaves them at least the grace.
pub fn renew_deadlines(campaign: &mut Campaign) {
    let (settings, now) = (campaign.settings(), campaign.now());
    for awaited in Awaited::ALL {
        let fresh = settings.deadline(awaited, now);
        let renewed = match awaited.deadline(&campaign.progress) {
            Some(deadline) if deadline.due > now => Some(deadline.no_sooner_than(after(now, settings.grace))),
            Some(passed) => fresh.map(|due| passed.moved(due, now)),
            None => fresh.filter(|_| awaited == Awaited::Orders).map(|due| Deadline::scheduled(due, now)),
        };
        set_deadline(campaign, awaited, renewed);
    }
}

/// Corrects what was set by a clock that does not agree with this one.
pub fn retime(campaign: &mut Campaign) {
    let (settings, now) = (campaign.settings(), campaign.now());
    for awaited in Awaited::ALL {
        let Some(old) = awaited.deadline(&campaign.progress).filter(|old| old.is_mistimed(now)) else { continue };
        let new = old.corrected(now, settings.grace, settings.deadline(awaited, now));
        set_deadline(campaign, awaited, Some(new));
        if new.due != old.due {
            campaign.progress.excused = true;
            let detail = format!("The clock has changed. The deadline of {} moves to {:.0}.", old.due, new.due);
            campaign.record_audited(&Sender::server(), "clock", detail);
        }
    }
    set_reminder(campaign);
}

pub fn set_deadline(campaign: &mut Campaign, awaited: Awaited, deadline: Option<Deadline>) {
    awaited.store(&mut campaign.progress, deadline);
    if awaited == Awaited::Orders {
        set_reminder(campaign);
    }
}

pub fn set_reminder(campaign: &mut Campaign) {
    let (notice, now) = (campaign.settings().reminder, campaign.now());
    let deadline = campaign.progress.deadline.filter(|_| !notice.is_zero()).map(time::instant);
    let reminder = deadline.map(|deadline| after(deadline, -notice)).filter(|reminder| *reminder > now);
    (campaign.progress.reminder, campaign.progress.reminded) = (reminder.map(time::stamp), None);
}

pub fn remind(campaign: &mut Campaign, deadline: Timestamp) {
    (campaign.progress.reminder, campaign.progress.reminded) = (None, Some(time::stamp(campaign.now())));
    let (turn, open_petitions) = (campaign.progress.turn, petitions::count_open(&campaign.progress, ""));
    campaign.notifications.push(Notification::DeadlineNear { turn, deadline, open_petitions });
}
