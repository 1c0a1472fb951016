//! A body of troops: how many there are of each type.

use smallvec::SmallVec;

use super::vocabulary::{Tags, Troop, TroopId, Vocabulary};

/// Sorted by type, with no empty lines.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Troops(SmallVec<[(TroopId, u32); 2]>);

impl Clone for Troops {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Troops {
    /// The most of one type that a unit may have.
    pub const MAX: u32 = 1_000_000_000;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (TroopId, u32)> {
        self.0.iter().copied()
    }

    pub fn count(&self, troop: TroopId) -> u32 {
        self.iter().find(|(id, _)| *id == troop).map_or(0, |(_, count)| count)
    }

    /// How many there are of all types together.
    pub fn size(&self) -> u64 {
        self.iter().map(|(_, count)| u64::from(count)).sum()
    }

    /// The sum of one figure, such as weight, over every item.
    pub fn total(&self, vocabulary: &Vocabulary, figure: impl Fn(&Troop) -> u32) -> u64 {
        self.iter().map(|(id, count)| u64::from(count) * u64::from(figure(vocabulary.troop(id)))).sum()
    }

    pub fn elements(&self, vocabulary: &Vocabulary) -> Tags {
        self.iter().map(|(troop, _)| vocabulary.troop(troop).element).collect()
    }

    /// Whether their elements can be in one unit.
    pub fn go_together(&self, vocabulary: &Vocabulary) -> bool {
        let elements = self.elements(vocabulary);
        elements.indexes().count() <= 1 || vocabulary.mixes.iter().any(|mix| elements.without(*mix) == Tags::NONE)
    }

    /// So many of them, taken in the sequence in which the ruleset lists the types.
    pub fn first(&self, mut wanted: u64) -> Self {
        let part = |(troop, count): (TroopId, u32)| {
            let taken = wanted.min(count.into());
            wanted -= taken;
            (troop, taken as u32)
        };
        self.iter().map(part).collect()
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.iter().map(|(id, count)| (id, count.saturating_sub(other.count(id)))).collect()
    }

    /// Each type by its word.
    pub fn named(&self, vocabulary: &Vocabulary) -> Vec<(String, u32)> {
        self.iter().map(|(id, count)| (vocabulary.troop(id).word.clone(), count)).collect()
    }

    /// As an order would name them: `infantry=20 truck=2`.
    pub fn show(&self, vocabulary: &Vocabulary) -> String {
        let lines = self.iter().map(|(id, count)| format!("{}={count}", vocabulary.troop(id).word));
        lines.collect::<Vec<_>>().join(" ")
    }
}

impl FromIterator<(TroopId, u32)> for Troops {
    fn from_iter<I: IntoIterator<Item = (TroopId, u32)>>(lines: I) -> Self {
        let mut troops = Self::default();
        for (id, count) in lines.into_iter().filter(|(_, count)| *count > 0) {
            match troops.0.binary_search_by_key(&id, |(id, _)| *id) {
                Ok(at) => troops.0[at].1 = troops.0[at].1.saturating_add(count),
                Err(at) => troops.0.insert(at, (id, count)),
            }
        }
        troops
    }
}
