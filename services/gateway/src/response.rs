//! A service's answer on its way to a client, who may be slow to take it.

use std::time::Duration;

use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_chassis::grpc::Pieces;
use daymarch_chassis::{Growth, Memory};
use futures::{StreamExt, TryStreamExt, future, stream};
use http::header::{CONTENT_ENCODING, CONTENT_TYPE, VARY};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tonic::Status;

use crate::compression::{Encoding, compressed};
use crate::framing::{COMPRESSED, PLAIN, framed};

/// An answer of this size costs no more to leave with the connection than its call does.
const SHORT: usize = 16 << 10;

pub enum Payload {
    Short(Bytes),
    Long(Pieces<Bytes>),
}

/// The encoded messages that answer a call.
pub struct Reply {
    pub messages: Pieces<Bytes>,
    pub recipient: Recipient,
}

impl Reply {
    /// Each message in a frame, and compressed by itself.
    pub fn frames(self, accepted: Option<Encoding>) -> Pieces<Bytes> {
        let Self { messages, recipient } = self;
        let frames =
            messages.and_then(move |message| compressed(message, accepted)).map_ok(move |(message, encoding)| {
                recipient.count(framed(if encoding.is_some() { COMPRESSED } else { PLAIN }, &message))
            });
        frames.boxed()
    }
}

/// A response that is all there, compressed as one.
pub async fn whole_body(
    kind: &'static str,
    body: Bytes,
    accepted: Option<Encoding>,
    recipient: Option<&Recipient>,
) -> Result<Response, Status> {
    let (mut body, encoding) = compressed(body, accepted).await?;
    if let Some(recipient) = recipient {
        body = recipient.count(body);
    }
    let encoding = encoding.map(|encoding| [(CONTENT_ENCODING, encoding.name())]);
    Ok(([(CONTENT_TYPE, kind), (VARY, "accept-encoding")], encoding, body).into_response())
}

/// The client whose memory an answer counts as.
#[derive(Clone)]
pub struct Recipient {
    pub memory: Memory,
    pub holder: String,
    /// How many times its size an answer takes, in the form that the client wants.
    pub expansion: usize,
}

impl Recipient {
    /// For what is handed to the connection, which holds it until the client has read it.
    pub fn count(&self, bytes: Bytes) -> Bytes {
        self.memory.count(&self.holder, bytes)
    }
}

impl Payload {
    /// Takes all of it, or `most` bytes, so that its sender need not hold it for a slow client. An error is given
    /// apart, so that if the sender has died another can still be asked.
    pub async fn buffer(mut pieces: Pieces<Bytes>, most: usize, recipient: &Recipient) -> (Self, Option<Status>) {
        let mut charge = recipient.memory.open(&recipient.holder, Growth::WithWorld);
        let (mut held, mut size) = (Vec::new(), 0);
        let (rest, error) = loop {
            let next = pieces
                .next()
                .await
                .map(|piece| piece.and_then(|piece| charge.add(piece.len() * recipient.expansion).map(|()| piece)));
            match next {
                None => break (stream::empty().boxed(), None),
                Some(Err(error)) => break (stream::iter([Err(error.clone())]).boxed(), Some(error)),
                Some(Ok(piece)) => {
                    size += piece.len();
                    held.push(piece);
                    if size > most {
                        break (pieces, None);
                    }
                }
            }
        };
        let answer = match &held[..] {
            [only] if size <= SHORT.min(most) && error.is_none() => Self::Short(only.clone()),
            _ => Self::Long(stream::iter(held).map(Ok).chain(rest).inspect(move |_| _ = &charge).boxed()),
        };
        (answer, error)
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
    async fn a_failure_within_the_buffered_bytes_is_the_calls_and_a_later_one_the_streams() {
        let pieces = || stream::iter([Ok("ab".into()), Ok("cd".into()), Err(Status::unavailable("gone"))]).boxed();
        let recipient = Recipient { memory: Memory::of(1 << 20), holder: String::new(), expansion: 1 };
        assert!(Payload::buffer(pieces(), 4, &recipient).await.1.is_some());
        let (Payload::Long(passed), None) = Payload::buffer(pieces(), 1, &recipient).await else {
            panic!("it was not passed on")
        };
        let passed: Vec<_> = passed.map(Result::ok).collect().await;
        assert_eq!(passed, [Some("ab".into()), Some("cd".into()), None]);
    }
}
