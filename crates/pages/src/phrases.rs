//! The short phrases that text and HTML have in common.

use std::collections::BTreeMap;
use std::fmt::Display;

use daymarch_api::v1::Verdict;

/// `1 turn`, `2 turns`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Points, to two decimals at most.
pub fn points(points: f64) -> String {
    ((points * 100.0).round() / 100.0).to_string()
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

/// `morale=90 supply=3`.
pub fn figures<'m, N: Display + 'm>(figures: impl IntoIterator<Item = (&'m String, &'m N)>) -> String {
    figures.into_iter().map(|(word, figure)| format!("{word}={figure}")).collect::<Vec<_>>().join(" ")
}

pub fn troops(troops: &BTreeMap<String, u32>) -> String {
    if troops.is_empty() { "nothing".into() } else { figures(troops) }
}

/// `done`, `partial`, `refused` or `accepted`.
pub fn outcome(verdict: &Verdict) -> String {
    verdict.outcome().as_str_name().trim_start_matches("OUTCOME_").to_lowercase()
}
