//! The rules of every game, as one pure library.
//!
//! Nothing here does I/O, reads a clock, uses a float or knows the name of a game. A [`World`]
//! changes only by [`Event`]s; a [`Phase`] turns a world and some orders into events; a [`Job`]
//! says which phases to run. Whatever is shown to a player is read through a [`Lens`].

#![deny(clippy::float_arithmetic, clippy::iter_over_hash_type)]

pub mod board;
pub mod bot;
mod chunked;
pub mod combat;
pub mod dice;
pub mod edit;
pub mod event;
pub mod fog;
mod id;
pub mod job;
pub mod movement;
pub mod order;
pub mod phase;
pub mod preview;
pub mod question;
mod reason;
pub mod rules;
pub mod spelling;
mod stage;
mod theatre;
pub mod transport;
pub mod verdict;
pub mod world;

pub use board::Board;
pub use dice::Dice;
pub use event::{Event, Fact};
pub use fog::Lens;
pub use id::{FactionId, Id, Place, UnitId, did_you_mean};
pub use job::Job;
pub use order::{Command, Order};
pub use phase::Phase;
pub use reason::Reason;
pub use rules::{Points, RuleId, Ruleset};
pub use verdict::{Outcome, Refusal, Verdict};
pub use world::{Faction, Unit, World};

/// Raised by any release in which the same orders can give another world. A turn is judged again
/// only by the revision that played it.
pub const REVISION: u32 = 2;
