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
