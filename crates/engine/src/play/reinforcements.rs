//! The units that a scenario schedules for later turns.

use std::collections::{BTreeMap, BTreeSet};

use super::cargo::Destination;
use super::stage::Stage;
use super::step::Mover;
use crate::model::{Fact, Id, Reason, RuleId, Unit, UnitId};
use crate::state::{Lens, Reinforcement, World};

/// As a turn ends, brings on those that are due in the next, by id, and gives them. One waits, with its cargo, while
/// an enemy stands in its place or there is no room.
pub(crate) fn bring_on(stage: &mut Stage) -> BTreeSet<UnitId> {
    let (schedule, mut arrived) = (stage.world.sparse().due.clone(), BTreeSet::new());
    let mut cargo = BTreeMap::<&Id, Vec<&Unit>>::new();
    for (carrier, unit) in schedule.values().filter_map(|due| Some((due.aboard.as_ref()?, &due.unit))) {
        cargo.entry(carrier).or_default().push(unit);
    }
    let next = stage.world.turn() + 1;
    for Reinforcement { unit, .. } in schedule.values().filter(|due| due.turn <= next && due.aboard.is_none()) {
        let Some(destination) = entry(&stage.world, unit) else { continue };
        let carrier = Some(stage.world.next_slot());
        let passengers = cargo.get(&unit.id).into_iter().flatten().map(|own| Unit { carrier, ..(*own).clone() });
        for unit in [unit.clone()].into_iter().chain(passengers) {
            arrived.insert(stage.world.next_slot());
            stage.record(Fact::UnitAdded(Box::new(unit)), &RuleId::ORDERS, Reason::Reinforcement);
        }
        destination.into_iter().for_each(|destination| destination.capture(stage, unit.faction));
    }
    arrived
}

/// Nothing, if the unit must wait. Like any of a scenario's units it may be put on ground that it could not enter,
/// and then it has no destination.
fn entry(world: &World, unit: &Unit) -> Option<Option<Destination>> {
    let (slot, mut trial) = (world.next_slot(), world.clone());
    trial.apply(&Fact::UnitAdded(Box::new(unit.clone())));
    let (lens, mover) = (Lens::truth(&trial), Mover::new(&trial, slot, None));
    let is_open = !lens.sees_enemy(unit.faction, unit.at) && mover.finds_room(lens, unit.at);
    is_open.then(|| mover.alight(lens, unit.at).ok().map(Destination::from))
}
