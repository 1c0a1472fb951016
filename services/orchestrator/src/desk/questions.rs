//! The questions that a job waits on, and their answers. The phase that asked is their judge.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::Failure;
use daymarch_api::internal::input::{Answers, Kind};
use daymarch_api::internal::{Answered, PhaseReply, Receipt};
use daymarch_api::v1::{AnswerQuestionRequest, AnswerQuestionResponse, Question, Role};
use daymarch_engine::{Id, did_you_mean};
use daymarch_formats::answers::plainly;
use tonic::Status;

use super::{Desk, Sender};
use crate::audit::SERVER;
use crate::deadline::Awaited;
use crate::happening::Happening;
use crate::status;

const LONGEST_ANSWER: usize = 1 << 16;

impl Desk {
    /// Leaves the job pending, and its draft open. Answers that would not do are struck out.
    pub(super) fn wait_for(&mut self, turn: u32, PhaseReply { questions, objections, copies, .. }: PhaseReply) {
        let progress = &mut self.progress;
        progress
            .answered
            .retain(|given| given.question.as_ref().is_none_or(|asked| !objections.contains_key(&asked.id)));
        (progress.questions, progress.objections, progress.copies) = (questions, objections, copies);

        let (agenda, progress) = (self.agenda(), &self.progress);
        let open = || progress.questions.iter().filter(|question| agenda.ready_answer(question).is_none());
        let new: Vec<_> = open().filter(|question| !progress.asked.contains(&question.id)).cloned().collect();
        let mut factions: BTreeSet<_> = new.iter().map(|question| question.faction.clone()).collect();
        let for_game_master = factions.remove("");
        // The game master is never hurried.
        if open().all(|question| question.faction.is_empty()) {
            self.progress.answers_due = None;
        } else if !factions.is_empty() {
            self.start_waiting(Awaited::Answers);
        }
        if !new.is_empty() {
            self.progress.asked.extend(new.into_iter().map(|question| question.id));
            let (factions, deadline) = (factions.into_iter().collect(), self.agenda().deadline());
            self.tell(Happening::QuestionAsked { turn, factions, for_game_master, deadline });
        }
    }

    pub async fn answer(
        mut self,
        sender: Sender,
        request: AnswerQuestionRequest,
    ) -> Result<AnswerQuestionResponse, Status> {
        if request.question.len() + request.answer.len() > LONGEST_ANSWER {
            return Err(Failure::TooLarge.because(format_args!("An answer has {LONGEST_ANSWER} bytes at most.")));
        }
        let (id, answer) = (Id::new(&plainly(&request.question)).folded().to_string(), plainly(&request.answer));
        let input = match self.repeat(&sender).await? {
            Some(input) => input,
            None => {
                if !self.admit(&sender.caller.0.faction, &id)?.choices.contains(&answer) {
                    self.spend(&sender, 1, answer.len()).await?;
                }
                if sender.caller.0.role() == Role::GameMaster {
                    self.audit(sender.actor(), "answer", format!("{id} {answer}"));
                }
                let input = self.record_answers(&sender, [(id.clone(), answer)].into());
                self.commit().await?;
                self.finish_job().await?;
                self.commit().await.map(|()| input)?
            }
        };
        // Read before settling, since the bots' next answers would have the phase played again.
        let objection = self.progress.objections.get(&id).cloned();
        self.settle().await?;
        objection.map_or(Ok(()), |objection| Err(Failure::BadAnswer.because(objection)))?;
        let turn = self.receipt(input).await?.unwrap_or_default().turn;
        Ok(AnswerQuestionResponse { turn, state: self.agenda().state().into() })
    }

    fn admit<'d>(&'d self, faction: &'d str, id: &str) -> Result<&'d Question, Status> {
        self.expect_running()?;
        let shown = || status::questions(&self.progress, faction);
        let question = shown().find(|question| question.id == id).ok_or_else(|| {
            let hint = did_you_mean(id, shown().map(|question| &question.id));
            Failure::UnknownQuestion.because(format_args!("No question `{id}` is open.{hint}"))
        })?;
        if !faction.is_empty() && question.faction != faction {
            return Err(Failure::NotAllowed.because("Only the game master enters the result of a battle."));
        }
        Ok(question)
    }

    /// Gives the players' questions their defaults, since their time is up.
    pub(super) fn default_answers(&mut self) {
        let theirs = self.progress.questions.iter().filter(|question| !question.faction.is_empty());
        let defaults: BTreeMap<_, _> =
            theirs.filter_map(|question| Some((question.id.clone(), question.choices.first()?.clone()))).collect();
        self.audit(SERVER, "default-answers", defaults.keys().map(String::as_str).collect::<Vec<_>>().join(" "));
        self.progress.answers_due = None;
        self.record_answers(&Sender::server(), defaults);
    }

    /// With its questions cleared the job is driven again, and asks afresh for whatever it still lacks.
    pub(super) fn record_answers(&mut self, sender: &Sender, by_question: BTreeMap<String, String>) -> u64 {
        for question in std::mem::take(&mut self.progress.questions) {
            if let Some(answer) = by_question.get(&question.id).cloned() {
                let is_stand_in = self.progress.defaults && self.agenda().is_for_a_person(&question);
                // A precedent is tried once, in case it will not do this time.
                self.progress.precedents.retain(|earlier| earlier.question.as_ref() != Some(&question));
                self.progress.answered.push(Answered { question: Some(question), answer, is_stand_in });
            }
        }
        self.progress.objections.clear();
        let input = self.record(sender, Kind::Answer(Answers { by_question }));
        self.put_receipt(input, Receipt { turn: self.progress.job_turn, ..Receipt::default() });
        input
    }
}
