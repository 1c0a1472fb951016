//! Driving a script through the services, a phase at a time.
//!
//! How far it has got is not stored: after a restart it is driven again from its start, and the map answers each phase
//! that it has already committed with the stored result.

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{CorrectReply, CorrectRequest, EntryHeader, EntryKey, PhaseReply, PhaseRequest, Ruling};
use daymarch_api::v1::{ActivityKind, Defect};
use daymarch_chassis::{Retry, Service, Target, blocking};
use daymarch_convert::orders;
use daymarch_engine::turn::Task;
use tonic::Status;

use crate::agreement::{foreign_play, has_basis};
use crate::script;
use crate::transaction::Transaction;

/// As much of a script as is in the log.
#[derive(Default)]
pub struct Played {
    /// The entry that the next one follows.
    pub last: EntryHeader,
    next_key: EntryKey,
    wants_rulings: bool,
    pub rulings: Vec<Ruling>,
    /// Whether those orders may have put a faction out.
    pub has_fallen: bool,
    /// What came of the last correction.
    pub corrected: CorrectReply,
}

/// Why a script has not been played to its end.
pub enum Stop {
    Asked(Box<PhaseReply>),
    Refused(Vec<Defect>),
}

/// Plays the pending job's script after `parent`. Its last entry publishes it, unless it ends a turn for review.
pub async fn drive(tx: &Transaction, script: Vec<Kind>, parent: u64, run: u32) -> Result<Result<Played, Stop>, Status> {
    let mut played = Played {
        last: EntryHeader { sequence: parent, ..EntryHeader::default() },
        next_key: EntryKey { input: tx.progress.job, run, step: 0 },
        // Nobody waits for the verdicts of a whole sealed turn, which may be a million.
        wants_rulings: run > 0 || matches!(script[..], [Kind::Play(_)]),
        ..Played::default()
    };
    for (left, kind) in (0..script.len()).rev().zip(script) {
        if let Kind::Correct(correction) = kind {
            let (key, basis, parent) = (Some(played.next_key), Some(tx.basis()), played.last.sequence);
            let request = CorrectRequest { key, basis, parent, ends_job: left == 0, ..tx.trial(correction) };
            let reply = tx.ask_map(request, Retry::Endless).await?;
            let Some(entry) = reply.entry.clone() else { return Ok(Err(Stop::Refused(reply.defects))) };
            played.corrected = reply;
            played.follow(with_known_basis(tx, entry).await?);
        } else if let Some(asked) = run_phases(tx, &mut played, kind, left == 0).await? {
            return Ok(Err(asked));
        }
    }
    Ok(Ok(played))
}

async fn run_phases(tx: &Transaction, played: &mut Played, kind: Kind, is_last: bool) -> Result<Option<Stop>, Status> {
    let (publishes, table_above, put_off_battles) = match &kind {
        Kind::Resolve(end) => (!end.review, end.table_above, end.put_off_battles),
        _ => (is_last, None, false),
    };
    let (mode, work) = (tx.config.mode(), tx.cx.activities.begin(&tx.id, ActivityKind::Play));
    let reporter = tx.cx.peers.choose(Target::of(Service::Reporting, &tx.place));
    let reporter = reporter.unwrap_or_else(|| tx.place.reporting.clone());
    let mut job = blocking(move || script::job(kind, mode, orders::encode)).await?;
    while let Some(Task { phase, commands }) = job.task().cloned() {
        work.step(format!("playing the {} phase", phase.word()));
        let request = PhaseRequest {
            campaign: tx.reference(),
            key: Some(played.next_key),
            basis: Some(tx.basis()),
            parent: played.last.sequence,
            phase: phase.word().into(),
            commands,
            seed: tx.config.seed.clone(),
            ends_job: publishes && job.is_ending(),
            wants_rulings: played.wants_rulings,
            answers: script::answers(&tx.progress.answered),
            table_above,
            put_off_battles,
        };
        let target = match Target::of((tx.cx.service_playing)(phase), &tx.place) {
            Target::Preferably(service, _) => Target::Preferably(service, &reporter),
            target => target,
        };
        let reply = tx.cx.bus.call(target, request, Retry::Endless).await?;
        let Some(entry) = reply.entry.clone() else { return Ok(Some(Stop::Asked(Box::new(reply)))) };
        job.advance((!entry.then.is_empty()).then(|| script::phase(&entry.then)).transpose()?);
        played.rulings.extend(reply.rulings);
        played.has_fallen |= reply.has_fallen;
        played.follow(with_known_basis(tx, entry).await?);
    }
    Ok(None)
}

/// Refuses an entry that the log already had under its key, if another history's inputs have made it.
pub async fn with_known_basis(tx: &Transaction, entry: EntryHeader) -> Result<EntryHeader, Status> {
    if entry.basis == Some(tx.basis()) {
        return Ok(entry);
    }
    tx.read(move |rows, id| has_basis(rows, id, &entry)?.then_some(entry).ok_or_else(foreign_play)).await
}

impl Played {
    fn follow(&mut self, entry: EntryHeader) {
        self.last = entry;
        self.next_key.step += 1;
    }
}
