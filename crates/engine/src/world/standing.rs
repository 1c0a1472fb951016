//! An order that lasts over turns.

use crate::order::{Action, Ref};
use crate::rules::PaceId;
use crate::{Lens, Place, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Move { to: Place, pace: Option<PaceId> },
    Pursue { target: UnitId },
}

impl Standing {
    /// The order for one turn that carries it on, as the lens's faction would write it.
    pub fn action(self, lens: Lens<'_>) -> Action {
        let world = lens.world();
        match self {
            Self::Move { to, pace } => Action::Move {
                to: Ref::id(&world.board().name(to)),
                pace: pace.map(|pace| world.rules().vocabulary.paces[pace.index()].word.clone()),
            },
            Self::Pursue { target } => Action::Pursue { target: Ref::Id(lens.id(target).clone()) },
        }
    }

    /// As order text without the unit: `standing move 40,7`.
    pub fn show(self, lens: Lens<'_>) -> String {
        format!("standing {}", self.action(lens))
    }
}
