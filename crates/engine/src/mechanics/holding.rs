//! A place belongs to the one faction that has units there, and to nobody if there are none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::prelude::*;

pub struct Holding {
    pub rule: RuleId,
    pub loss_rule: RuleId,
    pub land: Words,
}

/// A value that keeps a place from being taken, for as long as it has any.
pub(super) struct Resistance(pub ValueId);

impl Mechanic for Holding {
    const KEY: &str = "holding";
    const RULEBOOK: &[(&str, &str)] =
        &[("loss-rule", "clause on losing a place: {}"), ("land", "places that can be held: {}")];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Capture)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Capture, Self::hold)];

    fn read(params: &Params<'_>) -> Self {
        Self { rule: params.rule("rule"), loss_rule: params.rule("loss-rule"), land: params.terrain("land") }
    }
}

impl Holding {
    /// A place is lost when its owner does not stand there. It goes to the largest force that has just won a battle
    /// there, or else, if no two of those present are enemies, to the faction with most troops. A force that is locked in a
    /// battle keeps the place that it came from, to retreat to.
    fn hold(&self, stage: &mut Stage, _: &[Command]) {
        let world = stage.world.clone();
        let resistances = world.rules().all::<Resistance>();
        let origins = world.waiting_battles().flat_map(|battle| &battle.origins);
        let kept: BTreeSet<_> = origins.map(|(unit, from)| (*from, world.unit(*unit).faction)).collect();
        for place in world.board().places().filter(|place| world.board().terrain(*place).meets(self.land)) {
            if !stage.is_claimable(place) {
                continue;
            }
            let present = world.factions_at(place);
            let resists = resistances.iter().any(|resistance| world.stock(place, resistance.0) > 0);
            let victors = world.by_id(world.standing(place).filter(|unit| world.this_turn.victors.contains(unit)));
            let victor =
                victors.into_iter().map(|unit| world.unit(unit)).min_by_key(|unit| Reverse(unit.troops.size()));
            let largest = || {
                let mut troops = BTreeMap::<_, u64>::new();
                for unit in world.standing(place).map(|unit| world.unit(unit)) {
                    *troops.entry(unit.faction).or_default() += unit.troops.size();
                }
                let first = troops.into_iter().min_by_key(|(own, size)| (Reverse(*size), &world.faction(*own).id));
                let is_calm = present.iter().all(|own| world.enemies_present(*own, place).next().is_none());
                first.map(|(faction, _)| faction).filter(|_| is_calm)
            };
            let captor = victor.map(|unit| unit.faction).or_else(largest);
            match (world.owner(place), captor.filter(|_| !resists)) {
                (Some(owner), _) if present.contains(&owner) => {}
                (_, Some(faction)) => stage.record(Fact::Captured { place, faction }, &self.rule, Reason::Entered),
                (Some(owner), None) if kept.contains(&(place, owner)) => {}
                (Some(_), None) => stage.record(Fact::Abandoned { place }, &self.loss_rule, Reason::Abandoned),
                (None, None) => {}
            }
        }
    }
}
