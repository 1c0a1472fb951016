//! The end of a turn: its review, its publication, and the opening of the next.

use std::mem::take;

use daymarch_api::Failure;
use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{
    CommitRequest, CompareRequest, Entry, EntryHeader, EntryKey, Halt, Input, PlayedTurn, Progress, Shelved,
};
use daymarch_api::v1::*;
use daymarch_chassis::Patience;
use daymarch_chassis::store::{Key, Rows};
use tonic::Status;

use super::{Desk, Sender};
use crate::happening::Happening;
use crate::store::{INPUTS, JOBS, SUBMISSIONS, TURNS};

impl Desk {
    fn draft(&self) -> Result<EntryHeader, Status> {
        let entry = self.progress.draft.as_ref().and_then(|draft| draft.entry.clone());
        entry.ok_or_else(|| Failure::WrongState.because("No turn is under review."))
    }

    async fn pending(&self) -> Result<Input, Status> {
        let job = self.progress.job;
        self.read(move |rows, id| rows.need(&INPUTS, &Key::of(id).number(job))).await
    }

    pub async fn review(self) -> Result<ReviewTurnResponse, Status> {
        let (draft, head) = (self.draft()?, self.progress.head);
        let since = match self.pending().await?.kind {
            Some(Kind::Rerun(rerun)) => rerun.parent,
            _ => head,
        };
        let request = CompareRequest {
            campaign: Some(self.campaign.clone()),
            before: head,
            after: draft.sequence,
            since: Some(since),
        };
        let review = self.ask_map(request, Patience::Limited).await?;
        Ok(ReviewTurnResponse { turn: self.progress.job_turn, hash: draft.hash, ..review })
    }

    pub async fn publish(mut self, sender: Sender, _: PublishTurnRequest) -> Result<PublishTurnResponse, Status> {
        let input = match self.repeat(&sender).await? {
            Some(input) => input,
            None => {
                self.expect_running()?;
                let (entry, turn) = (self.draft()?, self.progress.job_turn);
                let input = self.decree(&sender, "publish", format!("turn {turn}"));
                self.put_receipt(
                    input,
                    daymarch_api::internal::Receipt { turn, entry: Some(entry), ..Default::default() },
                );
                self.progress.draft.iter_mut().for_each(|draft| draft.approved = true);
                self.proceed().await.map(|()| input)?
            }
        };
        let receipt = self.receipt(input).await?.unwrap_or_default();
        Ok(PublishTurnResponse {
            turn: receipt.turn,
            hash: receipt.entry.unwrap_or_default().hash,
            state: self.agenda().state().into(),
        })
    }

    /// An entry with no events publishes the draft that leads up to it.
    pub(super) async fn publish_draft(&mut self) -> Result<(), Status> {
        let EntryHeader { sequence: parent, key, hash, .. } = self.draft()?;
        let key = key.map(|key| EntryKey { step: key.step + 1, ..key });
        let header =
            EntryHeader { parent, key, phase: "publish".into(), publishes: true, hash, ..EntryHeader::default() };
        let entry = Some(Entry { header: Some(header), ..Entry::default() });
        let committed =
            self.ask_map(CommitRequest { campaign: Some(self.campaign.clone()), entry }, Patience::Endless).await?;
        self.conclude(committed.header.unwrap_or_default()).await
    }

    pub async fn discard(mut self, sender: Sender, _: DiscardTurnRequest) -> Result<DiscardTurnResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            self.expect_running()?;
            if self.progress.job == 0 || matches!(self.pending().await?.kind, Some(Kind::Play(_))) {
                return Err(Failure::WrongState.because("No turn is under review, or waiting for answers."));
            }
            self.decree(&sender, "discard", format!("turn {}", self.progress.job_turn));
            self.drop_job();
            self.restart_clock();
            self.proceed().await?;
        }
        Ok(DiscardTurnResponse { status: self.status(&sender).await? })
    }

    /// Leaves the pending job's draft behind, and goes back to what was before it.
    pub(super) fn drop_job(&mut self) {
        self.forget_questions();
        let Shelved { job, draft, answered } = self.progress.shelved.pop().unwrap_or_default();
        (self.progress.job, self.progress.draft, self.progress.answered) = (job, draft, answered);
        // A turn that had closed is paused, or it would close again at once.
        if job == 0 && take(&mut self.progress.closing) {
            self.set_halt(Halt::Paused);
            let absent = take(&mut self.progress.stood_in_for);
            if self.charter.mode() != Mode::InSequence {
                self.progress.ready.retain(|seat| !absent.contains(seat));
            }
        }
    }

    pub(super) fn forget_questions(&mut self) {
        let Progress { questions, answers_due, asked, answered, objections, defaults, precedents, .. } =
            &mut self.progress;
        (*questions, *answers_due, *asked, *answered, *objections, *defaults, *precedents) = Default::default();
    }

    /// Records the turn that an entry has published, and opens the next.
    pub(super) async fn conclude(&mut self, entry: EntryHeader) -> Result<(), Status> {
        let (turn, revised) = (self.progress.job_turn, self.progress.job_turn < self.progress.turn);
        let before_end = match self.pending().await?.kind {
            Some(Kind::Rerun(mut rerun)) => {
                self.charter_mut().phases = take(&mut crate::script::end(&mut rerun.script)?.phases);
                rerun.parent
            }
            _ => self.progress.head,
        };
        let old = take(&mut self.progress);
        let (EntryHeader { sequence, hash, .. }, engine) = (entry, daymarch_engine::REVISION);
        let played =
            PlayedTurn { turn, sequence, before_end, hash, input: old.job, answered: old.answered, engine, revised };
        self.put(TURNS, self.key().number(turn), played);
        self.progress = Progress {
            turn: turn + 1,
            head: sequence,
            last_input: old.last_input,
            reruns: old.reruns,
            publications: old.publications + 1,
            submissions: old.submissions,
            halt: old.halt,
            held_because: old.held_because,
            rulesets: old.rulesets.into_iter().filter(|(first, _)| *first > turn).collect(),
            unjudged: self.terms().victory.is_some(),
            ..Progress::default()
        };

        if revised {
            // The open turn begins again: whatever bots have played in it is left on the old branch.
            self.remove(JOBS.name, self.key().number(turn + 1));
            self.progress.go = self.agenda().go().unwrap_or_default().into();
            (self.progress.deadline, self.progress.counted) = (old.deadline, old.counted);
            self.restart_clock();
            self.doubt_orders(old.job);
            match self.charter.mode() {
                Mode::Sealed => self.progress.attendance = old.attendance,
                _ => self.remove(SUBMISSIONS.name, self.key().number(turn + 1)),
            }
        } else {
            self.wind_clock();
        }
        self.tell(Happening::TurnPublished { turn, revised, deadline: self.agenda().deadline() });
        Ok(())
    }
}
