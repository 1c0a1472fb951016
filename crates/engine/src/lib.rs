//! The rules of every game, as one pure library.
//!
//! Nothing here does I/O, reads a clock, uses a float or knows the name of a game. A [`World`] changes only by
//! [`Event`]s; a [`Phase`] turns a world and some orders into events; a [`Job`] says which phases to run. Whatever is
//! shown to a player is read through a [`Lens`].
//!
//! The modules are layers, and each uses only those before it: [`model`], [`state`], [`play`], [`mechanics`], [`turn`].
//!
//! ```
//! use daymarch_engine::model::{Origin, Ref};
//! use daymarch_engine::{Command, Dice, Job, Outcome, play};
//! use daymarch_formats::{Scenario, Source, games::Game, wording::Worded};
//!
//! let text = "ruleset = 'old-world'
//!     map = { grid = 'hex', rows = ['p p p'], legend.p = 'flat' }
//!     faction = [{ id = 'red' }]
//!     unit = [{ id = 1, faction = 'red', at = '0,0', troops.warrior = 1 }]";
//! let scenario = Scenario::read(&Source::new("example.toml", text), &|id| Game::find(id).map(Game::ruleset))?;
//! let dice = Dice::from_seed(1);
//!
//! let order = play::MOVE.with("to", Ref::id("1,0")).by(Ref::id("1"));
//! let job = Job::live(vec![Command { faction: None, order, origin: Origin::default() }]);
//! let played = job.play(scenario.begin(dice), dice);
//!
//! let ruling = &played.verdicts[0].ruling;
//! assert_eq!((ruling.outcome, ruling.cause.kind.name), (Outcome::Done, "ReachesForOrder"));
//! assert_eq!(ruling.cause.words(), "Warrior (1) reaches 1,0, at a cost of 1 and 1 order.");
//! # Ok::<(), daymarch_formats::Defects>(())
//! ```

#![deny(clippy::float_arithmetic, clippy::iter_over_hash_type, clippy::print_stdout, clippy::print_stderr)]

pub mod mechanics;
pub mod model;
pub mod play;
pub mod state;
pub mod turn;

pub use model::{
    Board, Command, Dice, Event, Fact, Faction, FactionId, Id, Order, Outcome, Phase, Place, Points, Reason, Refusal,
    RuleId, Ruleset, Unit, UnitId, Verdict,
};
pub use state::{Lens, World};
pub use turn::Job;

/// Raised by any release in which the same orders can give another world. A turn is judged again
/// only by the revision that played it.
pub const REVISION: u32 = 2;
