//! What state a unit is in, by the values that its game's mechanics keep.

use daymarch_engine::mechanics::boons::Boon;
use daymarch_engine::mechanics::duel::Duel;
use daymarch_engine::mechanics::fatigue::Fatigue;
use daymarch_engine::mechanics::rout::Rout;
use daymarch_engine::mechanics::supply::Supply;
use daymarch_engine::model::ValueId;
use daymarch_engine::{UnitId, World};

/// The fatigue up to which an army will hurry, and at which it rests.
const FRESH: i32 = 12;
const WORN_OUT: i32 = 36;
/// The percentages of its usual morale below which an army rests, and of its health below which it goes to be healed.
const SHAKEN: i64 = 80;
const HURT: i64 = 35;

fn fatigue(world: &World, unit: UnitId) -> i32 {
    world.rules().get::<Fatigue>().map_or(0, |rules| world.unit(unit).value(rules.value))
}

pub fn is_fresh(world: &World, unit: UnitId) -> bool {
    fatigue(world, unit) < FRESH
}

fn is_below(world: &World, unit: UnitId, value: ValueId, percent: i64) -> bool {
    let usual = world.rules().vocabulary.unit_values[value.index()].default;
    i64::from(world.unit(unit).value(value)) * 100 < i64::from(usual) * percent
}

pub fn must_go_home(world: &World, id: UnitId) -> bool {
    let (rules, unit) = (world.rules(), world.unit(id));
    let is_healed = |health| rules.all::<Boon>().iter().any(|boon| boon.raises(health).is_some());
    rules.get::<Rout>().is_some_and(|rout| unit.traits.meets(rout.tag))
        || rules
            .get::<Supply>()
            .is_some_and(|supply| unit.value(supply.hunger) > 0 || is_below(world, id, supply.stores, 1))
        || rules.get::<Duel>().is_some_and(|duel| is_healed(duel.health) && is_below(world, id, duel.health, HURT))
}

pub fn needs_rest(world: &World, unit: UnitId) -> bool {
    let Some(rules) = world.rules().get::<Fatigue>().filter(|rules| rules.rest > 0) else { return false };
    let is_shaken = |(value, gain)| gain > 0 && is_below(world, unit, value, SHAKEN);
    fatigue(world, unit) >= WORN_OUT || rules.restores.is_some_and(is_shaken)
}
