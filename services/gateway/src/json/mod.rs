//! A call in protobuf JSON. All that it knows of a method comes from the descriptors.

mod errors;
mod requests;
mod responses;

use std::convert::Infallible;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use daymarch_api::Failure;
use daymarch_chassis::blocking;
use futures::{StreamExt, TryStreamExt};
use http::header::{ALLOW, CONTENT_TYPE};
use http::{HeaderName, Method, StatusCode};
use prost_reflect::MessageDescriptor;
use tonic::Status;

pub use self::errors::failure;
use self::responses::Merged;
use crate::framing::LARGEST_MESSAGE;
use crate::headers::Headers;
use crate::limits::too_large;
use crate::proxy::Proxy;
use crate::response::Reply;

const JSON: (HeaderName, &str) = (CONTENT_TYPE, "application/json");
/// Leaves room for the largest message in base64.
const LARGEST_BODY: usize = LARGEST_MESSAGE * 3 / 2;

/// The memory that an answer takes on its way to being JSON, against its encoding.
const AS_TEXT: usize = 7;

pub async fn answer(proxy: Proxy, request: Request) -> Response {
    if request.method() != Method::POST {
        let error = Failure::BadRequest.because("Call a method with POST, and its request as JSON in the body.");
        return (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "POST")], failure(&error, None)).into_response();
    }
    let (stays_open, kind) = (proxy.method.stays_open(), proxy.descriptor.output());
    let response = match call(proxy, request).await {
        Ok(reply) if stays_open => Ok(line_by_line(kind, reply)),
        Ok(reply) => as_one_object(kind, reply).await,
        Err(error) => Err(error),
    };
    response.unwrap_or_else(|error| failure(&error, None))
}

async fn call(proxy: Proxy, request: Request) -> Result<Reply, Status> {
    let (head, body) = request.into_parts();
    let headers = Headers::read(&head);
    let (client, kind) = (headers.client(&proxy.limits.rates), proxy.descriptor.input());
    let (body, _charge) = proxy.limits.receive(&client, body, LARGEST_BODY).await?;
    if head.uri.query().is_some() {
        return Err(Failure::BadRequest
            .because("A call has no query string: its fields go in the body, and its token in `authorization`."));
    }
    let call = headers.admit(&proxy.limits.rates)?;
    let message = proxy.limits.transcode(&client, body, |body| requests::encode(kind, body)).await?;
    if message.len() > LARGEST_MESSAGE {
        return Err(too_large());
    }
    proxy.call(call, message.into(), AS_TEXT).await
}

/// Nothing is sent before the last piece has come, since only then is the HTTP status known.
async fn as_one_object(kind: MessageDescriptor, reply: Reply) -> Result<Response, Status> {
    let Reply { messages: mut pieces, recipient } = reply;
    let mut whole = None;
    loop {
        match pieces.try_next().await {
            Ok(Some(piece)) => {
                let so_far = whole.unwrap_or_else(|| Merged::new(kind.clone()));
                whole = Some(blocking(move || so_far.with(piece)).await?);
            }
            Ok(None) => {
                let text = whole.unwrap_or_else(|| Merged::new(kind)).into_text()? + "\n";
                return Ok(([JSON], recipient.count(text.into())).into_response());
            }
            Err(error) => return Ok(failure(&error, whole.map(Merged::into_text).transpose()?)),
        }
    }
}

/// An error is the last line.
fn line_by_line(kind: MessageDescriptor, Reply { messages, recipient }: Reply) -> Response {
    let texts = messages.and_then(move |message| {
        let whole = Merged::new(kind.clone());
        blocking(move || whole.with(message)?.into_text())
    });
    let lines = futures::stream::unfold(Some(texts.boxed()), async |texts| {
        let mut texts = texts?;
        Some(match texts.next().await? {
            Ok(text) => (text, Some(texts)),
            Err(error) => (errors::text(&error, None), None),
        })
    });
    let body =
        Body::from_stream(lines.fuse().map(move |line| Ok::<_, Infallible>(recipient.count((line + "\n").into()))));
    ([(CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}
