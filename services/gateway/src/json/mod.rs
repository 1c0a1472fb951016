//! A call in protobuf JSON. All that it knows of a method comes from the descriptors.

mod errors;
mod requests;
mod responses;

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_chassis::blocking;
use daymarch_chassis::grpc::Pieces;
use futures::{StreamExt, TryStreamExt};
use http::header::{ALLOW, CONTENT_TYPE};
use http::{Method, StatusCode};
use prost_reflect::{MessageDescriptor, MethodDescriptor};
use tonic::Status;

pub use self::errors::failure;
use self::responses::Whole;
use crate::envelope::Envelope;
use crate::grpc::LARGEST_MESSAGE;
use crate::limits::too_large;
use crate::proxy::Proxy;

/// Leaves room for the largest message in base64.
const LARGEST_BODY: usize = LARGEST_MESSAGE * 3 / 2;

pub async fn answer(proxy: Proxy, descriptor: MethodDescriptor, request: Request) -> Response {
    if request.method() != Method::POST {
        let error = Failure::BadRequest.because("Call a method with POST, and its request as JSON in the body.");
        return (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "POST")], failure(&error, None)).into_response();
    }
    let stays_open = proxy.method.stays_open();
    let response = match call(proxy, descriptor.input(), request).await {
        Ok(messages) if stays_open => Ok(line_by_line(descriptor.output(), messages)),
        Ok(pieces) => as_a_whole(descriptor.output(), pieces).await,
        Err(error) => Err(error),
    };
    response.unwrap_or_else(|error| failure(&error, None))
}

async fn call(proxy: Proxy, kind: MessageDescriptor, request: Request) -> Result<Pieces<Bytes>, Status> {
    let (head, body) = request.into_parts();
    let body = proxy.limits.receive(body, LARGEST_BODY).await?;
    if head.uri.query().is_some() {
        return Err(Failure::BadRequest
            .because("A call has no query string: its fields go in the body, and its token in `authorization`."));
    }
    let envelope = Envelope::open(&head, &proxy.limits.rates)?;
    let message = proxy.limits.translate(body, |body| requests::encode(kind, body)).await?;
    if message.len() > LARGEST_MESSAGE {
        return Err(too_large());
    }
    proxy.call(envelope, message.into()).await
}

/// Nothing is sent before the last piece has come, since only then is the HTTP status known.
async fn as_a_whole(kind: MessageDescriptor, mut pieces: Pieces<Bytes>) -> Result<Response, Status> {
    let mut whole = None;
    loop {
        match pieces.try_next().await {
            Ok(Some(piece)) => {
                let so_far = whole.unwrap_or_else(|| Whole::new(kind.clone()));
                whole = Some(blocking(move || so_far.with(piece)).await?);
            }
            Ok(None) => return Ok(document(whole.unwrap_or_else(|| Whole::new(kind)).into_text()?)),
            Err(error) => return Ok(failure(&error, whole.map(Whole::into_text).transpose()?)),
        }
    }
}

fn document(text: String) -> Response {
    ([(CONTENT_TYPE, "application/json")], text + "\n").into_response()
}

/// An error is the last line.
fn line_by_line(kind: MessageDescriptor, messages: Pieces<Bytes>) -> Response {
    let texts = messages.and_then(move |message| {
        let whole = Whole::new(kind.clone());
        blocking(move || whole.with(message)?.into_text())
    });
    let lines = futures::stream::unfold(Some(texts.boxed()), async |texts| {
        let mut texts = texts?;
        Some(match texts.next().await? {
            Ok(text) => (text, Some(texts)),
            Err(error) => (errors::text(&error, None), None),
        })
    });
    let body = Body::from_stream(lines.fuse().map(|line| Ok::<_, Infallible>(line + "\n")));
    ([(CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}
