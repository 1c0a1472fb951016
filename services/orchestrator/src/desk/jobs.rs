//! Finishing the pending job, and recording what came of it.

use std::collections::BTreeMap;

use daymarch_api::internal::input::{Kind, Orders, Rerun, TurnEnd};
use daymarch_api::internal::{Command, Count, Draft, EntryHeader, Input, Receipt, Ruling, Submission};
use daymarch_api::v1::Defect;
use daymarch_chassis::telemetry::traced;
use daymarch_convert::orders;
use daymarch_engine::Id;
use tonic::Status;
use tracing::info_span;

use super::driving::{Drive, Stop};
use super::{Desk, Sender};
use crate::script;
use crate::store::{self, JOBS, SUBMISSIONS};

impl Desk {
    /// Records a job for a turn, to be finished next.
    pub(super) fn begin_job(&mut self, sender: &Sender, turn: u32, kind: Kind) -> u64 {
        (self.progress.job, self.progress.job_turn) = (self.record(sender, kind), turn);
        self.progress.job
    }

    pub(super) fn record_turn_end(&mut self) {
        let (terms, phases) = (self.terms(), self.charter.phases.clone());
        let end = TurnEnd { phases, table_above: terms.table_above, review: terms.review, commands: Vec::new() };
        self.progress.closing = true;
        self.begin_job(&Sender::server(), self.progress.turn, Kind::Resolve(end));
    }

    pub(super) async fn finish_job(&mut self) -> Result<(), Status> {
        let (job, turn, head) = (self.progress.job, self.progress.job_turn, self.progress.head);
        let mut input = self.read(move |rows, id| script::input(rows, id, job)).await?;
        let span = || info_span!("turn", campaign = self.charter.name, turn);
        // The commands go to be driven, and `input` keeps the rest.
        let driven = match &mut input.kind {
            Some(Kind::Rerun(Rerun { script, kept, parent, run, .. })) => {
                traced(span(), self.drive(script.split_off(*kept as usize), *parent, *run)).await?
            }
            Some(Kind::Resolve(end)) => {
                let end = TurnEnd { commands: std::mem::take(&mut end.commands), ..end.clone() };
                traced(span(), self.drive(vec![Input { kind: Some(Kind::Resolve(end)), ..Input::default() }], head, 0))
                    .await?
            }
            Some(Kind::Play(_)) => return self.play_batch().await,
            _ => self.drive(vec![input.clone()], head, 0).await?,
        };
        match (driven, input.kind) {
            (Err(stop), _) => self.note_stop(turn, stop),
            (Ok(drive), Some(Kind::Correct(_))) => self.note_correction(drive),
            (Ok(drive), Some(Kind::Rerun(rerun))) => self.note_rerun(drive, &rerun),
            (Ok(Drive { last, .. }), _) if last.publishes => self.conclude(last).await?,
            (Ok(Drive { last, .. }), _) => self.progress.draft = Some(Draft { entry: Some(last), approved: false }),
        }
        Ok(())
    }

    /// Plays live submissions as one list of orders, which gives what playing them one by one would.
    async fn play_batch(&mut self) -> Result<(), Status> {
        let (job, turn, head) = (self.progress.job, self.progress.job_turn, self.progress.head);
        let mut batch = self.read(move |rows, id| script::batch(rows, id, job)).await?;
        // Each submission's ordinals go on from those of the one before.
        let (mut commands, mut firsts) = (Vec::<Command>::new(), Vec::new());
        for orders in &mut batch {
            let first = commands.last().map_or(0, |last| last.ordinal + 1);
            commands.extend(orders.commands.drain(..).map(|one| Command { ordinal: first + one.ordinal, ..one }));
            firsts.push(first);
        }
        let play = Input { kind: Some(Kind::Play(Orders { commands, ..Orders::default() })), ..Input::default() };
        let Drive { last, rulings, .. } = match self.drive(vec![play], head, 0).await? {
            Ok(drive) => drive,
            Err(stop) => {
                self.note_stop(turn, stop);
                return Ok(());
            }
        };
        let mut shares = vec![Vec::new(); batch.len()];
        for ruling in rulings {
            let own = firsts.partition_point(|first| *first <= ruling.ordinal) - 1;
            shares[own].push(Ruling { ordinal: ruling.ordinal - firsts[own], ..ruling });
        }
        for ((input, orders), rulings) in (job..).zip(batch).zip(shares) {
            self.note_play(input, orders, rulings);
            self.advance(input, &last);
        }
        Ok(())
    }

    fn note_stop(&mut self, turn: u32, stop: Stop) {
        match stop {
            Stop::Asked(questions) => self.wait_for(turn, *questions),
            // Only a re-run can come to this: its mended orders have left an edit without its object.
            Stop::Refused(defects) => {
                let why = defects.iter().map(|Defect { file, line, message }| format!(" {file}:{line}: {message}"));
                self.give_up(format!("An edit of that turn would no longer apply.{}", why.collect::<String>()));
            }
        }
    }

    fn note_play(&mut self, input: u64, Orders { refused, seats, revision, .. }: Orders, rulings: Vec<Ruling>) {
        let (turn, verdicts) = (self.progress.turn, orders::in_sequence([rulings, refused].concat()));
        let mut by_faction = BTreeMap::<_, Submission>::new();
        for verdict in &verdicts {
            by_faction.entry(Id::new(&verdict.faction)).or_default().verdicts.push(verdict.clone());
        }
        for (faction, played) in by_faction {
            self.put(SUBMISSIONS, store::of_faction(&self.campaign.id, turn, faction.as_str()).number(input), played);
        }
        self.attend(&seats, &verdicts);
        self.put_receipt(input, Receipt { turn, orders: verdicts, revision, ..Receipt::default() });
    }

    fn note_correction(&mut self, Drive { last, corrected, .. }: Drive) {
        let input = self.progress.job;
        self.seat_newcomers(&corrected.factions, input);
        self.doubt_orders(input);
        let charter = self.charter_mut();
        (charter.ruleset, charter.phases) = (corrected.ruleset, corrected.phases);
        self.put_receipt(input, Receipt { turn: self.progress.turn, summary: corrected.summary, ..Receipt::default() });
        self.advance(input, &last);
    }

    /// Adds an input, whose job is published, to the open turn's script.
    fn advance(&mut self, number: u64, head: &EntryHeader) {
        self.put(JOBS, self.key().number(self.progress.turn).number(number), Count { number });
        (self.progress.job, self.progress.head, self.progress.head_digest) = (0, head.sequence, head.digest.clone());
    }
}
