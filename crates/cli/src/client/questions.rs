//! `questions`, `answer` and `battle sheet`.

use anyhow::Context;
use daymarch_api::v1::{AnswerQuestionResponse, ListQuestionsResponse, Question};
use daymarch_engine::Id;

use super::retry::{streamed, unary};
use super::server::{Server, about, change};

pub async fn list(server: &Server, campaign: String) -> anyhow::Result<ListQuestionsResponse> {
    let request = about!(server, campaign, ListQuestionsRequest {});
    Ok(streamed!(server.turns().list_questions(request)).await?)
}

pub async fn answer(
    server: &Server,
    campaign: String,
    question: String,
    answer: String,
) -> anyhow::Result<AnswerQuestionResponse> {
    let request = change!(server, campaign, AnswerQuestionRequest { question, answer });
    Ok(unary!(server.turns().answer_question(request)).await?)
}

pub async fn sheet(server: &Server, campaign: String, battle: &str) -> anyhow::Result<Question> {
    let is_it = |question: &Question| {
        question
            .sheet
            .as_ref()
            .is_some_and(|sheet| [&question.id, &sheet.at].iter().any(|name| Id::new(name) == Id::new(battle)))
    };
    let question = list(server, campaign).await?.questions.into_iter().find(is_it);
    question.with_context(|| format!("no battle `{battle}` is waiting for the table: see `daymarch questions`"))
}
