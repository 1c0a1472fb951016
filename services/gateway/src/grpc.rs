//! A call in gRPC: one framed message in, and framed messages and a status out.

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use http_body::Frame;
use http_body_util::StreamBody;
use tonic::Status;

use crate::framing::{LARGEST_MESSAGE, PREFIX, framed, unframed};
use crate::headers::Headers;
use crate::proxy::Proxy;
use crate::response::Reply;

pub fn is_grpc(request: &Request) -> bool {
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
    let (headers, limits) = (Headers::read(&head), &proxy.limits);
    let (body, _charge) = limits.receive(&headers.client(&limits.rates), body, PREFIX + LARGEST_MESSAGE).await?;
    let call = headers.admit(&limits.rates)?;
    proxy.call(call, unframed(&body)?, 1).await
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
