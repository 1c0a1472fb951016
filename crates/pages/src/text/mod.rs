//! Plain text, as lines. Whoever prints one must [`sanitize`] it.

pub mod battles;
pub mod forces;
mod map;
pub mod questions;
mod report;
mod verdicts;

pub use self::report::{final_map, report, view};
pub use self::verdicts::verdicts;

/// Users' text stays text: it cannot control the terminal, or start a line of its own.
pub fn sanitize(line: &str) -> String {
    let is_control = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    line.trim_end().replace('\t', " ").replace(is_control, "\u{fffd}")
}

/// Rows with their columns lined up. A column that is empty throughout is left out.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        row.iter().zip(widths).filter(|(_, width)| *width > 0).map(|(cell, width)| format!("  {cell:width$}")).collect()
    };
    rows.iter().map(line).collect()
}

fn cited(rule: &str) -> String {
    if rule.is_empty() { String::new() } else { format!(" [{rule}]") }
}

/// Lines under a heading, or nothing if there are none.
pub fn section(heading: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec![String::new(), heading.to_owned()], lines].concat() }
}

/// Someone's free text under a heading. Each line is marked as quoted, so that none can pass for the server's.
pub fn quotation(heading: &str, text: &str) -> Vec<String> {
    section(heading, text.lines().map(|line| format!("  > {line}")).collect())
}

pub fn ways_to_win(ways: &[String]) -> Vec<String> {
    section("Ways to win", ways.iter().map(|way| format!("  {way}")).collect())
}
