//! Units: those on the board, and those that are due.

use daymarch_api::v1::{Faction, Unit};

use super::table;
use crate::outline::reinforcements;
use crate::phrases::{figures, points, troops};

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
            whereabouts(unit),
            troops(&unit.troops),
            unit.points.map(|left| format!("points={}", points(left))).unwrap_or_default(),
            qualities(unit),
            if unit.loses.is_empty() { String::new() } else { format!("loses first: {}", unit.loses.join(" ")) },
            unit.standing.clone(),
        ]
    }))
}

/// The factions' reinforcements, the earliest first.
pub fn due<'f>(factions: impl IntoIterator<Item = &'f Faction>) -> Vec<String> {
    table(reinforcements(factions).into_iter().map(|(turn, unit)| {
        let Unit { id, faction, name, .. } = unit;
        [format!("turn {turn}"), id.clone(), faction.clone(), name.clone(), whereabouts(unit), troops(&unit.troops)]
    }))
}

fn whereabouts(unit: &Unit) -> String {
    if unit.aboard.is_empty() { format!("at {}", unit.at) } else { format!("aboard {}", unit.aboard) }
}
