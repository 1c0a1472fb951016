//! The part of a board that one picture shows.

use std::collections::BTreeSet;

use daymarch_engine::model::{Grid, Wrap};

/// A column and a row. Past the seam of a world that wraps, they go on counting.
pub(super) type Cell = (i64, i64);

/// A run of columns, or of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub first: i64,
    pub count: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub columns: Span,
    pub rows: Span,
}

/// All of a board's columns, or all of its rows.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub length: i64,
    pub wraps: bool,
}

impl Axis {
    pub fn of(grid: &Grid) -> [Self; 2] {
        [
            Self { length: grid.width.into(), wraps: grid.wrap != Wrap::None },
            Self { length: grid.height.into(), wraps: grid.wrap == Wrap::Both },
        ]
    }

    pub fn whole(self) -> Span {
        Span { first: 0, count: self.length }
    }

    /// The shortest span that has all these lines, which may cross the seam.
    pub fn covering(self, lines: &BTreeSet<i64>) -> Option<Span> {
        let (first, last) = (*lines.first()?, *lines.last()?);
        let plain = Span { first, count: last - first + 1 };
        let across = lines.iter().zip(lines.iter().skip(1)).filter(|_| self.wraps);
        let across = across.map(|(before, after)| Span { first: *after, count: self.length - (after - before) + 1 });
        [plain].into_iter().chain(across).min_by_key(|span| span.count)
    }

    /// A span with a margin at each end, as far as the board has room.
    pub fn widened(self, span: Span, margin: i64) -> Span {
        if self.wraps {
            let count = (span.count + 2 * margin).min(self.length);
            return Span { first: span.first - (count - span.count) / 2, count };
        }
        let first = (span.first - margin).max(0);
        Span { first, count: (span.last() + margin).min(self.length - 1) - first + 1 }
    }

    /// How far into a span one of the board's lines lies.
    pub fn offset(self, span: Span, line: i64) -> Option<i64> {
        Some((line - span.first).rem_euclid(self.length)).filter(|offset| *offset < span.count)
    }

    /// The board's own number for a line.
    pub fn number(self, line: i64) -> i64 {
        line.rem_euclid(self.length)
    }
}

impl Span {
    pub fn only(line: i64) -> Self {
        Self { first: line, count: 1 }
    }

    pub fn last(self) -> i64 {
        self.first + self.count - 1
    }

    pub fn lines(self) -> impl Iterator<Item = i64> {
        self.first..=self.last()
    }

    /// The length of the parts, if it is cut evenly into the fewest that are no longer than `most`.
    pub fn stride(self, most: i64) -> i64 {
        let parts = (self.count + most - 1) / most;
        (self.count + parts - 1) / parts
    }

    pub fn part(self, index: i64, stride: i64) -> Self {
        Self { first: self.first + index * stride, count: stride.min(self.count - index * stride) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_crosses_the_seam_only_where_that_is_shorter() {
        let (round, flat) = (Axis { length: 20, wraps: true }, Axis { length: 20, wraps: false });
        let at_both_ends = [0, 1, 18, 19].into();
        assert_eq!(round.covering(&at_both_ends), Some(Span { first: 18, count: 4 }));
        assert_eq!(flat.covering(&at_both_ends), Some(flat.whole()));
        assert_eq!(round.covering(&(0..20).collect()), Some(round.whole()));
        assert_eq!(round.offset(Span { first: 18, count: 4 }, 1), Some(3));
        assert_eq!(round.widened(Span::only(1), 4), Span { first: -3, count: 9 });
        assert_eq!(flat.widened(Span::only(1), 4), Span { first: 0, count: 6 });
    }
}
