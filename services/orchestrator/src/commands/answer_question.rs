//! `AnswerQuestion`: the answer is recorded, and the job is driven again for the phase that asked to judge it.

use daymarch_api::v1::{AnswerQuestionRequest, AnswerQuestionResponse, Question, Role};
use daymarch_engine::Id;
use daymarch_formats::answers::plainly;
use daymarch_text::did_you_mean;

use super::{Campaign, Error, Reply, Sender, Transaction, at_most, duties, quota};
use crate::campaign::{questions, view};

pub async fn handle(mut tx: Transaction, sender: Sender, req: AnswerQuestionRequest) -> Reply<AnswerQuestionResponse> {
    at_most(1 << 16, "An answer", req.question.len() + req.answer.len())?;
    let (id, text) = (Id::new(&plainly(&req.question)).folded().to_string(), plainly(&req.answer));
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => {
            if !question(&tx, &sender.caller.0.faction, &id)?.choices.contains(&text) {
                quota::spend(&mut tx, &sender.caller, 1, text.len()).await?;
            }
            let input = answer(&mut tx, &sender, &id, text);
            tx.commit().await?;
            duties::jobs::finish(&mut tx).await?;
            tx.commit().await.map(|()| input)?
        }
    };
    // Read before the duties, since the bots' next answers would have the phase played again.
    let objection = tx.progress.objections.get(&id).cloned();
    duties::run(&mut tx).await?;
    objection.map_or(Ok(()), |objection| Err(Error::BadAnswer { objection }))?;
    Ok(AnswerQuestionResponse { turn: tx.receipt(input).await?.turn, state: tx.agenda().state().into() })
}

/// The open question of that id, if the faction, or with none the game master, may answer it.
fn question<'c>(campaign: &'c Campaign, faction: &'c str, id: &str) -> Result<&'c Question, Error> {
    campaign.expect_running()?;
    let shown = || view::questions(&campaign.progress, faction);
    match shown().find(|question| question.id == id) {
        None => Err(Error::UnknownQuestion { id: id.into(), hint: did_you_mean(id, shown().map(|one| &one.id)) }),
        Some(question) if !faction.is_empty() && question.faction != faction => Err(Error::NotOwnQuestion),
        Some(question) => Ok(question),
    }
}

fn answer(campaign: &mut Campaign, sender: &Sender, id: &str, text: String) -> u64 {
    if sender.caller.0.role() == Role::GameMaster {
        campaign.audit(sender.actor(), "answer", format!("{id} {text}"));
    }
    questions::record_answers(campaign, sender, [(id.into(), text)].into())
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::{audited, campaign, host};

    #[test]
    fn a_question_is_for_its_faction_and_the_game_master_and_unknown_to_others() {
        let mut campaign = campaign(Mode::Sealed);
        campaign.progress.questions.push(Question { id: "q1".into(), faction: "red".into(), ..Question::default() });
        assert!(question(&campaign, "red", "q1").is_ok() && question(&campaign, "", "q1").is_ok());
        assert_eq!(question(&campaign, "blue", "q1"), Err(Error::UnknownQuestion { id: "q1".into(), hint: "".into() }));
        answer(&mut campaign, &host(), "q1", "retreat".into());
        assert_eq!((audited(&campaign), campaign.progress.questions.len()), (vec!["answer: q1 retreat".into()], 0));
    }
}
