//! Answers to the questions that a turn is waiting on. The phase that asked is their judge.

use std::collections::BTreeMap;

use daymarch_api::Failure;
use daymarch_api::internal::input::{Answers, Kind};
use daymarch_api::internal::{Progress, Receipt};
use daymarch_api::v1::Question;
use daymarch_engine::{Id, did_you_mean};
use tonic::Status;

use super::{Desk, Sender};
use crate::store::RECEIPTS;

const LONGEST_ANSWER: usize = 1 << 16;

/// Whether a faction, or with none the game master, is shown a question.
pub fn is_for(question: &Question, faction: &str) -> bool {
    let mut fighters = question.sheet.iter().flat_map(|sheet| sheet.attackers.iter().chain(&sheet.defenders));
    faction.is_empty() || question.faction == faction || fighters.any(|fighter| fighter.faction == faction)
}

impl Desk {
    /// Gives the turn that asked.
    pub async fn answer(&mut self, sender: &Sender, faction: &str, id: &str, answer: String) -> Result<u32, Status> {
        let id = Id::new(id).folded().to_string();
        let turn = match self.earlier(sender).await? {
            Some(receipt) => receipt.turn,
            None => {
                self.admit(faction, &id, &answer)?;
                let turn = self.progress.turn;
                self.record_answers(sender, [(id.clone(), answer)].into()).await?;
                self.finish_job().await.map(|()| turn)?
            }
        };
        // Read before settling, since the bots' next answers would have the phase played again.
        let objection = self.progress.objections.get(&id).cloned();
        self.settle().await?;
        objection.map_or(Ok(turn), |objection| Err(Failure::BadAnswer.because(objection)))
    }

    fn admit(&self, faction: &str, id: &str, answer: &str) -> Result<(), Status> {
        let shown = || self.progress.questions.iter().filter(|question| is_for(question, faction));
        let question = shown().find(|question| question.id == id).ok_or_else(|| {
            let hint = did_you_mean(id, shown().map(|question| &question.id));
            Failure::UnknownQuestion.because(format_args!("No question `{id}` is open.{hint}"))
        })?;
        if !faction.is_empty() && question.faction != faction {
            return Err(Failure::NotAllowed.because("Only the game master enters the result of a battle."));
        }
        if answer.len() > LONGEST_ANSWER {
            return Err(Failure::TooLarge.because(format_args!("An answer has {LONGEST_ANSWER} bytes at most.")));
        }
        Ok(())
    }

    /// With its questions cleared the job is driven again, and asks afresh for whatever it still lacks.
    pub(super) async fn record_answers(
        &mut self,
        sender: &Sender,
        by_question: BTreeMap<String, String>,
    ) -> Result<(), Status> {
        let mut progress = Progress { questions: Vec::new(), objections: BTreeMap::new(), ..self.progress.clone() };
        progress.answers.extend(by_question.clone());
        let receipt = Receipt { turn: progress.turn, ..Receipt::default() };
        self.record(sender, Kind::Answer(Answers { by_question }), progress, move |rows, input| {
            rows.put(&RECEIPTS, &input, &receipt)
        })
        .await
        .map(drop)
    }
}
