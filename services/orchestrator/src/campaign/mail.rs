//! Which seats are mailed of what. A seat's record has only the id of its contact, so no export has an address.

use daymarch_api::internal::SeatRecord;
use daymarch_api::internal::queued_mail::Kind;
use daymarch_api::v1::Role;
use daymarch_formats::english::listed;
use jiff::{SignedDuration, Timestamp};

use super::agenda::Agenda;
use super::notification::Notification;
use super::{Campaign, Change};

/// A change to a contact.
#[derive(Clone, Debug, PartialEq)]
pub enum MailEvent {
    /// It has been given an address, which must be confirmed.
    Ask(String),
    Confirm,
    OnlyLinks(bool),
    NewSecret,
    NewLink,
    LinkUsed,
    /// Its owner has had it forgotten.
    Forget,
    /// Its owner has lost their seat, or been turned away.
    Leave,
    NewTurn,
    Send(Kind),
    /// The last letters of a faction's mailbox have just arrived.
    Letters {
        faction: String,
        count: u32,
    },
}

/// Whether a code that was made then still works.
pub fn is_live(made: Option<Timestamp>, now: Timestamp) -> bool {
    made.is_some_and(|made| now.duration_since(made).abs() < SignedDuration::from_hours(24))
}

/// Changes a contact, if there is one.
pub fn change(campaign: &mut Campaign, contact: &str, events: impl IntoIterator<Item = MailEvent>) {
    let now = campaign.now();
    let changes = events.into_iter().map(|event| Change::Mail { contact: contact.into(), event, now });
    campaign.changes.extend(changes.filter(|_| !contact.is_empty()));
}

/// What starts a seat off by mail, while a turn is open.
pub fn welcome(turn: u32) -> [MailEvent; 3] {
    [Kind::Welcome(true), Kind::Report(turn - 1), Kind::Form(turn)].map(MailEvent::Send)
}

/// The last form has the old secret, so another follows.
pub fn new_secret(turn: u32) -> [MailEvent; 2] {
    [MailEvent::NewSecret, MailEvent::Send(Kind::Form(turn))]
}

/// Whether the open turn wants orders from a seat now.
pub fn is_awaited(agenda: Agenda<'_>, seat: &SeatRecord) -> bool {
    let has_go = agenda.go().is_none_or(|go| go == seat.faction);
    seat.role() == Role::Player && has_go && !agenda.is_out(&seat.faction) && agenda.progress.ending.is_none()
}

/// Queues the mail that the campaign's notifications call for.
pub fn follow_notifications(campaign: &mut Campaign) {
    if campaign.notifications.is_empty() {
        return;
    }
    let config = campaign.config.clone();
    for seat in config.seats.iter().filter(|seat| !seat.contact.is_empty()) {
        let events = campaign.notifications.iter().flat_map(|one| events(campaign.agenda(), seat, one));
        let events: Vec<_> = events.collect();
        change(campaign, &seat.contact, events);
    }
}

/// Whether a form, a reminder or a question is still of use is decided when it is sent.
fn events(agenda: Agenda<'_>, seat: &SeatRecord, notification: &Notification) -> Vec<MailEvent> {
    let (is_player, is_out) = (seat.role() == Role::Player, agenda.is_out(&seat.faction));
    let send = |kind, is_for_seat: bool| Vec::from_iter(is_for_seat.then_some(MailEvent::Send(kind)));
    let form = || send(Kind::Form(agenda.progress.turn), is_awaited(agenda, seat));
    match *notification {
        Notification::TurnPublished { turn, revised, .. } => {
            let new_turn = Vec::from_iter((!revised).then_some(MailEvent::NewTurn));
            [new_turn, send(Kind::Report(turn), !is_out), form()].concat()
        }
        Notification::GoBegun => form(),
        Notification::DeadlineNear { turn, .. } => send(Kind::Reminder(turn), is_awaited(agenda, seat)),
        Notification::QuestionAsked { turn, ref factions, .. } => {
            send(Kind::Questions(turn), is_player && factions.contains(&seat.faction))
        }
        Notification::LettersReceived { ref seats, count } if seats.contains(&seat.id) => {
            vec![MailEvent::Letters { faction: seat.faction.clone(), count }]
        }
        Notification::CampaignEnded { turn, ref winners } => {
            let won = if winners.is_empty() { String::new() } else { format!(" It was won by {}.", listed(winners)) };
            send(Kind::Ending(format!("The campaign has ended, after turn {turn}.{won}")), true)
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::campaign;

    #[test]
    fn in_sequence_all_get_the_report_and_only_the_seat_whose_go_it_is_gets_a_form() {
        let campaign = campaign(Mode::InSequence);
        let published = Notification::TurnPublished { turn: 0, revised: true, deadline: None };
        let of = |at: usize| events(campaign.agenda(), &campaign.config.seats[at], &published);
        assert_eq!(of(0), [Kind::Report(0), Kind::Form(1)].map(MailEvent::Send));
        assert_eq!(of(1), [MailEvent::Send(Kind::Report(0))]);
    }
}
