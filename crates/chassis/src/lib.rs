//! What every service is built on. Nothing here depends on the engine: that half is `daymarch-worker`.
//!
//! A [`Node`] is one running instance of a [`Service`]: its gRPC server, its [client](BusClient) of the
//! [bus](bus::Bus), and the [`Peers`] that it knows. A [`Store`] is its redb file. [`FairQueue`] and [`Memory`] keep
//! one client from taking what all need.
//!
//! ```
//! use daymarch_api::internal::Count;
//! use daymarch_chassis::store::{Key, Rows, Table};
//! use daymarch_chassis::{Disk, Service, Store};
//!
//! const COUNTS: Table<Count> = Table::new("counts");
//!
//! # #[tokio::main]
//! # async fn main() -> anyhow::Result<()> {
//! # let folder = tempfile::tempdir()?;
//! let store = Store::open(folder.path(), Service::Combat, &Disk::default()).await?;
//! store.write(|rows| rows.put(&COUNTS, &Key::of("north"), &Count { number: 3 })).await?;
//! assert_eq!(store.read(|rows| rows.get(&COUNTS, &Key::of("north"))).await?, Some(Count { number: 3 }));
//! # Ok(())
//! # }
//! ```

mod allowlist;
pub mod bus;
mod caller;
mod clock;
mod connections;
mod fair_queue;
pub mod grpc;
mod instance_id;
pub mod log;
mod mail_account;
mod memory;
pub mod metrics;
mod node;
mod peers;
mod port;
mod presence;
mod quotas;
mod reflection;
mod secret;
mod service;
mod settings;
pub mod store;
mod target;
mod tasks;
pub mod telemetry;
mod tenure;
pub mod time_zones;
mod timing;
pub mod tls;

pub use allowlist::{Allowlist, public_url};
pub use bus::client::{BusClient, Call, Retry};
pub use caller::Caller;
pub use clock::{Clock, Reading};
pub use connections::{Arrival, ConnectionInfo, InUse};
pub use fair_queue::{FairQueue, Permit, Share};
pub use mail_account::{MailAccount, MailSecurity, MailServer};
pub use memory::{Charge, Growth, Memory};
pub use node::{Node, Running, Starting};
pub use peers::Peers;
pub use port::{Front, Port};
pub use quotas::Quotas;
pub use secret::{ClusterSecret, SHORTEST_SECRET, is_guessable, random_bytes, random_id};
pub use service::Service;
pub use settings::Settings;
pub use store::{Backup, Disk, Store};
pub use target::Target;
pub use tasks::{Tasks, blocking};
pub use timing::Timing;
