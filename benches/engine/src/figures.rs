//! Timing, and printing what was measured beside what it must reach.

use std::fmt::Display;
use std::time::{Duration, Instant};

/// What a figure must reach.
#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

pub fn heading(text: impl Display) {
    println!("\n{text}");
}

pub fn show(what: impl Display, figure: f64, unit: &str) {
    println!("{}", line(what, figure, unit).trim_end());
}

/// A missed target is printed, and is no failure: only a wrong answer is.
pub fn judge(what: impl Display, figure: f64, unit: &str, target: Target) {
    let (bound, limit, is_met) = match target {
        Target::AtMost(most) => ("at most", most, figure <= most),
        Target::AtLeast(least) => ("at least", least, figure >= least),
    };
    println!("{} {bound} {limit}: {}", line(what, figure, unit), if is_met { "met" } else { "MISSED" });
}

fn line(what: impl Display, figure: f64, unit: &str) -> String {
    let decimals = if figure < 10.0 { 2 } else { usize::from(figure < 100.0) };
    format!("  {:<64} {figure:>9.decimals$} {unit:<6}", what.to_string())
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<_> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied().unwrap_or(f64::NAN)
}
