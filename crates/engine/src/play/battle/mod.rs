//! The one way through a battle, in five steps that a ruleset picks each by itself.
//!
//! | Step | Who takes it |
//! |---|---|
//! | Trigger, and sides | A mechanic, which makes an [`Engagement`](crate::model::Engagement) |
//! | Modifiers | The rules and each [`BattleRule`], which turn the sides into [forces](Force) |
//! | Resolver | The game's [`Resolver`] for that kind of battle, or the game master through an [`Umpire`] |
//! | Aftermath | Losses, and then the trigger's [`Aftermath`] and each [`BattleRule`] |
//!
//! The game master can also put a battle off. It is then state of the world until it is [resumed](resume).
//!
//! [`odds`] takes the same steps as far as the losses, through a lens and with other dice.

mod aftermath;
mod fight;
mod force;
mod modifiers;
mod odds;
mod resolver;
mod retreat;
mod touch;
mod umpire;
mod waiting;

pub(crate) use self::aftermath::*;
pub(crate) use self::fight::*;
pub(crate) use self::force::*;
pub(crate) use self::modifiers::*;
pub use self::odds::*;
pub use self::resolver::BATTLES;
pub(crate) use self::resolver::*;
pub(crate) use self::retreat::*;
pub(crate) use self::touch::*;
pub(crate) use self::umpire::*;
pub(crate) use self::waiting::*;
