//! What every service stands on.
//!
//! A [`Node`] is one running instance: its gRPC server, its [client](BusClient) of the [bus](bus::Bus), and
//! its view of its [peers](Peers). A [`Store`] is its redb file.

mod allowlist;
pub mod bus;
mod caller;
mod clock;
mod connections;
mod fair_queue;
pub mod grpc;
mod identity;
pub mod log;
mod memory;
pub mod metrics;
mod node;
mod peers;
mod quotas;
mod reflection;
mod secret;
mod service;
pub mod store;
mod tasks;
pub mod telemetry;
pub mod time_zones;
pub mod tls;

pub use allowlist::Allowlist;
pub use bus::client::{BusClient, Call, Retry, Target};
pub use caller::Caller;
pub use clock::{Clock, Reading};
pub use connections::{ConnectionInfo, InUse};
pub use fair_queue::{FairQueue, Permit, Share};
pub use memory::{Charge, Growth, Memory};
pub use node::{Node, Running, Settings, Timing};
pub use peers::Peers;
pub use quotas::Quotas;
pub use secret::{ClusterSecret, SHORTEST_SECRET, is_guessable, random_bytes, random_id};
pub use service::Service;
pub use store::{Disk, Store};
pub use tasks::{Tasks, blocking};
