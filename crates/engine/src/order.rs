//! Orders as players give them: by public ids and names, not yet checked against any world.

use std::fmt;
use std::sync::Arc;

use crate::board::Direction;
use crate::world::Stance;
use crate::{Id, Phase};

/// A unit or a place, as an order refers to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ref {
    Id(Id),
    /// A quoted name.
    Name(String),
}

impl Ref {
    pub fn id(id: &str) -> Self {
        Self::Id(Id::new(id))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Unit {
        unit: Ref,
        action: Action,
    },
    Stance {
        toward: Id,
        stance: Stance,
    },
    /// Offers the faction's sight to another, or takes the offer back.
    Share {
        with: Id,
        shares: bool,
    },
    Build {
        at: Ref,
        troops: Vec<(String, u32)>,
    },
    MovePeople {
        from: Ref,
        to: Ref,
        count: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Move {
        to: Ref,
        pace: Option<String>,
    },
    /// Each step is a direction or an adjacent place: the board tells which.
    Go {
        steps: Vec<Ref>,
        pace: Option<String>,
    },
    /// A turncard line, whose first digit may have picked a pace.
    Turncard {
        pace: Option<u8>,
        steps: Vec<Direction>,
    },
    Hold,
    Pursue {
        target: Ref,
    },
    Attack {
        at: Ref,
    },
    Load {
        passenger: Ref,
    },
    Unload {
        passenger: Ref,
        to: Option<Ref>,
    },
    Airlift {
        passenger: Ref,
        to: Ref,
    },
    Airdrop {
        passenger: Ref,
        to: Ref,
    },
    Set {
        word: String,
    },
    Split {
        suffix: String,
        troops: Vec<(String, u32)>,
    },
    Merge {
        other: Ref,
    },
    /// A `move` or `go` that may end where the unit cannot survive.
    Anyway(Box<Action>),
    /// A `move` or `pursue` that goes on in later turns.
    Standing(Box<Action>),
    /// One step of a move that has not ended.
    Steer {
        step: Ref,
    },
    /// Ends a steered move.
    Stop,
    ForceMarch,
    Anchor,
    Group {
        leader: Ref,
    },
    CastFlight {
        target: Ref,
    },
    CastTeleport {
        target: Ref,
        to: Ref,
    },
    /// Takes goods from the place, or with a negative amount leaves them there.
    Transfer {
        goods: String,
        amount: i32,
    },
    Retreat {
        to: Option<Ref>,
    },
}

/// Where an order was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub file: Arc<str>,
    pub line: u32,
    /// Its position among all the orders that are judged together.
    pub ordinal: u32,
}

impl Origin {
    /// That of a standing order from an earlier turn. It has no line, and comes after all that have.
    pub fn standing() -> Self {
        Self { file: "standing".into(), line: 0, ordinal: u32::MAX }
    }

    pub fn is_standing(&self) -> bool {
        self.ordinal == u32::MAX
    }
}

/// An order, and who gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// With none, the order is given by whoever owns its unit.
    pub faction: Option<Id>,
    pub order: Order,
    pub origin: Origin,
}

impl Order {
    /// The phase that carries the order out.
    pub fn phase(&self) -> Phase {
        let action = match self {
            Self::Unit { action, .. } => action,
            Self::Stance { .. } | Self::Share { .. } | Self::MovePeople { .. } => return Phase::Muster,
            Self::Build { .. } => return Phase::Build,
        };
        match action {
            Action::Set { .. } | Action::Split { .. } | Action::Merge { .. } => Phase::Muster,
            Action::Move { .. } | Action::Go { .. } | Action::Turncard { .. } => Phase::March,
            Action::Hold | Action::Pursue { .. } | Action::Standing(_) => Phase::March,
            Action::Anyway(_) | Action::Steer { .. } | Action::Stop => Phase::March,
            Action::ForceMarch | Action::Anchor | Action::Group { .. } => Phase::Muster,
            Action::CastFlight { .. } | Action::CastTeleport { .. } => Phase::Magic,
            Action::Transfer { .. } => Phase::Load,
            Action::Retreat { .. } => Phase::Retreat,
            Action::Attack { .. } => Phase::Attack,
            Action::Load { .. } => Phase::Load,
            Action::Unload { .. } => Phase::Unload,
            Action::Airlift { .. } | Action::Airdrop { .. } => Phase::Airlift,
        }
    }

    pub fn subject(&self) -> Option<&Ref> {
        match self {
            Self::Unit { unit, .. } => Some(unit),
            Self::Stance { .. } | Self::Share { .. } | Self::Build { .. } | Self::MovePeople { .. } => None,
        }
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(name) => write!(f, "\"{name}\""),
        }
    }
}

/// The order as a line of order text, which reads back as the same order.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit { unit, action } => write!(f, "{unit} {action}"),
            Self::Stance { toward, stance } => write!(f, "stance {toward} {}", stance.word()),
            Self::Share { with, shares } => write!(f, "{} {with}", if *shares { "share" } else { "unshare" }),
            Self::Build { at, troops } => {
                write!(f, "build {at}")?;
                troops.iter().try_for_each(|(troop, count)| write!(f, " {troop}={count}"))
            }
            Self::MovePeople { from, to, count } => write!(f, "move-people {from} {to} {count}"),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paced = |pace: &Option<String>| pace.as_ref().map(|pace| format!("pace={pace}"));
        let (verb, words): (_, Vec<String>) = match self {
            Self::Move { to, pace } => ("move", [to.to_string()].into_iter().chain(paced(pace)).collect()),
            Self::Go { steps, pace } => ("go", steps.iter().map(Ref::to_string).chain(paced(pace)).collect()),
            Self::Turncard { pace, steps } => {
                let digit = |step| Direction::FLAT_HEX.iter().position(|side| side == step).map(|at| at as u8 + 1);
                let digits = pace.iter().copied().chain(steps.iter().filter_map(digit));
                return f.write_str(&digits.map(|digit| digit.to_string()).collect::<Vec<_>>().join(" "));
            }
            Self::Hold => ("hold", vec![]),
            Self::Anyway(action) => return write!(f, "{action} anyway"),
            Self::Standing(action) => return write!(f, "standing {action}"),
            Self::Steer { step } => ("steer", vec![step.to_string()]),
            Self::Stop => ("stop", vec![]),
            Self::ForceMarch => ("force-march", vec![]),
            Self::Anchor => ("anchor", vec![]),
            Self::Group { leader } => ("group", vec![leader.to_string()]),
            Self::CastFlight { target } => ("cast flight", vec![target.to_string()]),
            Self::CastTeleport { target, to } => ("cast teleport", vec![target.to_string(), to.to_string()]),
            Self::Transfer { goods, amount } => ("transfer", vec![format!("{goods}={amount}")]),
            Self::Retreat { to } => ("retreat", to.iter().map(Ref::to_string).collect()),
            Self::Pursue { target } => ("pursue", vec![target.to_string()]),
            Self::Attack { at } => ("attack", vec![at.to_string()]),
            Self::Load { passenger } => ("load", vec![passenger.to_string()]),
            Self::Unload { passenger, to } => {
                ("unload", [passenger].into_iter().chain(to).map(Ref::to_string).collect())
            }
            Self::Airlift { passenger, to } => ("airlift", vec![passenger.to_string(), to.to_string()]),
            Self::Airdrop { passenger, to } => ("airdrop", vec![passenger.to_string(), to.to_string()]),
            Self::Set { word } => ("set", vec![word.clone()]),
            Self::Split { suffix, troops } => {
                let troops = troops.iter().map(|(troop, count)| format!("{troop}={count}"));
                ("split", [suffix.clone()].into_iter().chain(troops).collect())
            }
            Self::Merge { other } => ("merge", vec![other.to_string()]),
        };
        f.write_str(verb)?;
        words.iter().try_for_each(|word| write!(f, " {word}"))
    }
}
