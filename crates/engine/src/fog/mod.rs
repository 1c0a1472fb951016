//! Fog of war: what each faction knows, how it comes to know it, and the one way to read it.

mod knowledge;
mod lens;
mod place_set;
mod scouting;
mod sight;
mod witness;

pub use self::knowledge::{Knowledge, Patch, Sighting};
pub use self::lens::Lens;
pub use self::place_set::PlaceSet;
pub(crate) use self::scouting::Lookout;
pub(crate) use self::sight::{Stirrings, refresh};
pub use self::witness::{Notice, witnesses};
use crate::stage::{Light, Stage};
use crate::{Dice, Fact, World};

/// The scouting phase: every faction looks around, and its scouts report.
pub(crate) fn look_around(stage: &mut Stage) {
    sight::survey(stage);
    scouting::report(stage);
}

/// Ends the turn before the first, in which nothing happens but looking around.
pub(crate) fn first_look(world: World, dice: Dice) -> World {
    let mut stage = Stage::new(world, Light::Play(dice));
    look_around(&mut stage);
    stage.world.apply(&Fact::TurnEnded);
    stage.world
}
