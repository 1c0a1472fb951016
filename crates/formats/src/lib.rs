//! Text in and out: rulesets, scenarios, orders, cases and maps.
//!
//! Input is checked once, into types that the engine can trust. A reader goes on after a
//! defect, so that one run reports them all.

pub mod answers;
mod buffer;
pub mod case;
mod census;
mod defect;
mod document;
mod draft;
pub mod edits;
pub mod files;
pub mod games;
pub mod generate;
pub mod import;
pub mod limits;
mod message;
pub mod orders;
pub mod render;
pub mod rulebook;
pub mod ruleset;
pub mod scenario;
mod source;
mod typography;

pub use defect::{Defect, Defects};
pub use scenario::Scenario;
pub use source::{Source, composed};
