//! Leaving a place that the enemy holds.

use std::cmp::Reverse;

use crate::model::{Fact, Means, Place, Points, Reason, Relation, RuleId, UnitId};
use crate::play::cargo::Destination;
use crate::play::stage::Stage;
use crate::play::step::{Mover, Step};
use crate::state::Lens;

/// The steps that a unit could take and stop after, to places with no enemy.
fn exits<'w>(lens: Lens<'w>, mover: &Mover) -> impl Iterator<Item = Step<'w>> {
    let steps =
        lens.board().links(lens.world().unit(mover.unit).at).into_iter().flat_map(move |link| mover.step(lens, link));
    steps.filter(move |step| step.no_stop.is_none() && !lens.sees_enemy(mover.faction, step.to))
}

/// Where a unit can retreat to: its own ground first, and then away from the enemy.
pub(super) fn ways_back(lens: Lens<'_>, unit: UnitId, enemy_at: Place) -> Vec<Destination> {
    let mover = Mover::new(lens.world(), unit, None);
    let mut steps: Vec<_> = exits(lens, &mover).collect();
    steps.sort_by_cached_key(|step| {
        let abroad = lens.tenure(mover.faction, step.to) != Relation::Own;
        (abroad, Reverse(lens.board().distance(step.to, enemy_at)), step.cost)
    });
    steps.into_iter().map(Destination::from).collect()
}

/// Retreats a unit by some steps, none of them back to where it has been. The first goes where is wanted, if it can.
pub(super) fn give_ground(
    stage: &mut Stage,
    unit: UnitId,
    enemy_at: Place,
    steps: u32,
    wanted: Option<Place>,
    rule: &RuleId,
) {
    let mut left = Vec::new();
    for _ in 0..steps {
        left.push(stage.world.unit(unit).at);
        let ways = ways_back(stage.lens(), unit, enemy_at).into_iter().filter(|way| !left.contains(&way.at));
        match ways.min_by_key(|way| Some(way.at) != wanted) {
            Some(way) => way.set_down(stage, unit, Means::Retreat, rule, Reason::Defeat),
            None => return stage.destroy(unit, rule, Reason::NoRetreat),
        }
    }
}

/// Where a unit can withdraw to: friendly land, or any open sea. The place that it came from is first.
pub(crate) fn refuges(lens: Lens<'_>, unit: UnitId) -> Vec<Place> {
    let (world, mover) = (lens.world(), Mover::new(lens.world(), unit, None));
    let is_safe = |place: &Place| {
        lens.board().terrain(*place).meets(lens.rules().features.sea)
            || lens.tenure(mover.faction, *place).is_friendly()
    };
    let mut refuges: Vec<_> = exits(lens, &mover).map(|step| step.to).filter(is_safe).collect();
    refuges.sort_by_key(|place| world.this_turn.origins.get(&unit) != Some(place));
    refuges
}

pub(crate) fn withdraw(stage: &mut Stage, unit: UnitId, to: Place, rule: &RuleId, cause: Reason) {
    let from = stage.world.unit(unit).at;
    stage.record(Fact::Moved { unit, from, path: vec![to], cost: Points::ZERO, means: Means::Retreat }, rule, cause);
}

/// Sends a unit to the refuge that is wanted, or else to the first that still has room. With none it is destroyed.
pub(crate) fn fall_back(
    stage: &mut Stage,
    unit: UnitId,
    refuges: &[Place],
    wanted: Option<Place>,
    rule: &RuleId,
    cause: Reason,
) {
    if stage.world.unit(unit).is_gone() {
        return;
    }
    let (lens, mover) = (stage.lens(), Mover::new(&stage.world, unit, None));
    let open = refuges.iter().copied().filter(|place| mover.finds_room(lens, *place));
    match open.min_by_key(|place| Some(*place) != wanted) {
        Some(to) => withdraw(stage, unit, to, rule, cause),
        None => stage.destroy(unit, rule, Reason::NoRetreat),
    }
}
