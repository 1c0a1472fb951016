//! Which sealed marches belong to the `sail` phase, and which to the `march` phase.

use super::lockstep::march_together;
use super::standing;
use crate::model::{Command, Ref, Tally, UnitId, name_key};
use crate::play::profile::Profile;
use crate::play::stage::Stage;
use crate::state::{Lens, World};

/// The marches of the fleets, or of everyone who has not sailed. Both phases get all the orders.
pub(crate) fn march_sealed(stage: &mut Stage, commands: &[Command], sailing: bool) {
    let (rules, standing, world) = (stage.world.shared_rules(), standing::due(stage), &stage.world);
    let (movement, mut due) = (&rules.movement, Vec::from_iter(commands.iter().chain(&standing)));
    let sails = |unit: &UnitId| {
        !world.unit(*unit).is_gone()
            && movement.fleets.as_ref().is_some_and(|fleets| Profile::of(world, *unit).is(fleets))
    };
    let mut fleets = Vec::new();
    if sailing {
        let sailors = due.iter().filter_map(|command| Some((*command, marching_unit(world, command).filter(sails)?)));
        (due, fleets) = sailors.unzip();
    } else if movement.fleets.is_some() {
        due.retain(|command| marching_unit(world, command).is_none_or(|unit| world.tally(unit, Tally::Sailed) == 0));
    }
    march_together(stage, &due);
    fleets.into_iter().for_each(|unit| stage.tally(unit, Tally::Sailed, 1, &movement.rule));
}

fn marching_unit(world: &World, command: &Command) -> Option<UnitId> {
    let (named, faction) = (command.order.unit.as_ref()?, command.faction.as_ref().map(|id| world.find_faction(id)));
    let is_own = |unit: &UnitId| faction.is_none_or(|faction| faction == Some(world.unit(*unit).faction));
    // A fleet that has sailed and sunk no longer answers to its name, but its order has had its verdict.
    let sunk = || {
        let Ref::Name(name) = named else { return None };
        let has_name =
            |unit: &UnitId| world.unit(*unit).name.as_ref().is_some_and(|own| name_key(own) == name_key(name));
        let tallied = world.this_turn.tallies.keys().map(|(unit, _)| *unit);
        tallied.filter(|unit| world.unit(*unit).is_gone()).filter(is_own).find(has_name)
    };
    Lens::new(world, faction.flatten()).ever_unit(named).filter(is_own).or_else(sunk)
}
