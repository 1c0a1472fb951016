//! What a turn is waiting on, the battles that have been put off, and their sheets.

use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, Proposal, Question};
use daymarch_formats::english;

use super::{battles, section, table};
use crate::sheet;

pub fn lines<'q>(questions: impl IntoIterator<Item = &'q Question>) -> Vec<String> {
    let lines = questions.into_iter().flat_map(|Question { id, faction, text, choices, sheet, proposals, .. }| {
        let whose = if faction.is_empty() { "the game master" } else { faction };
        let choices = sheet.is_none().then(|| format!("      Answers: {}", choices.join(", ")));
        let proposals = proposals.iter().flat_map(proposal).map(|line| format!("    {line}"));
        [format!("  {id}, for {whose}"), format!("      {text}")].into_iter().chain(choices).chain(proposals)
    });
    lines.collect()
}

/// Those of some questions that no turn waits for, under their heading.
pub fn put_off(questions: &[Question]) -> Vec<String> {
    section("Battles that wait for the table", lines(questions.iter().filter(|question| question.put_off)))
}

fn proposal(Proposal { answer, message, .. }: &Proposal) -> [String; 2] {
    [format!("  {message}"), format!("    As an answer: {answer}")]
}

/// A battle's sheet, to be printed and filled in.
pub fn battle_sheet(Question { id, text, sheet, retreats, proposals, .. }: &Question) -> Vec<String> {
    let Some(battle) = sheet else { return Vec::new() };
    let sections = [
        vec![sheet::title(battle)],
        battles::sides(battle),
        section("Retreats", retreats.iter().map(|retreat| format!("  {}", retreat.message)).collect()),
        section("The result", blanks(battle)),
        section("Proposals", proposals.iter().flat_map(proposal).collect()),
        section(&format!("The game master answers {id}"), vec![format!("  {text}")]),
    ];
    sections.concat()
}

/// A row for each part of a result: what it is, and room to write it after the word that it needs.
fn blanks(battle: &Battle) -> Vec<String> {
    let row = |what: String, word: &str| [what, format!("{word}=__________")];
    let losses = |one: &Fighter| {
        let lost = |(troop, count): (&String, &u32)| {
            let had = english::counted((*count).into(), troop);
            row(format!("Lost by {}, of {had}", sheet::fighter(one)), &format!("{}:{troop}", one.unit))
        };
        one.troops.iter().map(lost).collect::<Vec<_>>()
    };
    let losses = battle.attackers.iter().chain(&battle.defenders).flat_map(losses);
    let rows = [row("The winner, or draw".into(), "winner")].into_iter().chain(losses);
    table(rows.chain([row("The losers retreat to".into(), "retreat")]))
}
