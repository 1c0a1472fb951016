//! How many calls may be in flight. One more is refused at once, and none waits here.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use bytes::{Bytes, BytesMut};
use daymarch_api::Failure;
use daymarch_api::v1::Role;
use daymarch_chassis::{Caller, Quotas, Service, Share, Slot, Slots, blocking};
use futures::TryStreamExt;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tonic::Status;

use crate::policy::Method;
use crate::rates::Rates;

/// The bytes of all the requests that are still arriving, besides the first few of each.
const ARRIVING: usize = 512 << 20;
const UNCOUNTED: usize = 64 << 10;
const SLOWEST_REQUEST: Duration = Duration::from_secs(300);
/// Large requests in JSON, each of which takes many times its size to read.
const TRANSLATIONS: Share = Share { running: 2, admitted: 64 };

#[derive(Clone)]
pub struct Limits {
    pub rates: Rates,
    pub stall: Duration,
    arriving: Arc<Semaphore>,
    translations: Slots,
    tokens: Slots,
    calls: Slots,
    seats: Slots,
    large: Slots,
    streams: Slots,
}

impl Limits {
    pub fn new(quotas: Quotas) -> Self {
        let slots = |name, most| Slots::new(Service::Gateway, name, Share::at_once(most));
        Self {
            rates: Rates::new(quotas),
            stall: quotas.stall,
            arriving: Arc::new(Semaphore::new(ARRIVING)),
            translations: Slots::new(Service::Gateway, "translations", TRANSLATIONS),
            tokens: slots("tokens", 16_384),
            calls: slots("calls", 2048),
            seats: Slots::apart(Service::Gateway, "requests", 256),
            large: Slots::apart(Service::Gateway, "large requests", 8),
            streams: slots("streams", quotas.streams),
        }
    }

    /// Reads a request's body, which comes before its token is known to be good.
    pub async fn receive(&self, body: Body, largest: usize) -> Result<Bytes, Status> {
        let broken = |_| {
            Failure::BadRequest.because("The request's body is cut short, or is not in the encoding that it names.")
        };
        let slow = |_| {
            let stall = self.stall;
            let why = format_args!("A request may pause for {stall:?}, and take {SLOWEST_REQUEST:?} in all, at most.");
            Failure::BadRequest.because(why)
        };
        let busy = |_| {
            let most = ARRIVING >> 20;
            Failure::Overloaded
                .because(format_args!("The server receives {most} MiB at once at most. Try again shortly."))
        };
        let (mut chunks, mut whole, mut room) = (body.into_data_stream(), BytesMut::new(), Vec::new());
        let reading = async {
            while let Some(chunk) = timeout(self.stall, chunks.try_next()).await.map_err(slow)?.map_err(broken)? {
                match whole.len() + chunk.len() {
                    size if size > largest => return Err(too_large()),
                    size if size > UNCOUNTED => {
                        room.push(self.arriving.try_acquire_many(chunk.len() as u32).map_err(busy)?);
                    }
                    _ => {}
                }
                whole.extend_from_slice(&chunk);
            }
            Ok(())
        };
        timeout(SLOWEST_REQUEST, reading).await.map_err(slow)?.map(|()| whole.freeze())
    }

    /// Makes a message of a body, which is also before its token is known to be good.
    pub async fn translate(
        &self,
        body: Bytes,
        encode: impl FnOnce(&[u8]) -> Result<Vec<u8>, Status> + Send + 'static,
    ) -> Result<Vec<u8>, Status> {
        let (is_large, work) = (body.len() > UNCOUNTED, move || encode(&body));
        if is_large { self.translations.run("", work).await } else { blocking(work).await }
    }

    /// For a call whose token is being checked. Its campaign is not known yet.
    pub async fn unchecked(&self) -> Result<Slot, Status> {
        self.tokens.take("").await
    }

    /// Streams that stay open are counted apart, so that a large audience keeps nobody from playing.
    /// So are a game master's calls, so that no player can keep one from revoking a token.
    /// A player may have few requests of a large `size`, since a service decodes one before it queues it.
    pub async fn checked(&self, method: &Method, caller: &Caller, size: usize) -> Result<Vec<Slot>, Status> {
        let campaign = caller.0.campaign.as_ref().map_or("", |campaign| &campaign.id);
        Ok(match caller.0.role() {
            _ if method.stays_open() => vec![self.streams.take(campaign).await?],
            Role::GameMaster => vec![self.calls.take(&format!("{campaign}/masters")).await?],
            _ => {
                let seats = if size > UNCOUNTED { &self.large } else { &self.seats };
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
    async fn unfinished_bodies_fill_only_so_much_and_keep_out_no_small_one() {
        let limits = Limits { arriving: Arc::new(Semaphore::new(3 * UNCOUNTED)), ..Limits::new(Quotas::DEFAULT) };
        let receive = async |size| limits.receive(vec![0; size].into(), usize::MAX).await.map(|body| body.len());
        let endless = stream::iter([Ok::<_, Status>(vec![0; 3 * UNCOUNTED])]).chain(stream::pending());
        let mut stalled = limits.receive(Body::from_stream(endless), usize::MAX).boxed();
        assert!(poll!(&mut stalled).is_pending());

        assert_eq!(receive(UNCOUNTED + 1).await.unwrap_err().code(), Code::ResourceExhausted);
        assert_eq!(receive(UNCOUNTED).await.unwrap(), UNCOUNTED);
        drop(stalled);
        assert_eq!(receive(UNCOUNTED + 1).await.unwrap(), UNCOUNTED + 1);
    }
}
