//! Letters between factions: who can read them, and when they arrive.
//!
//! A letter is no input and is not audited, so that no revision or log tells a game master of it.

use std::mem::{replace, take};

use daymarch_api::internal::{CampaignConfig, WrittenLetter};
use daymarch_api::v1::{Letter, Settings};
use daymarch_formats::english::listed;

use super::notification::Notification;
use super::{Campaign, Change, Sender};
use crate::error::Error;

/// From one faction.
const MOST_IN_TURN: u32 = 200;

pub fn are_open(config: &CampaignConfig) -> bool {
    config.settings.as_ref().is_some_and(Settings::open_letters)
}

/// Who can read a letter that is written now, as a faction is told, or with none the game master.
pub fn readers(config: &CampaignConfig, faction: &str) -> String {
    let seats = seats_of(config, faction);
    let own =
        if faction.is_empty() || seats.len() < 2 { String::new() } else { format!(" (yours: {})", listed(seats)) };
    let game_master = match are_open(config) {
        true => "The game master can read the letters that are written now, too.",
        false => "The game master cannot read the letters that are written now.",
    };
    format!(
        "A letter can be read by whoever has a seat of the factions that it is from and to{own}. {game_master} \
         The server's host stores all letters, and the host's exports contain them."
    )
}

fn seats_of(config: &CampaignConfig, faction: &str) -> Vec<String> {
    config.seats.iter().filter(|seat| seat.faction == faction).map(|seat| seat.id.clone()).collect()
}

/// Sends a letter that `answers` a serial, or 0. Returns its own, which a repeat of the request finds too.
pub fn send(campaign: &mut Campaign, sender: &Sender, mut letter: Letter, answers: u64) -> Result<u64, Error> {
    let has_courier = campaign.config.settings.as_ref().is_some_and(Settings::courier);
    // After the end no report is to come.
    letter.in_transit = has_courier && campaign.progress.ending.is_none();
    letter.open_to_game_master = are_open(&campaign.config);

    let post = campaign.progress.post.get_or_insert_default();
    let sent = post.sent.entry(letter.from.clone()).or_default();
    if *sent >= MOST_IN_TURN {
        return Err(Error::TooManyLetters { most: MOST_IN_TURN });
    }
    *sent += 1;
    post.written += 1;
    let serial = post.written;
    if letter.in_transit {
        letter.to.iter().for_each(|faction| *post.in_transit.entry(faction.clone()).or_default() += 1);
    } else {
        letter.to.iter().for_each(|faction| announce(campaign, faction, 1));
    }
    let written = WrittenLetter { serial, answers, letter: Some(letter) };
    campaign.changes.push(Change::Letter { written, seat: sender.actor().into() });
    campaign.changes.extend(sender.request_key().map(|key| Change::Request(key, serial)));
    Ok(serial)
}

/// At the end of a turn, or of the campaign: the couriers arrive, and every faction may write afresh.
pub fn deliver(campaign: &mut Campaign) {
    let Some(post) = &mut campaign.progress.post else { return };
    post.sent.clear();
    let (arrivals, after) = (take(&mut post.in_transit), replace(&mut post.delivered, post.written));
    if !arrivals.is_empty() {
        campaign.changes.push(Change::DeliverLetters { after });
    }
    arrivals.into_iter().for_each(|(faction, count)| announce(campaign, &faction, count));
}

fn announce(campaign: &mut Campaign, faction: &str, count: u32) {
    campaign.notifications.push(Notification::LettersReceived { seats: seats_of(&campaign.config, faction), count });
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::{campaign, player};

    fn write(campaign: &mut Campaign, from: &str, to: &str) -> Result<u64, Error> {
        send(campaign, &player(from), Letter { from: from.into(), to: vec![to.into()], ..Letter::default() }, 0)
    }

    #[test]
    fn a_faction_writes_200_letters_in_a_turn_and_none_is_an_input() {
        let mut campaign = campaign(Mode::Sealed);
        (1..=200).for_each(|serial| assert_eq!(write(&mut campaign, "red", "blue"), Ok(serial)));
        assert_eq!(write(&mut campaign, "red", "blue"), Err(Error::TooManyLetters { most: 200 }));
        assert_eq!(write(&mut campaign, "blue", "red"), Ok(201));
        deliver(&mut campaign);
        assert_eq!((write(&mut campaign, "red", "blue"), campaign.progress.last_input), (Ok(202), 0));
    }

    #[test]
    fn a_couriers_letters_are_announced_only_when_they_arrive() {
        let mut campaign = campaign(Mode::Sealed);
        campaign.config.settings = Some(Settings { courier: Some(true), ..Settings::default() });
        (0..2).for_each(|_| _ = write(&mut campaign, "red", "blue"));
        assert_eq!(campaign.notifications, []);
        deliver(&mut campaign);
        deliver(&mut campaign);
        assert_eq!(campaign.notifications, [Notification::LettersReceived { seats: vec!["blue".into()], count: 2 }]);
    }
}
