//! A check's forecast, and the orders that could be given. Both stay short for a faction of any size.

use daymarch_api::v1::check_orders_response::{Position, Prospect, Warning};
use daymarch_api::v1::{Action, CheckOrdersResponse, ListActionsResponse};
use daymarch_engine::play::PLACE;
use daymarch_engine::turn::Concern;

use super::odds::in_brief;
use super::{counted, section, tally, verdicts};

/// The most items of one list that are printed.
const SHOWN: usize = 20;

/// The first few items, and then how many more there are.
fn truncated(mut items: impl Iterator<Item = String>, indent: &str) -> Vec<String> {
    let mut shown: Vec<_> = items.by_ref().take(SHOWN).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{indent}and {more} more (--json has them all)")),
    }
    shown
}

pub fn checked(
    CheckOrdersResponse { turn, orders, standing, positions, warnings, dropped, passed_over, battles }: &CheckOrdersResponse,
) -> Vec<String> {
    let standing = standing.iter().map(|verdict| format!("  {}: {}", verdict.text, verdict.message));
    let moves = positions.iter().filter(|position| position.from != position.at).map(position);
    let (idle, clashes): (Vec<_>, Vec<_>) = warnings.iter().partition(|warning| warning.code == Concern::Idle.code());
    let clashes = clashes
        .into_iter()
        .map(|Warning { code, file, line, message, .. }| format!("  {file}:{line}: {message} [{code}]"));
    let mut warnings = truncated(clashes, "  ");
    if let Some(Warning { code, .. }) = idle.first() {
        let units = truncated(idle.iter().map(|warning| warning.unit.clone()), "").join(", ");
        warnings.push(format!("  {} idle, with no order: {units}. [{code}]", counted(idle.len(), "unit")));
    }
    [
        vec![format!("Checked for turn {turn}, on what is known; nothing has been given. {}.", tally(orders))],
        verdicts(orders),
        super::unread(passed_over),
        section("Orders on file that would no longer stand", verdicts(dropped)),
        section("Standing orders", truncated(standing, "  ")),
        section("Expected to end elsewhere", truncated(moves, "  ")),
        section("Battles, if the enemy stays", battles.iter().filter_map(prospect).flatten().collect()),
        section("Warnings", warnings),
    ]
    .concat()
}

fn prospect(Prospect { file, line, odds }: &Prospect) -> Option<[String; 2]> {
    let [matchup, outlook] = in_brief(odds.as_ref()?);
    Some([format!("  {file}:{line}: {matchup}"), outlook])
}

fn position(Position { unit, from, at, aboard }: &Position) -> String {
    let from = if from.is_empty() { "new".to_owned() } else { format!("from {from}") };
    let aboard = if aboard.is_empty() { String::new() } else { format!(", aboard {aboard}") };
    format!("  {unit} at {at} ({from}){aboard}")
}

pub fn actions(ListActionsResponse { actions, lifts, hindrance, .. }: &ListActionsResponse) -> Vec<String> {
    if actions.is_empty() && lifts.is_empty() && hindrance.is_none() {
        return vec!["No order can be given.".into()];
    }
    hindrance.iter().map(super::orders::hindrance).chain(actions.iter().chain(lifts).flat_map(action)).collect()
}

fn action(Action { template, places, anywhere, limits, terms, .. }: &Action) -> Vec<String> {
    let mut lines = vec![template.replace(PLACE, "PLACE")];
    if *anywhere {
        lines.push("    PLACE: any".into());
    } else if !places.is_empty() {
        lines.push(format!("    PLACE: {}", truncated(places.iter().cloned(), "").join(" ")));
    }
    if !limits.is_empty() {
        let limits = limits.iter().map(|limit| format!("{} {} to {}", limit.word, limit.least, limit.most));
        lines.push(format!("    {}", truncated(limits, "").join(", ")));
    }
    lines.extend((!terms.is_empty()).then(|| format!("    {terms}")));
    lines
}
