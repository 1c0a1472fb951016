//! Whose go it is, and what the orchestrator must do next of its own accord. No I/O.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::{Charter, Progress, Role, SeatRecord};
use daymarch_api::v1::{CampaignState, Mode};

#[derive(Clone, Copy)]
pub struct Agenda<'c> {
    pub charter: &'c Charter,
    pub progress: &'c Progress,
}

#[derive(Debug, PartialEq)]
pub enum Duty {
    /// Finish the job that is pending.
    Finish,
    /// Have a bot give its orders.
    Bot(SeatRecord),
    Resolve,
    /// Give these questions their defaults.
    Default(BTreeMap<String, String>),
}

impl<'c> Agenda<'c> {
    /// The seats that are not ready, in sequence.
    fn awaited(&self) -> impl Iterator<Item = &'c SeatRecord> + use<'c> {
        let ready: BTreeSet<_> = self.progress.ready.iter().collect();
        self.charter.seats.iter().filter(move |seat| !ready.contains(&seat.id))
    }

    /// The seat whose go it is, where factions play in sequence.
    pub fn go(&self) -> Option<&'c SeatRecord> {
        self.awaited().next().filter(|_| self.charter.mode() == Mode::InSequence)
    }

    /// A campaign of bots alone moves only when the game master says so, or it would never stop.
    fn has_players(&self) -> bool {
        self.charter.seats.iter().any(|seat| seat.role() == Role::Player)
    }

    fn is_closing(&self) -> bool {
        let automatic = self.charter.mode() == Mode::InSequence || self.charter.resolve_when_ready;
        self.progress.closing || automatic && self.has_players() && self.awaited().all(|seat| seat.role() == Role::Bot)
    }

    pub fn state(&self) -> CampaignState {
        match (self.progress.questions.is_empty(), self.is_closing()) {
            (false, _) => CampaignState::Waiting,
            (true, true) => CampaignState::Resolving,
            (true, false) => CampaignState::Open,
        }
    }

    /// The questions that nobody is going to answer: the bots', or all if the game master says so.
    fn defaults(&self) -> BTreeMap<String, String> {
        let is_bot =
            |faction: &str| self.charter.seats.iter().any(|seat| seat.faction == faction && seat.role() == Role::Bot);
        let due = self.progress.questions.iter().filter(|question| self.progress.defaults || is_bot(&question.faction));
        due.filter_map(|question| Some((question.id.clone(), question.choices.first()?.clone()))).collect()
    }

    pub fn duty(&self) -> Option<Duty> {
        let is_bot = |seat: &&SeatRecord| seat.role() == Role::Bot;
        match self.state() {
            CampaignState::Waiting => Some(self.defaults()).filter(|due| !due.is_empty()).map(Duty::Default),
            _ if self.progress.job != 0 => Some(Duty::Finish),
            CampaignState::Resolving => Some(self.awaited().find(is_bot).cloned().map_or(Duty::Resolve, Duty::Bot)),
            _ => self.go().filter(is_bot).filter(|_| self.has_players()).cloned().map(Duty::Bot),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The next duty, where seats whose ids start with `bot` are bots.
    fn duty(mode: Mode, seats: &[&str], ready: &[&str], closing: bool) -> Option<String> {
        let seat = |id: &&str| {
            let role = if id.starts_with("bot") { Role::Bot } else { Role::Player };
            SeatRecord { id: id.to_string(), role: role.into(), ..Default::default() }
        };
        let charter = Charter { mode: mode.into(), seats: seats.iter().map(seat).collect(), ..Default::default() };
        let progress =
            Progress { ready: ready.iter().map(|id| id.to_string()).collect(), closing, ..Default::default() };
        Agenda { charter: &charter, progress: &progress }.duty().map(|duty| match duty {
            Duty::Bot(seat) => seat.id,
            other => format!("{other:?}"),
        })
    }

    #[test]
    fn in_sequence_a_bot_plays_at_its_go_and_the_last_go_ends_the_turn() {
        let seats = ["red", "bot", "green"];
        assert_eq!(duty(Mode::InSequence, &seats, &[], false), None);
        assert_eq!(duty(Mode::InSequence, &seats, &["red"], false).unwrap(), "bot");
        assert_eq!(duty(Mode::InSequence, &seats, &["red", "bot"], false), None);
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
