//! Losing troops, and the cargo that they carried.

use super::cargo::{capacity, cargo_weight, weight};
use super::stage::Stage;
use crate::model::{Fact, Reason, RuleId, Throw, Troops, UnitId};

/// Shares of a body of troops are counted in millionths.
pub(crate) const WHOLE: u128 = 1_000_000;

impl Stage {
    /// Takes troops from a unit, and from its cargo what the rest can no longer carry.
    pub(crate) fn lose(&mut self, unit: UnitId, troops: Troops, rule: &RuleId, cause: Reason) {
        if troops.is_empty() || self.world.unit(unit).is_gone() {
            return;
        }
        let cargo = self.world.by_id(self.world.cargo(unit));
        let mut excess = cargo_weight(&self.world, unit);
        self.record(Fact::Lost { unit, troops }, rule, cause);
        excess = excess.saturating_sub(capacity(&self.world, unit));
        for passenger in cargo.into_iter().rev() {
            let (troops, weight) = (&self.world.unit(passenger).troops, weight(&self.world, passenger).max(1));
            let drowned = match self.world.unit(unit).is_gone() || excess >= weight {
                true => troops.clone(),
                false => {
                    let part = |count| (u128::from(count) * u128::from(excess)).div_ceil(weight.into()) as u32;
                    troops.iter().map(|(troop, count)| (troop, part(count))).collect()
                }
            };
            excess = excess.saturating_sub(weight);
            self.lose(passenger, drowned, &RuleId::CARGO, Reason::CarrierLost);
        }
    }

    /// Takes so many troops from some units, from each in turn until none are owed.
    pub(crate) fn lose_among(&mut self, units: &[UnitId], mut owed: u64, rule: &RuleId, cause: Reason) {
        for &unit in units {
            let lost = self.world.unit(unit).troops.first(owed);
            owed -= lost.size();
            self.lose(unit, lost, rule, cause);
        }
    }

    pub(crate) fn destroy(&mut self, unit: UnitId, rule: &RuleId, cause: Reason) {
        self.lose(unit, self.world.unit(unit).troops.clone(), rule, cause);
    }

    /// A part of a unit slips away, though never the whole of it.
    pub(crate) fn desert(&mut self, unit: UnitId, percent: u32, rule: &RuleId, cause: Reason) {
        let (Some(dice), army) = (self.dice(), self.world.unit(unit)) else { return };
        let (subject, turn) = (army.id.folded(), self.world.turn());
        let luck = dice
            .roll(Throw { turn, purpose: "desert", subject: &subject, object: cause.code(), attempt: 0 }, 1_000_000);
        self.lose(unit, share_of(&army.troops, percent * 10_000, luck, true), rule, cause);
    }
}

/// So many millionths of each troop. `luck`, also in millionths, decides which way fractions go.
/// If `spared`, one troop is always left.
pub(crate) fn share_of(troops: &Troops, millionths: u32, luck: u32, spared: bool) -> Troops {
    let part = |count: u32| ((u128::from(count) * u128::from(millionths) + u128::from(luck)) / WHOLE) as u32;
    let lost: Troops = troops.iter().map(|(troop, count)| (troop, part(count))).collect();
    if !spared || lost != *troops {
        return lost;
    }
    lost.minus(&troops.iter().take(1).map(|(troop, _)| (troop, 1)).collect())
}
