//! Causes: what happened to an order and why, as data. `daymarch_formats::wording` turns them into sentences.

use smol_str::SmolStr;

use super::clause::RuleId;
use super::id::Id;
use super::points::Points;
use super::reason::Reason;
use super::title::Title;

/// Something that happened, with the units, places and figures that it involves.
///
/// It names them as its reader may know them, and needs no world to be read. Mechanics declare their own kinds with
/// the `causes!` macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub kind: &'static CauseKind,
    /// One for each of the kind's fields.
    pub details: Box<[Detail]>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct CauseKind {
    pub name: &'static str,
    pub fields: &'static [&'static str],
    /// The default wording, in which `{field}` stands for a detail.
    pub pattern: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    Unit(Title),
    /// With its name, which may be empty.
    Faction(Id, SmolStr),
    /// By its name, if it has one that is known.
    Place(SmolStr),
    /// In thousandths.
    Chance(u32),
    /// With the ruleset's scale.
    Points(Points, u32),
    Number(i128),
    Troops(Vec<(String, u32)>),
    Reason(Reason),
    Rule(RuleId),
    /// A word of the game's, or what a player wrote.
    Text(SmolStr),
    Words(Vec<String>),
    /// The valid word that is nearest to a mistyped one, if any is near.
    Nearest(Option<SmolStr>),
    Cause(Cause),
}

impl Cause {
    pub fn detail(&self, field: &str) -> Option<&Detail> {
        self.details.get(self.kind.fields.iter().position(|known| *known == field)?)
    }
}

/// A cause that arose outside the engine, such as a line that cannot be read, and was worded there.
impl<T: AsRef<str>> From<T> for Cause {
    fn from(text: T) -> Self {
        let kind = &CauseKind { name: "Worded", fields: &["text"], pattern: "{text}" };
        Self { kind, details: [Detail::Text(text.as_ref().into())].into() }
    }
}
