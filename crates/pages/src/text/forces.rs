//! Units: those on the board, and those that are due.

use daymarch_api::v1::{Faction, Unit};

use super::table;
use crate::names::Names;
use crate::outline::reinforcements;
use crate::phrases::{points, troops, unit_qualities};

pub fn units<'u>(units: impl IntoIterator<Item = &'u Unit>, names: &Names) -> Vec<String> {
    table(units.into_iter().map(|unit| {
        [
            unit.title.clone(),
            names.faction(&unit.faction).into(),
            whereabouts(unit, names),
            troops(&unit.troops),
            movement(unit).unwrap_or_default(),
            unit_qualities(unit).join(", "),
            if unit.leader.is_empty() { String::new() } else { format!("follows {}", names.unit(&unit.leader)) },
            if unit.loses.is_empty() { String::new() } else { format!("loses first: {}", unit.loses.join(" ")) },
            unit.standing.clone(),
        ]
    }))
}

/// The factions' reinforcements, the earliest first.
pub fn due<'f>(factions: impl IntoIterator<Item = &'f Faction>, names: &Names) -> Vec<String> {
    table(reinforcements(factions).into_iter().map(|(turn, unit)| {
        let faction = names.faction(&unit.faction).into();
        [format!("turn {turn}"), unit.title.clone(), faction, whereabouts(unit, names), troops(&unit.troops)]
    }))
}

/// A leader marches with its group's points.
fn movement(unit: &Unit) -> Option<String> {
    let left = points(unit.group_points.or(unit.points)?);
    let (word, whose) =
        (if left == "1" { "point" } else { "points" }, unit.group_points.map_or("", |_| " with its group"));
    Some([&left, " ", word, whose].concat())
}

fn whereabouts(unit: &Unit, names: &Names) -> String {
    match unit.aboard.is_empty() {
        true => ["at ", names.place(&unit.at)].concat(),
        false => format!("aboard {}", names.unit(&unit.aboard)),
    }
}
