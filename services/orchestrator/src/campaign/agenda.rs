//! Whose go it is, and what the orchestrator must do next without being asked.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::{ApplicantRecord, CampaignConfig, Halt, Progress, SeatRecord};
use daymarch_api::time;
use daymarch_api::v1::{CampaignState, Mode, Occupant, Question, Settings};
use jiff::Timestamp;

use super::deadline::{Awaited, Deadline, is_yet_to_come};
use super::roster::Roster;
use super::settings;

/// What follows from a campaign's two main records.
#[derive(Clone, Copy)]
pub struct Agenda<'c> {
    pub config: &'c CampaignConfig,
    pub progress: &'c Progress,
}

/// Work that is due without any request.
#[derive(Debug, PartialEq)]
pub enum Duty {
    /// Finish the job that is pending.
    Finish,
    /// Publish the draft, which has been approved.
    Publish,
    /// Give these answers, by question.
    Answer(BTreeMap<String, String>),
    /// See who is out, which battles wait, and whether the last turn has won the campaign.
    Judge,
    /// Bring in the ruleset that is due this turn.
    Revise,
    /// Check the orders on file again, since the world has changed under them.
    Check,
    /// Hold land back for newcomers, or open it all again.
    HoldLand(bool),
    /// Remove the factions that have been abandoned for long enough.
    Fade,
    /// Give this applicant a faction.
    Admit(usize),
    /// Have a bot give a seat's orders.
    Bot(SeatRecord),
    Resolve,
    /// Correct the deadlines and the reminder, since the clock has been wrong.
    Retime,
    /// Say that this deadline is near.
    Remind(Timestamp),
    /// Act on this deadline, which has passed.
    Deadline(Timestamp),
}

pub fn is_out(progress: &Progress, faction: &str) -> bool {
    progress.out.binary_search_by(|out| out.as_str().cmp(faction)).is_ok()
}

impl<'c> Agenda<'c> {
    fn roster(self) -> Roster<'c> {
        Roster(&self.config.seats)
    }

    pub fn is_out(self, faction: &str) -> bool {
        is_out(self.progress, faction)
    }

    /// The seats that people play, in factions that are not out.
    pub fn people(self) -> impl Iterator<Item = &'c SeatRecord> {
        self.roster().people().filter(move |seat| !self.is_out(&seat.faction))
    }

    /// The seats that are not ready, in sequence.
    pub fn awaited(self) -> impl Iterator<Item = &'c SeatRecord> {
        let ready: BTreeSet<_> = self.progress.ready.iter().collect();
        let playing = self.roster().players().filter(move |seat| !self.is_out(&seat.faction));
        playing.filter(move |seat| seat.occupant() != Occupant::Nobody && !ready.contains(&seat.id))
    }

    /// The faction whose go it is, where factions play in sequence.
    pub fn go(self) -> Option<&'c str> {
        let in_sequence = self.config.mode() == Mode::InSequence && self.progress.ending.is_none();
        self.awaited().next().filter(|_| in_sequence).map(|seat| seat.faction.as_str())
    }

    /// The awaited seats that may play now.
    pub fn due(self) -> impl Iterator<Item = &'c SeatRecord> {
        let go = self.go();
        self.awaited().filter(move |seat| go.is_none_or(|go| go == seat.faction))
    }

    fn is_automatic(self, seat: &SeatRecord) -> bool {
        seat.occupant() == Occupant::Bot || self.progress.stood_in_for.contains(&seat.id)
    }

    /// A campaign with no people moves only when the game master says so, or it would never stop.
    fn moves_by_itself(self) -> bool {
        self.progress.halt() == Halt::Unspecified && self.people().next().is_some()
    }

    /// Whether the turn ends as soon as the people are ready.
    pub fn is_eager(self) -> bool {
        let when_ready = self.config.settings.as_ref().is_some_and(|settings| settings.resolve_when_ready());
        (when_ready || self.config.mode() == Mode::InSequence) && self.moves_by_itself()
    }

    fn is_closing(self) -> bool {
        self.progress.closing || self.is_eager() && self.awaited().all(|seat| self.is_automatic(seat))
    }

    pub fn state(self) -> CampaignState {
        match self.progress.halt() {
            Halt::Archived => CampaignState::Archived,
            _ if self.progress.ending.is_some() => CampaignState::Ended,
            _ if let Some(draft) = &self.progress.draft => {
                if draft.approved {
                    CampaignState::Resolving
                } else {
                    CampaignState::Review
                }
            }
            _ if !self.progress.questions.is_empty() => CampaignState::Waiting,
            _ if self.is_closing() => CampaignState::Resolving,
            Halt::Paused => CampaignState::Paused,
            Halt::Held => CampaignState::Held,
            Halt::Unspecified => CampaignState::Open,
        }
    }

    pub fn waits_for(self) -> Awaited {
        if self.state() == CampaignState::Waiting { Awaited::Answers } else { Awaited::Orders }
    }

    /// The deadline that is in force, if one is.
    pub fn deadline(self) -> Option<Timestamp> {
        let deadline = match self.state() {
            CampaignState::Open => self.progress.deadline,
            CampaignState::Waiting if self.progress.halt() == Halt::Unspecified => self.progress.answers_due,
            _ => None,
        };
        deadline.map(time::instant)
    }

    fn reminder(self) -> Option<Timestamp> {
        self.progress.reminder.filter(|_| self.state() == CampaignState::Open).map(time::instant)
    }

    /// When the passing of time alone will bring a duty.
    pub fn alarm(self, now: Timestamp) -> Option<Timestamp> {
        let caught_up = self.deadlines().filter_map(|deadline| deadline.caught_up_at(now));
        self.reminder().into_iter().chain(self.deadline()).chain(caught_up).min()
    }

    /// Both, whether or not they are in force.
    fn deadlines(self) -> impl Iterator<Item = Deadline> {
        Awaited::ALL.into_iter().filter_map(move |awaited| awaited.deadline(self.progress))
    }

    /// The answer that a question gets without anyone's being asked: the one that it had in the
    /// run before, or its default if it is a bot's or the game master has said so.
    pub fn ready_answer(self, question: &'c Question) -> Option<&'c String> {
        let default = || question.choices.first().filter(|_| self.progress.defaults || !self.is_for_a_person(question));
        self.precedent(question).or_else(default)
    }

    /// Whether it is new in this run, and for the game master or a faction that a person plays.
    pub fn is_for_a_person(self, question: &Question) -> bool {
        let has_person = || self.people().any(|seat| seat.faction == question.faction);
        self.precedent(question).is_none() && (question.faction.is_empty() || has_person())
    }

    fn precedent(self, question: &Question) -> Option<&'c String> {
        let precedent = self.progress.precedents.iter().find(|earlier| earlier.question.as_ref() == Some(question));
        precedent.map(|earlier| &earlier.answer)
    }

    pub fn duty(self, now: Timestamp) -> Option<Duty> {
        let progress = self.progress;
        let bot = |seat: &SeatRecord| self.is_automatic(seat).then(|| Duty::Bot(seat.clone()));
        match self.state() {
            CampaignState::Ended | CampaignState::Archived | CampaignState::Review => None,
            _ if progress.draft.is_some() => Some(Duty::Publish),
            CampaignState::Waiting => {
                let answer = |question: &'c Question| Some((question.id.clone(), self.ready_answer(question)?.clone()));
                let answers: BTreeMap<_, _> = progress.questions.iter().filter_map(answer).collect();
                // A stored sheet that has no copies for its factions gets them by being asked again.
                let has_copies =
                    !progress.copies.is_empty() || progress.questions.iter().all(|asked| asked.sheet.is_none());
                if answers.is_empty() && has_copies { self.timely(now) } else { Some(Duty::Answer(answers)) }
            }
            _ if progress.job != 0 => Some(Duty::Finish),
            _ if progress.unjudged || progress.out_is_stale || self.lacks_chronicle() => Some(Duty::Judge),
            _ if !progress.revised && progress.rulesets.contains_key(&progress.turn) => Some(Duty::Revise),
            _ if progress.unchecked != 0 => Some(Duty::Check),
            _ if let Some(duty) = self.making_room().filter(|_| !progress.closing) => Some(duty),
            CampaignState::Resolving => self.awaited().find_map(bot).or(Some(Duty::Resolve)),
            _ if self.go().is_some() && self.moves_by_itself() => self.due().find_map(bot).or_else(|| self.timely(now)),
            _ => self.timely(now),
        }
    }

    /// Whether the campaign is public, and its last turn has no issue of the gazette.
    pub fn lacks_chronicle(self) -> bool {
        let is_public = self.config.settings.as_ref().is_some_and(Settings::public);
        is_public && (self.progress.unjudged || self.progress.chronicled != Some(self.progress.turn - 1))
    }

    /// Whether an applicant waits for nothing but a place.
    pub fn may_enter(self, applicant: &ApplicantRecord) -> bool {
        applicant.approved && !must_confirm(self.config, applicant)
    }

    fn making_room(self) -> Option<Duty> {
        let (settings, progress) = (self.config.settings.as_ref()?, self.progress);
        match settings::holds_land(settings) {
            is_held if is_held != progress.holds_land => Some(Duty::HoldLand(is_held)),
            _ if settings.open() && !progress.has_faded => Some(Duty::Fade),
            _ => {
                // A takeover has no name, and needs no room.
                let is_due = |one: &ApplicantRecord| self.may_enter(one) && (one.name.is_empty() || !progress.is_full);
                self.config.applicants.iter().position(is_due).map(Duty::Admit)
            }
        }
    }

    /// Whether the deadline has passed, and only the bots are yet to play.
    pub fn is_overdue(self, now: Timestamp) -> bool {
        self.progress.deadline.is_some_and(|deadline| time::instant(deadline) <= now)
            && matches!(self.duty(now), Some(Duty::Bot(_)))
    }

    fn timely(self, now: Timestamp) -> Option<Duty> {
        let reminded_early = self.progress.reminded.is_some_and(|at| is_yet_to_come(time::instant(at), now));
        if reminded_early || self.deadlines().any(|deadline| deadline.is_mistimed(now)) {
            return Some(Duty::Retime);
        }
        match self.deadline()? {
            deadline if deadline <= now => Some(Duty::Deadline(deadline)),
            deadline => self.reminder().filter(|reminder| *reminder <= now).map(|_| Duty::Remind(deadline)),
        }
    }
}

pub fn must_confirm(config: &CampaignConfig, applicant: &ApplicantRecord) -> bool {
    applicant.unconfirmed_since.is_some() && config.settings.as_ref().is_some_and(|settings| settings.confirm_address())
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Role;

    use super::*;

    /// The next duty. A seat's faction is its first letter, and ids that start with `bot` are bots'.
    fn duty(mode: Mode, seats: &[&str], ready: &[&str], closing: bool) -> Option<String> {
        let seat = |id: &&str| SeatRecord {
            id: id.to_string(),
            faction: id[..1].into(),
            role: Role::Player.into(),
            occupant: if id.starts_with("bot") { Occupant::Bot } else { Occupant::Person }.into(),
            ..Default::default()
        };
        let config =
            CampaignConfig { mode: mode.into(), seats: seats.iter().map(seat).collect(), ..Default::default() };
        let progress =
            Progress { ready: ready.iter().map(|id| id.to_string()).collect(), closing, ..Default::default() };
        Agenda { config: &config, progress: &progress }.duty(Timestamp::UNIX_EPOCH).map(|duty| match duty {
            Duty::Bot(seat) => seat.id,
            other => format!("{other:?}"),
        })
    }

    #[test]
    fn in_sequence_a_bot_plays_at_its_go_and_the_last_go_ends_the_turn() {
        let seats = ["red", "red-fleet", "bot", "green"];
        assert_eq!(duty(Mode::InSequence, &seats, &["red"], false), None);
        assert_eq!(duty(Mode::InSequence, &seats, &seats[..2], false).unwrap(), "bot");
        assert_eq!(duty(Mode::InSequence, &seats, &seats[..3], false), None);
        assert_eq!(duty(Mode::InSequence, &seats, &seats, false).unwrap(), "Resolve");
    }

    #[test]
    fn a_sealed_turn_waits_for_the_game_master_and_then_for_the_bots() {
        assert_eq!(duty(Mode::Sealed, &["red", "bot"], &["red"], false), None);
        assert_eq!(duty(Mode::Sealed, &["red", "bot"], &[], true).unwrap(), "bot");
        assert_eq!(duty(Mode::Sealed, &["red", "bot"], &["bot"], true).unwrap(), "Resolve");
    }

    #[test]
    fn bots_alone_do_not_run_away() {
        assert_eq!(duty(Mode::InSequence, &["bot-a", "bot-b"], &[], false), None);
        assert_eq!(duty(Mode::InSequence, &["bot-a", "bot-b"], &[], true).unwrap(), "bot-a");
    }
}
