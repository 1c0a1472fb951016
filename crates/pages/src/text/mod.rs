//! Plain text, as lines. Whoever prints one must [`sanitize`] it.

pub mod battles;
pub mod forces;
mod map;
pub mod questions;
mod report;
mod verdicts;

pub use self::report::{final_map, report, view};
pub use self::verdicts::{submitted, tally, unread, verdicts};

/// Users' text stays text: it cannot control the terminal, or start a line of its own.
pub fn sanitize(line: &str) -> String {
    sanitized(line.into())
}

fn sanitized(mut line: String) -> String {
    let is_control = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // With no early exit, many bytes are tested at once.
    if line.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        line.truncate(line.trim_ascii_end().len());
        return line;
    }
    line.trim_end().replace('\t', " ").replace(is_control, "\u{fffd}")
}

/// Rows with their columns lined up. A column that is empty throughout is left out.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().collect();
    let length = |cell: &String| if cell.is_ascii() { cell.len() } else { cell.chars().count() };
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| length(&row[column])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let mut line = String::with_capacity(widths.iter().sum::<usize>() + 2 * N);
        for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
            line.extend(["  ", cell]);
            pad(&mut line, width - length(cell));
        }
        line
    };
    rows.iter().map(line).collect()
}

fn pad(line: &mut String, mut spaces: usize) {
    const SPACES: &str = "                                ";
    while spaces > 0 {
        let some = spaces.min(SPACES.len());
        line.push_str(&SPACES[..some]);
        spaces -= some;
    }
}

fn cited(rule: &str) -> String {
    if rule.is_empty() { String::new() } else { [" [", rule, "]"].concat() }
}

/// Lines under a heading, or nothing if there are none.
pub fn section(heading: &str, mut lines: Vec<String>) -> Vec<String> {
    if !lines.is_empty() {
        lines.splice(..0, [String::new(), heading.to_owned()]);
    }
    lines
}

/// Someone's free text under a heading. Each line is marked as quoted, so that none can pass for the server's.
pub fn quotation(heading: &str, text: &str) -> Vec<String> {
    section(heading, text.lines().map(|line| format!("  > {line}")).collect())
}

pub fn ways_to_win(ways: &[String]) -> Vec<String> {
    section("Ways to win", ways.iter().map(|way| format!("  {way}")).collect())
}
