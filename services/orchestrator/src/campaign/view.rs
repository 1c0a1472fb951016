//! What each caller may see of a campaign's seats, questions and seed.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::{CampaignConfig, Progress, QuestionCopy, SeatRecord};
use daymarch_api::v1::{Attendance, Occupant, Picture, Question, Role, Seat, SeedProof};
use daymarch_chassis::Caller;
use daymarch_text::did_you_mean;
use daymarch_worker::CallerExt;
use sha2::{Digest, Sha256};

use super::agenda::Agenda;
use super::proposals;
use super::roster::is_first;
use crate::error::Error;

/// A faction's revision counts nothing that is hidden from it.
pub fn revision(progress: &Progress, caller: &Caller) -> u64 {
    match caller.faction() {
        None => progress.last_input,
        Some(_) => progress.publications + progress.submissions.get(&caller.0.faction).unwrap_or(&0),
    }
}

/// A seat for those who may know all of it. Nobody is missing before the `go` has come to them, or after the end.
pub fn seat(agenda: Agenda<'_>, go: Option<&str>, seat: &SeatRecord) -> Seat {
    let (progress, out) = (agenda.progress, agenda.is_out(&seat.faction));
    let is_expected = seat.role() == Role::Player && seat.occupant() == Occupant::Person && !out;
    let has_had_its_go = go.is_none_or(|go| go == seat.faction) || progress.ready.contains(&seat.id);
    let missing = (has_had_its_go && progress.ending.is_none()).then_some(Attendance::Missing.into());
    let attendance = progress.attendance.get(&seat.id).copied().or(missing).filter(|_| is_expected);
    Seat {
        id: seat.id.clone(),
        faction: seat.faction.clone(),
        role: seat.role,
        occupant: seat.occupant,
        token: String::new(),
        ready: progress.ready.contains(&seat.id),
        attendance: attendance.unwrap_or_default(),
        missed: seat.missed,
        units: seat.units.clone(),
        out,
    }
}

/// Of another faction a player learns only who plays it, and whether it is being waited for.
pub fn seats(agenda: Agenda<'_>, caller: &Caller) -> Vec<Seat> {
    let awaited: BTreeSet<_> = agenda.awaited().map(|seat| &seat.faction).collect();
    let go = agenda.go();
    let shown = |record: &SeatRecord| {
        if caller.is_game_master() || record.faction == caller.0.faction {
            return Some(seat(agenda, go, record));
        }
        let SeatRecord { id, faction, role, occupant, .. } = Some(record).filter(|record| is_first(record))?.clone();
        let out = agenda.is_out(&faction);
        let ready = record.occupant() != Occupant::Nobody && !out && !awaited.contains(&faction);
        Some(Seat { id, faction, role, occupant, ready, out, ..Seat::default() })
    };
    agenda.config.seats.iter().filter_map(shown).collect()
}

pub fn faction_briefings(config: &CampaignConfig, caller: &Caller) -> BTreeMap<String, String> {
    let own = config.faction_briefings.iter().filter(|(id, _)| caller.is_game_master() || **id == caller.0.faction);
    own.map(|(id, text)| (id.clone(), text.clone())).collect()
}

/// A picture shows the whole geography, so it may be the game master's alone until the fog is lifted.
pub fn picture<'c>(config: &'c CampaignConfig, progress: &Progress, caller: &Caller) -> Option<&'c Picture> {
    config.picture.as_ref().filter(|picture| picture.for_all || caller.is_game_master() || progress.ending.is_some())
}

pub fn seed_proof(config: &CampaignConfig, revealed: bool) -> SeedProof {
    let (salt, seed) = (hex::encode(&config.salt), hex::encode(&config.seed));
    let commitment = hex::encode(Sha256::new().chain_update(&salt).chain_update(&seed).finalize());
    if revealed { SeedProof { commitment, salt, seed } } else { SeedProof { commitment, ..SeedProof::default() } }
}

/// The open questions that a faction, or with none the game master, is shown: the turn's, and then those of the battles
/// that have been put off.
pub fn questions(progress: &Progress, faction: &str) -> Vec<Question> {
    let put_off = progress.waiting.iter().flat_map(|waiting| shown_to(faction, &waiting.questions, &waiting.copies));
    // While a turn is run again it may ask what the run before has put off.
    let put_off = put_off.filter(|earlier| progress.questions.iter().all(|asked| asked.id != earlier.id));
    let all = shown_to(faction, &progress.questions, &progress.copies).chain(put_off);
    all.map(|question| proposals::attach(progress, question)).collect()
}

fn shown_to<'p>(
    faction: &'p str,
    asked: &'p [Question],
    copies: &'p [QuestionCopy],
) -> impl Iterator<Item = &'p Question> {
    let own = copies.iter().filter(|copy| copy.faction == faction).flat_map(|copy| &copy.question);
    let copies: BTreeMap<_, _> = own.map(|copy| (&copy.id, copy)).collect();
    asked.iter().filter_map(move |question| match faction.is_empty() || question.faction == faction {
        true => Some(question),
        false => copies.get(&question.id).copied(),
    })
}

/// The open question of that id, among those.
pub fn question(progress: &Progress, faction: &str, id: &str) -> Result<Question, Error> {
    let mut shown = questions(progress, faction);
    match shown.iter().position(|question| question.id == id) {
        Some(at) => Ok(shown.swap_remove(at)),
        None => Err(Error::UnknownQuestion { id: id.into(), hint: did_you_mean(id, shown.iter().map(|one| &one.id)) }),
    }
}
