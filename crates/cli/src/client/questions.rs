//! `questions`, and the `battle` commands.

use anyhow::{Context, bail};
use daymarch_api::v1::{ListQuestionsResponse, Proposal, Question};
use daymarch_engine::Id;

use super::retry::{streamed, unary};
use super::server::{Server, about, change};
use crate::args::Battle;
use crate::output::Output;
use crate::text;

pub async fn list(server: &Server, campaign: String) -> anyhow::Result<ListQuestionsResponse> {
    let request = about!(server, campaign, ListQuestionsRequest {});
    Ok(streamed!(server.turns().list_questions(request)).await?)
}

pub async fn battle(command: Battle, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Battle::Sheet { name, battle } => out.show(&find(server, name, &battle).await?, text::battle_sheet),
        Battle::Propose { name, battle, result, withdraw: _ } => {
            let question = find(server, name.clone(), &battle).await?.id;
            let request = change!(server, name, ProposeResultRequest { question, answer: result.join(" ") });
            out.show(&unary!(server.turns().propose_result(request)).await?, text::proposed)
        }
        Battle::Confirm { name, battle, from } => {
            let Question { id: question, proposals, .. } = find(server, name.clone(), &battle).await?;
            let answer = proposed(proposals, from.as_deref())?;
            let entered = format!("Entered: {question} {answer}");
            let request = change!(server, name, AnswerQuestionRequest { question, answer });
            let answered = unary!(server.turns().answer_question(request)).await?;
            out.show(&answered, |answered| [vec![entered.clone()], text::answered(answered)].concat())
        }
    }
}

async fn find(server: &Server, campaign: String, battle: &str) -> anyhow::Result<Question> {
    let is_it = |Question { id, sheet, .. }: &Question| {
        sheet.as_ref().is_some_and(|sheet| [id, &sheet.at].iter().any(|name| Id::new(name) == Id::new(battle)))
    };
    let question = list(server, campaign).await?.questions.into_iter().find(is_it);
    question.with_context(|| format!("no battle `{battle}` is waiting for the table: see `daymarch questions`"))
}

/// The answer that one faction has proposed, or that all who have proposed one agree on.
fn proposed(mut proposals: Vec<Proposal>, from: Option<&str>) -> anyhow::Result<String> {
    proposals.retain(|proposal| from.is_none_or(|from| Id::new(from) == Id::new(&proposal.faction)));
    proposals.dedup_by(|a, b| a.answer == b.answer);
    match &proposals[..] {
        [] => bail!("no result has been proposed{}", from.map(|from| format!(" by {from}")).unwrap_or_default()),
        [only] => Ok(only.answer.clone()),
        _ => bail!("the proposals differ: see `daymarch battle sheet`, and choose one with `--from FACTION`"),
    }
}
