//! Ids: the public ones that people type, and the dense ones that index arrays.

use std::cmp::Ordering;
use std::fmt;

use smol_str::SmolStr;

use super::spelling::narrow;

/// The public id of a unit, faction or territory.
///
/// Ids keep their spelling but compare without case or width. Leading numbers sort as numbers, so
/// `2 < 12 < 12-a < 13 < guard`.
#[derive(Clone, Debug, Default)]
pub struct Id(SmolStr);

impl Id {
    pub const MAX_CHARS: usize = 64;

    pub fn new(text: &str) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is letters, digits and hyphens, in any script, and not too long.
    pub fn is_well_formed(&self) -> bool {
        // Many scripts write letters with combining marks, which only `XID_Continue` admits.
        let fits = |c: char| c == '-' || c.is_alphanumeric() || !c.is_ascii() && unicode_ident::is_xid_continue(c);
        self.0.chars().all(fits) && (1..=Self::MAX_CHARS).contains(&self.0.chars().count())
    }

    /// The number that it is without its leading zeros, if it has any: 6 for `06`.
    pub fn unpadded(&self) -> Option<Self> {
        let number = self.0.strip_prefix('0').filter(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()))?;
        Some(Self::new(&number.parse::<u64>().ok()?.to_string()))
    }

    /// The spelling that hashes and dice use.
    pub fn folded(&self) -> SmolStr {
        if self.0.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
            return self.0.clone();
        }
        self.fold().collect()
    }

    /// A number that sorts as ids do, though long ones that begin alike have the same.
    pub(crate) fn abridged(&self) -> u64 {
        let mut bytes = [0; 8];
        bytes[0] = match self.leading_digits() {
            usize::MAX => u8::MAX,
            digits @ ..254 => digits as u8,
            _ => return 254 << 56,
        };
        bytes[1..].iter_mut().zip(self.folded().bytes()).for_each(|(slot, byte)| *slot = byte);
        u64::from_be_bytes(bytes)
    }

    /// What to sort many things by, since most of its comparisons are of two numbers.
    pub(crate) fn sort_key(&self) -> (u64, &Self) {
        (self.abridged(), self)
    }

    /// Going through upper case makes `ς` meet `σ`, and `ß` meet `ss`.
    fn fold(&self) -> impl Iterator<Item = char> {
        self.0.chars().map(narrow).flat_map(char::to_uppercase).flat_map(char::to_lowercase)
    }

    fn leading_digits(&self) -> usize {
        match self.0.chars().map(narrow).take_while(char::is_ascii_digit).count() {
            0 => usize::MAX,
            digits => digits,
        }
    }
}

impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.0 == other.0 {
            return Ordering::Equal;
        }
        self.leading_digits().cmp(&other.leading_digits()).then_with(|| {
            if self.0.is_ascii() && other.0.is_ascii() {
                let lower = |byte: u8| byte.to_ascii_lowercase();
                self.0.bytes().map(lower).cmp(other.0.bytes().map(lower))
            } else {
                self.fold().cmp(other.fold())
            }
        })
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Id {}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

macro_rules! dense_id {
    ($(#[$doc:meta])* $name:ident($int:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $int);

        impl $name {
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use dense_id;

dense_id! {
    /// A place on the board: row by row on a grid, in the order of their ids for territories.
    Place(u32)
}
dense_id! {
    /// A unit's slot in the world. It would count hidden units, so players never see it.
    UnitId(u32)
}
dense_id! {
    /// A faction, by its position in the scenario.
    FactionId(u16)
}

/// The valid word that is nearest to a mistyped one, if any is near.
pub(crate) fn nearest<S: AsRef<str>>(word: &str, valid: impl IntoIterator<Item = S>) -> Option<SmolStr> {
    daymarch_text::nearest(word, valid).map(|nearest| nearest.as_ref().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_sort_as_people_count() {
        let ids = ["2", "12", "12-a", "13", "guard"].map(Id::new);
        assert!(ids.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn sort_keys_compare_as_their_ids_do() {
        let (long, longer) = ("9".repeat(254), "1".repeat(300));
        let ids =
            ["2", "12", "12-A", "12-a", "guard", "Guardian-10", "guardian-2", "ß", "st", "Я", "é", &long, &longer];
        for (a, b) in ids.iter().flat_map(|a| ids.map(|b| (Id::new(a), Id::new(b)))) {
            assert_eq!(a.sort_key().cmp(&b.sort_key()), a.cmp(&b), "{a} {b}");
        }
    }

    #[test]
    fn case_does_not_matter_in_any_script() {
        assert_eq!(Id::new("ΟΔΟΣ"), Id::new("οδος"));
        assert_eq!(Id::new("Полк-1").folded(), "полк-1");
        assert_ne!(Id::new("e"), Id::new("é"));
    }
}
