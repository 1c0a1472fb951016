//! Questions, and the sheets of battles for the table.

use daymarch_api::v1::{AnswerQuestionResponse, CampaignState, ListQuestionsResponse, Question};
use daymarch_pages::names::called;
pub(super) use daymarch_pages::text::questions::lines;

use super::{battles, section};

pub fn questions(ListQuestionsResponse { turn, questions }: &ListQuestionsResponse) -> Vec<String> {
    if questions.is_empty() {
        return vec![format!("Turn {turn} has no open question for you.")];
    }
    [vec![format!("Turn {turn} is waiting. Answer with `daymarch answer NAME QUESTION ANSWER`.")], lines(questions)]
        .concat()
}

pub fn answered(answered: &AnswerQuestionResponse) -> Vec<String> {
    let state = match answered.state() {
        CampaignState::Waiting => "is still waiting",
        CampaignState::Review => "waits for the game master's review",
        _ => "is published",
    };
    vec![format!("The answer is in. Turn {} {state}.", answered.turn)]
}

pub fn sheet(Question { id, text, sheet, .. }: &Question) -> Vec<String> {
    let Some(battle) = sheet else { return Vec::new() };
    let sections = [
        vec![format!("The battle of {}, turn {}", called(&battle.place_name, &battle.at), battle.turn)],
        battles::sides(battle),
        section(&format!("The game master answers {id}"), vec![format!("  {text}")]),
    ];
    sections.concat()
}
