//! A deadline with its origin, and what becomes of it when the clock turns out to have been wrong.
//!
//! Nothing says which of two readings of a clock was the wrong one. So a deadline remembers the time that it was first
//! given, and goes back to it whenever the clock shows a time at which that makes sense. Until then another stands in.

use daymarch_api::internal::{DeadlineOrigin, Progress};
use daymarch_api::time::{instant, stamp};
use daymarch_chassis::Clock;
use jiff::{SignedDuration, Timestamp};

use super::schedule::WEEK;

/// What a deadline is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awaited {
    Orders,
    Answers,
}

#[derive(Clone, Copy)]
pub struct Deadline {
    pub due: Timestamp,
    /// What the schedule or the game master gave, and when.
    given: Timestamp,
    given_at: Timestamp,
    extended: bool,
    /// When another time was last put in its place.
    moved_at: Option<Timestamp>,
}

impl Awaited {
    pub const ALL: [Self; 2] = [Self::Orders, Self::Answers];

    pub fn deadline(self, progress: &Progress) -> Option<Deadline> {
        let (due, origin) = match self {
            Self::Orders => (progress.deadline?, progress.deadline_origin.unwrap_or_default()),
            Self::Answers => (progress.answers_due?, progress.answers_origin.unwrap_or_default()),
        };
        Some(Deadline {
            due: instant(due),
            given: instant(origin.given.unwrap_or(due)),
            given_at: instant(origin.given_at.unwrap_or_default()),
            extended: origin.extended,
            moved_at: origin.moved_at.map(instant),
        })
    }

    pub fn store(self, progress: &mut Progress, deadline: Option<Deadline>) {
        let stored = deadline.map(|Deadline { due, given, given_at, extended, moved_at }| {
            let (given, given_at, moved_at) = (Some(stamp(given)), Some(stamp(given_at)), moved_at.map(stamp));
            (stamp(due), DeadlineOrigin { given, given_at, extended, moved_at })
        });
        match self {
            Self::Orders => (progress.deadline, progress.deadline_origin) = stored.unzip(),
            Self::Answers => (progress.answers_due, progress.answers_origin) = stored.unzip(),
        }
    }
}

impl Deadline {
    pub fn scheduled(due: Timestamp, now: Timestamp) -> Self {
        Self { due, given: due, given_at: now, extended: false, moved_at: None }
    }

    pub fn extended(due: Timestamp, now: Timestamp) -> Self {
        Self { extended: true, ..Self::scheduled(due, now) }
    }

    /// Whether the game master's word on it still holds.
    pub fn is_extension(self, now: Timestamp) -> bool {
        self.extended && self.due > now
    }

    /// With another time in its place.
    pub fn moved(self, due: Timestamp, now: Timestamp) -> Self {
        Self { due, moved_at: Some(now), ..self }
    }

    pub fn no_sooner_than(self, earliest: Timestamp) -> Self {
        let due = self.due.max(earliest);
        Self { due, given: if self.moved_at.is_some() { self.given } else { due }, ..self }
    }

    /// Whether it was set by a clock that does not agree with this one.
    pub fn is_mistimed(self, now: Timestamp) -> bool {
        self.holds_again(now) || is_yet_to_come(self.moved_at.unwrap_or(self.given_at), now)
    }

    fn holds_again(self, now: Timestamp) -> bool {
        self.moved_at.is_some() && !is_yet_to_come(self.given_at, now) && now < self.given
    }

    /// When a clock that has been set back will have caught up with it.
    pub fn caught_up_at(self, now: Timestamp) -> Option<Timestamp> {
        is_yet_to_come(self.given_at, now).then_some(self.given_at)
    }

    /// What a [mistimed](Self::is_mistimed) deadline becomes. `fresh` is what the settings would give one now.
    pub fn corrected(self, now: Timestamp, grace: SignedDuration, fresh: Option<Timestamp>) -> Self {
        let length = self.given.duration_since(self.given_at);
        if self.holds_again(now) {
            return Self { due: self.given, moved_at: None, ..self }.no_sooner_than(after(now, grace.min(length)));
        }
        let substitute = match self.extended && self.given > now {
            // An extension keeps its date unless the clock is far out, and then it keeps its length.
            true if self.given_at.duration_since(now) <= length.max(WEEK) => self.given,
            true => after(now, length),
            false => fresh.unwrap_or(after(now, grace)),
        };
        match substitute.min(self.due) {
            due if due == self.given => Self { due, given_at: now, moved_at: None, ..self },
            due => self.moved(due, now),
        }
    }
}

/// Whether something that has happened lies in the future, as it does once the clock has been set back.
pub fn is_yet_to_come(happened: Timestamp, now: Timestamp) -> bool {
    happened.duration_since(now) > Clock::TOLERANCE
}

pub fn after(time: Timestamp, length: SignedDuration) -> Timestamp {
    time.saturating_add(length).unwrap_or(time)
}
