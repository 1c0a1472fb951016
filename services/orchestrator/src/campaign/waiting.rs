//! The battles that have been put off. They are state of the world, of which the progress keeps the questions.

use std::collections::BTreeMap;

use daymarch_api::internal::{Progress, WaitingQuestions};
use daymarch_api::v1::{Question, ReportMessage};

use super::{Campaign, Change, Sender, proposals};

/// As the game master is shown them, without their proposals.
pub fn questions(progress: &Progress) -> &[Question] {
    progress.waiting.as_ref().map_or(&[], |waiting| &waiting.questions)
}

/// Takes note of those that wait in the published world.
pub fn set(campaign: &mut Campaign, waiting: WaitingQuestions) {
    campaign.progress.waiting = Some(waiting).filter(|waiting| !waiting.questions.is_empty());
    proposals::drop_settled(&mut campaign.progress);
}

/// Tells a battle's factions of its result now, since they have orders to give before their next reports.
pub fn tell_sides(campaign: &mut Campaign, told: BTreeMap<String, String>) {
    if told.is_empty() {
        return;
    }
    // A faction has one message for each input, and the result's own is for the orders that lapse.
    let (input, turn) = (campaign.record_action(&Sender::server(), "tell-result"), campaign.progress.turn);
    let message =
        |(faction, text)| Change::Message { faction, input, message: ReportMessage { turn, text, petition: None } };
    campaign.changes.extend(told.into_iter().map(message));
}
