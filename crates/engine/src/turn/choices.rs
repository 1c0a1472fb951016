//! The orders that a unit or a faction could be given now.

use std::cell::LazyCell;

use super::check::{after_marches, expect};
use crate::model::{Command, FactionId, Order, Origin, Phase, UnitId, Verb};
use crate::play::{Choice, Menu, Mover, Price, STOP, standing};
use crate::state::{Lens, World};

/// Cargo has none.
pub fn unit_choices(world: &World, unit: UnitId) -> Vec<Choice> {
    choices(world, world.unit(unit).faction, Some(unit), &|_| true)
}

/// Those of them that have one of some verbs. No others are checked.
pub fn unit_choices_of(world: &World, unit: UnitId, verbs: &[&Verb]) -> Vec<Choice> {
    choices(world, world.unit(unit).faction, Some(unit), &|order| verbs.contains(&order.verb))
}

/// Those that need no unit.
pub fn faction_choices(world: &World, faction: FactionId) -> Vec<Choice> {
    choices(world, faction, None, &|_| true)
}

/// Those of a unit, or of the faction, that are `wanted`.
pub(super) fn choices(
    world: &World,
    faction: FactionId,
    unit: Option<UnitId>,
    wanted: &dyn Fn(&Order) -> bool,
) -> Vec<Choice> {
    // A sealed order that comes after the marches has to reckon with standing orders. Where a faction's units can be in
    // each other's way, any of them may fill a place.
    let standing = if world.rules().turn.mode.is_live() {
        Vec::new()
    } else if world.units_of(faction).take(1).any(|unit| Mover::new(world, unit, None).scope.own_units) {
        standing::commands(world, world.units_of(faction))
    } else {
        standing::commands(world, unit.into_iter())
    };
    let marched = LazyCell::new(|| expect(world, faction, &[], &standing).world);
    let check = |order: Order| {
        let payer = payer(unit, &order);
        let is_late = after_marches(world.rules()).any(|phase| phase == order.verb.phase);
        let command = Command { faction: Some(world.faction(faction).id.clone()), order, origin: Origin::default() };
        let expected = expect(world, faction, &[command], if is_late { &standing } else { &[] });
        let before = if is_late && !standing.is_empty() { &*marched } else { world };
        let price = Price::between(before, &expected.world, faction, payer);
        expected.verdicts.into_iter().next().map(|verdict| (verdict.ruling, price))
    };
    let check = |order: Order| wanted(&order).then(|| check(order)).flatten();
    Menu { lens: Lens::of(world, faction), faction, unit, has_income: false, check: &check, choices: Vec::new() }
        .filled()
}

/// The unit whose points are part of an order's price. What a march costs in points goes by where it leads.
pub(super) fn payer(unit: Option<UnitId>, order: &Order) -> Option<UnitId> {
    unit.filter(|_| order.verb.phase != Phase::March || order.verb == STOP)
}
