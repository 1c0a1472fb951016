//! What comes after a job that ends a turn: the next turn opens, or the job is left behind.

use std::mem::take;

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{EntryHeader, Halt, PlayedTurn, Progress, Shelved};
use daymarch_api::v1::Mode;
use tonic::Status;

use super::Desk;
use crate::happening::Happening;
use crate::script;
use crate::store::{JOBS, SUBMISSIONS, TURNS};

impl Desk {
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
                self.charter_mut().phases = take(&mut script::end(&mut rerun.script)?.phases);
                rerun.parent
            }
            _ => self.progress.head,
        };
        let old = take(&mut self.progress);
        let (EntryHeader { sequence, digest, hash, .. }, engine) = (entry, daymarch_engine::REVISION);
        let played =
            PlayedTurn { turn, sequence, before_end, hash, input: old.job, answered: old.answered, engine, revised };
        self.put(TURNS, self.key().number(turn), played);
        self.progress = Progress {
            turn: turn + 1,
            head: sequence,
            head_digest: digest,
            last_input: old.last_input,
            last_stamp: old.last_stamp,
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
            (self.progress.deadline, self.progress.deadline_origin) = (old.deadline, old.deadline_origin);
            self.progress.counted = old.counted;
            self.restart_clock();
            self.doubt_orders(old.job);
            match self.charter.mode() {
                Mode::Sealed => (self.progress.attendance, self.progress.replaced) = (old.attendance, Some(old.head)),
                _ => self.remove(SUBMISSIONS.name, self.key().number(turn + 1)),
            }
        } else {
            self.wind_clock();
        }
        self.tell(Happening::TurnPublished { turn, revised, deadline: self.agenda().deadline() });
        Ok(())
    }
}
