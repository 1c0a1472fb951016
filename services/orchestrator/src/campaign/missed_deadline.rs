//! What happens when a deadline passes, and to those who have missed it.

use std::collections::BTreeSet;

use daymarch_api::v1::{Fallback, Occupant};
use daymarch_formats::english::counted;
use jiff::Timestamp;

use super::agenda::Agenda;
use super::deadline::{Awaited, after};
use super::schedule::WEEK;
use super::settings::EffectiveSettings;
use super::{Campaign, SERVER, Sender, questions, seats, timing};

/// Moves a deadline that an outage may have kept players from meeting.
pub fn excuse(campaign: &mut Campaign, deadline: Timestamp) {
    let (settings, awaited, now) = (campaign.settings(), campaign.agenda().waits_for(), campaign.now());
    // After so long nobody is looking, and it may well be the clock that is wrong.
    let afresh = settings.deadline(awaited, now).filter(|_| now.duration_since(deadline) > WEEK);
    let until = after(now, settings.grace).max(afresh.unwrap_or(now));
    timing::set_deadline(campaign, awaited, awaited.deadline(&campaign.progress).map(|old| old.moved(until, now)));
    campaign.progress.excused = true;
    campaign.record_audited(&Sender::server(), "outage", format!("The deadline of {deadline} moves to {until:.0}."));
}

/// While the mail account cannot be used, a turn is not counted against a seat that has an address.
pub fn excuse_mail(campaign: &mut Campaign) {
    let by_mail = campaign.roster().people().filter(|seat| !seat.contact.is_empty()).map(|seat| seat.id.clone());
    Vec::from_iter(by_mail).into_iter().for_each(|seat| do_not_count(campaign, seat));
}

/// If the seat misses the open turn's deadline, that does not bring its fallback nearer.
pub fn do_not_count(campaign: &mut Campaign, seat: String) {
    if !campaign.progress.counted.contains(&seat) {
        campaign.progress.counted.push(seat);
    }
}

/// For a seat that will be taken from its player at the next deadline.
pub fn warning(agenda: Agenda<'_>, settings: &EffectiveSettings, seat: &str) -> Option<String> {
    let missed =
        agenda.config.seats.iter().find(|one| one.id == seat).filter(|one| !agenda.is_out(&one.faction))?.missed;
    let is_last = settings.fallback == Fallback::OpenSeat && missed > 0 && missed + 1 >= settings.fallback_after;
    (is_last && agenda.progress.ending.is_none()).then(|| {
        let missed = counted(missed.into(), "deadline");
        format!("You have missed {missed} in a row. If you miss this one too, you lose your seat.")
    })
}

/// Gives open questions their defaults. Otherwise ends the turn, or in sequence the go, unless too many are missing.
pub fn enforce(campaign: &mut Campaign) {
    let (agenda, settings) = (campaign.agenda(), campaign.settings());
    if agenda.waits_for() == Awaited::Answers {
        return questions::give_defaults(campaign);
    }
    let due: BTreeSet<_> =
        agenda.due().filter(|seat| seat.occupant() == Occupant::Person).map(|seat| seat.id.clone()).collect();
    let missing: Vec<_> = due.iter().filter(|seat| !agenda.progress.attendance.contains_key(*seat)).cloned().collect();
    let (names, people, in_sequence) = (missing.join(", "), agenda.people().count(), agenda.go().is_some());
    // In sequence, the others count as they were at their own last deadline.
    let absent = agenda.people().filter(|seat| missing.contains(&seat.id) || in_sequence && seat.missed > 0).count();
    if people == 0 && !settings.open {
        let is_deserted = campaign.roster().people().next().is_none();
        return campaign.hold(if is_deserted { "No person has a seat." } else { "Every player is out." }.into());
    }
    let are_too_many = |percent: u32| absent == people || absent * 100 > people * percent as usize;
    if !missing.is_empty() && settings.hold_above.is_some_and(are_too_many) {
        return campaign
            .hold(format!("{absent} of {people} players are missing. This deadline was missed by {names}."));
    }

    let detail = if missing.is_empty() { "Nobody is missing.".into() } else { format!("Missing: {names}.") };
    campaign.record_audited(&Sender::server(), "deadline", detail);
    for at in 0..campaign.config.seats.len() {
        if missing.contains(&campaign.config.seats[at].id) {
            fall_back(campaign, at, &settings);
        }
    }
    let has_people = campaign.agenda().people().next().is_some() || !settings.open;
    let progress = &mut campaign.progress;
    // With nobody left in an open world, no go would follow this one by itself.
    if in_sequence && has_people {
        progress.ready.extend(due.into_iter().filter(|seat| !progress.stood_in_for.contains(seat)));
        progress.out_is_stale = true;
    } else {
        progress.closing = true;
    }
}

fn fall_back(campaign: &mut Campaign, at: usize, settings: &EffectiveSettings) {
    let (seat, progress) = (&mut campaign.config.seats[at], &mut campaign.progress);
    // A turn that is discarded has a second deadline, and is counted once.
    if !progress.excused && !progress.counted.contains(&seat.id) {
        progress.counted.push(seat.id.clone());
        seat.missed += 1;
    }
    let (id, missed) = (seat.id.clone(), seat.missed);
    match settings.fallback {
        Fallback::Bot if missed >= settings.fallback_after => {
            campaign.audit(SERVER, "stand-in", format!("A bot gives the orders of {id}, who has missed {missed}."));
            campaign.progress.stood_in_for.push(id);
        }
        Fallback::OpenSeat if missed >= settings.fallback_after => {
            campaign.audit(SERVER, "revoke-seat", format!("{id}, who has missed {missed}"));
            seats::set_occupant(campaign, at, Occupant::Nobody, campaign.progress.last_input);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::{CampaignState, Mode};

    use super::super::fixture::{audited, campaign};
    use super::*;

    #[test]
    fn the_turn_ends_with_half_of_the_players_missing_and_is_held_with_more() {
        let (mut half, mut all) = (campaign(Mode::Sealed), campaign(Mode::Sealed));
        seats::attend(&mut half, &["red".into()], &[]);
        enforce(&mut half);
        assert_eq!(audited(&half), ["deadline: Missing: blue."]);
        assert_eq!((half.agenda().state(), half.config.seats[1].missed), (CampaignState::Resolving, 1));
        enforce(&mut all);
        assert_eq!((all.agenda().state(), all.config.seats[1].missed), (CampaignState::Held, 0));
    }
}
