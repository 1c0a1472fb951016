//! What a turn is waiting on.

use daymarch_api::v1::Question;

pub fn lines(questions: &[Question]) -> Vec<String> {
    let lines = questions.iter().flat_map(|Question { id, faction, text, choices, sheet }| {
        let whose = if faction.is_empty() { "the game master" } else { faction };
        let choices = sheet.is_none().then(|| format!("      Answers: {}", choices.join(", ")));
        [format!("  {id}, for {whose}"), format!("      {text}")].into_iter().chain(choices)
    });
    lines.collect()
}
