//! The answers to a battle's question, as they are written.

use std::fmt;

use super::id::Id;

/// The game's own resolver decides.
pub const BY_DIE: &str = "die";
/// The battle waits, and the turn goes on.
pub const LATER: &str = "later";
/// A battle that waits is not fought after all.
pub const CANCEL: &str = "cancel";

/// What came of a battle on the table. Nothing says yet that it fits the battle.
///
/// ```
/// use daymarch_engine::model::TableResult;
///
/// let result = TableResult::parse("2:infantry=3 Winner=France").unwrap();
/// assert_eq!(result.to_string(), "winner=france 2:infantry=3");
/// assert_eq!(TableResult::parse("2:infantry=3"), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableResult {
    /// A faction of the winning side. A draw has none.
    pub winner: Option<Id>,
    pub losses: Vec<Casualties>,
    /// Where the beaten are to go.
    pub retreat: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Casualties {
    pub unit: Id,
    pub troop: String,
    pub count: u32,
}

impl TableResult {
    pub fn parse(answer: &str) -> Option<Self> {
        let (mut outcome, mut losses, mut retreat) = (None, Vec::new(), None);
        for word in answer.to_lowercase().split_whitespace() {
            match word.split_once('=') {
                None if word == "draw" && outcome.is_none() => outcome = Some(None),
                Some(("winner", id)) if outcome.is_none() => outcome = Some(Some(Id::new(id))),
                Some(("retreat", place)) => retreat = Some(place.to_owned()),
                loss => {
                    let (what, count) = loss?;
                    let (unit, troop) = what.split_once(':')?;
                    losses.push(Casualties { unit: Id::new(unit), troop: troop.into(), count: count.parse().ok()? });
                }
            }
        }
        Some(Self { winner: outcome?, losses, retreat })
    }
}

impl fmt::Display for TableResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.winner {
            Some(faction) => write!(f, "winner={faction}")?,
            None => f.write_str("draw")?,
        }
        self.losses.iter().try_for_each(|Casualties { unit, troop, count }| write!(f, " {unit}:{troop}={count}"))?;
        self.retreat.iter().try_for_each(|place| write!(f, " retreat={place}"))
    }
}
