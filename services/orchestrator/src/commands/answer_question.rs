//! `AnswerQuestion`: the answer is recorded, and the job is driven again for the phase that asked to judge it.
//!
//! A battle that has been put off has no such job. Its result is a correction of the open turn, which the map tries first.

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{Correction, Receipt};
use daymarch_api::v1::{AnswerQuestionRequest, AnswerQuestionResponse, Question, Role};
use daymarch_chassis::Retry;
use daymarch_engine::Id;
use daymarch_engine::model::LATER;
use daymarch_formats::answers::plainly;

use super::{Campaign, Error, Reply, Sender, Transaction, at_most, duties, quota};
use crate::campaign::{jobs, proposals, questions, view};

pub async fn handle(mut tx: Transaction, sender: Sender, req: AnswerQuestionRequest) -> Reply<AnswerQuestionResponse> {
    at_most(1 << 16, "An answer", req.question.len() + req.answer.len())?;
    let (id, text) = (Id::new(&plainly(&req.question)).folded().to_string(), plainly(&req.answer));
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => {
            let asked = question(&tx, &sender.caller.0.faction, &id)?;
            let text = asked.sheet.iter().fold(text, |text, sheet| proposals::without_aliases(sheet, text));
            if asked.put_off {
                let input = enter_result(&mut tx, &sender, id, text).await?;
                return response(&tx, input).await;
            }
            if !asked.choices.contains(&text) {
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
    response(&tx, input).await
}

async fn response(tx: &Transaction, input: u64) -> Reply<AnswerQuestionResponse> {
    let Receipt { turn, summary, dropped, .. } = tx.receipt(input).await?;
    Ok(AnswerQuestionResponse { turn, state: tx.agenda().state().into(), summary, dropped })
}

async fn enter_result(tx: &mut Transaction, sender: &Sender, battle: String, text: String) -> Reply<u64> {
    if text.eq_ignore_ascii_case(LATER) {
        let (input, turn) = (tx.record_action(sender, "put-off"), tx.progress.turn);
        tx.put_receipt(
            input,
            Receipt { turn, summary: vec!["The battle goes on waiting.".into()], ..Receipt::default() },
        );
        return tx.commit().await.map(|()| input);
    }
    tx.expect_open()?;
    let result = Correction { battle, text, ..Correction::default() };
    if let Some(defect) = tx.ask_map(tx.trial(result.clone()), Retry::Limited).await?.defects.pop() {
        return Err(Error::BadAnswer { objection: defect.message }.into());
    }
    tx.audit(sender.actor(), "answer", format!("{} {}", result.battle, result.text));
    tx.progress.built_on = true;
    let turn = tx.progress.turn;
    let input = jobs::begin(tx, sender, turn, Kind::Correct(result));
    duties::commit_and_run(tx).await.map(|()| input)
}

/// The open question of that id, if the faction, or with none the game master, may answer it.
fn question(campaign: &Campaign, faction: &str, id: &str) -> Result<Question, Error> {
    campaign.expect_running()?;
    let question = view::question(&campaign.progress, faction, id)?;
    if faction.is_empty() || question.faction == faction { Ok(question) } else { Err(Error::NotOwnQuestion) }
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
