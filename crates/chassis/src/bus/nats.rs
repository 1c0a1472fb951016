//! The bus on a NATS server.

use std::time::Duration;

use anyhow::Context;
use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;

use super::{Bus, Subscription};

const RETRY: Duration = Duration::from_millis(250);

pub struct NatsBus(Client);

impl NatsBus {
    /// Waits for the server for as long as it takes, and reconnects whenever it is lost.
    /// `urls` has commas between the servers of a cluster.
    pub async fn connect(urls: &str) -> anyhow::Result<Self> {
        let servers = urls.split(',').map(|url| url.trim().parse::<ServerAddr>());
        let servers: Vec<_> =
            servers.collect::<Result<_, _>>().context("--nats takes a URL such as nats://127.0.0.1:4222")?;
        let mut said = false;
        loop {
            match options(&servers).connect(servers.as_slice()).await {
                Ok(client) => return Ok(Self(client)),
                Err(error) if !std::mem::replace(&mut said, true) => tracing::warn!(%error, "waiting for NATS"),
                Err(_) => {}
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}

fn options(servers: &[ServerAddr]) -> ConnectOptions {
    let options = match servers.first().map(|server| (server.username(), server.password())) {
        Some((Some(user), Some(password))) => ConnectOptions::with_user_and_password(user.into(), password.into()),
        Some((Some(token), None)) => ConnectOptions::with_token(token.into()),
        _ => ConnectOptions::new(),
    };
    options
        .name("daymarch")
        .max_reconnects(None)
        .reconnect_delay_callback(|tries| RETRY * tries.saturating_sub(1).min(4) as u32)
        .event_callback(|event| async move {
            match event {
                Event::Disconnected | Event::SlowConsumer(_) | Event::ServerError(_) => tracing::warn!(%event, "NATS"),
                _ => tracing::debug!(%event, "NATS"),
            }
        })
}

#[async_trait]
impl Bus for NatsBus {
    async fn publish(&self, subject: &str, message: Bytes) -> anyhow::Result<()> {
        Ok(self.0.publish(subject.to_owned(), message).await?)
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        let subscriber = match group {
            Some(group) => self.0.queue_subscribe(subject.to_owned(), group.to_owned()).await?,
            None => self.0.subscribe(subject.to_owned()).await?,
        };
        self.0.flush().await?;
        Ok(subscriber.map(|message| message.payload).boxed())
    }
}
