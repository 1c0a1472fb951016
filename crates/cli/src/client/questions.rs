//! `questions`, `answer` and `battle sheet`.

use anyhow::Context;
use daymarch_api::pieces::join;
use daymarch_api::v1::{
    AnswerQuestionRequest, AnswerQuestionResponse, ListQuestionsRequest, ListQuestionsResponse, Question,
};
use daymarch_chassis::random_id;
use daymarch_engine::Id;

use super::{Server, persist};

pub async fn list(server: &Server, campaign: String) -> anyhow::Result<ListQuestionsResponse> {
    let request = ListQuestionsRequest { campaign, as_faction: server.as_faction.clone() };
    Ok(persist(async || join(server.campaigns().list_questions(request.clone()).await?).await).await?)
}

pub async fn answer(
    server: &Server,
    campaign: String,
    question: String,
    answer: String,
) -> anyhow::Result<AnswerQuestionResponse> {
    let request = AnswerQuestionRequest {
        campaign,
        as_faction: server.as_faction.clone(),
        question,
        answer,
        request_id: random_id(),
    };
    Ok(persist(async || server.campaigns().answer_question(request.clone()).await).await?.into_inner())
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
