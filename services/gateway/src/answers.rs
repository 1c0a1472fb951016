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
    /// Waits for all of it, or for `most` bytes, so that if its sender dies another can still be asked.
    pub async fn awaited(mut pieces: Pieces<Bytes>, most: usize) -> Result<Self, Status> {
        let (mut held, mut size) = (Vec::new(), 0);
        while let Some(piece) = pieces.try_next().await? {
            size += piece.len();
            held.push(piece);
            if size > most {
                return Ok(Self::Long(stream::iter(held).map(Ok).chain(pieces).boxed()));
            }
        }
        Ok(match &held[..] {
            [only] if only.len() <= SHORT => Self::Short(only.clone()),
            _ => Self::Long(stream::iter(held).map(Ok).boxed()),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_failure_within_the_awaited_bytes_is_the_calls_and_a_later_one_the_streams() {
        let pieces = || stream::iter([Ok("ab".into()), Ok("cd".into()), Err(Status::unavailable("gone"))]).boxed();
        assert!(Answer::awaited(pieces(), 4).await.is_err());
        let Ok(Answer::Long(passed)) = Answer::awaited(pieces(), 1).await else { panic!("it was not passed on") };
        let passed: Vec<_> = passed.map(Result::ok).collect().await;
        assert_eq!(passed, [Some("ab".into()), Some("cd".into()), None]);
    }
}
