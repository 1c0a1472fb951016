//! `questions` and `battle sheet`.

use anyhow::Context;
use daymarch_api::v1::{ListQuestionsResponse, Question};
use daymarch_engine::Id;

use super::retry::streamed;
use super::server::{Server, about};

pub async fn list(server: &Server, campaign: String) -> anyhow::Result<ListQuestionsResponse> {
    let request = about!(server, campaign, ListQuestionsRequest {});
    Ok(streamed!(server.turns().list_questions(request)).await?)
}

pub async fn sheet(server: &Server, campaign: String, battle: &str) -> anyhow::Result<Question> {
    let is_it = |Question { id, sheet, .. }: &Question| {
        sheet.as_ref().is_some_and(|sheet| [id, &sheet.at].iter().any(|name| Id::new(name) == Id::new(battle)))
    };
    let question = list(server, campaign).await?.questions.into_iter().find(is_it);
    question.with_context(|| format!("no battle `{battle}` is waiting for the table: see `daymarch questions`"))
}
