//! The units that stand in one place.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::model::{FactionId, UnitId};

const FEW: usize = 3;

/// It knows its units' factions, so that most questions about a place read no unit, however many are there.
#[derive(Clone)]
pub(super) enum Stack {
    /// Of one faction.
    Few {
        faction: FactionId,
        len: u8,
        units: [UnitId; FEW],
    },
    Crowd(Arc<Crowd>),
}

#[derive(Clone)]
pub(super) struct Crowd {
    units: SmallVec<[UnitId; 8]>,
    factions: SmallVec<[FactionId; 8]>,
    /// How many units each of those factions has here.
    counts: SmallVec<[u32; 4]>,
}

impl Stack {
    pub const EMPTY: Self = Self::Few { faction: FactionId(0), len: 0, units: [UnitId(0); FEW] };

    /// Sorted.
    #[inline]
    pub fn units(&self) -> &[UnitId] {
        match self {
            Self::Few { len, units, .. } => &units[..usize::from(*len).min(FEW)],
            Self::Crowd(crowd) => &crowd.units,
        }
    }

    /// Sorted, and each once.
    #[inline]
    pub fn factions(&self) -> &[FactionId] {
        match self {
            Self::Few { len, faction, .. } => &std::slice::from_ref(faction)[..usize::from(*len > 0)],
            Self::Crowd(crowd) => &crowd.factions,
        }
    }

    /// It takes no branch on whether a place is empty, which cannot be predicted.
    #[inline]
    pub fn has_other_than(&self, own: FactionId) -> bool {
        match self {
            Self::Few { len, faction, .. } => (*len > 0) & (*faction != own),
            Self::Crowd(crowd) => crowd.factions[..] != [own],
        }
    }

    pub fn insert(&mut self, unit: UnitId, of: FactionId) {
        let Err(at) = self.units().binary_search(&unit) else { return };
        match self {
            Self::Few { faction, len, units } if *len == 0 || *faction == of && usize::from(*len) < FEW => {
                (at + 1..FEW).rev().for_each(|later| units[later] = units[later - 1]);
                (*faction, *len, units[at]) = (of, *len + 1, unit);
            }
            &mut Self::Few { len, .. } => {
                let (units, factions) = (SmallVec::from_slice(self.units()), SmallVec::from_slice(self.factions()));
                *self = Self::Crowd(Arc::new(Crowd { units, factions, counts: SmallVec::from_slice(&[len.into()]) }));
                self.insert(unit, of);
            }
            Self::Crowd(crowd) => {
                let Crowd { units, factions, counts } = Arc::make_mut(crowd);
                units.insert(at, unit);
                match factions.binary_search(&of) {
                    Ok(own) => counts[own] += 1,
                    Err(own) => {
                        factions.insert(own, of);
                        counts.insert(own, 1);
                    }
                }
            }
        }
    }

    pub fn remove(&mut self, unit: UnitId, of: FactionId) {
        let Ok(at) = self.units().binary_search(&unit) else { return };
        match self {
            Self::Few { len, units, .. } => {
                (at + 1..FEW).for_each(|later| units[later - 1] = units[later]);
                *len -= 1;
            }
            Self::Crowd(crowd) => {
                let Crowd { units, factions, counts } = Arc::make_mut(crowd);
                let own = factions.partition_point(|other| *other < of);
                units.remove(at);
                counts[own] -= 1;
                if counts[own] == 0 {
                    factions.remove(own);
                    counts.remove(own);
                }
                if let ([faction], ..=FEW) = (&factions[..], units.len()) {
                    let few = std::array::from_fn(|at| units.get(at).copied().unwrap_or(unit));
                    *self = Self::Few { faction: *faction, len: units.len() as u8, units: few };
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_stack_keeps_its_units_and_their_factions_as_it_grows_and_shrinks() {
        let faction = |unit: UnitId| FactionId(unit.0 as u16 / 10);
        let (mut stack, mut present) = (Stack::EMPTY, BTreeSet::new());
        for unit in [3, 1, 2, 1, 4, 0, 25, 11, 3, 2, 25, 0, 4, 12, 5, 11, 12, 5].map(UnitId) {
            if present.insert(unit) {
                stack.insert(unit, faction(unit));
            } else {
                present.remove(&unit);
                stack.remove(unit, faction(unit));
            }
            assert!(stack.units().iter().eq(&present));
            assert!(stack.factions().iter().eq(&present.iter().copied().map(faction).collect::<BTreeSet<_>>()));
        }
    }
}
