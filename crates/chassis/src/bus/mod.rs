//! The bus: core NATS's semantics, and no more. Any message may be lost, doubled or late.

pub(crate) mod client;
mod local;
mod nats;

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;

pub use self::local::LocalBus;
pub use self::nats::{NatsAccess, NatsBus, NatsLogin};

/// NATS's default limit on a message.
pub const LARGEST_MESSAGE: usize = 1 << 20;

/// Dropping it unsubscribes.
pub type Subscription = BoxStream<'static, Bytes>;

#[async_trait]
pub trait Bus: Send + Sync {
    /// Hands a message to whoever is subscribed now. Success is no promise that anybody was.
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()>;

    /// Each message goes to every plain subscriber, and to one member of each queue group.
    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription>;

    /// Whether the bus knows that nobody is subscribed. If somebody is, they may get an empty message, and this may
    /// never return.
    async fn has_no_subscribers(&self, subject: &str) -> anyhow::Result<bool>;
}
