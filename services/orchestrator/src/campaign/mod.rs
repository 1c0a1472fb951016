//! A campaign's state and the rules for changing it. All of it is synchronous, and none of it uses a store or the bus.
//!
//! A [`Campaign`] is changed in memory, and lists the other records that are to be written as [`Change`]s. A
//! transaction commits them all at once.

pub mod agenda;
pub mod deadline;
#[cfg(test)]
pub mod fixture;
pub mod gazette;
pub mod jobs;
pub mod joining;
pub mod letters;
pub mod mail;
pub mod missed_deadline;
pub mod notification;
pub mod orders;
pub mod petitions;
pub mod proposals;
pub mod questions;
pub mod renumbering;
pub mod rerun;
pub mod rolls;
pub mod roster;
pub mod schedule;
pub mod sealed;
pub mod seats;
mod sender;
pub mod settings;
mod shared;
pub mod timing;
pub mod victory;
pub mod view;
pub mod waiting;

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{
    CampaignConfig, Census, Chronicle, Halt, Hook, Input, PictureFile, PlayedTurn, Progress, Receipt, StampedInput,
    Submission, WrittenLetter,
};
use daymarch_api::time;
use daymarch_api::v1::{Article, AuditEntry, CampaignState, Mode, Petition, ReportMessage};
use daymarch_chassis::{Clock, random_bytes};
use daymarch_engine::{Id, REVISION};
use jiff::Timestamp;

use self::agenda::Agenda;
use self::mail::MailEvent;
use self::notification::Notification;
use self::roster::Roster;
pub use self::sender::{RequestKey, SERVER, Sender};
use self::settings::EffectiveSettings;
pub use self::shared::Shared;
use crate::error::Error;

#[derive(Default)]
pub struct Campaign {
    pub id: String,
    pub config: Shared<CampaignConfig>,
    pub progress: Progress,
    pub clock: Clock,
    /// Since the last commit, in order.
    pub changes: Vec<Change>,
    /// Queued for webhooks and mail by the next commit.
    pub notifications: Vec<Notification>,
}

/// A write to one of the campaign's tables. A `u64` is an input's number.
pub enum Change {
    Input(u64, Input),
    Request(RequestKey, u64),
    Receipt(u64, Receipt),
    Audit(AuditEntry),
    Job { turn: u32, input: u64 },
    Submission { turn: u32, faction: Id, input: u64, submission: Submission },
    Message { faction: String, input: u64, message: ReportMessage },
    Picture(Option<PictureFile>),
    Turn(PlayedTurn),
    Hook(Hook),
    Mail { contact: String, event: MailEvent, now: Timestamp },
    Letter { written: WrittenLetter, seat: String },
    DeliverLetters { after: u64 },
    MarkLetters { faction: String, seat: String, ids: Vec<u32>, is_read: bool },
    HideLetters { faction: String, seat: String },
    Petition(Petition),
    PetitionNumber { number: u32, id: String },
    Chronicle { turn: u32, chronicle: Chronicle, census: Census },
    Article(Article),
    RemoveArticle(Article),
    RemoveJobs { turn: u32 },
    RemoveSubmissions { turn: u32 },
    RemoveHook(Hook),
    RemoveHooks { seat: String },
}

impl Campaign {
    pub fn agenda(&self) -> Agenda<'_> {
        Agenda { config: &self.config, progress: &self.progress }
    }

    pub fn roster(&self) -> Roster<'_> {
        Roster(&self.config.seats)
    }

    pub fn settings(&self) -> EffectiveSettings {
        EffectiveSettings::of(&self.config)
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// The turn whose report has what is written now. After the end, the last report is the only one that there will be.
    pub fn report_turn(&self) -> u32 {
        self.progress.turn - u32::from(self.progress.ending.is_some())
    }

    /// Adds a message to the reports of some factions, or with none of all.
    pub fn tell(&mut self, factions: Vec<String>, input: u64, text: &str) {
        let message = ReportMessage { turn: self.report_turn(), text: text.into(), petition: None };
        let all = self.config.seats.iter().filter(|seat| roster::is_first(seat)).map(|seat| seat.faction.clone());
        let factions = if factions.is_empty() { all.collect() } else { factions };
        let changes = factions.into_iter().map(|faction| Change::Message { faction, input, message: message.clone() });
        self.changes.extend(changes);
    }

    /// The last input, on which any entry that is added to the log now rests.
    pub fn basis(&self) -> StampedInput {
        StampedInput { number: self.progress.last_input, stamp: self.progress.last_stamp }
    }

    /// Adds an input together with its request's id, so that the request counts once. Returns its number.
    pub fn record(&mut self, sender: &Sender, kind: Kind) -> u64 {
        let (number, stamp) = (self.progress.last_input + 1, u64::from_le_bytes(random_bytes()));
        (self.progress.last_input, self.progress.last_stamp) = (number, stamp);
        let (turn, actor) = (self.progress.turn, sender.actor().into());
        self.changes.push(Change::Input(number, Input { turn, actor, stamp, kind: Some(kind), engine: REVISION }));
        self.changes.extend(sender.request_key().map(|key| Change::Request(key, number)));
        number
    }

    /// Records an input that is only an action's name, with a receipt that has only the turn.
    pub fn record_action(&mut self, sender: &Sender, action: &str) -> u64 {
        let input = self.record(sender, Kind::Mark(action.into()));
        self.put_receipt(input, Receipt { turn: self.progress.turn, ..Receipt::default() });
        input
    }

    /// Records an action, and adds it to the audit log.
    pub fn record_audited(&mut self, sender: &Sender, action: &str, detail: impl Into<String>) -> u64 {
        self.audit(sender.actor(), action, detail);
        self.record_action(sender, action)
    }

    /// Keeps an input's outcome, from which its request and any repeat of it are answered.
    pub fn put_receipt(&mut self, input: u64, receipt: Receipt) {
        self.changes.push(Change::Receipt(input, receipt));
    }

    pub fn audit(&mut self, actor: &str, action: &str, detail: impl Into<String>) {
        self.changes.push(Change::Audit(audit_entry(self.now(), self.progress.turn, actor, action, detail.into())));
    }

    /// Stops the campaign until the game master has looked at it.
    pub fn hold(&mut self, because: String) {
        self.record_audited(&Sender::server(), "hold", because.clone());
        self.progress.set_halt(Halt::Held);
        self.progress.held_because = because;
        self.notifications.push(Notification::CampaignHeld { turn: self.progress.turn });
    }

    pub fn release_hold(&mut self) {
        if self.progress.halt() == Halt::Held {
            self.set_halt(Halt::Unspecified);
        }
    }

    pub fn set_halt(&mut self, halt: Halt) {
        self.progress.set_halt(halt);
        self.progress.held_because.clear();
    }

    /// Refuses a sender whose token has been revoked while the call waited in the queue.
    pub fn expect_seated(&self, Sender { caller, .. }: &Sender) -> Result<(), Error> {
        let mut seats = self.config.seats.iter().filter(|seat| seat.id == caller.0.seat);
        let is_seated = caller.is_host() || seats.any(|seat| roster::holder(&self.id, seat) == caller.0.holder);
        is_seated.then_some(()).ok_or(Error::UnknownToken)
    }

    /// Refuses a request that was made for another turn or revision.
    pub fn expect_current(&self, sender: &Sender) -> Result<(), Error> {
        let (open, now) = (self.progress.turn, view::revision(&self.progress, &sender.caller));
        match (sender.turn, sender.revision) {
            (turn, _) if turn != 0 && turn != open => Err(Error::WrongTurn { turn, open }),
            (_, Some(sent)) if sent != now => Err(Error::WrongRevision { sent, now }),
            _ => Ok(()),
        }
    }

    /// Refuses a change to a campaign that is over.
    pub fn expect_running(&self) -> Result<(), Error> {
        match self.agenda().state() {
            CampaignState::Ended => Err(Error::Ended),
            CampaignState::Archived => Err(Error::Archived),
            _ => Ok(()),
        }
    }

    /// Also refuses it while a turn is half played, and while bots play after its deadline.
    pub fn expect_open(&self) -> Result<(), Error> {
        match self.agenda().state() {
            CampaignState::Waiting => Err(Error::AwaitsAnswers),
            CampaignState::Review => Err(Error::AwaitsReview),
            _ if self.agenda().is_overdue(self.now()) => Err(Error::TooLate { turn: self.progress.turn }),
            _ => self.expect_running(),
        }
    }

    /// Refuses a faction that must wait for its go. The game master never waits.
    pub fn expect_go(&self, Sender { caller, .. }: &Sender) -> Result<(), Error> {
        match self.agenda().go() {
            _ if self.config.mode() != Mode::InSequence || caller.is_game_master() => Ok(()),
            _ if self.agenda().is_out(&caller.0.faction) => Err(Error::Out),
            Some(go) if go == caller.0.faction => Ok(()),
            Some(go) => Err(Error::OthersGo { faction: go.into() }),
            None => Err(Error::NoGoLeft),
        }
    }
}

/// A long detail is cut. The input itself is kept whole, and is in the export.
pub fn audit_entry(now: Timestamp, turn: u32, actor: &str, action: &str, mut detail: String) -> AuditEntry {
    const LONGEST_DETAIL: usize = 64 << 10;
    if detail.len() > LONGEST_DETAIL {
        detail.truncate(detail.floor_char_boundary(LONGEST_DETAIL));
        detail.push('…');
    }
    AuditEntry { number: 0, time: Some(time::stamp(now)), turn, actor: actor.into(), action: action.into(), detail }
}

#[cfg(test)]
mod tests {
    use super::fixture::{campaign, player};
    use super::*;

    #[test]
    fn an_input_is_listed_with_its_request_id() {
        let mut campaign = campaign(Mode::Sealed);
        campaign.record(&Sender { request_id: "r".into(), ..player("red") }, Kind::Mark("a".into()));
        campaign.record(&player("red"), Kind::Mark("b".into()));
        assert!(matches!(campaign.changes[..], [Change::Input(1, _), Change::Request(_, 1), Change::Input(2, _)]));
    }

    #[test]
    fn a_seat_that_has_changed_hands_refuses_its_last_occupant() {
        let mut campaign = campaign(Mode::Sealed);
        assert_eq!(campaign.expect_seated(&player("red")), Ok(()));
        campaign.config.seats[0].since += 1;
        assert_eq!(campaign.expect_seated(&player("red")), Err(Error::UnknownToken));
    }

    #[test]
    fn a_request_for_another_turn_or_revision_is_refused() {
        let expect =
            |turn, revision| campaign(Mode::Sealed).expect_current(&Sender { turn, revision, ..player("red") });
        assert_eq!((expect(0, None), expect(1, Some(0))), (Ok(()), Ok(())));
        assert_eq!(expect(2, None), Err(Error::WrongTurn { turn: 2, open: 1 }));
        assert_eq!(expect(1, Some(3)), Err(Error::WrongRevision { sent: 3, now: 0 }));
    }
}
