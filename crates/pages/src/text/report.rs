//! Reports and views.

use daymarch_api::v1::{Event, Faction, GetReportResponse, GetViewResponse, ReportMessage, Terrain};

use super::map::Chart;
use super::{forces, points, questions, section, table, tame, verdicts};
use crate::bulletin;
use crate::digest::{Digest, Fight, Line, March, means};

/// Its lines are tame.
pub fn report(report: &GetReportResponse) -> Vec<String> {
    let GetReportResponse { campaign, faction, turn, .. } = report;
    let digest = Digest::of(report);
    let chart = Chart::new(report.board.as_ref(), &report.terrain, &report.factions, &report.places, &report.units);
    let when = if *turn == 0 { "at the start".into() } else { format!("after turn {turn}") };
    let sections = [
        vec![format!("{campaign}: the report of {faction} {when}")],
        report.revised.then(|| format!("REVISED. {}", bulletin::REVISED)).into_iter().collect(),
        bulletin::ending(report).map(|ending| format!("The campaign is over. {ending}")).into_iter().collect(),
        Vec::from_iter(bulletin::deadline(report.deadline, &report.schedule).map(|when| format!("Deadline: {when}"))),
        report.notes.clone(),
        section("Open questions", questions::lines(&report.questions)),
        report.messages.iter().flat_map(letter).collect(),
        section("Your orders", verdicts(&report.orders)),
        section("Moves", moves(&digest.moves)),
        section("Battles", digest.battles.iter().flat_map(fight).collect()),
        section("Dice", lines(&digest.rolls)),
        section("What happened", lines(&digest.news)),
        section("Your units, with their points for the next turn", forces::units(digest.own.iter().copied())),
        section("Foreign units in sight", forces::units(digest.foreign.iter().copied())),
        section("Your faction", digest.faction().and_then(assets).into_iter().collect()),
        section("Stances", digest.stances().map(|(faction, stances)| format!("  {faction}: {stances}")).collect()),
        digest.marches().iter().flat_map(|march| march_report(march, &chart)).collect(),
        section("The map as you know it", chart.whole()),
    ];
    sections.iter().flatten().map(|line| tame(line)).collect()
}

/// Each line is marked as quoted, so that none can pass for a part of the report.
fn letter(message: &ReportMessage) -> Vec<String> {
    section("From the game master", message.text.lines().map(|line| format!("  > {line}")).collect())
}

fn cited(rule: &str) -> String {
    if rule.is_empty() { String::new() } else { format!(" [{rule}]") }
}

fn lines(lines: &[Line<'_>]) -> Vec<String> {
    lines.iter().map(|Line { says, rule }| format!("  {says}{}", cited(rule))).collect()
}

fn fight(Fight { battle, course }: &Fight<'_>) -> Vec<String> {
    forces::battle(battle).into_iter().chain(lines(course).iter().map(|line| format!("    {line}"))).collect()
}

fn moves(moves: &[&Event]) -> Vec<String> {
    table(moves.iter().map(|event| {
        [
            event.unit.clone(),
            means(event).unwrap_or_default().into(),
            event.cost.map(|cost| format!("cost {}", points(cost))).unwrap_or_default(),
            event.places.join(" > ") + &cited(&event.rule),
        ]
    }))
}

fn assets(faction: &Faction) -> Option<String> {
    let values = faction.values.iter().map(|(word, figure)| format!("{word}={figure}"));
    let words: Vec<_> = faction.traits.iter().cloned().chain(values).collect();
    (!words.is_empty()).then(|| format!("  {}", words.join(" ")))
}

fn march_report(march: &March<'_>, chart: &Chart<'_>) -> Vec<String> {
    let lines = [
        vec![format!("  {}", march.summary())],
        chart.around(&march.army.at, march.range),
        march.sightings.iter().map(|sighting| format!("  {sighting}")).collect(),
    ];
    section(&format!("March report of {}, at {}", march.army.id, march.army.at), lines.concat())
}

pub fn view(view: &GetViewResponse, terrain: &[Terrain]) -> Vec<String> {
    let chart = Chart::new(view.board.as_ref(), terrain, &view.factions, &view.places, &view.units);
    [vec![format!("Turn {}", view.turn)], section("Map", chart.whole()), section("Units", forces::units(&view.units))]
        .concat()
}
