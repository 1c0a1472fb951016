//! Where a campaign stands, as each caller may know it.

use std::collections::BTreeSet;

use std::collections::BTreeMap;

use daymarch_api::internal::{Charter, Progress, ReportContextReply, ReportContextRequest, SeatRecord};
use daymarch_api::time;
use daymarch_api::v1::{Attendance, CampaignStatus, Occupant, Question, Role, Seat, SeedProof};
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_worker::CallerExt;
use sha2::{Digest, Sha256};
use tonic::Status;

use crate::agreement::at_head;
use crate::desk::Agenda;
use crate::roster::is_first;
use crate::store::{self, MESSAGES, TURNS};
use crate::terms::Terms;
use crate::{Orchestrator, webhooks};

pub fn read(rows: &Reader, caller: &Caller) -> Result<CampaignStatus, Status> {
    let (charter, progress) = store::load(rows, &caller.campaign()?.id)?;
    of(rows, caller, Agenda { charter: &charter, progress: &progress })
}

fn of(
    rows: &impl Rows,
    caller: &Caller,
    agenda @ Agenda { charter, progress }: Agenda<'_>,
) -> Result<CampaignStatus, Status> {
    let status = CampaignStatus {
        name: charter.name.clone(),
        ruleset: charter.ruleset.clone(),
        mode: charter.mode,
        turn: progress.turn,
        state: agenda.state().into(),
        go: agenda.go().unwrap_or_default().into(),
        faction: caller.0.faction.clone(),
        seat: caller.0.seat.clone(),
        revision: revision(progress, caller),
        deadline: agenda.deadline().map(time::stamp),
        seats: seats(agenda, caller),
        settings: charter.settings.clone(),
        seed: Some(seed_proof(charter, progress.ending.is_some())),
        ending: progress.ending.clone(),
        new_rules_from: progress.rulesets.keys().copied().filter(|first| *first > progress.turn).collect(),
        notes: Terms::of(charter).note().into_iter().chain(webhooks::notes(rows, caller)?).collect(),
        ..CampaignStatus::default()
    };
    if !caller.is_game_master() {
        return Ok(status);
    }
    let last = rows.get(&TURNS, &Key::of(&caller.campaign()?.id).number(progress.turn - 1))?;
    Ok(CampaignStatus { hash: last.unwrap_or_default().hash, held_because: progress.held_because.clone(), ..status })
}

/// A faction's counts nothing that is hidden from it.
pub fn revision(progress: &Progress, caller: &Caller) -> u64 {
    match caller.faction() {
        None => progress.last_input,
        Some(_) => progress.publications + progress.submissions.get(&caller.0.faction).unwrap_or(&0),
    }
}

/// A seat for those who may know all of it.
pub fn seat(progress: &Progress, seat: &SeatRecord) -> Seat {
    let is_expected = seat.role() == Role::Player && seat.occupant() == Occupant::Person;
    let attendance = progress.attendance.get(&seat.id).copied().unwrap_or(Attendance::Missing.into());
    Seat {
        id: seat.id.clone(),
        faction: seat.faction.clone(),
        role: seat.role,
        occupant: seat.occupant,
        token: String::new(),
        ready: progress.ready.contains(&seat.id),
        attendance: if is_expected { attendance } else { Attendance::Unspecified.into() },
        missed: seat.missed,
        units: seat.units.clone(),
    }
}

/// Of another faction a player learns only who plays it, and whether it is being waited for.
fn seats(agenda: Agenda<'_>, caller: &Caller) -> Vec<Seat> {
    let awaited: BTreeSet<_> = agenda.awaited().map(|seat| &seat.faction).collect();
    let shown = |record: &SeatRecord| {
        if caller.is_game_master() || record.faction == caller.0.faction {
            return Some(seat(agenda.progress, record));
        }
        let SeatRecord { id, faction, role, occupant, .. } = Some(record).filter(|record| is_first(record))?.clone();
        let ready = record.occupant() != Occupant::Nobody && !awaited.contains(&faction);
        Some(Seat { id, faction, role, occupant, ready, ..Seat::default() })
    };
    agenda.charter.seats.iter().filter_map(shown).collect()
}

pub fn seed_proof(charter: &Charter, revealed: bool) -> SeedProof {
    let (salt, seed) = (hex::encode(&charter.salt), hex::encode(&charter.seed));
    let commitment = hex::encode(Sha256::new().chain_update(&salt).chain_update(&seed).finalize());
    if revealed { SeedProof { commitment, salt, seed } } else { SeedProof { commitment, ..SeedProof::default() } }
}

/// The open questions that a faction, or with none the game master, is shown.
pub fn questions<'p>(progress: &'p Progress, faction: &'p str) -> impl Iterator<Item = &'p Question> {
    let own = progress.copies.iter().filter(|copy| copy.faction == faction).flat_map(|copy| &copy.question);
    let copies: BTreeMap<_, _> = own.map(|copy| (&copy.id, copy)).collect();
    progress.questions.iter().filter_map(move |question| match faction.is_empty() || question.faction == faction {
        true => Some(question),
        false => copies.get(&question.id).copied(),
    })
}

pub async fn brief(
    orchestrator: Orchestrator,
    ReportContextRequest { grant, turn }: ReportContextRequest,
) -> Result<ReportContextReply, Status> {
    let caller = Caller(grant.unwrap_or_default());
    let agreement = orchestrator.agreed(caller.campaign()?).await?;
    let brief = orchestrator.read_for(caller, move |rows, caller| {
        let (campaign, faction) = (&caller.campaign()?.id, &caller.0.faction);
        let (charter, progress) = store::load(rows, campaign)?;
        let (latest, messages_of) =
            (progress.turn - 1, |turn| rows.all(&MESSAGES, &store::of_faction(campaign, turn, faction)));
        let turn = turn.unwrap_or(latest);
        let since = if turn == latest { messages_of(progress.turn)? } else { Vec::new() };
        Ok(ReportContextReply {
            status: Some(of(rows, caller, Agenda { charter: &charter, progress: &progress })?),
            questions: questions(&progress, faction).cloned().collect(),
            messages: [messages_of(turn)?, since].concat(),
            revised: rows.get(&TURNS, &Key::of(campaign).number(turn))?.is_some_and(|played| played.revised),
            head: progress.head,
            agreement: Some(at_head(agreement, &progress)),
        })
    });
    brief.await
}
