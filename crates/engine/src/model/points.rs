//! Movement points, as exact integers.

use std::ops::{Add, AddAssign, Sub};

/// Movement points times the ruleset's scale. Sums and differences saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(pub u32);

impl Points {
    pub const ZERO: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// This many percent, to the nearest whole of `scale`, halves up. All of it stays as it is.
    pub fn percent(self, percent: u32, scale: u32) -> Self {
        if percent == 100 {
            return self;
        }
        let (hundredths, scale) = (u64::from(self.0) * u64::from(percent), u64::from(scale));
        Self(((hundredths + 50 * scale) / (100 * scale) * scale).try_into().unwrap_or(u32::MAX))
    }

    /// A fraction of it, rounded up.
    pub(crate) fn fraction(self, times: u32, over: u32) -> Self {
        (u64::from(self.0) * u64::from(times)).div_ceil(over.into()).try_into().map_or(Self::ALL, Self)
    }

    /// The figure as a player would write it: `2`, `2/3` or `1 1/3`.
    pub fn show(self, scale: u32) -> String {
        let (whole, part) = (self.0 / scale, self.0 % scale);
        let divisor = (1..=part).rfind(|d| part % d == 0 && scale.is_multiple_of(*d));
        match divisor {
            None => whole.to_string(),
            Some(d) if whole == 0 => format!("{}/{}", part / d, scale / d),
            Some(d) => format!("{whole} {}/{}", part / d, scale / d),
        }
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Points {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentages_round_to_whole_points_with_halves_up() {
        assert_eq!(Points(25).percent(60, 1), Points(15));
        assert_eq!(Points(21).percent(150, 1), Points(32));
        assert_eq!(Points(3 * 9).percent(50, 9), Points(2 * 9));
    }

    #[test]
    fn fractions_are_shown_in_lowest_terms() {
        assert_eq!([18, 6, 12].map(|ninths| Points(ninths).show(9)), ["2", "2/3", "1 1/3"]);
    }
}
