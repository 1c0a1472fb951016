//! The game master's orders, as their factions would write them.
//!
//! A verdict repeats its order, and goes to the faction. So the phases know foreign units only as the faction is shown them.

use std::borrow::Cow;

use crate::model::{Command, Id, Ref, Slot};
use crate::state::{Lens, World};

pub(crate) fn with_aliases<'c>(world: &World, commands: &'c [Command]) -> Cow<'c, [Command]> {
    let mut rewritten = Cow::Borrowed(commands);
    for (at, command) in commands.iter().enumerate().filter(|(_, command)| command.origin.by_game_master) {
        if let Some(alias) = alias_of_target(world, command)
            && let Some(target) = rewritten.to_mut()[at].order.units_mut(|slot| matches!(slot, Slot::Target(_))).nth(1)
        {
            *target = alias;
        }
    }
    rewritten
}

fn alias_of_target(world: &World, command: &Command) -> Option<Ref> {
    let target = match command.order.target()? {
        Ref::Id(id) => world.find_unit(id),
        Ref::Name(name) => world.find_unit(&Id::new(name)),
    };
    let faction = world.find_faction(command.faction.as_ref()?)?;
    Lens::of(world, faction).alias(target?).cloned().map(Ref::Id)
}
