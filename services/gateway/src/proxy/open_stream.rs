//! A stream that stays open, for as long as its token is good and its campaign stays where it is.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use daymarch_api::internal::AuthorizeRequest;
use daymarch_api::{Failure, moved};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::Pieces;
use futures::{StreamExt, TryStreamExt, stream};
use tokio::time::Instant;
use tonic::Status;

use super::Proxy;

/// How long it may be silent before its token is checked again.
const RECHECK: Duration = Duration::from_secs(1);
/// How long before it has an empty message. Proxies cut a quiet stream, and a client cannot tell one from a dead one.
const HEARTBEAT: Duration = Duration::from_secs(15);

pub struct OpenStream {
    pub proxy: Arc<Proxy>,
    pub claim: AuthorizeRequest,
    /// Who opened it.
    pub first: Caller,
    pub messages: Pieces<Bytes>,
}

impl OpenStream {
    /// Checks the token again after each message has come and before it goes on, so nothing that
    /// happens once a token has been revoked can reach its holder.
    pub fn while_admitted(self) -> Pieces<Bytes> {
        stream::try_unfold(self, async |mut stream| {
            let tasks = stream.proxy.tasks.clone();
            Ok(tasks.unless_stopping(stream.next()).await?.map(|message| (message, stream)))
        })
        .boxed()
    }

    /// All streams keep the same beat, so that they share one check.
    fn next_recheck(&self) -> Instant {
        let beats = self.proxy.started.elapsed().div_duration_f64(RECHECK) as u32;
        self.proxy.started + RECHECK * (beats + 1)
    }

    async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        let quiet_since = Instant::now();
        loop {
            let arrived = tokio::time::timeout_at(self.next_recheck(), self.messages.try_next()).await;
            let caller = self.proxy.admit(&self.claim).await?;
            if caller.campaign()?.id != self.first.campaign()?.id {
                return Err(Failure::UnknownCampaign.because("The campaign was deleted, and another has its name."));
            }
            if caller.campaign()?.epoch != self.first.campaign()?.epoch {
                return Err(moved());
            }
            match arrived {
                Ok(message) => return message,
                Err(_) if quiet_since.elapsed() >= HEARTBEAT => return Ok(Some(Bytes::new())),
                Err(_) => {}
            }
        }
    }
}
