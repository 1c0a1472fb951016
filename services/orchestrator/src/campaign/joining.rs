//! Strangers in an open campaign: who may ask to join, and seating them. The edits come from the map.

use daymarch_api::internal::census::Faction;
use daymarch_api::internal::{ApplicantRecord, CampaignConfig, RecentJoin, SeatRecord};
use daymarch_api::time;
use daymarch_api::v1::{Mode, Occupant};
use daymarch_engine::Id;
use daymarch_engine::model::{name_key, plain};
use daymarch_formats::open_world;
use daymarch_text::is_invisible;
use jiff::SignedDuration;

use super::agenda::{Agenda, must_confirm};
use super::mail::{self, MailEvent};
use super::roster::is_first;
use super::{Campaign, Change, SERVER, Sender, missed_deadline, seats};
use crate::error::Error;

const LONGEST_NAME: usize = 40;
const MOST_APPLICANTS: usize = 200;

/// Whether a stranger could take over a seat's faction.
pub fn is_abandoned(agenda: Agenda<'_>, seat: &SeatRecord) -> bool {
    is_first(seat) && seat.occupant() == Occupant::Nobody && !agenda.is_out(&seat.faction)
}

/// How many factions are still in the game.
pub fn living(agenda: Agenda<'_>) -> usize {
    agenda.config.seats.iter().filter(|seat| is_first(seat) && !agenda.is_out(&seat.faction)).count()
}

/// Counts a request against the campaign's rate, and against that of the address that it is `from`.
pub fn count_request(campaign: &mut Campaign, from: &str) -> Result<(), Error> {
    let (now, most) = (campaign.now(), campaign.settings().joins_per_hour);
    let hash = blake3::Hasher::new().update(&campaign.config.salt).update(from.as_bytes()).finalize();
    let from = hash.as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes);
    let joins = &mut campaign.progress.joins;
    joins.retain(|join| {
        now.duration_since(time::instant(join.time.unwrap_or_default())).abs() < SignedDuration::from_hours(1)
    });
    if joins.len() >= most || joins.iter().filter(|join| join.from == from).count() >= most.div_ceil(2) {
        return Err(Error::TooManyJoins);
    }
    joins.push(RecentJoin { time: Some(time::stamp(now)), from });
    Ok(())
}

/// An applicant for a new faction. `factions` are the world's.
pub fn for_new_faction(campaign: &Campaign, name: &str, factions: &[Faction]) -> Result<ApplicantRecord, Error> {
    let name = tidy_name(name)?;
    let present = factions.iter().filter(|faction| !faction.removed).flat_map(|faction| [&faction.name, &faction.id]);
    let (applicants, key) = (&campaign.config.applicants, name_key(&name));
    if present.chain(applicants.iter().map(|applicant| &applicant.name)).any(|taken| name_key(taken) == key) {
        let namesake = factions.iter().find(|one| !one.removed && name_key(&one.name) == key);
        return Err(match namesake.filter(|one| for_takeover(campaign, &one.id).is_ok()) {
            Some(one) => Error::FactionAbandoned { name, id: one.id.clone() },
            None => Error::FactionNameTaken { name },
        });
    }
    let promised = applicants.iter().filter(|one| campaign.agenda().may_enter(one) && !one.name.is_empty()).count();
    let most = campaign.settings().most_factions;
    if living(campaign.agenda()) + promised >= most {
        return Err(Error::MostFactions { most });
    }
    Ok(ApplicantRecord { faction: free_id(campaign, &name), name, ..ApplicantRecord::default() })
}

pub fn for_takeover(campaign: &Campaign, faction: &str) -> Result<ApplicantRecord, Error> {
    let faction = Id::new(faction.trim());
    let is_wanted = |id: &String| Id::new(id) == faction;
    let is_spoken_for = campaign.config.applicants.iter().any(|applicant| is_wanted(&applicant.faction));
    let seat =
        campaign.config.seats.iter().find(|seat| is_wanted(&seat.faction) && is_abandoned(campaign.agenda(), seat));
    let seat = seat.filter(|_| !is_spoken_for).ok_or(Error::NotAbandoned)?;
    Ok(ApplicantRecord { faction: seat.faction.clone(), ..ApplicantRecord::default() })
}

/// One line, with nothing in it that cannot be seen.
fn tidy_name(name: &str) -> Result<String, Error> {
    let is_shown = |c: &char| c.is_whitespace() || !c.is_control() && !is_invisible(*c);
    let letters: String = name.chars().filter(is_shown).map(|c| if plain(c) == '"' { '"' } else { c }).collect();
    let name = letters.split_whitespace().collect::<Vec<_>>().join(" ");
    let fits = name.chars().any(char::is_alphanumeric) && name.chars().count() <= LONGEST_NAME;
    fits.then_some(name).ok_or(Error::BadFactionName { most: LONGEST_NAME })
}

/// An id that no seat, faction or applicant has.
pub fn free_id(campaign: &Campaign, name: &str) -> String {
    let factions = campaign.config.seats.iter().map(|seat| &seat.faction);
    let taken: Vec<_> =
        factions.chain(campaign.config.applicants.iter().map(|one| &one.faction)).map(|id| Id::new(id)).collect();
    let free = open_world::ids_for(name).find(|id| !taken.contains(id) && seats::is_free(campaign, id.as_str()));
    free.map(|id| id.to_string()).unwrap_or_default()
}

pub fn add(campaign: &mut Campaign, applicant: ApplicantRecord) -> Result<(), Error> {
    if campaign.config.applicants.len() >= MOST_APPLICANTS {
        return Err(Error::MostApplicants);
    }
    campaign.record_audited(&Sender::server(), "join", format!("{} {}", applicant.faction, applicant.name).trim_end());
    let approved = !campaign.settings().approval;
    campaign.config.applicants.push(ApplicantRecord { approved, ..applicant });
    Ok(())
}

pub fn turn_away(campaign: &mut Campaign, at: usize) {
    let applicant = campaign.config.applicants.remove(at);
    mail::change(campaign, &applicant.contact, [MailEvent::Leave]);
}

/// Turns away those whose request to confirm their address has run out.
pub fn drop_unconfirmed(campaign: &mut Campaign) {
    let now = campaign.now();
    let has_lapsed = |config: &CampaignConfig, one: &ApplicantRecord| {
        must_confirm(config, one) && !mail::is_live(one.unconfirmed_since.map(time::instant), now)
    };
    while let Some(at) = campaign.config.applicants.iter().position(|one| has_lapsed(&campaign.config, one)) {
        turn_away(campaign, at);
    }
}

/// What keeps an applicant from playing.
pub fn waits_for(config: &CampaignConfig, applicant: &ApplicantRecord) -> &'static str {
    match applicant.approved {
        _ if must_confirm(config, applicant) => {
            "The request to join waits for its address to be confirmed, as the mail that was sent there explains."
        }
        false => "The request to join waits for the game master's approval.",
        true => "The faction comes into the world when the next turn opens, or as soon as there is room.",
    }
}

/// Gives the faction that an edit has just added to the applicant for whom it was made.
pub fn seat_newcomer(campaign: &mut Campaign, input: u64) {
    if let Some(at) = campaign.config.applicants.iter().position(|applicant| applicant.input == input) {
        let applicant = campaign.config.applicants.remove(at);
        seat(campaign, applicant, input);
    }
}

/// Unless the game master has filled the seat meanwhile. The letters of those who had it before stay private.
pub fn take_over(campaign: &mut Campaign, at: usize) {
    let applicant = campaign.config.applicants.remove(at);
    let mut seats = campaign.config.seats.iter().filter(|seat| seat.faction == applicant.faction);
    let Some(seat) = seats.find(|seat| is_abandoned(campaign.agenda(), seat)).map(|seat| seat.id.clone()) else {
        mail::change(campaign, &applicant.contact, [MailEvent::Leave]);
        return campaign.audit(SERVER, "decline", format!("{}, which is no longer abandoned", applicant.faction));
    };
    if campaign.config.mode() != Mode::InSequence {
        campaign.progress.ready.retain(|ready| *ready != seat);
    }
    let input = campaign.record_audited(&Sender::server(), "take-over", &applicant.faction);
    campaign.changes.push(Change::HideLetters { faction: applicant.faction.clone(), seat });
    self::seat(campaign, applicant, input);
}

fn seat(campaign: &mut Campaign, applicant: ApplicantRecord, input: u64) {
    let is_its = |seat: &SeatRecord| is_first(seat) && seat.faction == applicant.faction;
    if let Some(at) = campaign.config.seats.iter().position(is_its) {
        seats::set_occupant(campaign, at, Occupant::Person, input);
        let seat = &mut campaign.config.seats[at];
        (seat.token_hash, seat.token_unused, seat.join_request) = (applicant.token_hash, true, applicant.request);
        seat.contact = applicant.contact.clone();
        // It may have come a moment before the deadline.
        missed_deadline::do_not_count(campaign, campaign.config.seats[at].id.clone());
        mail::change(campaign, &applicant.contact, mail::welcome(campaign.progress.turn));
    }
}

/// Notes which factions are abandoned or out as a turn begins, and gives those that have been so for long enough.
pub fn fading(campaign: &mut Campaign, factions: &[Faction]) -> Vec<String> {
    let (turn, after, mut faded) = (campaign.progress.turn, campaign.settings().fade_after, Vec::new());
    for faction in factions.iter().filter(|faction| !faction.removed) {
        let players = || campaign.roster().players().filter(|seat| seat.faction == faction.id);
        let is_wanted = campaign.config.applicants.iter().any(|applicant| applicant.faction == faction.id);
        let is_fading = faction.out || !is_wanted && players().all(|seat| seat.occupant() == Occupant::Nobody);
        let Some(at) = campaign.config.seats.iter().position(|seat| seat.faction == faction.id) else { continue };
        let since = match campaign.config.seats[at].fading_since {
            _ if !is_fading => 0,
            0 => turn,
            since => since,
        };
        if since != campaign.config.seats[at].fading_since {
            campaign.config.seats[at].fading_since = since;
        }
        faded.extend((is_fading && after > 0 && turn.saturating_sub(since) >= after).then(|| faction.id.clone()));
    }
    // A world needs one faction.
    faded.truncate(factions.iter().filter(|faction| !faction.removed).count().saturating_sub(1));
    faded
}
