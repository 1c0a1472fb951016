//! How many calls may be in flight. One more is refused at once, and none waits here.

use std::time::Duration;

use axum::body::Body;
use bytes::{Bytes, BytesMut};
use daymarch_api::Failure;
use daymarch_api::v1::Role;
use daymarch_chassis::{Caller, Charge, FairQueue, Growth, Memory, Permit, Quotas, Service, Share, blocking};
use futures::TryStreamExt;
use tokio::time::timeout;
use tonic::Status;

use crate::policy::Method;
use crate::rate_limits::RateLimits;
use crate::sizes;

/// A request above this size is large.
const LARGE: usize = 64 << 10;
/// One up to this size is read on the spot, since handing it to another thread would cost more.
const SMALL: usize = 1 << 10;
/// The memory that any call takes.
const CALL: usize = 4 << 10;
/// How many copies of a request there are on its way to a service.
const COPIES: usize = 4;
const SLOWEST_REQUEST: Duration = Duration::from_secs(300);
/// Large requests that are in JSON or compressed, each of which takes many times its size to read.
const TRANSCODINGS: Share = Share { running: 2, admitted: 64 };

#[derive(Clone)]
pub struct Limits {
    pub rates: RateLimits,
    pub stall: Duration,
    pub memory: Memory,
    transcodings: FairQueue,
    tokens: FairQueue,
    calls: FairQueue,
    seats: FairQueue,
    large: FairQueue,
    streams: FairQueue,
}

impl Limits {
    pub fn new(quotas: Quotas, memory: Memory) -> Self {
        let queue = |name, most| FairQueue::new(Service::Gateway, name, Share::at_once(most));
        Self {
            rates: RateLimits::new(quotas),
            stall: quotas.stall,
            memory,
            transcodings: FairQueue::new(Service::Gateway, "translations", TRANSCODINGS),
            tokens: queue("tokens", 16_384),
            calls: queue("calls", 2048),
            seats: FairQueue::per_seat(Service::Gateway, "requests", 256),
            large: FairQueue::per_seat(Service::Gateway, "large requests", 8),
            streams: queue("streams", quotas.streams),
        }
    }

    /// Reads a request's body, which comes before its token is known to be good.
    pub async fn receive(&self, client: &str, body: Body, largest: usize) -> Result<(Bytes, Charge), Status> {
        let broken = |_| {
            Failure::BadRequest.because("The request's body is cut short, or is not in the encoding that it names.")
        };
        let slow = |_| {
            let stall = self.stall;
            let why = format_args!("A request may pause for {stall:?}, and take {SLOWEST_REQUEST:?} in all, at most.");
            Failure::BadRequest.because(why)
        };
        let mut charge = self.memory.charge(client, Growth::Bounded, CALL)?;
        let (mut chunks, mut whole) = (body.into_data_stream(), BytesMut::new());
        let reading = async {
            while let Some(chunk) = timeout(self.stall, chunks.try_next()).await.map_err(slow)?.map_err(broken)? {
                if whole.len() + chunk.len() > largest {
                    return Err(too_large());
                }
                charge.add(chunk.len() * COPIES)?;
                whole.extend_from_slice(&chunk);
            }
            Ok(())
        };
        timeout(SLOWEST_REQUEST, reading).await.map_err(slow)?.map(|()| (whole.freeze(), charge))
    }

    /// Undoes a request's compression, by a function that stops just past the size that it is given.
    pub async fn inflate(
        &self,
        inflate: impl Fn(usize) -> Result<Vec<u8>, Status> + Send + 'static,
        largest: usize,
        charge: &mut Charge,
    ) -> Result<Bytes, Status> {
        let mut plain = inflate(LARGE)?;
        if plain.len() > LARGE {
            plain = self.transcodings.run("", move || inflate(largest)).await?;
        }
        if plain.len() > largest {
            return Err(too_large());
        }
        charge.add(plain.len() * COPIES).map(|()| plain.into())
    }

    /// Makes a message of a body, which is also before its token is known to be good.
    pub async fn transcode(
        &self,
        client: &str,
        body: Bytes,
        encode: impl FnOnce(&[u8]) -> Result<Vec<u8>, Status> + Send + 'static,
    ) -> Result<Vec<u8>, Status> {
        let (size, mut charge) = (body.len(), self.memory.open(client, Growth::Bounded));
        let work = move || charge.add(sizes::of_json(&body)).and_then(|()| encode(&body));
        match size {
            ..=SMALL => work(),
            _ if size <= LARGE => blocking(work).await,
            _ => self.transcodings.run("", work).await,
        }
    }

    /// For a call whose token is being checked. Its campaign is not known yet.
    pub async fn unchecked(&self) -> Result<Permit, Status> {
        self.tokens.take("").await
    }

    /// Streams that stay open are counted apart, so that a large audience keeps nobody from playing.
    /// So are a game master's calls, so that no player can keep one from revoking a token, and so are visitors'.
    /// A player may have few requests of a large `size`, since a service decodes one before it queues it.
    pub async fn checked(&self, method: &Method, caller: &Caller, size: usize) -> Result<Vec<Permit>, Status> {
        let campaign = caller.0.campaign.as_ref().map_or("", |campaign| &campaign.id);
        Ok(match caller.0.role() {
            _ if method.stays_open() => vec![self.streams.take(campaign).await?],
            Role::Unspecified => {
                vec![self.seats.take(&caller.0.holder).await?, self.calls.take(&format!("{campaign}/visitors")).await?]
            }
            Role::GameMaster => vec![self.calls.take(&format!("{campaign}/masters")).await?],
            _ => {
                let seats = if size > LARGE { &self.large } else { &self.seats };
                vec![seats.take(&caller.0.holder).await?, self.calls.take(campaign).await?]
            }
        })
    }
}

pub fn too_large() -> Status {
    Failure::TooLarge.because("A request may have 4 MiB at most. Send a larger file with Upload.")
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, StreamExt, poll, stream};
    use tonic::Code;

    use super::*;

    #[tokio::test]
    async fn unfinished_bodies_fill_only_their_own_clients_share() {
        // A client has a quarter of it.
        let limits = Limits::new(Quotas::DEFAULT, Memory::of(4 * (2 * CALL + COPIES * LARGE)));
        let receive = async |client| limits.receive(client, vec![0; 1].into(), LARGE).await.map(|(body, _)| body.len());
        let endless = stream::iter([Ok::<_, Status>(vec![0; LARGE])]).chain(stream::pending());
        let mut stalled = limits.receive("a", Body::from_stream(endless), LARGE).boxed();
        assert!(poll!(&mut stalled).is_pending());
        assert_eq!(receive("a").await.unwrap_err().code(), Code::ResourceExhausted);
        assert_eq!(receive("b").await.unwrap(), 1);
        drop(stalled);
        assert_eq!(receive("a").await.unwrap(), 1);
    }
}
