//! The questions that a job waits on, and their answers. Only the phase that asked can judge an answer.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::input::{Answers, Kind};
use daymarch_api::internal::{Answered, PhaseReply, Progress, Receipt};

use super::deadline::Awaited;
use super::notification::Notification;
use super::{Campaign, SERVER, Sender, proposals, timing};

/// Leaves the job pending, and its draft open. Answers that the phase has objected to are removed.
pub fn wait_for(campaign: &mut Campaign, PhaseReply { questions, objections, copies, .. }: PhaseReply) {
    let progress = &mut campaign.progress;
    progress.answered.retain(|given| given.question.as_ref().is_none_or(|asked| !objections.contains_key(&asked.id)));
    (progress.questions, progress.objections, progress.copies) = (questions, objections, copies);

    let (agenda, progress, turn) = (campaign.agenda(), &campaign.progress, campaign.progress.job_turn);
    let open = || progress.questions.iter().filter(|question| agenda.ready_answer(question).is_none());
    let new: Vec<_> = open().filter(|question| !progress.asked.contains(&question.id)).cloned().collect();
    let mut factions: BTreeSet<_> = new.iter().map(|question| question.faction.clone()).collect();
    let for_game_master = factions.remove("");
    // The game master has no deadline.
    if open().all(|question| question.faction.is_empty()) {
        campaign.progress.answers_due = None;
    } else if !factions.is_empty() {
        timing::start_waiting(campaign, Awaited::Answers);
    }
    if !new.is_empty() {
        campaign.progress.asked.extend(new.into_iter().map(|question| question.id));
        let (factions, deadline) = (factions.into_iter().collect(), campaign.agenda().deadline());
        campaign.notifications.push(Notification::QuestionAsked { turn, factions, for_game_master, deadline });
    }
}

/// Gives the players' questions their defaults, since their time is up.
pub fn give_defaults(campaign: &mut Campaign) {
    let theirs = campaign.progress.questions.iter().filter(|question| !question.faction.is_empty());
    let defaults: BTreeMap<_, _> =
        theirs.filter_map(|question| Some((question.id.clone(), question.choices.first()?.clone()))).collect();
    campaign.audit(SERVER, "default-answers", defaults.keys().map(String::as_str).collect::<Vec<_>>().join(" "));
    campaign.progress.answers_due = None;
    record_answers(campaign, &Sender::server(), defaults);
}

/// With its questions cleared the job is driven again, and asks afresh for whatever it still lacks.
pub fn record_answers(campaign: &mut Campaign, sender: &Sender, by_question: BTreeMap<String, String>) -> u64 {
    for question in std::mem::take(&mut campaign.progress.questions) {
        if let Some(answer) = by_question.get(&question.id).cloned() {
            let is_stand_in = campaign.progress.defaults && campaign.agenda().is_for_a_person(&question);
            // The answer of the run before is tried once, in case it will not do this time.
            campaign.progress.precedents.retain(|earlier| earlier.question.as_ref() != Some(&question));
            campaign.progress.answered.push(Answered { question: Some(question), answer, is_stand_in });
        }
    }
    campaign.progress.objections.clear();
    let input = campaign.record(sender, Kind::Answer(Answers { by_question }));
    campaign.put_receipt(input, Receipt { turn: campaign.progress.job_turn, ..Receipt::default() });
    input
}

pub fn forget(progress: &mut Progress) {
    let Progress { questions, answers_due, asked, answered, objections, defaults, precedents, .. } = progress;
    (*questions, *answers_due, *asked, *answered, *objections, *defaults, *precedents) = Default::default();
    proposals::drop_settled(progress);
}
