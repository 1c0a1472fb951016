//! A service's answer on its way to a client, who may be slow to take it.

use std::time::Duration;

use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_chassis::grpc::Pieces;
use futures::{StreamExt, TryStreamExt, future, stream};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tonic::Status;

/// An answer of this size costs no more to leave with the connection than its call does.
const SHORT: usize = 16 << 10;

pub enum Answer {
    Short(Bytes),
    Long(Pieces<Bytes>),
}

impl Answer {
    /// Waits for all of it, so that if its sender dies another can still be asked.
    pub async fn whole(pieces: Pieces<Bytes>) -> Result<Self, Status> {
        let pieces: Vec<_> = pieces.try_collect().await?;
        Ok(match &pieces[..] {
            [only] if only.len() <= SHORT => Self::Short(only.clone()),
            _ => Self::Long(stream::iter(pieces).map(Ok).boxed()),
        })
    }

    /// Keeps what the call has `held` until the client has taken the answer, or has stalled.
    ///
    /// That needs a task, since nothing polls the stream of a client who has stopped reading.
    pub fn deliver(self, held: impl Send + 'static, stall: Duration) -> Pieces<Bytes> {
        let pieces = match self {
            Self::Short(message) => return stream::iter([Ok(message)]).boxed(),
            Self::Long(pieces) => pieces,
        };
        let (sender, mut receiver) = mpsc::channel(1);
        let feeding = tokio::spawn(async move {
            let _held = held;
            tokio::select! {
                fed = feed(pieces, &sender, stall) => fed,
                () = sender.closed() => Ok(()),
            }
        });
        let ending = stream::once(feeding).filter_map(|fed| {
            future::ready(fed.unwrap_or_else(|error| Err(Failure::Internal.because(error))).err().map(Err))
        });
        stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok).chain(ending).boxed()
    }
}

async fn feed(mut pieces: Pieces<Bytes>, client: &mpsc::Sender<Bytes>, stall: Duration) -> Result<(), Status> {
    let stalled = |_| {
        Failure::Unavailable.because(format_args!("An answer may be left unread for {stall:?} at most. Ask again."))
    };
    while let Ok(room) = timeout(stall, client.reserve()).await.map_err(stalled)? {
        let Some(piece) = pieces.try_next().await? else { break };
        room.send(piece);
    }
    Ok(())
}
