//! The eight points of the compass.

/// Declared clockwise from north, which is also the sequence that breaks ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

use Direction::*;

impl Direction {
    pub const ALL: [Self; 8] = [North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest];
    /// The sides of a flat-topped hex, as a turncard numbers them from 1.
    pub const FLAT_HEX: [Self; 6] = [North, NorthEast, SouthEast, South, SouthWest, NorthWest];
    pub const POINTY_HEX: [Self; 6] = [NorthEast, East, SouthEast, SouthWest, West, NorthWest];

    pub const fn word(self) -> &'static str {
        ["n", "ne", "e", "se", "s", "sw", "w", "nw"][self as usize]
    }

    /// `ne`, `north-east` or `northeast`, in any case.
    pub fn from_word(word: &str) -> Option<Self> {
        const IN_FULL: [&str; 8] =
            ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
        let letters = || word.bytes().filter(|byte| *byte != b'-').map(|byte| byte.to_ascii_lowercase());
        Self::ALL.into_iter().find(|direction| {
            direction.word().eq_ignore_ascii_case(word) || letters().eq(IN_FULL[*direction as usize].bytes())
        })
    }

    /// Its number on a turncard.
    pub fn digit(self) -> Option<u32> {
        Self::FLAT_HEX.iter().position(|side| *side == self).map(|at| at as u32 + 1)
    }

    pub fn from_digit(digit: u32) -> Option<Self> {
        Self::FLAT_HEX.get(digit.checked_sub(1)? as usize).copied()
    }

    /// The change of column and row on a square grid.
    pub(super) const fn offset(self) -> (i64, i64) {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize]
    }
}
