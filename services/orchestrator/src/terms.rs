//! A campaign's settings: checking them, changing them, and what they are by default.

use daymarch_api::internal::Charter;
use daymarch_api::v1::{Fallback, Settings, Victory};
use daymarch_api::{Failure, time};
use jiff::{SignedDuration, Timestamp};
use tonic::Status;

use crate::schedule::Schedule;

/// No setting is a longer time than this.
pub const LONGEST: SignedDuration = SignedDuration::from_hours(366 * 24);
const HOUR: SignedDuration = SignedDuration::from_hours(1);
const LONGEST_SCHEDULE: usize = 256;
const MOST_KEY_PLACES: usize = 1000;

/// The settings, with the defaults filled in.
pub struct Terms {
    schedule: Option<Schedule>,
    origin: Timestamp,
    answer_within: Option<SignedDuration>,
    pub grace: SignedDuration,
    pub reminder: SignedDuration,
    pub fallback: Fallback,
    pub fallback_after: u32,
    pub hold_above: u32,
    pub review: bool,
    pub table_above: Option<u32>,
    pub victory: Option<Victory>,
}

impl Terms {
    pub fn of(charter: &Charter) -> Self {
        let settings = charter.settings.clone().unwrap_or_default();
        let schedule: Option<Schedule> = settings.schedule().parse().ok();
        let interval = schedule.as_ref().and_then(Schedule::interval).unwrap_or(LONGEST);
        Self {
            schedule,
            origin: time::instant(charter.scheduled.unwrap_or_default()),
            answer_within: settings.answer_within.map(time::length),
            grace: settings.grace.map_or(interval.min(HOUR), time::length),
            reminder: settings.reminder.map_or((interval / 4).min(HOUR * 2), time::length),
            fallback: settings.fallback(),
            fallback_after: settings.fallback_after.unwrap_or(2),
            hold_above: settings.hold_above.unwrap_or(50),
            review: settings.review(),
            table_above: settings.table_above,
            victory: settings.victory.filter(|victory| *victory != Victory::default()),
        }
    }

    /// Under a schedule that has just been set.
    pub fn first_deadline(&self, now: Timestamp) -> Option<Timestamp> {
        self.schedule.as_ref()?.after(self.origin, now)
    }

    pub fn next_deadline(&self, now: Timestamp) -> Option<Timestamp> {
        self.schedule.as_ref()?.fair(self.origin, now)
    }

    /// Of questions that are asked now.
    pub fn answers_due(&self, now: Timestamp) -> Option<Timestamp> {
        match self.answer_within {
            None => self.next_deadline(now),
            Some(SignedDuration::ZERO) => None,
            Some(limit) => now.checked_add(limit).ok(),
        }
    }
}

/// Refuses settings that make no sense. The places of a victory are for the map to check.
pub fn check(settings: &Settings) -> Result<(), Status> {
    let schedule = Some(settings.schedule()).filter(|text| !text.is_empty() && text.len() <= LONGEST_SCHEDULE);
    schedule.map(str::parse::<Schedule>).transpose().map_err(|why| Failure::BadRequest.because(why))?;

    let lengths = [settings.grace, settings.reminder, settings.answer_within].into_iter().flatten();
    let faults = [
        (settings.schedule().len() > LONGEST_SCHEDULE, "That schedule is far too long."),
        (settings.fallback.is_some_and(|number| Fallback::try_from(number).is_err()), "There is no such fallback."),
        (settings.fallback_after == Some(0), "A fallback comes after 1 missed deadline or more."),
        (settings.hold_above > Some(100), "A campaign holds above a percentage, from 0 to 100."),
        (settings.grace.is_some_and(|grace| grace.seconds == 0), "The grace is a second or more."),
        (
            lengths.map(time::length).any(|length| length.is_negative() || length > LONGEST),
            "A length of time is from 0 to a year.",
        ),
        (
            settings.victory.as_ref().is_some_and(|victory| victory.own.len() > MOST_KEY_PLACES),
            "A victory can name 1000 places at most.",
        ),
    ];
    faults.into_iter().find(|(found, _)| *found).map_or(Ok(()), |(_, why)| Err(Failure::BadRequest.because(why)))
}

/// What `new` leaves out stays as it was.
pub fn merged(old: Settings, new: Settings) -> Settings {
    Settings {
        schedule: new.schedule.or(old.schedule),
        resolve_when_ready: new.resolve_when_ready.or(old.resolve_when_ready),
        review: new.review.or(old.review),
        fallback: new.fallback.or(old.fallback),
        fallback_after: new.fallback_after.or(old.fallback_after),
        hold_above: new.hold_above.or(old.hold_above),
        grace: new.grace.or(old.grace),
        reminder: new.reminder.or(old.reminder),
        answer_within: new.answer_within.or(old.answer_within),
        table_above: new.table_above.or(old.table_above),
        victory: new.victory.or(old.victory),
    }
}

/// For the audit log.
pub fn describe(settings: &Settings) -> String {
    serde_json::to_string(settings).unwrap_or_default()
}
