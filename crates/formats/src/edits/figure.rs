//! A figure that an edit sets, adds to or takes from.

use std::ops::RangeInclusive;

use crate::defect::excerpt;

pub(super) struct Figure {
    word: String,
    range: RangeInclusive<i32>,
    /// That of `+=` or `-=`.
    sign: Option<char>,
    number: i32,
}

impl Figure {
    pub fn read(word: String, range: RangeInclusive<i32>, sign: Option<char>, written: &str) -> Result<Self, String> {
        let fits = |number: &i32| if sign.is_some() { *number >= 0 } else { range.contains(number) };
        if let Some(number) = written.parse().ok().filter(fits) {
            return Ok(Self { word, range, sign, number });
        }
        let (written, least, most) = (excerpt(written), range.start(), range.end());
        Err(match (sign, written.strip_prefix('-')) {
            (Some(sign), _) => format!("Expected a whole number after `{word}{sign}=`, but found `{written}`."),
            (None, Some(number)) => {
                format!(
                    "`{word}` must be from {least} to {most}; found {written}. Write `{word}-={number}` to subtract."
                )
            }
            (None, None) => format!("`{word}` must be from {least} to {most}; found {written}."),
        })
    }

    /// What it makes of the figure that was there.
    pub fn applied_to(&self, before: i32) -> Result<i32, String> {
        let Self { word, range, sign, number } = self;
        let after = match sign {
            None => return Ok(*number),
            Some('+') => i64::from(before) + i64::from(*number),
            Some(_) => i64::from(before) - i64::from(*number),
        };
        i32::try_from(after).ok().filter(|after| range.contains(after)).ok_or_else(|| {
            format!("`{word}` must be from {} to {}; it is {before}, and would be {after}.", range.start(), range.end())
        })
    }

    /// As a summary gives it: with the result, where all that it applies to have the same.
    pub fn shown(&self, after: Option<i32>) -> String {
        match (self.sign, after) {
            (Some(sign), None) => format!("{}{sign}={}", self.word, self.number),
            (_, after) => format!("{}={}", self.word, after.unwrap_or(self.number)),
        }
    }
}
