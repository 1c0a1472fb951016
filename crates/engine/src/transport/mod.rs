//! Carrying units: aboard carriers from turn to turn, or by air at once.

mod airlift;
mod carriage;
mod magic;
mod offers;
mod stowage;

pub(crate) use self::airlift::fly;
pub(crate) use self::carriage::{land, load, unload};
pub(crate) use self::magic::{cast, teleport_berth};
pub use self::offers::{LiftKind, Offer, offers};
pub(crate) use self::stowage::move_people;
use crate::Lens;
use crate::event::Means;
use crate::movement::{Profile, Step};
use crate::rules::Situation;
use crate::stage::Stage;
use crate::{Fact, Place, Points, Reason, Refusal, RuleId, UnitId, World};

/// What a unit weighs as a passenger.
pub fn weight(world: &World, unit: UnitId) -> u64 {
    world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.weight)
}

/// What a unit can carry when it is empty.
pub fn capacity(world: &World, unit: UnitId) -> u64 {
    world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.carries)
}

/// The weight of a unit's cargo.
pub fn burden(world: &World, unit: UnitId) -> u64 {
    world.cargo(unit).map(|passenger| weight(world, passenger)).fold(0, u64::saturating_add)
}

/// A unit in a place, as conditions see it.
pub(crate) fn situation(lens: Lens<'_>, unit: UnitId, at: Place) -> Situation {
    let (terrain, owner) = (lens.board().terrain(at), lens.tenure(lens.world().unit(unit).faction, at));
    Situation { terrain, owner, ..Situation::of(Profile::of(lens.world(), unit).tags) }
}

fn has_room(world: &World, carrier: UnitId, passenger: UnitId, rule: &RuleId) -> Result<(), Refusal> {
    let (weight, room) = (weight(world, passenger), capacity(world, carrier).saturating_sub(burden(world, carrier)));
    if weight <= room {
        return Ok(());
    }
    let (passenger, carrier) = (&world.unit(passenger).id, &world.unit(carrier).id);
    let message = format!("{passenger} weighs {weight}, and {carrier} has room for {room}.");
    Err(Refusal::new(Reason::OverCapacity, rule, message))
}

/// Where a unit is to be put without marching there, and the rule by which it takes the place.
#[derive(Clone)]
pub(crate) struct Berth {
    pub at: Place,
    captures: Option<RuleId>,
}

impl From<Step<'_>> for Berth {
    fn from(step: Step<'_>) -> Self {
        Self { at: step.to, captures: step.captures.cloned() }
    }
}

impl Berth {
    pub fn set_down(self, stage: &mut Stage, unit: UnitId, means: Means, rule: &RuleId, cause: Reason) {
        let (from, faction) = (stage.world.unit(unit).at, stage.world.unit(unit).faction);
        stage.record(Fact::Moved { unit, from, path: vec![self.at], cost: Points::ZERO, means }, rule, cause);
        if let Some(rule) = &self.captures {
            stage.record(Fact::Captured { place: self.at, faction }, rule, Reason::Entered);
        }
    }
}
