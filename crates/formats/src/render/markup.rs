//! Points, colours and text as SVG writes them.

use std::fmt::{self, Display, Write};
use std::ops::{Add, Sub};

use crate::buffer::Buffer;

pub(super) const INK: &str = "#2e2a25";
pub(super) const PAPER: &str = "#f5f0e3";
/// A place that has never been seen.
pub(super) const BLANK: &str = "#ddd6c4";
/// What is laid over a place that is remembered, but not seen now.
pub(super) const DUSK: &str = "#39404d";
pub(super) const DUSK_OPACITY: &str = ".38";
/// The attributes that every element inherits.
pub(super) const PEN: &str = r##"font-family="sans-serif" font-size="11" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round" fill="#2e2a25""##;

/// To the right and down. Whole numbers keep the file short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point(pub i64, pub i64);

impl Point {
    pub fn scaled(self, times: i64, over: i64) -> Self {
        Self(self.0 * times / over, self.1 * times / over)
    }

    pub fn length(self) -> i64 {
        (self.0 * self.0 + self.1 * self.1).isqrt()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

/// Users' text, which stays text in an element or an attribute.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Escaped<'t>(pub &'t str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            // XML has no way at all to write most of these.
            c if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => f.write_char(char::REPLACEMENT_CHARACTER),
            c => f.write_char(c),
        })
    }
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most { text.to_owned() } else { text.chars().take(most - 1).chain(['…']).collect() }
}

/// The turn in which a remembered place was last seen, written to show on the dusk.
pub(super) fn last_seen(Point(x, y): Point, turn: u32) -> String {
    format!(r##"<text x="{x}" y="{y}" fill="#fff" font-style="italic">t{turn}</text>"##)
}

/// Singles out a place.
pub(super) fn ring(out: &mut Buffer, Point(x, y): Point, radius: i64) {
    for (colour, width) in [(INK, 4), ("#fff", 2)] {
        writeln!(
            out,
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#
        );
    }
}
