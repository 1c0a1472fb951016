//! Reports and views.

use daymarch_api::v1::{Event, Faction, GetReportResponse, GetViewResponse, Terrain};

use super::map::TextMap;
use super::{battles, cited, forces, questions, quotation, sanitize, section, table, verdicts, ways_to_win};
use crate::outline::{Fight, Line, March, Outline, means};
use crate::phrases::{points, seasons};
use crate::status;

/// Its lines are sanitized.
pub fn report(report: &GetReportResponse) -> Vec<String> {
    let GetReportResponse { campaign, faction, turn, .. } = report;
    let outline = Outline::of(report);
    let map = TextMap::new(report.board.as_ref(), &report.terrain, &report.factions, &report.places, &report.units);
    let when = if *turn == 0 { "at the start".into() } else { format!("after turn {turn}") };
    let sections = [
        vec![format!("{campaign}: the report of {faction} {when}")],
        report.revised.then(|| format!("REVISED. {}", status::REVISED)).into_iter().collect(),
        report.ending.iter().map(|ending| format!("The campaign is over. {}", status::ending(ending))).collect(),
        Vec::from_iter(report.out.then(|| status::OUT.to_owned())),
        Vec::from_iter(status::deadline(report.deadline, &report.schedule).map(|when| format!("Deadline: {when}"))),
        Vec::from_iter(seasons(turn + 1, &report.seasons)),
        report.notes.clone(),
        quotation("Briefing", &report.briefing),
        quotation("For your faction alone", &report.faction_briefing),
        ways_to_win(&report.ways_to_win),
        section("Open questions", questions::lines(&report.questions)),
        report.messages.iter().flat_map(|message| quotation("From the game master", &message.text)).collect(),
        section("Your orders", verdicts(&report.orders)),
        section("Moves", moves(&outline.moves)),
        section("Battles", outline.battles.iter().flat_map(fight).collect()),
        section("Dice", lines(&outline.rolls)),
        section("What happened", lines(&outline.news)),
        section("Your units, with their points for the next turn", forces::units(outline.own.iter().copied())),
        section("Your reinforcements", forces::due(outline.faction())),
        section("Foreign units in sight", forces::units(outline.foreign.iter().copied())),
        section(
            "Your faction",
            outline.faction().and_then(assets).map(|words| format!("  {words}")).into_iter().collect(),
        ),
        section("Stances", outline.stances().map(|(faction, stances)| format!("  {faction}: {stances}")).collect()),
        outline.marches().iter().flat_map(|march| march_report(march, &map)).collect(),
        section("The map as you know it", map.whole()),
    ];
    sections.iter().flatten().map(|line| sanitize(line)).collect()
}

fn lines(lines: &[Line<'_>]) -> Vec<String> {
    lines.iter().map(|Line { says, rule }| format!("  {says}{}", cited(rule))).collect()
}

fn fight(Fight { battle, course }: &Fight<'_>) -> Vec<String> {
    battles::record(battle).into_iter().chain(lines(course).iter().map(|line| format!("    {line}"))).collect()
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
    (!words.is_empty()).then(|| words.join(" "))
}

fn march_report(march: &March<'_>, map: &TextMap<'_>) -> Vec<String> {
    let lines = [
        vec![format!("  {}", march.summary())],
        map.around(&march.army.at, march.range),
        march.sightings.iter().map(|sighting| format!("  {sighting}")).collect(),
    ];
    section(&format!("March report of {}, at {}", march.army.id, march.army.at), lines.concat())
}

pub fn view(view: &GetViewResponse, terrain: &[Terrain]) -> Vec<String> {
    let map = TextMap::new(view.board.as_ref(), terrain, &view.factions, &view.places, &view.units);
    let sections = [
        vec![format!("Turn {}", view.turn)],
        Vec::from_iter(seasons(view.turn, &view.seasons)),
        section("Map", map.whole()),
        section("Units", forces::units(&view.units)),
        section("Reinforcements", forces::due(&view.factions)),
        section("Factions", table(view.factions.iter().filter_map(|one| Some([one.id.clone(), assets(one)?])))),
    ];
    sections.concat()
}
