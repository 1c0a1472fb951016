//! The marching orders of the `movement` mechanic.

use crate::model::{Movement, Order, Phase, Ref, Slot, Standing, Verb};
use crate::state::Lens;

const TO: &[(&str, Slot)] = &[("to", Slot::Destination), ("pace", Slot::Pace)];

pub const MOVE: &Verb = &Verb::new("move", Phase::March)
    .takes(TO)
    .reckless()
    .usage("UNIT move PLACE", "by the cheapest known route, as far as this turn allows");
pub const GO: &Verb = &Verb::new("go", Phase::March)
    .takes(&[("steps", Slot::Steps), ("pace", Slot::Pace)])
    .reckless()
    .usage("UNIT go STEP STEP...", "step by step: directions, or adjacent places");
pub const HOLD: &Verb = &Verb::new("hold", Phase::March).idle().usage("UNIT hold", "stay, and drop any standing order");
pub const STANDING_MOVE: &Verb =
    &Verb::new("standing move", Phase::March).takes(TO).usage("UNIT standing move PLACE", "goes on in later turns");
pub const STANDING_PURSUE: &Verb = &Verb::new("standing pursue", Phase::March)
    .takes(&[("target", Slot::Target("the army to pursue"))])
    .usage("UNIT standing pursue TARGET", "follow a unit, in later turns too");
pub const TURNCARD: &Verb = &Verb::new("turncard", Phase::March)
    .takes(&[("pace", Slot::PaceDigit), ("directions", Slot::Directions)])
    .feature("turncards: write `go` and directions, or `move` and a place")
    .usage("UNIT DIGIT DIGIT...", "a turncard line: 1 is north, and on clockwise to 6");
pub const STEER: &Verb = &Verb::new("steer", Phase::March)
    .takes(&[("step", Slot::Place)])
    .reckless()
    .feature("steering")
    .usage("UNIT steer STEP", "one step of a move that goes on");
pub const STOP: &Verb =
    &Verb::new("stop", Phase::March).reckless().feature("steering").usage("UNIT stop", "end a steered move");

impl Movement {
    /// Whether the game has one of these verbs.
    pub(crate) fn has(&self, verb: &Verb) -> bool {
        (verb != TURNCARD || self.turncards) && (verb != STEER && verb != STOP || self.stopping > 0)
    }
}

impl Standing {
    /// The order that carries it on, as the lens's faction would write it, without the unit.
    pub fn order(self, lens: Lens<'_>) -> Order {
        match self {
            Self::Move { to, pace } => {
                let pace = pace.map(|pace| lens.rules().vocabulary.paces[pace.index()].word.clone());
                STANDING_MOVE.with("to", Ref::id(&lens.board().name(to))).with("pace", pace)
            }
            Self::Pursue { target } => STANDING_PURSUE.with("target", Ref::Id(lens.id(target).clone())),
        }
    }
}
