//! Fog of war: what each faction knows, how it comes to know it, and the one way to read it.

mod canvas;
mod census;
mod knowledge;
mod last_seen;
mod lens;
mod place_set;
mod rewording;
mod scouting;
mod sight;
mod witness;

use std::collections::BTreeSet;

pub use self::knowledge::{Knowledge, Patch, Sighting};
pub use self::last_seen::LastSeen;
pub use self::lens::Lens;
pub use self::place_set::PlaceSet;
pub(crate) use self::rewording::reword;
pub(crate) use self::scouting::Lookout;
pub(crate) use self::sight::{Stirrings, refresh};
pub use self::witness::{Notice, witnesses};
use crate::stage::{Light, Stage};
use crate::{Dice, Fact, UnitId, World};

/// The scouting phase: every faction looks around, and its scouts report.
pub(crate) fn look_around(stage: &mut Stage) {
    sight::survey(stage);
    scouting::report(stage);
}

/// After the game master's edits: every faction looks around, and scouts report on the units that changed.
pub(crate) fn look_again(stage: &mut Stage, changed: &BTreeSet<UnitId>) {
    sight::survey(stage);
    scouting::amend(stage, changed);
}

/// Ends the turn before the first, in which nothing happens but looking around.
pub(crate) fn first_look(world: World, dice: Dice) -> World {
    let mut stage = Stage::new(world, Light::Play(dice));
    look_around(&mut stage);
    stage.world.apply(&Fact::TurnEnded);
    stage.world
}
