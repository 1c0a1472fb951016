//! What every service stands on.
//!
//! A [`Node`] is one running instance: its gRPC server, its [`Courier`] on the [bus](bus::Bus), and
//! its view of its [peers](Peers). A [`Store`] is its redb file. A [`Worker`] adds a [`Replica`] of
//! the worlds, and plays the phases that belong to its service.

pub mod allowance;
mod allowed;
pub mod bus;
mod caller;
mod clock;
mod connections;
mod courier;
pub mod grpc;
mod identity;
pub mod intake;
pub mod log;
mod memory;
pub mod metrics;
mod node;
mod peers;
mod quotas;
mod reflection;
mod replica;
mod secret;
mod service;
mod slots;
pub mod store;
mod tasks;
pub mod telemetry;
pub mod tls;
mod worker;
pub mod zones;

pub use allowed::Allowed;
pub use caller::{Caller, lineage, listed};
pub use clock::{Clock, Reading};
pub use connections::{InUse, Line};
pub use courier::{Call, Courier, Patience, Target};
pub use memory::{Charge, Growth, Memory};
pub use node::{Node, Running, Settings, Timing};
pub use peers::Peers;
pub use quotas::Quotas;
pub use replica::{Journal, Ledger, Logged, Progress, Publication, Replica, Upkeep, checkpoints};
pub use secret::{ClusterSecret, SHORTEST_SECRET, is_guessable, random_bytes, random_id};
pub use service::Service;
pub use slots::{Share, Slot, Slots};
pub use store::{Disk, Store};
pub use tasks::{Tasks, blocking};
pub use worker::Worker;
