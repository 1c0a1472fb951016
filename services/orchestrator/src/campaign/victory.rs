//! The fall of a faction, and the end of a campaign.

use daymarch_api::internal::Halt;
use daymarch_api::v1::Ending;

use super::notification::Notification;
use super::{Campaign, SERVER, Sender, letters, waiting};

pub fn end(campaign: &mut Campaign, sender: &Sender, ending: Ending) {
    let winners = if ending.winners.is_empty() { "nobody".into() } else { ending.winners.join(", ") };
    campaign.record_audited(sender, "end", format!("Won by {winners}. {}", ending.because));
    let winners = if ending.winner_names.is_empty() { &ending.winners } else { &ending.winner_names };
    campaign.notifications.push(Notification::CampaignEnded { turn: ending.turn, winners: winners.clone() });
    campaign.set_halt(Halt::Unspecified);
    campaign.progress.ending = Some(ending);
    campaign.config.applicants.clear();
    letters::deliver(campaign);
    waiting::set(campaign, Default::default());
}

/// Ends a campaign that has been won, unless a battle that waits could still change that.
pub fn judged(campaign: &mut Campaign, ending: Option<Ending>) {
    let waited = std::mem::take(&mut campaign.progress.victory_waits);
    match ending {
        Some(ending) if waiting::questions(&campaign.progress).is_empty() => end(campaign, &Sender::server(), ending),
        Some(_) => {
            campaign.progress.victory_waits = true;
            if !waited {
                campaign.hold(
                    "A condition of victory is met. It is judged again as the waiting battles are decided.".into(),
                );
            }
        }
        None if waited => campaign.release_hold(),
        None => {}
    }
}

/// Notes which factions are out now.
pub fn set_out(campaign: &mut Campaign, mut out: Vec<String>) {
    out.sort();
    let agenda = campaign.agenda();
    let (fallen, was_eager) = (Vec::from_iter(out.iter().filter(|faction| !agenda.is_out(faction))), agenda.is_eager());
    fallen.into_iter().for_each(|faction| campaign.audit(SERVER, "out", faction));
    campaign.progress.out = out;
    // A turn in which the last person falls is played out, so that it is judged.
    campaign.progress.closing |= was_eager && !campaign.agenda().is_eager() && !campaign.progress.unjudged;
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::{Attendance, CampaignState, Mode, Occupant};

    use super::*;
    use crate::campaign::fixture::{audited, campaign, player};
    use crate::campaign::{missed_deadline, view};
    use crate::error::Error;

    #[test]
    fn a_faction_that_is_out_has_no_go_until_it_is_back() {
        let mut campaign = campaign(Mode::InSequence);
        set_out(&mut campaign, vec!["red".into()]);
        assert_eq!(campaign.agenda().go(), Some("blue"));
        assert_eq!(campaign.expect_go(&player("red")), Err(Error::Out));
        set_out(&mut campaign, Vec::new());
        assert_eq!(campaign.agenda().go(), Some("red"));
    }

    #[test]
    fn a_victory_is_held_until_no_battle_waits() {
        for (still_won, state) in [(true, CampaignState::Ended), (false, CampaignState::Open)] {
            let mut campaign = campaign(Mode::Sealed);
            campaign.progress.waiting.get_or_insert_default().questions.push(Default::default());
            judged(&mut campaign, Some(Ending::default()));
            assert_eq!(campaign.agenda().state(), CampaignState::Held);
            waiting::set(&mut campaign, Default::default());
            judged(&mut campaign, still_won.then(Ending::default));
            assert_eq!(campaign.agenda().state(), state);
        }
    }

    #[test]
    fn a_faction_that_is_out_is_not_missing() {
        let mut campaign = campaign(Mode::Sealed);
        campaign.config.settings.get_or_insert_default().hold_above = Some(0);
        campaign.progress.attendance.insert("blue".into(), Attendance::In.into());
        set_out(&mut campaign, vec!["red".into()]);
        missed_deadline::enforce(&mut campaign);
        assert_eq!(audited(&campaign), ["out: red", "deadline: Nobody is missing."]);
        assert_eq!(
            view::seat(campaign.agenda(), None, &campaign.config.seats[0]).attendance(),
            Attendance::Unspecified
        );
    }

    #[test]
    fn bots_finish_the_turn_in_which_the_last_person_falls_and_begin_no_other() {
        for (has_turn_ended, state) in [(false, CampaignState::Resolving), (true, CampaignState::Open)] {
            let mut campaign = campaign(Mode::InSequence);
            campaign.config.seats[1].set_occupant(Occupant::Bot);
            campaign.progress.unjudged = has_turn_ended;
            set_out(&mut campaign, vec!["red".into()]);
            assert_eq!(campaign.agenda().state(), state);
        }
    }
}
