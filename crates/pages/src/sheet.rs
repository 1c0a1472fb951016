//! The sheet of a battle that is to be fought on the table, in the words that text and HTML have in common.

use daymarch_api::v1::Battle;
use daymarch_api::v1::battle::Fighter;

use crate::names::called;

pub fn title(battle: &Battle) -> String {
    format!("The battle of {}, turn {}", called(&battle.place_name, &battle.at), battle.turn)
}

/// Who attacks whom. The rest of a battle's question says how to write out its result.
pub fn occasion(text: &str) -> &str {
    text.rsplit_once(" Answer `").map_or(text, |(occasion, _)| occasion)
}

/// What a sheet calls a unit: with its alias too, by which the other side's sheet has it.
pub fn fighter(Fighter { unit, title, alias, .. }: &Fighter) -> String {
    if alias.is_empty() { called(title, unit).into() } else { format!("{}, to others {alias}", called(title, unit)) }
}
