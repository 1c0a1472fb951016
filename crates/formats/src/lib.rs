//! Text in and out: rulesets, scenarios, orders, cases and maps.
//!
//! Input is checked once, into types that the engine can trust. A reader goes on after a
//! defect, so that one run reports them all.
//!
//! A [`Scenario`] gives a world, and an [`Intake`](orders::Intake) the orders to play on it:
//!
//! ```
//! use daymarch_formats::games::Game;
//! use daymarch_formats::orders::{Author, Intake};
//! use daymarch_formats::{Scenario, Source};
//!
//! let text = "ruleset = 'medokh'
//!     map = { grid = 'hex', rows = ['p p p'], legend.p = 'plains' }
//!     faction = [{ id = 'red' }]
//!     unit = [{ id = 1, faction = 'red', at = '0,0', troops.regiment = 4 }]";
//! let read = |text: &str| Scenario::read(&Source::new("plain.toml", text), &|id| Game::find(id).map(Game::ruleset));
//! let scenario = read(text)?;
//! let dice = scenario.dice(None);
//! let world = scenario.begin(dice);
//!
//! let mut intake = Intake::new(None, world.turn(), Author::Anyone);
//! intake.add_text(&Source::new("mail", "Hello!\n1 move 2,0"));
//! assert_eq!(intake.commands[0].order.to_string(), "1 move 2,0");
//! assert_eq!(intake.passed_over.len(), 1);
//!
//! // Two slips are two defects, each with its line.
//! let defects = read(&text.replace("plains", "plians").replace("0,0", "9,9")).err().unwrap();
//! assert_eq!(Vec::from_iter(defects.0.iter().map(|defect| defect.line)), [2, 4]);
//! # Ok::<(), daymarch_formats::Defects>(())
//! ```

pub mod answers;
mod buffer;
pub mod case;
mod defect;
mod document;
mod draft;
pub mod edits;
pub mod english;
pub mod files;
pub mod games;
pub mod generate;
pub mod import;
pub mod limits;
mod message;
pub mod open_world;
pub mod orders;
pub mod picture;
pub mod position;
pub mod render;
pub mod rulebook;
pub mod ruleset;
pub mod scenario;
mod source;
mod spreadsheet;
mod toml_bounds;
mod typography;
pub mod victory;
pub mod wording;

pub use defect::{Defect, Defects};
pub use draft::RulesetChoice;
pub use message::own_text;
pub use scenario::Scenario;
pub use source::{Source, composed};
