//! A call in gRPC: one framed message in, and framed messages and a status out.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use http::request::Parts;
use http_body::Frame;
use http_body_util::StreamBody;
use tonic::Status;

use crate::compression::SUPPORTED;
use crate::intake::{Codec, Form};
use crate::proxy::Proxy;

pub const FORM: Form =
    Form { codec: Codec::Binary, is_framed: true, encoding: "grpc-encoding", accepted: "grpc-accept-encoding" };

pub async fn answer(proxy: Arc<Proxy>, head: &Parts, body: Body) -> Result<Response, Status> {
    let encoding = FORM.accepted_by(head);
    let messages = FORM.call(proxy, head, body).await?.frames(encoding);
    let frames = futures::stream::unfold(Some(messages), async |messages| {
        let mut messages = messages?;
        Some(match messages.try_next().await {
            Ok(Some(message)) => (Frame::data(message), Some(messages)),
            Ok(None) => (trailers(&Status::ok("")), None),
            Err(error) => (trailers(&error), None),
        })
    });
    let body = Body::new(StreamBody::new(frames.fuse().map(Ok::<_, Infallible>)));
    let encoding = encoding.map(|encoding| [(FORM.encoding, encoding.name())]);
    Ok(([(CONTENT_TYPE, "application/grpc")], [(FORM.accepted, SUPPORTED)], encoding, body).into_response())
}

pub fn failure(error: Status) -> Response {
    ([(FORM.accepted, SUPPORTED)], error.into_http::<Body>()).into_response()
}

fn trailers(status: &Status) -> Frame<Bytes> {
    let mut trailers = HeaderMap::new();
    // This cannot fail, since the message and the details are written in ASCII encodings.
    _ = status.add_header(&mut trailers);
    Frame::trailers(trailers)
}
