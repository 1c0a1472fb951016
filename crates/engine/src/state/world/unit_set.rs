//! A set of units that is quick to add to, and is shared between worlds until one changes it.

use imbl::OrdMap;

use crate::model::UnitId;

/// Word `n` holds slots `64 n` to `64 n + 63`.
#[derive(Clone, Default)]
pub(crate) struct UnitSet(OrdMap<u32, u64>);

impl UnitSet {
    pub fn contains(&self, unit: &UnitId) -> bool {
        self.0.get(&(unit.0 / 64)).is_some_and(|bits| bits >> (unit.0 % 64) & 1 == 1)
    }

    pub fn remove(&mut self, unit: UnitId) {
        if let Some(bits) = self.0.get_mut(&(unit.0 / 64)) {
            *bits &= !(1 << (unit.0 % 64));
        }
    }

    pub fn extend(&mut self, units: impl Iterator<Item = UnitId>) {
        for unit in units {
            match self.0.get_mut(&(unit.0 / 64)) {
                Some(bits) => *bits |= 1 << (unit.0 % 64),
                None => _ = self.0.insert(unit.0 / 64, 1 << (unit.0 % 64)),
            }
        }
    }
}
