//! Driving a job through the services, a phase at a time.
//!
//! How far it has got is not stored: after a restart the job is driven again from its start, and
//! the map answers each phase that it has already committed with the stored result.

use std::collections::BTreeMap;

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{
    Command, EntryHeader, EntryKey, PhaseReply, PhaseRequest, Progress, Receipt, Ruling, Submission, TurnRecord,
};
use daymarch_api::{Failure, orders};
use daymarch_chassis::store::{Rows, Writer};
use daymarch_chassis::{Patience, Service, Target, blocking};
use daymarch_engine::rules::{Mode, TurnRules};
use daymarch_engine::{Id, Job, Phase};
use tonic::Status;

use super::Desk;
use crate::store::{INPUTS, RECEIPTS, SUBMISSIONS, TURNS};

enum Driven {
    /// The last entry, and the verdicts if they were wanted.
    Published(EntryHeader, Vec<Ruling>),
    Asked(PhaseReply),
}

fn phase(word: &str) -> Result<Phase, Status> {
    Phase::from_word(word).ok_or_else(|| Failure::Damaged.because(format_args!("There is no phase `{word}`.")))
}

impl Desk {
    pub(super) async fn finish_job(&mut self) -> Result<(), Status> {
        let key = self.key().number(self.progress.job);
        match self.orchestrator.store.read(move |rows| rows.need(&INPUTS, &key)).await?.kind {
            Some(Kind::Play(orders)) => self.play(orders).await,
            Some(Kind::Resolve(_)) => self.end_turn().await,
            _ => Err(Failure::Damaged.because("The pending input is not a job.")),
        }
    }

    async fn play(&mut self, Orders { commands, refused, .. }: Orders) -> Result<(), Status> {
        let job = blocking(|| orders::commands(commands).map(Job::live)).await?;
        let (last, rulings) = match self.drive(job, true).await? {
            Driven::Published(last, rulings) => (last, rulings),
            Driven::Asked(questions) => return self.wait_for(questions).await,
        };
        let (turn, input) = (self.progress.turn, self.progress.job);
        let receipt = Receipt { turn, orders: orders::in_sequence([rulings, refused].concat()), dropped: Vec::new() };
        let mut played = BTreeMap::<_, Submission>::new();
        receipt
            .orders
            .iter()
            .for_each(|verdict| played.entry(Id::new(&verdict.faction)).or_default().verdicts.push(verdict.clone()));
        let by_seat = self.charter.seats.iter().filter_map(|seat| {
            Some((self.key().number(turn).text(&seat.id).number(input), played.remove(&Id::new(&seat.faction))?))
        });
        let (by_seat, key): (Vec<_>, _) = (by_seat.collect(), self.key().number(input));
        let write = move |rows: &mut Writer| {
            by_seat.iter().try_for_each(|(key, submission)| rows.put(&SUBMISSIONS, key, submission))?;
            rows.put(&RECEIPTS, &key, &receipt)
        };
        self.save(Progress { head: last.sequence, job: 0, answers: BTreeMap::new(), ..self.progress.clone() }, write)
            .await
    }

    #[tracing::instrument(name = "turn", skip_all, fields(campaign = self.charter.name, turn = self.progress.turn))]
    async fn end_turn(&mut self) -> Result<(), Status> {
        let (turn, key) = (self.progress.turn, self.key().number(self.progress.turn));
        // Live submissions have no commands, so the mode makes no difference to the turn's end.
        let phases = self.charter.phases.iter().map(|word| phase(word)).collect::<Result<_, _>>()?;
        let (rules, filed) = (TurnRules { mode: Mode::Sealed, phases }, key.clone());
        let job = self.orchestrator.store.read(move |rows| {
            let commands = rows.all(&SUBMISSIONS, &filed)?.into_iter().flat_map(|submission| submission.commands);
            let numbered = (0..).zip(commands).map(|(ordinal, command)| Command { ordinal, ..command });
            Ok(Job::turn_end(&rules, orders::commands(numbered)?))
        });
        let EntryHeader { sequence, hash, .. } = match self.drive(job.await?, false).await? {
            Driven::Published(last, _) => last,
            Driven::Asked(questions) => return self.wait_for(questions).await,
        };
        let progress =
            Progress { turn: turn + 1, head: sequence, last_input: self.progress.last_input, ..Progress::default() };
        self.save(progress, move |rows| rows.put(&TURNS, &key, &TurnRecord { sequence, hash })).await?;
        tracing::info!(campaign = self.charter.name, turn, "turn published");
        Ok(())
    }

    /// Leaves the job pending, and its draft open. Answers that would not do are struck out.
    async fn wait_for(&mut self, PhaseReply { questions, objections, .. }: PhaseReply) -> Result<(), Status> {
        let mut progress = Progress { questions, objections, ..self.progress.clone() };
        progress.answers.retain(|question, _| !progress.objections.contains_key(question));
        self.save(progress, |_| Ok(())).await
    }

    async fn drive(&self, mut job: Job, wants_rulings: bool) -> Result<Driven, Status> {
        let (mut last, mut rulings) = (EntryHeader { sequence: self.progress.head, ..Default::default() }, Vec::new());
        for step in 0.. {
            let Some(task) = job.task() else { break };
            let request = PhaseRequest {
                campaign: Some(self.campaign.clone()),
                key: Some(EntryKey { input: self.progress.job, run: 0, step }),
                parent: last.sequence,
                phase: task.phase.word().into(),
                commands: task.commands.iter().map(Into::into).collect(),
                seed: self.charter.seed.clone(),
                ends_job: job.is_ending(),
                wants_rulings,
                answers: self.progress.answers.clone(),
                table_above: self.charter.table_above,
            };
            let target = match Service::playing(task.phase) {
                Service::Map => Target::Instance(Service::Map, &self.campaign.map),
                service => Target::Any(service),
            };
            let reply = self.orchestrator.courier.call(target, request, Patience::Endless).await?;
            let Some(entry) = reply.entry.clone() else { return Ok(Driven::Asked(reply)) };
            job.advance((!entry.then.is_empty()).then(|| phase(&entry.then)).transpose()?);
            rulings.extend(reply.rulings);
            last = entry;
        }
        Ok(Driven::Published(last, rulings))
    }
}
