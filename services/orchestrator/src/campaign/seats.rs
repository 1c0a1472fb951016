//! Changes to seats: their occupants, their tokens, and whether they have been heard from.

use std::collections::BTreeSet;

use daymarch_api::internal::{CampaignConfig, SeatRecord};
use daymarch_api::v1::{Attendance, Occupant, Outcome, Role, Seat, Verdict};
use daymarch_chassis::Caller;
use daymarch_engine::{Id, Reason};
use prost::bytes::Bytes;

use super::mail::{self, MailEvent};
use super::roster::is_first;
use super::{Campaign, Change, SERVER, view};
use crate::tokens;

/// Whether a new seat could have this id.
pub fn is_free(campaign: &Campaign, id: &str) -> bool {
    campaign.roster().position(id).is_err() && [Caller::HOST, SERVER].iter().all(|word| Id::new(word) != Id::new(id))
}

/// Gives each faction that has no seat its first.
pub fn add_new_factions(campaign: &mut Campaign, factions: &[String], input: u64) {
    for faction in factions.iter().skip(campaign.config.seats.iter().filter(|seat| is_first(seat)).count()) {
        let mut ids = std::iter::once(faction.clone()).chain((2..).map(|number| format!("{faction}-{number}")));
        let id = ids.find(|id| is_free(campaign, id)).unwrap_or_default();
        let (role, occupant) = (Role::Player.into(), Occupant::Person.into());
        let seat = SeatRecord { id, faction: faction.clone(), role, occupant, since: input, ..SeatRecord::default() };
        campaign.config.seats.push(seat);
    }
}

/// Revokes the seat's token. A new person gets theirs from [`issue_tokens`].
pub fn set_occupant(campaign: &mut Campaign, at: usize, occupant: Occupant, input: u64) {
    set_token(campaign, at, None);
    let seat = &mut campaign.config.seats[at];
    (seat.occupant, seat.since, seat.missed, seat.fading_since) = (occupant.into(), input, 0, 0);
    seat.join_request.clear();
    let contact = std::mem::take(&mut seat.contact);
    mail::change(campaign, &contact, [MailEvent::Leave]);
}

/// Gives a seat's occupant a new token. They count as another holder, so nothing that the old one began goes on.
pub fn renew_token(campaign: &mut Campaign, at: usize, input: u64) -> Seat {
    let token = Caller::seat_token(&campaign.id, &tokens::new_secret());
    set_token(campaign, at, Some(&token));
    let seat = &mut campaign.config.seats[at];
    (seat.since, seat.join_request) = (input, Bytes::new());
    Seat { token, ..view::seat(campaign.agenda(), campaign.agenda().go(), &campaign.config.seats[at]) }
}

pub fn set_token(campaign: &mut Campaign, at: usize, token: Option<&str>) {
    let hash = token.map(|token| Bytes::copy_from_slice(tokens::hash(token).as_bytes()));
    let seat = &mut campaign.config.seats[at];
    if !seat.token_hash.is_empty() {
        campaign.changes.push(Change::RemoveHooks { seat: seat.id.clone() });
    }
    (seat.token_hash, seat.token_unused) = (hash.unwrap_or_default(), token.is_some());
}

/// The seats whose occupants are still those of an input, with a new token for each person. A request is repeated when
/// its answer was lost, and its tokens with it. A token that has been used was not lost, and stays.
pub fn issue_tokens(campaign: &mut Campaign, input: u64) -> Vec<Seat> {
    let (mut seats, go) = (Vec::new(), campaign.agenda().go().map(str::to_owned));
    for at in 0..campaign.config.seats.len() {
        let seat = &campaign.config.seats[at];
        if seat.since == input {
            let is_in_use = !seat.token_hash.is_empty() && !seat.token_unused;
            let mut seat = view::seat(campaign.agenda(), go.as_deref(), seat);
            if seat.occupant() == Occupant::Person && !is_in_use {
                seat.token = Caller::seat_token(&campaign.id, &tokens::new_secret());
                set_token(campaign, at, Some(&seat.token));
            }
            seats.push(seat);
        }
    }
    seats
}

/// Notes that some seats have been heard from, and whether any of their orders was refused.
pub fn attend(campaign: &mut Campaign, seats: &[String], verdicts: &[Verdict]) {
    let is_error = |one: &&Verdict| one.outcome() == Outcome::Refused && one.reason != Reason::Superseded.code();
    let in_error: BTreeSet<_> = verdicts.iter().filter(is_error).map(|verdict| &verdict.faction).collect();
    for id in seats {
        let Ok(at) = campaign.roster().position(id) else { continue };
        let seat = &campaign.config.seats[at];
        let attendance = if in_error.contains(&seat.faction) { Attendance::InError } else { Attendance::In };
        // A submission with no order in it has corrected nothing.
        if !verdicts.is_empty() || !campaign.progress.attendance.contains_key(&seat.id) {
            campaign.progress.attendance.insert(seat.id.clone(), attendance.into());
        }
        if seat.missed > 0 {
            campaign.config.seats[at].missed = 0;
        }
    }
}

/// For comparing configs: a token's first use changes nothing that anybody is shown or granted.
pub fn forget_use(config: &mut CampaignConfig) {
    config.seats.iter_mut().for_each(|seat| seat.token_unused = false);
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::super::fixture::campaign;
    use super::*;

    #[test]
    fn a_repeat_replaces_only_the_tokens_that_have_not_been_used() {
        let mut campaign = campaign(Mode::Sealed);
        let first = issue_tokens(&mut campaign, 0);
        campaign.config.seats[0].token_unused = false;
        let again = issue_tokens(&mut campaign, 0);
        let holds = |at: usize, token| campaign.config.seats[at].token_hash == tokens::hash(token).as_bytes()[..];
        assert!(again[0].token.is_empty() && holds(0, &first[0].token));
        assert!(holds(1, &again[1].token) && !holds(1, &first[1].token));
    }
}
