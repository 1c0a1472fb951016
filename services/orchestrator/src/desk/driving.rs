//! Driving a script through the services, a phase at a time.
//!
//! How far it has got is not stored: after a restart it is driven again from its start, and the
//! map answers each phase that it has already committed with the stored result.

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{
    CorrectReply, CorrectRequest, Correction, EntryHeader, EntryKey, Input, PhaseReply, PhaseRequest, Ruling,
};
use daymarch_api::v1::{ActivityKind, Defect};
use daymarch_chassis::{Retry, Service, Target, blocking};
use tonic::Status;

use super::Desk;
use crate::script;

/// A script on its way into the log.
#[derive(Default)]
pub struct Drive {
    /// The entry that the next one follows.
    pub last: EntryHeader,
    key: EntryKey,
    wants_rulings: bool,
    pub rulings: Vec<Ruling>,
    /// What came of the last correction.
    pub corrected: CorrectReply,
}

/// Why a script has not been played to its end.
pub enum Stop {
    Asked(Box<PhaseReply>),
    Refused(Vec<Defect>),
}

impl Desk {
    /// Plays the pending job's script after `parent`. Its last entry publishes it, unless it is
    /// the end of a turn that is to be reviewed.
    pub(super) async fn drive(&self, script: Vec<Input>, parent: u64, run: u32) -> Result<Result<Drive, Stop>, Status> {
        let mut drive = Drive {
            last: EntryHeader { sequence: parent, ..EntryHeader::default() },
            key: EntryKey { input: self.progress.job, run, step: 0 },
            // Nobody waits for the verdicts of a whole sealed turn, which may be a million.
            wants_rulings: run > 0 || matches!(script[..], [Input { kind: Some(Kind::Play(_)), .. }]),
            ..Drive::default()
        };
        let mut kinds = script.into_iter().filter_map(|input| input.kind).peekable();
        while let Some(kind) = kinds.next() {
            let is_last = kinds.peek().is_none();
            let stop = match kind {
                Kind::Correct(correction) => self.drive_correction(&mut drive, correction, is_last).await?,
                kind => self.drive_phases(&mut drive, kind, is_last).await?,
            };
            if let Some(stop) = stop {
                return Ok(Err(stop));
            }
        }
        Ok(Ok(drive))
    }

    async fn drive_phases(&self, drive: &mut Drive, kind: Kind, is_last: bool) -> Result<Option<Stop>, Status> {
        let (publishes, table_above) = match &kind {
            Kind::Resolve(end) => (!end.review, end.table_above),
            _ => (is_last, None),
        };
        let (mode, answered) = (self.charter.mode(), &self.progress.answered);
        let work = self.orchestrator.activities.begin(&self.campaign.id, ActivityKind::Play);
        let reporter = self.orchestrator.peers.choose(Target::of(Service::Reporting, &self.campaign));
        let reporter = reporter.unwrap_or_else(|| self.campaign.reporting.clone());
        let mut job = blocking(move || script::job(kind, mode)).await?;
        while let Some(phase) = job.task().map(|task| task.phase) {
            work.step(format!("playing the {} phase", phase.word()));
            let commands;
            (commands, job) = blocking(move || Ok((script::written(&job), job))).await?;
            let request = PhaseRequest {
                campaign: self.reference(),
                key: Some(drive.key),
                basis: Some(self.basis()),
                parent: drive.last.sequence,
                phase: phase.word().into(),
                commands,
                seed: self.charter.seed.clone(),
                ends_job: publishes && job.is_ending(),
                wants_rulings: drive.wants_rulings,
                answers: script::answers(answered),
                table_above,
            };
            let target = match Target::of((self.orchestrator.service_playing)(phase), &self.campaign) {
                Target::Preferably(service, _) => Target::Preferably(service, &reporter),
                target => target,
            };
            let reply = self.orchestrator.bus.call(target, request, Retry::Endless).await?;
            let Some(entry) = reply.entry.clone() else { return Ok(Some(Stop::Asked(Box::new(reply)))) };
            job.advance((!entry.then.is_empty()).then(|| script::phase(&entry.then)).transpose()?);
            drive.rulings.extend(reply.rulings);
            drive.follow(self.own(entry).await?);
        }
        Ok(None)
    }

    async fn drive_correction(
        &self,
        drive: &mut Drive,
        correction: Correction,
        is_last: bool,
    ) -> Result<Option<Stop>, Status> {
        let trial = self.trial(correction);
        let request = CorrectRequest {
            key: Some(drive.key),
            basis: Some(self.basis()),
            parent: drive.last.sequence,
            ends_job: is_last,
            ..trial
        };
        let reply = self.ask_map(request, Retry::Endless).await?;
        let Some(entry) = reply.entry.clone() else { return Ok(Some(Stop::Refused(reply.defects))) };
        drive.corrected = reply;
        drive.follow(self.own(entry).await?);
        Ok(None)
    }

    /// Asks what a correction would make of the published world.
    pub(super) fn trial(&self, correction: Correction) -> CorrectRequest {
        CorrectRequest {
            campaign: self.reference(),
            parent: self.progress.head,
            correction: Some(correction),
            seed: self.charter.seed.clone(),
            ..CorrectRequest::default()
        }
    }
}

impl Drive {
    fn follow(&mut self, entry: EntryHeader) {
        self.last = entry;
        self.key.step += 1;
    }
}
