//! An order that lasts over turns.

use super::World;
use crate::order::{Action, Ref};
use crate::rules::PaceId;
use crate::{Place, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Move { to: Place, pace: Option<PaceId> },
    Pursue { target: UnitId },
}

impl Standing {
    /// The order for one turn that carries it on.
    pub fn action(self, world: &World) -> Action {
        match self {
            Self::Move { to, pace } => Action::Move {
                to: Ref::id(&world.board().name(to)),
                pace: pace.map(|pace| world.rules().vocabulary.paces[pace.index()].word.clone()),
            },
            Self::Pursue { target } => Action::Pursue { target: Ref::Id(world.unit(target).id.clone()) },
        }
    }

    /// As order text without the unit: `standing move 40,7`.
    pub fn show(self, world: &World) -> String {
        format!("standing {}", self.action(world))
    }
}
