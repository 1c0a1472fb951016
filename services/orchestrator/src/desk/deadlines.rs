//! Deadlines: setting and moving them, and what becomes of those who miss one.

use std::collections::BTreeSet;

use daymarch_api::internal::Halt;
use daymarch_api::v1::extend_deadline_request::Extension;
use daymarch_api::v1::{CampaignState, ExtendDeadlineRequest, ExtendDeadlineResponse, Fallback, Occupant};
use daymarch_api::{Failure, time};
use jiff::Timestamp;
use tonic::Status;

use super::{Desk, Sender};
use crate::audit::SERVER;
use crate::deadline::{Awaited, Deadline, after};
use crate::happening::Happening;
use crate::schedule::WEEK;
use crate::terms::LONGEST;

impl Desk {
    /// Starts the schedule that has just been set.
    pub fn start_schedule(&mut self) {
        let now = self.now();
        self.charter_mut().scheduled = Some(time::stamp(now));
        self.progress.go = self.agenda().go().unwrap_or_default().into();
        self.reschedule(Awaited::Orders, self.terms().first_deadline(now));
    }

    /// Gives a turn or a go that begins now its deadline.
    pub(super) fn wind_clock(&mut self) {
        self.progress.go = self.agenda().go().unwrap_or_default().into();
        self.progress.excused = false;
        self.start_waiting(Awaited::Orders);
    }

    /// In sequence, each go has a deadline of its own. The go never moves back: a seat that is
    /// filled after its faction's go waits for the next turn.
    pub(super) fn time_the_go(&mut self) {
        if self.agenda().go().is_none_or(|go| go == self.progress.go) {
            return;
        }
        let current = self.roster().players().position(|seat| seat.faction == self.progress.go).unwrap_or(0);
        let passed = self.roster().players().take(current).map(|seat| seat.id.clone());
        let passed: Vec<_> = passed.filter(|seat| !self.progress.ready.contains(seat)).collect();
        self.progress.ready.extend(passed);
        if self.agenda().go().is_some_and(|go| go != self.progress.go) {
            self.wind_clock();
        }
    }

    /// Gives what is awaited from now on the time that the settings allow it.
    pub(super) fn start_waiting(&mut self, awaited: Awaited) {
        let now = self.now();
        self.set_deadline(awaited, self.terms().deadline(awaited, now).map(|due| Deadline::scheduled(due, now)));
    }

    /// Applies settings that have changed, unless the game master has extended the deadline.
    pub(super) fn reschedule(&mut self, awaited: Awaited, due: Option<Timestamp>) {
        let now = self.now();
        let extension = awaited.deadline(&self.progress).filter(|deadline| deadline.is_extension(now));
        self.set_deadline(awaited, extension.or(due.map(|due| Deadline::scheduled(due, now))));
    }

    /// After a time in which players could not count on the deadline, leaves them at least the grace.
    pub(super) fn restart_clock(&mut self) {
        let (terms, now) = (self.terms(), self.now());
        for awaited in Awaited::ALL {
            let fresh = terms.deadline(awaited, now);
            let renewed = match awaited.deadline(&self.progress) {
                Some(deadline) if deadline.due > now => Some(deadline.no_sooner_than(after(now, terms.grace))),
                Some(passed) => fresh.map(|due| passed.moved(due, now)),
                None => fresh.filter(|_| awaited == Awaited::Orders).map(|due| Deadline::scheduled(due, now)),
            };
            self.set_deadline(awaited, renewed);
        }
    }

    /// Mends what was set by a clock that does not agree with this one.
    pub(super) fn retime(&mut self) {
        let (terms, now) = (self.terms(), self.now());
        for awaited in Awaited::ALL {
            let Some(old) = awaited.deadline(&self.progress).filter(|old| old.is_mistimed(now)) else { continue };
            let new = old.corrected(now, terms.grace, terms.deadline(awaited, now));
            self.set_deadline(awaited, Some(new));
            if new.due != old.due {
                self.progress.excused = true;
                let detail = format!("The clock has changed. The deadline of {} moves to {:.0}.", old.due, new.due);
                self.decree(&Sender::server(), "clock", detail);
            }
        }
        self.set_reminder();
    }

    fn set_deadline(&mut self, awaited: Awaited, deadline: Option<Deadline>) {
        awaited.store(&mut self.progress, deadline);
        if awaited == Awaited::Orders {
            self.set_reminder();
        }
    }

    pub(super) fn set_reminder(&mut self) {
        let (notice, now) = (self.terms().reminder, self.now());
        let deadline = self.progress.deadline.filter(|_| !notice.is_zero()).map(time::instant);
        let reminder = deadline.map(|deadline| after(deadline, -notice)).filter(|reminder| *reminder > now);
        (self.progress.reminder, self.progress.reminded) = (reminder.map(time::stamp), None);
    }

    fn awaited(&self) -> Awaited {
        if self.agenda().state() == CampaignState::Waiting { Awaited::Answers } else { Awaited::Orders }
    }

    pub async fn extend(
        mut self,
        sender: Sender,
        request: ExtendDeadlineRequest,
    ) -> Result<ExtendDeadlineResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            self.expect_running()?;
            if self.agenda().state() == CampaignState::Review {
                return Err(Failure::WrongState.because("The turn has been played, and is under review."));
            }
            let (now, awaited) = (self.now(), self.awaited());
            let current = awaited.deadline(&self.progress);
            let until = match request.extension {
                Some(Extension::Until(until)) => Some(time::instant(until)),
                Some(Extension::By(by)) if by.seconds > 0 => {
                    current.map_or(now, |current| current.due.max(now)).checked_add(time::length(by)).ok()
                }
                _ => None,
            };
            let until = until.filter(|until| *until > now && until.duration_since(now) <= LONGEST);
            let until = until.ok_or_else(|| {
                Failure::BadRequest.because("Extend it by some time, or to a time in the coming year.")
            })?;
            self.release_hold();
            self.set_deadline(awaited, Some(Deadline::extended(until, now)));
            self.decree(&sender, "extend", format!("until {until:.0}"));
            self.proceed().await?;
        }
        Ok(ExtendDeadlineResponse { status: self.status(&sender).await? })
    }

    pub(super) fn remind(&mut self, deadline: Timestamp) {
        (self.progress.reminder, self.progress.reminded) = (None, Some(time::stamp(self.now())));
        self.tell(Happening::DeadlineNear { turn: self.progress.turn, deadline });
    }

    pub(super) fn meet_deadline(&mut self, deadline: Timestamp) {
        let (terms, awaited, now) = (self.terms(), self.awaited(), self.now());
        if self.orchestrator.was_out(&self.campaign, deadline, terms.grace) {
            // After so long nobody is looking, and it may well be the clock that is wrong.
            let afresh = terms.deadline(awaited, now).filter(|_| now.duration_since(deadline) > WEEK);
            let until = after(now, terms.grace).max(afresh.unwrap_or(now));
            self.set_deadline(awaited, awaited.deadline(&self.progress).map(|missed| missed.moved(until, now)));
            self.progress.excused = true;
            self.decree(&Sender::server(), "outage", format!("The deadline of {deadline} moves to {until:.0}."));
        } else if awaited == Awaited::Answers {
            self.default_answers();
        } else {
            self.close_at_deadline();
        }
    }

    /// Ends the turn, or in sequence the go, unless too many are missing.
    fn close_at_deadline(&mut self) {
        let (agenda, terms) = (self.agenda(), self.terms());
        let due: BTreeSet<_> =
            agenda.due().filter(|seat| seat.occupant() == Occupant::Person).map(|seat| seat.id.clone()).collect();
        let missing: BTreeSet<_> =
            due.iter().filter(|seat| !self.progress.attendance.contains_key(*seat)).cloned().collect();
        let names = missing.iter().map(String::as_str).collect::<Vec<_>>().join(", ");

        // In sequence, the others count as they were at their own last deadline.
        let in_sequence = agenda.go().is_some();
        let absent =
            self.roster().people().filter(|seat| missing.contains(&seat.id) || in_sequence && seat.missed > 0).count();
        let people = self.roster().people().count();
        if people == 0 {
            return self.hold("No person has a seat.".into());
        }
        if !missing.is_empty() && (absent == people || absent * 100 > people * terms.hold_above as usize) {
            return self
                .hold(format!("{absent} of {people} players are missing. This deadline was missed by {names}."));
        }

        let detail = if missing.is_empty() { "Nobody is missing.".into() } else { format!("Missing: {names}.") };
        self.decree(&Sender::server(), "deadline", detail);
        let missing: Vec<_> =
            (0..self.charter.seats.len()).filter(|at| missing.contains(&self.charter.seats[*at].id)).collect();
        for at in missing {
            self.fall_back(at, terms.fallback, terms.fallback_after);
        }
        if in_sequence {
            let Self { progress, .. } = self;
            progress.ready.extend(due.into_iter().filter(|seat| !progress.stood_in_for.contains(seat)));
        } else {
            self.progress.closing = true;
        }
    }

    fn fall_back(&mut self, at: usize, fallback: Fallback, after: u32) {
        let id = self.charter.seats[at].id.clone();
        // A turn that is discarded meets a second deadline.
        if !self.progress.excused && !self.progress.counted.contains(&id) {
            self.progress.counted.push(id.clone());
            self.charter_mut().seats[at].missed += 1;
        }
        let missed = self.charter.seats[at].missed;
        match fallback {
            Fallback::Bot if missed >= after => {
                self.audit(SERVER, "stand-in", format!("A bot gives the orders of {id}, who has missed {missed}."));
                self.progress.stood_in_for.push(id);
            }
            Fallback::OpenSeat if missed >= after => {
                self.audit(SERVER, "revoke-seat", format!("{id}, who has missed {missed}"));
                self.seat_occupant(at, Occupant::Nobody, self.progress.last_input);
            }
            _ => {}
        }
    }

    /// Stops the campaign until the game master has looked at it.
    pub(super) fn hold(&mut self, because: String) {
        self.decree(&Sender::server(), "hold", because.clone());
        self.progress.set_halt(Halt::Held);
        self.progress.held_because = because;
        self.tell(Happening::CampaignHeld { turn: self.progress.turn });
    }

    pub(super) fn release_hold(&mut self) {
        if self.progress.halt() == Halt::Held {
            self.set_halt(Halt::Unspecified);
        }
    }

    pub(super) fn set_halt(&mut self, halt: Halt) {
        self.progress.set_halt(halt);
        self.progress.held_because.clear();
    }
}
