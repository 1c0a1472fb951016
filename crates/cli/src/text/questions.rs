//! Questions, their answers, and proposals.

use daymarch_api::v1::{AnswerQuestionResponse, CampaignState, ListQuestionsResponse, ProposeResultResponse};
pub(super) use daymarch_pages::text::questions::{lines, put_off};

use super::{section, verdicts};

pub fn questions(ListQuestionsResponse { turn, questions }: &ListQuestionsResponse) -> Vec<String> {
    let asked = lines(questions.iter().filter(|question| !question.put_off));
    let heading = match (asked.is_empty(), questions.is_empty()) {
        (_, true) => format!("Turn {turn} has no open question for you."),
        (true, _) => format!("Turn {turn} waits for no answer from you."),
        (false, _) => format!("Turn {turn} is waiting. Answer with `daymarch answer NAME QUESTION ANSWER`."),
    };
    [vec![heading], asked, put_off(questions)].concat()
}

pub fn answered(
    answered @ AnswerQuestionResponse { turn, summary, dropped, .. }: &AnswerQuestionResponse,
) -> Vec<String> {
    if !summary.is_empty() {
        return [summary.clone(), section("Orders that can no longer be carried out", verdicts(dropped))].concat();
    }
    let state = match answered.state() {
        CampaignState::Waiting => "is still waiting",
        CampaignState::Review => "waits for the game master's review",
        _ => "is published",
    };
    vec![format!("The answer is in. Turn {turn} {state}.")]
}

pub fn proposed(ProposeResultResponse { proposal }: &ProposeResultResponse) -> Vec<String> {
    match proposal {
        Some(proposal) => vec![proposal.message.clone(), "It counts once the game master confirms it.".into()],
        None => vec!["You have no proposal for that battle now.".into()],
    }
}
