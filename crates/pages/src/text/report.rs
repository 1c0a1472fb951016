//! Reports and views.

use std::collections::BTreeMap;

use daymarch_api::v1::{Event, EventKind, Faction, GetReportResponse, GetViewResponse, ScoutReport, Terrain, Unit};
use daymarch_engine::Reason;

use super::map::Chart;
use super::{forces, section, verdicts};

pub fn report(report: &GetReportResponse) -> Vec<String> {
    let GetReportResponse { campaign, faction, turn, units, events, .. } = report;
    let chart = Chart::new(report.board.as_ref(), &report.terrain, &report.factions, &report.places, units);
    let (own, foreign): (Vec<_>, Vec<_>) = units.iter().partition(|unit| unit.faction == *faction);
    let by_id: BTreeMap<_, _> = units.iter().map(|unit| (unit.id.as_str(), unit)).collect();
    let when = if *turn == 0 { "at the start".into() } else { format!("after turn {turn}") };
    let sections = [
        vec![format!("{campaign}: the report of {faction} {when}")],
        section("Your orders", verdicts(&report.orders)),
        section("What happened", happenings(events)),
        section("Your units, with their points for the next turn", forces::units(own)),
        section("Foreign units in sight", forces::units(foreign)),
        section("Your faction", means(&report.factions, faction)),
        section("Stances", stances(&report.factions)),
        report.scouts.iter().flat_map(|scouts| march_report(scouts, &by_id, &chart)).collect(),
        section("The map as you know it", chart.whole()),
    ];
    sections.concat()
}

/// Leaves out what the verdicts, the battles and the list of units say already.
fn happenings(events: &[Event]) -> Vec<String> {
    let cause = |event: &Event| Reason::from_code(&event.reason);
    let is_news = |event: &&Event| match event.kind() {
        EventKind::Marched => false,
        EventKind::Losses => cause(event) != Some(Reason::Battle),
        EventKind::Notice => matches!(cause(event), Some(Reason::CutOff | Reason::Blockaded | Reason::Beached)),
        EventKind::ValueChanged => {
            event.unit.is_empty() || matches!(cause(event), Some(Reason::Starving | Reason::Defeat | Reason::Battle))
        }
        _ => true,
    };
    let news: Vec<_> = events.iter().filter(is_news).collect();
    let one_conquest =
        |a: &&Event, b: &&Event| a.kind() == EventKind::Captured && a.kind == b.kind && a.faction == b.faction;
    let lines = news.chunk_by(one_conquest).flat_map(|run| match (run[0], &run[0].battle) {
        (_, Some(battle)) => forces::battle(battle),
        (Event { faction, rule, .. }, _) if run.len() > 1 => {
            let places: Vec<_> = run.iter().map(|event| event.places.concat()).collect();
            vec![format!("  {faction} takes {}. [{rule}]", places.join(" "))]
        }
        (Event { message, rule, .. }, _) if rule.is_empty() => vec![format!("  {message}")],
        (Event { message, rule, .. }, _) => vec![format!("  {message} [{rule}]")],
    });
    lines.collect()
}

fn means(factions: &[Faction], own: &str) -> Vec<String> {
    let own = factions.iter().filter(|faction| faction.id == own);
    let words: Vec<_> = own
        .flat_map(|own| own.traits.iter().cloned().chain(own.values.iter().map(|(word, n)| format!("{word}={n}"))))
        .collect();
    Vec::from_iter((!words.is_empty()).then(|| format!("  {}", words.join(" "))))
}

fn stances(factions: &[Faction]) -> Vec<String> {
    let declared = factions.iter().filter(|faction| !faction.stances.is_empty()).map(|faction| {
        let stances: Vec<_> =
            faction.stances.iter().map(|(toward, stance)| format!("{stance} toward {toward}")).collect();
        format!("  {}: {}", faction.id, stances.join(", "))
    });
    declared.collect()
}

fn march_report(scouts: &ScoutReport, units: &BTreeMap<&str, &Unit>, chart: &Chart<'_>) -> Vec<String> {
    let Some(army) = units.get(scouts.unit.as_str()) else { return Vec::new() };
    let sightings = scouts.sightings.iter().filter_map(|sighting| {
        let Unit { id, faction, at, troops, .. } = units.get(sighting.unit.as_str())?;
        let noticed = if sighting.has_seen_us { "has seen us" } else { "has not seen us" };
        Some(format!(
            "  Scouts saw {id} of {faction} at {at}, {} away, with {}. It {noticed}.",
            sighting.distance,
            forces::troops(troops)
        ))
    });
    let mut lines = [chart.around(&army.at, scouts.range), sightings.collect()].concat();
    lines.extend(scouts.sightings.is_empty().then(|| "  Scouts saw no foreign army.".to_owned()));
    section(&format!("March report of {}, at {}", army.id, army.at), lines)
}

pub fn view(view: &GetViewResponse, terrain: &[Terrain]) -> Vec<String> {
    let chart = Chart::new(view.board.as_ref(), terrain, &view.factions, &view.places, &view.units);
    [vec![format!("Turn {}", view.turn)], section("Map", chart.whole()), section("Units", forces::units(&view.units))]
        .concat()
}
