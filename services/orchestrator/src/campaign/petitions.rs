//! Each faction's docket of petitions: filing one, closing one, and what each caller may know of them.

use daymarch_api::internal::docket::Entry;
use daymarch_api::internal::{Docket, Progress};
use daymarch_api::time;
use daymarch_api::v1::{Petition, PetitionState, Role};
use daymarch_engine::Id;
use daymarch_formats::limits::PETITION_BYTES;
use prost::bytes::Bytes;

use super::notification::Notification;
use super::{Campaign, Change, Sender};
use crate::error::Error;

/// Of one faction: those that are open, and the others of this turn.
const MOST_RECENT: usize = 20;

fn key(faction: &str) -> String {
    Id::new(faction).folded().into()
}

/// A faction's, or with none everyone's.
fn dockets<'p>(progress: &'p Progress, faction: &str) -> impl Iterator<Item = &'p Docket> + use<'p> {
    let own = (!faction.is_empty()).then(|| progress.dockets.get(&key(faction)));
    let all = own.is_none().then(|| progress.dockets.values());
    own.flatten().into_iter().chain(all.into_iter().flatten())
}

/// How many a faction has submitted, or with none all factions.
pub fn submitted(progress: &Progress, faction: &str) -> u32 {
    dockets(progress, faction).map(|docket| docket.submitted).sum()
}

/// The ids of a faction's open petitions, or with none of everyone's.
pub fn open<'p>(progress: &'p Progress, faction: &str) -> impl Iterator<Item = &'p str> + use<'p> {
    let entries = dockets(progress, faction).flat_map(|docket| &docket.recent);
    entries.filter(|entry| entry.state() == PetitionState::Open).map(|entry| entry.id.as_str())
}

pub fn count_open(progress: &Progress, faction: &str) -> u32 {
    open(progress, faction).count() as u32
}

pub fn id(faction: &str, number: u32) -> String {
    format!("{faction}-{number}")
}

fn is_recent(entry: &Entry, turn: u32) -> bool {
    entry.turn == turn || entry.state() == PetitionState::Open
}

fn digest(text: &str) -> Bytes {
    Bytes::copy_from_slice(blake3::hash(text.as_bytes()).as_bytes())
}

/// The faction's latest petition with this text, if that is open or of this turn.
pub fn repeated<'p>(progress: &'p Progress, faction: &str, text: &str) -> Option<&'p Entry> {
    let (docket, digest) = (progress.dockets.get(&key(faction))?, digest(text));
    docket.recent.iter().rfind(|entry| entry.digest == digest && is_recent(entry, progress.turn))
}

/// Files a new petition, and returns its id. It records no input, and files nothing if it fails.
pub fn file(campaign: &mut Campaign, sender: &Sender, faction: &str, text: &str) -> Result<String, Error> {
    if text.trim().is_empty() {
        return Err(Error::NoText { what: "A petition" });
    }
    if text.len() > PETITION_BYTES {
        return Err(Error::TooLong { what: "A petition", most: PETITION_BYTES });
    }
    let (faction, turn) = (campaign.roster().faction(faction)?.to_owned(), campaign.progress.turn);
    let docket = campaign.progress.dockets.entry(key(&faction)).or_default();
    docket.recent.retain(|entry| is_recent(entry, turn));
    if docket.recent.len() >= MOST_RECENT {
        return Err(Error::TooManyPetitions { most: MOST_RECENT });
    }
    docket.submitted += 1;
    let (id, state) = (id(&faction, docket.submitted), PetitionState::Open.into());
    docket.recent.push(Entry { id: id.clone(), turn, digest: digest(text), state });

    if sender.caller.0.role() == Role::GameMaster {
        campaign.audit(sender.actor(), "enter-petition", &id);
    }
    let (time, seat) = (Some(time::stamp(campaign.now())), sender.actor().into());
    let petition =
        Petition { id: id.clone(), faction, turn, time, seat, text: text.into(), state, ..Default::default() };
    campaign.changes.push(Change::Petition(petition));
    campaign.changes.push(Change::PetitionNumber { number: submitted(&campaign.progress, ""), id: id.clone() });
    campaign.notifications.push(Notification::PetitionSubmitted { open: count_open(&campaign.progress, "") });
    Ok(id)
}

pub fn expect_open(petition: &Petition) -> Result<(), Error> {
    match petition.state() {
        PetitionState::Open => Ok(()),
        PetitionState::Withdrawn => Err(Error::PetitionClosed { id: petition.id.clone(), fate: "withdrawn" }),
        _ => Err(Error::PetitionClosed { id: petition.id.clone(), fate: "ruled on" }),
    }
}

/// Stores a petition that has changed.
pub fn update(campaign: &mut Campaign, petition: Petition) {
    let docket = campaign.progress.dockets.entry(key(&petition.faction)).or_default();
    docket.recent.iter_mut().filter(|entry| entry.id == petition.id).for_each(|entry| entry.state = petition.state);
    campaign.changes.push(Change::Petition(petition));
}

/// As its faction may know it. Edits may tell of what it cannot see, and a roll might make it withdraw.
pub fn for_faction(mut petition: Petition) -> Petition {
    petition.edits.clear();
    if petition.state() == PetitionState::Open {
        petition.rolls.clear();
    }
    petition
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::{campaign, player};

    fn ask(campaign: &mut Campaign, faction: &str, text: &str) -> Result<String, Error> {
        file(campaign, &player(faction), faction, text)
    }

    fn close(campaign: &mut Campaign, id: &str, state: PetitionState) {
        update(campaign, Petition { id: id.into(), faction: "red".into(), state: state.into(), ..Default::default() });
    }

    #[test]
    fn a_text_repeats_its_own_factions_petition_until_that_is_closed_and_its_turn_is_over() {
        let mut campaign = campaign(Mode::Sealed);
        assert_eq!(["a", "b"].map(|text| ask(&mut campaign, "red", text).unwrap()), ["red-1", "red-2"]);
        close(&mut campaign, "red-1", PetitionState::Ruled);
        let repeats = |campaign: &Campaign| {
            [("RED", "a"), ("red", "b"), ("blue", "b")]
                .map(|(faction, text)| repeated(&campaign.progress, faction, text).is_some())
        };
        assert_eq!(repeats(&campaign), [true, true, false]);
        campaign.progress.turn += 1;
        assert_eq!(repeats(&campaign), [false, true, false]);
    }

    #[test]
    fn twenty_may_be_open_or_of_this_turn() {
        let mut campaign = campaign(Mode::Sealed);
        (0..20).for_each(|number| _ = ask(&mut campaign, "red", &number.to_string()).unwrap());
        close(&mut campaign, "red-1", PetitionState::Withdrawn);
        assert_eq!(ask(&mut campaign, "red", "a"), Err(Error::TooManyPetitions { most: 20 }));
        campaign.progress.turn += 1;
        assert_eq!(ask(&mut campaign, "red", "a").unwrap(), "red-21");
        assert_eq!(ask(&mut campaign, "red", "b"), Err(Error::TooManyPetitions { most: 20 }));
    }
}
