//! Reports and views.

use daymarch_api::v1::{Event, Faction, GetReportResponse, GetViewResponse, Place, Terrain};
use daymarch_convert::shown;
use daymarch_engine::Lens;

use super::map::{LONGEST_SIDE, TextMap};
use super::{battles, cited, forces, questions, quotation, sanitized, section, table, verdicts, ways_to_win};
use crate::names::Names;
use crate::news::means;
use crate::outline::{Fight, Line, Outline};
use crate::phrases::{self, points, qualities, seasons};
use crate::remarks::{self, Remark};
use crate::{correspondence, status};

/// Its lines are sanitized. The last of a campaign has no map, and is followed by the [final](final_map) one.
pub fn report(report: &GetReportResponse) -> Vec<String> {
    let GetReportResponse { campaign, faction, turn, .. } = report;
    let outline = Outline::of(report);
    let (names, headings) = (&outline.names, outline.headings());
    let faction = if outline.is_whole() { "the game master" } else { names.faction(faction) };
    let map =
        TextMap::new(report.board.as_ref(), &report.terrain, &report.factions, &report.places, &report.units, names);
    let whose = |faction: &Faction| {
        if outline.is_whole() { format!("{}: ", names.faction(&faction.id)) } else { String::new() }
    };
    let fortunes = outline.factions().filter_map(|faction| Some(whose(faction) + &assets(faction)?));
    let fortunes = fortunes.chain(report.budget.as_ref().map(status::budget));
    let when = if report.opening { "at the start".into() } else { format!("after turn {turn}") };
    let sections = [
        vec![format!("{campaign}: the report of {faction} {when}")],
        report.revised.then(|| format!("REVISED. {}", status::REVISED)).into_iter().collect(),
        report.ending.iter().map(|ending| format!("The campaign is over. {}", status::ending(ending, names))).collect(),
        Vec::from_iter(report.out.then(|| status::OUT.to_owned())),
        Vec::from_iter(outline.alarm()),
        Vec::from_iter(status::deadline(report.deadline, &report.schedule).map(|when| format!("Deadline: {when}"))),
        Vec::from_iter(seasons(turn + 1, &report.seasons)),
        report.notes.clone(),
        quotation("Briefing", &report.briefing),
        quotation("For your faction alone", &report.faction_briefing),
        ways_to_win(&report.ways_to_win),
        section("Open questions", questions::lines(report.questions.iter().filter(|asked| !asked.put_off))),
        questions::put_off(&report.questions),
        correspondence::of(report, names).iter().flat_map(|one| quotation(&one.heading, one.text)).collect(),
        section("Battles", outline.battles.iter().flat_map(fight).collect()),
        section("What happened", lines(&outline.news)),
        section(headings.orders, verdicts(&report.orders)),
        section("Moves", moves(&outline.moves, names)),
        section("Dice", lines(&outline.rolls)),
        section(headings.units, forces::units(outline.own.iter().copied(), names)),
        section(headings.due, forces::due(outline.factions(), names)),
        section("Foreign units in sight", forces::units(outline.foreign.iter().copied(), names)),
        section(headings.faction, fortunes.map(|words| format!("  {words}")).collect()),
        section(
            "Stances",
            outline.stances().map(|(faction, stances)| format!("  {}: {stances}", names.faction(faction))).collect(),
        ),
        march_reports(&outline, &map),
        stocks(&report.places, names),
        notes(remarks::of(&report.units, &report.factions, &report.places, names)),
        section(headings.map, if report.ending.is_some() { Vec::new() } else { known_map(report, &map) }),
    ];
    joined(sections)
}

fn known_map(report: &GetReportResponse, map: &TextMap<'_>) -> Vec<String> {
    const PARTIAL: &str = "  This is the part that you have seen. For the rest of the map, use `daymarch view --area`.";
    report.partial_map.then(|| PARTIAL.into()).into_iter().chain(map.whole()).collect()
}

fn lines(lines: &[Line<'_>]) -> Vec<String> {
    lines.iter().map(|Line { says, rule }| format!("  {says}{}", cited(rule))).collect()
}

fn fight(Fight { battle, course }: &Fight<'_>) -> Vec<String> {
    battles::record(battle).into_iter().chain(lines(course).iter().map(|line| format!("    {line}"))).collect()
}

fn moves(moves: &[&Event], names: &Names) -> Vec<String> {
    table(moves.iter().map(|event| {
        [
            names.unit(&event.unit).into(),
            means(event).unwrap_or_default().into(),
            event.cost.map(|cost| ["cost ", &points(cost)].concat()).unwrap_or_default(),
            names.way(&event.places).join(" > ") + &cited(&event.rule),
        ]
    }))
}

/// Those of a grid. The table of territories has theirs.
fn stocks(places: &[Place], names: &Names) -> Vec<String> {
    let rows = phrases::stocks(places).filter(|(place, _)| place.territory.is_none());
    let rows =
        rows.map(|(place, held)| [place.id.clone(), names.faction(&place.owner).into(), place.terrain.join(" "), held]);
    section("What the places in sight hold", table(rows))
}

/// Each line is marked as quoted, so that none can pass for the server's.
fn notes(remarks: Vec<Remark<'_>>) -> Vec<String> {
    let lines = remarks.into_iter().flat_map(|Remark { about, text, is_secret }| {
        let heading = format!("  {about}{}", if is_secret { " (secret)" } else { "" });
        [heading].into_iter().chain(text.lines().map(|line| format!("    > {line}")))
    });
    section("Notes", lines.collect())
}

fn assets(faction: &Faction) -> Option<String> {
    Some(qualities(&faction.values, &faction.traits).join(", ")).filter(|words| !words.is_empty())
}

fn march_reports(outline: &Outline<'_>, map: &TextMap<'_>) -> Vec<String> {
    let (names, mut lines) = (&outline.names, Vec::new());
    let indented = |line: &String| ["  ", line].concat();
    for march in outline.marches() {
        let heading = ["March report of ", &march.army.title, ", at ", names.place(&march.army.at)].concat();
        lines.extend([String::new(), heading, indented(&march.summary(names))]);
        map.around(&march.army.at, march.range, &mut lines);
        lines.extend(march.sightings.iter().map(indented));
    }
    lines
}

/// The sections' lines, end to end and sanitized.
fn joined<const N: usize>(sections: [Vec<String>; N]) -> Vec<String> {
    let mut lines = Vec::with_capacity(sections.iter().map(Vec::len).sum());
    sections.into_iter().for_each(|section| lines.extend(section.into_iter().map(sanitized)));
    lines
}

pub fn view(view: &GetViewResponse, terrain: &[Terrain]) -> Vec<String> {
    let names = &Names::of(&view.factions, &view.places, &view.units);
    let map = TextMap::new(view.board.as_ref(), terrain, &view.factions, &view.places, &view.units, names);
    let fortunes = |faction: &Faction| {
        let doom = faction.turns_left.map(|turns| format!("no base: turns left {turns}")).unwrap_or_default();
        Some([faction.id.clone(), faction.name.clone(), assets(faction)?, doom])
    };
    let sections = [
        vec![format!("Turn {}", view.turn)],
        Vec::from_iter(seasons(view.turn, &view.seasons)),
        section("Map", map.whole()),
        stocks(&view.places, names),
        section("Units", forces::units(&view.units, names)),
        section("Reinforcements", forces::due(&view.factions, names)),
        notes(remarks::of(&view.units, &view.factions, &view.places, names)),
        section("Factions", table(view.factions.iter().filter(|faction| !faction.removed).filter_map(fortunes))),
    ];
    sections.concat()
}

/// All that a lens shows of the world in which a campaign has ended. Its lines are sanitized.
pub fn final_map(lens: Lens<'_>) -> Vec<String> {
    const HEADING: &str = "The final map, with the fog lifted";
    if lens.board().grid().is_some_and(|grid| grid.width.max(grid.height) > LONGEST_SIDE) {
        return section(
            HEADING,
            vec!["  It is too large to print: look at a part with `daymarch view --final --area`.".into()],
        );
    }
    let (view, terrain) = (shown::view(lens, None), shown::terrain(lens.rules()));
    let names = &Names::of(&view.factions, &view.places, &view.units);
    let map = TextMap::new(view.board.as_ref(), &terrain, &view.factions, &view.places, &view.units, names);
    let sections = [section(HEADING, map.whole()), section("All forces at the end", forces::units(&view.units, names))];
    joined(sections)
}
