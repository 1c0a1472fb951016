//! The ids of a rulebook's clauses.

use std::fmt;

use smol_str::SmolStr;

/// The clause of a rulebook that an outcome cites.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleId(SmolStr);

/// The clauses that every game shares.
impl RuleId {
    pub const COMMON: [&str; 11] =
        ["ALL-1", "ALL-2", "ALL-3", "ALL-4", "ALL-5", "ALL-6", "ALL-7", "ALL-8", "ALL-9", "ALL-10", "ALL-11"];
    pub const STANCES: Self = Self(SmolStr::new_static("ALL-1"));
    pub const ORDERS: Self = Self(SmolStr::new_static("ALL-3"));
    pub const CARGO: Self = Self(SmolStr::new_static("ALL-4"));
    pub const SEQUENCE: Self = Self(SmolStr::new_static("ALL-6"));
    pub const RENEWAL: Self = Self(SmolStr::new_static("ALL-7"));
    pub const STANDING: Self = Self(SmolStr::new_static("ALL-8"));
    pub const WAITING: Self = Self(SmolStr::new_static("ALL-10"));
    pub const GIFTS: Self = Self(SmolStr::new_static("ALL-11"));

    pub fn new(id: &str) -> Self {
        Self(id.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
