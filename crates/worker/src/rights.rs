//! What the caller of a public method may know and command.

use std::collections::BTreeMap;

use daymarch_chassis::Caller;
use daymarch_convert::refused;
use daymarch_engine::model::{Ref, Slot};
use daymarch_engine::{Id, Lens, Order, Reason, Refusal, World};
use tonic::Status;

/// A [`Caller`]'s grant, read in the engine's terms.
pub trait CallerExt {
    /// Nothing for the game master.
    fn faction(&self) -> Option<Id>;

    /// The world as the caller may know it.
    fn lens<'w>(&self, world: &'w World) -> Result<Lens<'w>, Status>;

    /// Whether one of the faction's units is the caller's to command, and not another seat's.
    fn commands(&self, unit: &Id) -> bool;

    /// Refuses an order that is for another of the faction's seats to give. Names must have been replaced by ids.
    fn may_give(&self, order: &Order) -> Result<(), Refusal>;
}

impl CallerExt for Caller {
    fn faction(&self) -> Option<Id> {
        (!self.0.faction.is_empty()).then(|| Id::new(&self.0.faction))
    }

    fn lens<'w>(&self, world: &'w World) -> Result<Lens<'w>, Status> {
        let faction = self.faction().map(|id| Lens::truth(world).find_faction(&id)).transpose();
        Ok(Lens::new(world, faction.map_err(refused)?))
    }

    fn commands(&self, unit: &Id) -> bool {
        listed(&self.0.listed_units, unit).copied().unwrap_or(!self.0.only_listed)
    }

    fn may_give(&self, order: &Order) -> Result<(), Refusal> {
        let foreign = commanded(order).find(|unit| matches!(unit, Ref::Id(id) if !self.commands(id)));
        let message = match foreign {
            Some(unit) => format!("{unit} is not among this seat's units."),
            None if order.unit.as_ref().is_none() && self.0.only_listed => {
                "That is for the faction's first seat to order.".into()
            }
            None => return Ok(()),
        };
        Err(Refusal::general(Reason::NotYourUnit, message))
    }
}

/// The units that a seat must command to give an order. A carrier may take another seat's unit aboard, but no
/// seat can merge one away or send one into battle.
pub(crate) fn commanded(order: &Order) -> impl Iterator<Item = &Ref> {
    order.unit.iter().chain(order.references(Slot::is_commanded))
}

/// What a list by folded id says of a unit, or else of the nearest that it has split from.
pub fn listed<'l, T>(list: &'l BTreeMap<String, T>, unit: &Id) -> Option<&'l T> {
    lineage(&unit.folded()).find_map(|id| list.get(id))
}

/// A unit's id, and then those of the units that it would have split from.
pub fn lineage(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |id| id.rsplit_once('-').map(|(parent, _)| parent))
}
