//! What a service needs in order to run the engine: the half of the chassis that knows about worlds.
//!
//! A [`Worker`] is a node with a [`Replica`] of the campaigns' worlds, which it makes by folding the map's log. It
//! plays the phases that its service declares, and may keep a [`ReadModel`] beside the worlds. [`requests`] reads the
//! files and orders of a public call, and [`CallerExt`] says what its caller may know and command.

pub mod order_quota;
mod replica;
pub mod requests;
mod rights;
mod worker;

pub use replica::{
    EventIndex, Fork, LogEntry, Progress, Publication, ReadModel, Replica, Retention, checkpoints, remove_from,
};
pub use rights::{CallerExt, lineage, listed};
pub use worker::Worker;
