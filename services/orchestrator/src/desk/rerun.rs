//! Playing a turn again, with mended orders.

use std::collections::BTreeMap;

use daymarch_api::Failure;
use daymarch_api::internal::input::{Kind, Rerun};
use daymarch_api::internal::{Command, CompareRequest, Draft, PlayedTurn, Receipt, Shelved};
use daymarch_api::v1::{self, CampaignState, Mode, Outcome, RerunTurnRequest, RerunTurnResponse};
use daymarch_chassis::Retry;
use daymarch_chassis::store::{Key, Rows};
use daymarch_convert::orders;
use daymarch_engine::{Id, Verdict};
use tonic::Status;

use super::driving::Drive;
use super::taking::transcript;
use super::{Desk, Sender};
use crate::audit::SERVER;
use crate::store::{INPUTS, TURNS};
use crate::{mending, roster, script};

impl Desk {
    pub async fn rerun(mut self, sender: Sender, request: RerunTurnRequest) -> Result<RerunTurnResponse, Status> {
        let sender = sender.for_this_turn();
        let (input, passed_over) = match self.repeat(&sender).await? {
            Some(input) => (input, Vec::new()),
            None => self.begin_rerun(&sender, request).await?,
        };
        let Some(Kind::Rerun(Rerun { turn, replaces, .. })) =
            self.read(move |rows, id| rows.need(&INPUTS, &Key::of(id).number(input))).await?.kind
        else {
            return Err(Failure::Damaged.because("The input of a re-run is not one."));
        };
        let response = RerunTurnResponse {
            turn,
            state: self.agenda().state().into(),
            passed_over,
            ..RerunTurnResponse::default()
        };
        let Some(receipt) = self.receipt(input).await? else {
            return Ok(RerunTurnResponse { questions: self.progress.questions.clone(), ..response });
        };
        let entry = receipt
            .entry
            .ok_or_else(|| Failure::BadCorrection.because(format_args!("Nothing has changed. {}", receipt.failure)))?;
        let compare =
            CompareRequest { campaign: self.reference(), before: replaces, after: entry.sequence, since: None };
        let changes = self.ask_map(compare, Retry::Limited).await?.changes;
        Ok(RerunTurnResponse {
            hash: entry.hash,
            orders: receipt.orders,
            changes,
            dropped: receipt.dropped,
            defaulted: receipt.defaulted,
            ..response
        })
    }

    /// Gives its input, and the lines of the file that were passed over.
    async fn begin_rerun(
        &mut self,
        sender: &Sender,
        request: RerunTurnRequest,
    ) -> Result<(u64, Vec<v1::PassedOver>), Status> {
        let last = self.last_run().await?;
        let mut caller = sender.caller.clone();
        caller.0.turn = last.turn;
        let has_file = request.file.is_some();
        let (intake, _charge) =
            self.orchestrator.requests.orders(&self.orchestrator.reads, &caller, request.file, request.orders).await?;
        if let Some(Verdict { origin, ruling, .. }) = intake.refused.first() {
            let (file, line, why) = (&origin.file, origin.line, &ruling.message);
            return Err(Failure::BadCorrection.because(format_args!("Nothing has changed. {file}:{line}: {why}")));
        }
        if has_file && intake.commands.is_empty() {
            return Err(Failure::BadCorrection.because("Nothing has changed: the file has no orders."));
        }
        let mended: Vec<Command> = intake.commands.iter().map(orders::write_command).collect();
        mended.iter().try_for_each(|command| self.roster().faction(roster::faction(command).as_str()).map(drop))?;

        let (turn, input, mode) = (last.turn, last.input, self.charter.mode());
        let read = self.read(move |rows, id| {
            Ok((script::read(rows, id, input)?, rows.get(&TURNS, &Key::of(id).number(turn - 1))?))
        });
        let (mut script, turn_before) = read.await?;
        mending::mend(&mut script, &mended, request.amend, mode, turn)?;
        // It is played as a draft in any case, so that it can still be refused.
        script::end(&mut script)?.review = true;
        // In a sealed turn no order comes before its end.
        let (kept, parent) = match mode {
            Mode::Sealed => (script.len() as u32 - 1, last.before_end),
            _ => (0, turn_before.unwrap_or_default().sequence),
        };

        let (review, trial) = (self.terms().review || self.progress.draft.is_some(), request.validate_only);
        if !trial {
            self.audit(sender.actor(), "rerun", format!("turn {turn}\n{}", transcript(&mended)).trim_end());
        }
        if let Some(draft) = self.progress.draft.take() {
            self.progress.shelved.push(Shelved { job: input, draft: Some(draft), answered: last.answered.clone() });
        }
        self.forget_questions();
        self.progress.precedents = if request.ask_again { Vec::new() } else { last.answered };
        self.progress.defaults = trial;
        self.progress.reruns += 1;
        let (run, replaces, amend) = (self.progress.reruns, last.sequence, request.amend);
        let rerun = Rerun { turn, script, kept, parent, run, replaces, mended, amend, review, trial };
        let input = self.begin_job(sender, turn, Kind::Rerun(rerun));
        self.proceed().await.map(|()| (input, intake.passed_over.into_iter().map(orders::passed_over).collect()))
    }

    /// Decides what becomes of a re-run that has been played to its end.
    pub(super) fn note_rerun(&mut self, Drive { last, rulings, .. }: Drive, rerun: &Rerun) {
        // A verdict names the target of a pursuit as its faction is shown it, and the game master may not have.
        let gist = |text: &str| text.split_once(" pursue ").map_or(text, |(pursuer, _)| pursuer).to_owned();
        let mended =
            rerun.mended.iter().map(|one| ((roster::faction(one), &one.file, one.line, gist(&roster::text(one))), one));
        let mended: BTreeMap<_, _> = mended.collect();
        let (mut orders, mut by_scope) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
        for verdict in rulings.into_iter().filter_map(|ruling| ruling.verdict) {
            if let Some(command) =
                mended.get(&(Id::new(&verdict.faction), &verdict.file, verdict.line, gist(&verdict.text)))
            {
                by_scope.entry(mending::scope(command, rerun.amend)).or_default().push(orders.len());
                orders.push(verdict.clone());
            }
        }
        // As in a submission, orders that are all refused replace nothing.
        let futile = by_scope.values().find(|own| own.iter().all(|at| orders[*at].outcome() == Outcome::Refused));
        if let Some(v1::Verdict { file, line, message, .. }) = futile.map(|own| &orders[own[0]]) {
            return self.give_up(format!("{file}:{line}: {message}"));
        }

        orders.sort_by_key(|verdict| verdict.line);
        let stand_ins = self.progress.answered.iter().filter(|answered| rerun.trial && answered.is_stand_in);
        let defaulted = stand_ins.filter_map(|answered| answered.question.clone()).collect();
        self.put_receipt(
            self.progress.job,
            Receipt { turn: rerun.turn, orders, defaulted, entry: Some(last.clone()), ..Receipt::default() },
        );
        match rerun.trial {
            true => self.drop_job(),
            false => self.progress.draft = Some(Draft { entry: Some(last), approved: !rerun.review }),
        }
    }

    pub(super) fn give_up(&mut self, failure: String) {
        self.audit(SERVER, "refuse-rerun", failure.clone());
        self.put_receipt(self.progress.job, Receipt { failure, ..Receipt::default() });
        self.drop_job();
    }

    /// The run that a new one would replace: the one under review, or else the last that was published.
    async fn last_run(&self) -> Result<PlayedTurn, Status> {
        let (turn, job) = (self.progress.turn, self.progress.job);
        if self.agenda().state() == CampaignState::Review {
            let before_end = match self.read(move |rows, id| rows.need(&INPUTS, &Key::of(id).number(job))).await?.kind {
                Some(Kind::Rerun(rerun)) => rerun.parent,
                _ => self.progress.head,
            };
            let sequence = self.progress.draft.clone().and_then(|draft| draft.entry).unwrap_or_default().sequence;
            let (turn, answered) = (self.progress.job_turn, self.progress.answered.clone());
            return Ok(PlayedTurn { turn, sequence, before_end, input: job, answered, ..PlayedTurn::default() });
        }
        self.expect_open()?;
        if self.progress.built_on {
            let why = format_args!(
                "Turn {turn} has had live orders or edits, so turn {} stands. Edit the world instead.",
                turn - 1
            );
            return Err(Failure::WrongState.because(why));
        }
        let played = self.read(move |rows, id| rows.get(&TURNS, &Key::of(id).number(turn - 1))).await?;
        played.ok_or_else(|| Failure::WrongState.because("No turn has been played yet."))
    }
}
