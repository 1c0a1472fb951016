//! The API's messages as lines for people.

mod campaign;
mod forces;
mod map;
mod orders;
mod questions;
mod report;

pub use self::campaign::{created, ready, resolved, status};
pub use self::orders::{checked, listed, reach, route, steps, submitted};
pub use self::questions::{answered, questions, sheet};
pub use self::report::{report, resolution, view};

/// Rows with their columns lined up. A column that is empty throughout is left out.
fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        row.iter().zip(widths).filter(|(_, width)| *width > 0).map(|(cell, width)| format!("  {cell:width$}")).collect()
    };
    rows.iter().map(line).collect()
}

/// Lines under a heading, or nothing if there are none.
fn section(heading: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { lines } else { [vec![String::new(), heading.to_owned()], lines].concat() }
}

/// `1 turn`, `2 turns`.
fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Points, to two decimals at most.
fn points(points: f64) -> String {
    ((points * 100.0).round() / 100.0).to_string()
}
