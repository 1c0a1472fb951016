//! The short phrases that text and HTML have in common.

use std::collections::BTreeMap;

use daymarch_api::v1::{Place, Unit, Verdict};
use daymarch_formats::english;

/// `1 turn`, `2 turns`.
pub fn counted(count: usize, thing: &str) -> String {
    [itoa::Buffer::new().format(count), " ", thing, if count == 1 { "" } else { "s" }].concat()
}

/// Points, to two decimals at most.
pub fn points(points: f64) -> String {
    // Most are whole, and an integer is written several times as fast.
    match points as u32 {
        whole @ 1.. if f64::from(whole) == points => itoa::Buffer::new().format(whole).into(),
        _ => ((points * 100.0).round() / 100.0).to_string(),
    }
}

/// A chance from 0 to 1. Rounding makes none seem certain or impossible that is not.
///
/// ```
/// use daymarch_pages::phrases::percent;
///
/// assert_eq!([1.0 / 3.0, 0.999_999, 1.0].map(percent), ["33.33%", "99.99%", "100%"]);
/// ```
pub fn percent(chance: f64) -> String {
    let is_open = chance > 0.0 && chance < 1.0;
    format!("{}%", points(if is_open { chance.clamp(0.0001, 0.9999) } else { chance } * 100.0))
}

/// `Turn 5 is in the season of mud.`, unless it is in none.
pub fn seasons(turn: u32, seasons: &[String]) -> Option<String> {
    let plural = if seasons.len() > 1 { "s" } else { "" };
    (!seasons.is_empty()).then(|| format!("Turn {turn} is in the season{plural} of {}.", seasons.join(" and ")))
}

/// `9 infantry and 1 tank`, or `nothing`.
pub fn troops(troops: &BTreeMap<String, u32>) -> String {
    english::troops(troops)
}

/// `morale 90`, and then the traits.
pub fn qualities<'q>(values: impl IntoIterator<Item = (&'q String, &'q i32)>, traits: &[String]) -> Vec<String> {
    let value = |(word, figure): (&String, &i32)| [word, " ", itoa::Buffer::new().format(*figure)].concat();
    values.into_iter().map(value).chain(traits.iter().cloned()).collect()
}

/// A unit's values, but for those that are 0, and its traits.
pub fn unit_qualities(unit: &Unit) -> Vec<String> {
    let mut all = qualities(unit.values.iter().filter(|(_, figure)| **figure != 0), &unit.traits);
    all.extend(unit.locked.then(|| "locked in battle".into()));
    all
}

/// The places that hold anything, each with its values that are not 0: `materials 2500, people 250`.
pub fn stocks(places: &[Place]) -> impl Iterator<Item = (&Place, String)> {
    let held = |place: &Place| qualities(place.values.iter().filter(|(_, figure)| **figure != 0), &[]).join(", ");
    let stocked = places.iter().filter(|place| !place.values.is_empty());
    stocked.map(move |place| (place, held(place))).filter(|(_, held)| !held.is_empty())
}

/// `done`, `partial`, `refused` or `accepted`.
pub fn outcome(verdict: &Verdict) -> String {
    verdict.outcome().as_str_name()["OUTCOME_".len()..].to_ascii_lowercase()
}
