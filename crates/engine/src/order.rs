//! Orders as players give them: by public ids and names, not yet checked against any world.

use std::fmt;
use std::sync::Arc;

use crate::board::Direction;
use crate::spelling::{doubled, plain};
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
    /// Whether it may name a foreign unit by its true id. A faction knows only the ids that it is shown.
    pub by_game_master: bool,
}

impl Origin {
    /// That of a standing order from an earlier turn. It has no line, and comes after all that have.
    pub fn standing() -> Self {
        Self { file: "standing".into(), line: 0, ordinal: u32::MAX, by_game_master: false }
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

    /// The words that begin it, or that follow its unit.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unit { action, .. } => action.kind(),
            Self::Stance { .. } => "stance",
            Self::Share { shares: true, .. } => "share",
            Self::Share { shares: false, .. } => "unshare",
            Self::Build { .. } => "build",
            Self::MovePeople { .. } => "move-people",
        }
    }

    /// The faction's other unit that takes part in it.
    pub fn partner(&self) -> Option<&Ref> {
        let Self::Unit { action, .. } = self else { return None };
        match action {
            Action::Load { passenger } | Action::Unload { passenger, .. } => Some(passenger),
            Action::Airlift { passenger, .. } | Action::Airdrop { passenger, .. } => Some(passenger),
            Action::CastFlight { target } | Action::CastTeleport { target, .. } => Some(target),
            Action::Merge { other } => Some(other),
            _ => None,
        }
    }

    /// The unit that it is aimed at, which alone may be another faction's.
    pub(crate) fn target(&self) -> Option<&Ref> {
        let Self::Unit { action, .. } = self else { return None };
        let action = if let Action::Standing(action) = action { &**action } else { action };
        if let Action::Pursue { target } = action { Some(target) } else { None }
    }

    pub(crate) fn target_mut(&mut self) -> Option<&mut Ref> {
        let Self::Unit { action, .. } = self else { return None };
        let action = if let Action::Standing(action) = action { &mut **action } else { action };
        if let Action::Pursue { target } = action { Some(target) } else { None }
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
        let has = |name: &str, marks: &str| name.chars().any(|c| marks.contains(plain(c)));
        match self {
            Self::Id(id) => id.fmt(f),
            // Beside a spreadsheet's delimiter, a double quote would pass for a cell's.
            Self::Name(name) if has(name, "\"") && !has(name, "',;|\t") => write!(f, "'{name}'"),
            Self::Name(name) => write!(f, "\"{}\"", doubled(name)),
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

impl Action {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Move { .. } => "move",
            Self::Go { .. } => "go",
            Self::Turncard { .. } => "turncard",
            Self::Hold => "hold",
            Self::Pursue { .. } => "pursue",
            Self::Attack { .. } => "attack",
            Self::Load { .. } => "load",
            Self::Unload { .. } => "unload",
            Self::Airlift { .. } => "airlift",
            Self::Airdrop { .. } => "airdrop",
            Self::Set { .. } => "set",
            Self::Split { .. } => "split",
            Self::Merge { .. } => "merge",
            Self::Anyway(action) => action.kind(),
            Self::Standing(action) if matches!(**action, Self::Pursue { .. }) => "standing pursue",
            Self::Standing(_) => "standing move",
            Self::Steer { .. } => "steer",
            Self::Stop => "stop",
            Self::ForceMarch => "force-march",
            Self::Anchor => "anchor",
            Self::Group { .. } => "group",
            Self::CastFlight { .. } => "cast flight",
            Self::CastTeleport { .. } => "cast teleport",
            Self::Transfer { .. } => "transfer",
            Self::Retreat { .. } => "retreat",
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut march = |places: &[Ref], pace: &Option<String>| {
            f.write_str(self.kind())?;
            places.iter().try_for_each(|place| f.write_str(" ").and_then(|()| place.fmt(f)))?;
            pace.iter().try_for_each(|pace| write!(f, " pace={pace}"))
        };
        let words: Vec<String> = match self {
            Self::Anyway(action) => return write!(f, "{action} anyway"),
            Self::Standing(action) => return write!(f, "standing {action}"),
            Self::Turncard { pace, steps } => {
                let digit = |step| Direction::FLAT_HEX.iter().position(|side| side == step).map(|at| at as u8 + 1);
                let digits = pace.iter().copied().chain(steps.iter().filter_map(digit));
                return (0..)
                    .zip(digits)
                    .try_for_each(|(at, digit)| write!(f, "{}{digit}", if at > 0 { " " } else { "" }));
            }
            Self::Move { to, pace } => return march(std::slice::from_ref(to), pace),
            Self::Go { steps, pace } => return march(steps, pace),
            Self::Hold | Self::Stop | Self::ForceMarch | Self::Anchor => Vec::new(),
            Self::Steer { step: place } | Self::Attack { at: place } => vec![place.to_string()],
            Self::Group { leader: unit }
            | Self::CastFlight { target: unit }
            | Self::Pursue { target: unit }
            | Self::Load { passenger: unit }
            | Self::Merge { other: unit } => vec![unit.to_string()],
            Self::CastTeleport { target: unit, to }
            | Self::Airlift { passenger: unit, to }
            | Self::Airdrop { passenger: unit, to } => vec![unit.to_string(), to.to_string()],
            Self::Unload { passenger, to } => [passenger].into_iter().chain(to).map(Ref::to_string).collect(),
            Self::Transfer { goods, amount } => vec![format!("{goods}={amount}")],
            Self::Retreat { to } => to.iter().map(Ref::to_string).collect(),
            Self::Set { word } => vec![word.clone()],
            Self::Split { suffix, troops } => {
                let troops = troops.iter().map(|(troop, count)| format!("{troop}={count}"));
                [suffix.clone()].into_iter().chain(troops).collect()
            }
        };
        f.write_str(self.kind())?;
        words.iter().try_for_each(|word| write!(f, " {word}"))
    }
}
