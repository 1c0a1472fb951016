//! The bus on a NATS server.

mod access;

use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::Duration;

use anyhow::bail;
use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr, StatusCode};
use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::future::BoxFuture;

pub use self::access::{NatsAccess, NatsLogin};
use super::{Bus, Subscription};
use crate::tls;

const RETRY: Duration = Duration::from_millis(250);
/// The client pings after this much silence, and leaves the server when a third ping is due.
const PING: Duration = Duration::from_secs(1);
/// A server that is paused still accepts connections, and the client may well try that one first.
const HANDSHAKE: Duration = Duration::from_secs(2);

pub struct NatsBus {
    client: Client,
    servers: Vec<ServerAddr>,
}

impl NatsBus {
    /// Waits for the server for as long as it takes, and reconnects whenever it is lost.
    /// `urls` has commas between the servers of a cluster.
    pub async fn connect(urls: &str) -> anyhow::Result<Self> {
        Self::connect_with(urls, NatsAccess::default()).await
    }

    /// Like [`connect`](Self::connect). A refusal is an error, since waiting would not mend it.
    pub fn connect_with(urls: &str, mut access: NatsAccess) -> BoxFuture<'_, anyhow::Result<Self>> {
        Box::pin(async move {
            let (servers, mut said) = (access.servers(urls)?, false);
            loop {
                match persistent(access.options()?).connect(servers.as_slice()).await {
                    Ok(client) => return Ok(Self { client, servers }),
                    Err(error) => {
                        unless_refused(&error, &access)?;
                        if !std::mem::replace(&mut said, true) {
                            tracing::warn!(%error, "waiting for NATS");
                        }
                    }
                }
                tokio::time::sleep(RETRY).await;
            }
        })
    }

    /// The address by which a socket that is bound to `any`, such as 0.0.0.0, would reach NATS.
    pub async fn own_address(&self, any: IpAddr) -> Option<IpAddr> {
        for server in &self.servers {
            // Connecting a UDP socket chooses a route, and sends nothing.
            let route = |server| {
                let socket = UdpSocket::bind(SocketAddr::new(any, 0)).ok()?;
                socket.connect::<SocketAddr>(server).and_then(|()| socket.local_addr()).ok()
            };
            if let Some(own) = server.socket_addrs().await.into_iter().flatten().find_map(route) {
                return Some(own.ip().to_canonical());
            }
        }
        None
    }
}

fn unless_refused(error: &ConnectError, access: &NatsAccess) -> anyhow::Result<()> {
    match (error.kind(), tls::fault(error)) {
        (ConnectErrorKind::AuthorizationViolation, _) if access.login.is_none() => {
            bail!("NATS wants credentials: give --nats-user, --nats-token, --nats-creds or --nats-nkey")
        }
        (ConnectErrorKind::AuthorizationViolation, _) => bail!("NATS has refused the credentials"),
        (_, Some(fault @ rustls::Error::InvalidCertificate(_))) => {
            bail!("the NATS server's certificate is not trusted ({fault}): see --nats-ca, and the URL's host")
        }
        (_, Some(fault @ rustls::Error::AlertReceived(_))) => {
            bail!("NATS has refused the TLS connection ({fault}): see --nats-cert")
        }
        (_, Some(fault)) => bail!("NATS does not seem to speak TLS ({fault})"),
        (ConnectErrorKind::Authentication | ConnectErrorKind::Configuration | ConnectErrorKind::Tls, _) => {
            bail!("cannot connect to NATS: {error}")
        }
        _ => Ok(()),
    }
}

fn persistent(options: ConnectOptions) -> ConnectOptions {
    options
        .name("daymarch")
        .ping_interval(PING)
        .connection_timeout(HANDSHAKE)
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
        Ok(self.client.publish(subject.to_owned(), message).await?)
    }

    async fn subscribe(&self, subject: &str, group: Option<&str>) -> anyhow::Result<Subscription> {
        let subscriber = match group {
            Some(group) => self.client.queue_subscribe(subject.to_owned(), group.to_owned()).await?,
            None => self.client.subscribe(subject.to_owned()).await?,
        };
        self.client.flush().await?;
        Ok(subscriber.map(|message| message.payload).boxed())
    }

    async fn has_no_subscribers(&self, subject: &str) -> anyhow::Result<bool> {
        // The client's own inboxes lie outside the subjects that a user's rights may be limited to.
        let inbox = format!("{subject}.{}", crate::random_id());
        let mut answers = self.client.subscribe(inbox.clone()).await?;
        self.client.publish_with_reply(subject.to_owned(), inbox, Bytes::new()).await?;
        Ok(answers.next().await.is_some_and(|answer| answer.status == Some(StatusCode::NO_RESPONDERS)))
    }
}
