//! Leaving a place that the enemy holds.

use super::Pitched;
use crate::mechanics::prelude::*;

/// The clause that says where a unit may retreat to, if a mechanic has one to cite.
pub(crate) struct RefugeClause(pub RuleId);

/// Where a unit may retreat to: friendly land, or any open sea, with no enemy in it. The place that
/// it came from is first.
pub(crate) fn refuges(lens: Lens<'_>, unit: UnitId) -> Vec<Place> {
    let (world, mover) = (lens.world(), Mover::new(lens.world(), unit, None));
    let is_sea =
        |place| lens.rules().get::<Pitched>().is_some_and(|pitched| lens.board().terrain(place).meets(pitched.sea));
    let is_safe = |place: &Place| {
        (is_sea(*place) || lens.tenure(mover.faction, *place).is_friendly()) && !lens.sees_enemy(mover.faction, *place)
    };
    let open = lens.board().links(world.unit(unit).at).into_iter().filter(|link| mover.step(lens, *link).is_ok());
    let mut refuges: Vec<_> = open.map(|link| link.to).filter(is_safe).collect();
    refuges.sort_by_key(|place| world.this_turn.origins.get(&unit) != Some(place));
    refuges
}

pub(crate) fn withdraw(stage: &mut Stage, unit: UnitId, to: Place, rule: &RuleId, cause: Reason) {
    let from = stage.world.unit(unit).at;
    stage.record(Fact::Moved { unit, from, path: vec![to], cost: Points::ZERO, means: Means::Retreat }, rule, cause);
}

/// Sends a unit to the refuge that is wanted, or else to the first. With none it is destroyed.
pub(crate) fn fall_back(stage: &mut Stage, unit: UnitId, refuges: &[Place], wanted: Option<Place>, cause: Reason) {
    let rule = stage.world.rules().get().map_or(RuleId::ORDERS, |RefugeClause(rule)| rule.clone());
    match wanted.filter(|place| refuges.contains(place)).or(refuges.first().copied()) {
        _ if stage.world.unit(unit).is_gone() => {}
        Some(to) => withdraw(stage, unit, to, &rule, cause),
        None => stage.destroy(unit, &rule, Reason::NoRetreat),
    }
}
