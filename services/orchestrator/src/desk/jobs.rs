//! Finishing the pending job, and recording what came of it.

use std::collections::BTreeMap;

use daymarch_api::internal::input::{Kind, Orders, Rerun, TurnEnd};
use daymarch_api::internal::{Count, Draft, Input, Receipt, Submission};
use daymarch_api::orders;
use daymarch_api::v1::Defect;
use daymarch_engine::Id;
use tonic::Status;
use tracing::{Instrument, info_span};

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
                self.drive(script.split_off(*kept as usize), *parent, *run).instrument(span()).await?
            }
            Some(Kind::Resolve(end)) => {
                let end = TurnEnd { commands: std::mem::take(&mut end.commands), ..end.clone() };
                self.drive(vec![Input { kind: Some(Kind::Resolve(end)), ..Input::default() }], head, 0)
                    .instrument(span())
                    .await?
            }
            _ => self.drive(vec![input.clone()], head, 0).await?,
        };
        match (driven, input.kind) {
            (Err(Stop::Asked(questions)), _) => self.wait_for(turn, questions),
            // Only a re-run can come to this: its mended orders have left an edit without its object.
            (Err(Stop::Refused(defects)), _) => {
                let why = defects.iter().map(|Defect { file, line, message }| format!(" {file}:{line}: {message}"));
                self.give_up(format!("An edit of that turn would no longer apply.{}", why.collect::<String>()));
            }
            (Ok(drive), Some(Kind::Play(orders))) => self.note_play(drive, orders),
            (Ok(drive), Some(Kind::Correct(_))) => self.note_correction(drive),
            (Ok(drive), Some(Kind::Rerun(rerun))) => self.note_rerun(drive, &rerun),
            (Ok(Drive { last, .. }), _) if last.publishes => self.conclude(last).await?,
            (Ok(Drive { last, .. }), _) => self.progress.draft = Some(Draft { entry: Some(last), approved: false }),
        }
        Ok(())
    }

    fn note_play(&mut self, drive: Drive, Orders { refused, seats, revision, .. }: Orders) {
        let (turn, input) = (self.progress.turn, self.progress.job);
        let verdicts = orders::in_sequence([drive.rulings, refused].concat());
        let mut by_faction = BTreeMap::<_, Submission>::new();
        for verdict in &verdicts {
            by_faction.entry(Id::new(&verdict.faction)).or_default().verdicts.push(verdict.clone());
        }
        for (faction, played) in by_faction {
            self.put(SUBMISSIONS, store::of_faction(&self.campaign.id, turn, faction.as_str()).number(input), played);
        }
        self.attend(&seats, &verdicts);
        self.put_receipt(input, Receipt { turn, orders: verdicts, revision, ..Receipt::default() });
        self.advance(drive.last.sequence);
    }

    fn note_correction(&mut self, Drive { last, corrected, .. }: Drive) {
        let input = self.progress.job;
        self.seat_newcomers(&corrected.factions, input);
        self.doubt_orders(input);
        let charter = self.charter_mut();
        (charter.ruleset, charter.phases) = (corrected.ruleset, corrected.phases);
        self.put_receipt(input, Receipt { turn: self.progress.turn, summary: corrected.summary, ..Receipt::default() });
        self.advance(last.sequence);
    }

    /// Adds the job, which is published, to the open turn's script.
    fn advance(&mut self, head: u64) {
        let number = std::mem::take(&mut self.progress.job);
        self.put(JOBS, self.key().number(self.progress.turn).number(number), Count { number });
        self.progress.head = head;
    }
}
