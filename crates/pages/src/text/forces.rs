//! Units and battles.

use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, Unit};

use super::table;
use crate::phrases::{counted, figures, points, troops};

/// A unit's values, but for those that are 0, and its traits.
pub fn qualities(unit: &Unit) -> String {
    let values = figures(unit.values.iter().filter(|(_, figure)| **figure != 0));
    [values, unit.traits.join(" ")].join(" ").trim().to_owned()
}

pub fn units<'u>(units: impl IntoIterator<Item = &'u Unit>) -> Vec<String> {
    table(units.into_iter().map(|unit| {
        [
            unit.id.clone(),
            unit.faction.clone(),
            unit.name.clone(),
            if unit.aboard.is_empty() { format!("at {}", unit.at) } else { format!("aboard {}", unit.aboard) },
            troops(&unit.troops),
            unit.points.map(|left| format!("points={}", points(left))).unwrap_or_default(),
            qualities(unit),
            unit.standing.clone(),
        ]
    }))
}

pub fn battle(battle: &Battle) -> Vec<String> {
    let Battle { at, winner, kind, rule, attackers, defenders, rounds, .. } = battle;
    let fighter = |side: &str, Fighter { unit, faction, troops: had, lost, .. }: &Fighter| {
        format!("      {side} {unit} of {faction} had {}, and lost {}", troops(had), troops(lost))
    };
    let rolls: Vec<_> = rounds.iter().map(|round| format!("{}:{}", round.attacker, round.defender)).collect();
    let winner = if winner.is_empty() { "Neither side" } else { winner };
    let course = if rolls.is_empty() {
        String::new()
    } else {
        format!(" in {}, on rolls of {}", counted(rounds.len(), "round"), rolls.join(" "))
    };
    let heading = format!("  {winner} wins the {kind} at {at}{course} [{rule}]");
    let sides = attackers
        .iter()
        .map(|one| fighter("attacker", one))
        .chain(defenders.iter().map(|one| fighter("defender", one)));
    [heading].into_iter().chain(sides).collect()
}
