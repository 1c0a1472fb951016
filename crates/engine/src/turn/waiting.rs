//! The battles that wait for the table: their questions, and entering a result between two phases.

use super::phase::Played;
use crate::model::{Cause, Dice, LATER, Question};
use crate::play::{PlayMode, Stage, look_everywhere, reminder, resume};
use crate::state::{Explain, Lens, World, causes};

causes! {
    enum Why<'a> {
        NotWaiting { question: &'a str } = "No battle `{question}` is waiting.",
    }
}

/// One for each battle that waits, the oldest first.
pub fn waiting_questions(world: &World) -> Vec<Question> {
    let mut battles: Vec<_> = world.waiting_battles().collect();
    battles.sort_by_key(|battle| battle.turn);
    battles.into_iter().filter_map(|battle| reminder(world, battle)).collect()
}

/// Answers the question of a battle that waits. It takes effect at once, and everyone looks around afterwards.
pub fn enter_result(world: World, question: &str, answer: &str, dice: Dice) -> Result<Played, Cause> {
    let battle = world.find_waiting(question).cloned();
    let battle = battle.ok_or_else(|| Why::NotWaiting { question }.explain(Lens::truth(&world)))?;
    let (rules, answer) = (world.shared_rules(), answer.trim());
    let mut stage = Stage::new(world, PlayMode::Play(dice));
    if !answer.eq_ignore_ascii_case(LATER) {
        resume(&mut stage, &battle, answer)?;
        look_everywhere(&mut stage);
        let displaced = battle.locked.iter().copied().collect();
        rules.mechanics().for_each(|mechanic| mechanic.follow_edits(&mut stage, &displaced));
    }
    let Stage { world, events, verdicts, rolls, then, questions, .. } = stage;
    Ok(Played { world, events, verdicts, rolls, then, questions })
}
