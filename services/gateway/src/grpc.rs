//! A call in gRPC: one framed message in, and framed messages and a status out.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use daymarch_api::Failure;
use futures::{StreamExt, TryStreamExt};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use http_body::Frame;
use http_body_util::StreamBody;
use tonic::Status;

use crate::answers::Reply;
use crate::envelope::{Envelope, sender};
use crate::proxy::Proxy;

/// gRPC's usual limit on a message.
pub const LARGEST_MESSAGE: usize = 4 << 20;
/// A flag for compression, and the message's length.
const PREFIX: usize = 5;

pub fn is_spoken_in(request: &Request) -> bool {
    request.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"))
}

pub async fn answer(proxy: Proxy, request: Request) -> Response {
    match call(proxy, request).await {
        Ok(reply) => ([(CONTENT_TYPE, "application/grpc")], body(reply)).into_response(),
        Err(error) => error.into_http(),
    }
}

async fn call(proxy: Proxy, request: Request) -> Result<Reply, Status> {
    let (head, body) = request.into_parts();
    let (body, _charge) =
        proxy.limits.receive(&sender(&head, &proxy.limits.rates), body, PREFIX + LARGEST_MESSAGE).await?;
    let envelope = Envelope::open(&head, &proxy.limits.rates)?;
    proxy.call(envelope, unframed(&body)?, 1).await
}

pub fn framed(message: &[u8]) -> Bytes {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat().into()
}

fn unframed(body: &Bytes) -> Result<Bytes, Status> {
    match body.split_first_chunk::<PREFIX>() {
        Some(([0, length @ ..], message)) if u32::from_be_bytes(*length) as usize == message.len() => {
            Ok(body.slice(PREFIX..))
        }
        _ => Err(Failure::BadRequest.because("The request must be one uncompressed gRPC message.")),
    }
}

fn body(Reply { messages, recipient }: Reply) -> Body {
    let messages = messages.map_ok(move |message| recipient.count(framed(&message))).boxed();
    let frames = futures::stream::unfold(Some(messages), async |messages| {
        let mut messages = messages?;
        Some(match messages.try_next().await {
            Ok(Some(message)) => (Frame::data(message), Some(messages)),
            Ok(None) => (trailers(&Status::ok("")), None),
            Err(error) => (trailers(&error), None),
        })
    });
    Body::new(StreamBody::new(frames.fuse().map(Ok::<_, Infallible>)))
}

fn trailers(status: &Status) -> Frame<Bytes> {
    let mut trailers = HeaderMap::new();
    // This cannot fail, since the message and the details are written in ASCII encodings.
    _ = status.add_header(&mut trailers);
    Frame::trailers(trailers)
}
