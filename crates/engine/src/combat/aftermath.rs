//! What follows a battle: losses, lost cargo, retreat and rout.

use std::cmp::Reverse;

use super::attrition::{Engagement, share_of};
use super::{Battle, Fighter};
use crate::dice::Throw;
use crate::event::Means;
use crate::movement::Mover;
use crate::rules::Relation;
use crate::stage::Stage;
use crate::transport::{Berth, burden, capacity, weight};
use crate::world::Troops;
use crate::{Fact, Place, Reason, RuleId, UnitId};

impl Stage {
    /// Fights a battle, and records it with its losses. A preview fights none.
    pub(super) fn give_battle(&mut self, engagement: &Engagement, rule: &RuleId) -> Option<Battle> {
        let rules = self.world.rules().mechanics.combat.clone()?;
        let earlier = self.world.traces.battles.get(&engagement.at).copied().unwrap_or(0);
        let battle = engagement.fight(&self.world, &rules, self.dice()?, earlier);
        self.record(Fact::Fought(Box::new(battle.clone())), rule, Reason::Battle);
        for fighter in battle.fighters() {
            self.lose(fighter.unit, fighter.lost.clone(), &rules.rule, Reason::Battle);
        }
        Some(battle)
    }

    /// Takes troops from a unit, and from its cargo what the rest can no longer carry.
    pub(crate) fn lose(&mut self, unit: UnitId, troops: Troops, rule: &RuleId, cause: Reason) {
        if troops.is_empty() || self.world.unit(unit).is_gone() {
            return;
        }
        let cargo = self.world.by_id(self.world.cargo(unit));
        let mut excess = burden(&self.world, unit);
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

    /// A part of a unit slips away, though never the whole of it.
    pub(crate) fn desert(&mut self, unit: UnitId, percent: u32, rule: &RuleId, cause: Reason) {
        let (Some(dice), army) = (self.dice(), self.world.unit(unit)) else { return };
        let (subject, turn) = (army.id.folded(), self.world.turn());
        let luck = dice
            .roll(Throw { turn, purpose: "desert", subject: &subject, object: cause.code(), attempt: 0 }, 1_000_000);
        self.lose(unit, share_of(&army.troops, percent * 10_000, luck, true), rule, cause);
    }

    /// Moves a beaten unit to the best place beside it: its own ground, then away from the victor.
    pub(super) fn retreat(&mut self, unit: UnitId, victor_at: Place, rule: &RuleId) {
        if self.world.unit(unit).is_gone() {
            return;
        }
        let (lens, mover) = (self.lens(), Mover::new(&self.world, unit, None));
        let ways = lens.board().links(self.world.unit(unit).at).into_iter().flat_map(|link| mover.step(lens, link));
        let best = ways.filter(|step| step.no_stop.is_none()).min_by_key(|step| {
            let abroad = lens.tenure(mover.faction, step.to) != Relation::Own;
            (abroad, Reverse(lens.board().distance(step.to, victor_at)), step.cost)
        });
        match best.map(Berth::from) {
            Some(berth) => berth.set_down(self, unit, Means::Retreat, rule, Reason::Defeat),
            None => self.lose(unit, self.world.unit(unit).troops.clone(), rule, Reason::NoRetreat),
        }
    }

    /// Puts a beaten unit to flight, for longer after heavy losses or with low morale.
    pub(super) fn rout(&mut self, fighter: &Fighter) {
        let (mechanics, unit) = (&self.world.rules().mechanics, fighter.unit);
        let morale = mechanics.combat.as_ref().and_then(|combat| combat.morale);
        let Some(rules) = mechanics.rout.clone().filter(|_| !self.world.unit(unit).is_gone()) else { return };
        let heavy = fighter.lost.size() * 100 >= fighter.troops.size() * u64::from(rules.heavy);
        let mut turns = 1 + i32::from(heavy);
        if let Some(morale) = morale {
            self.add_value(unit, morale, -rules.morale_loss, &rules.rule, Reason::Defeat);
            turns += i32::from(self.world.unit(unit).value(morale) < rules.low_morale);
        }
        let traits = self.world.unit(unit).traits | rules.tag;
        self.record(Fact::TraitsSet { unit, traits }, &rules.rule, Reason::Defeat);
        self.set_value(unit, rules.turns, turns, &rules.rule, Reason::Defeat);
    }
}
