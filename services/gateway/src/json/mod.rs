//! A call in plain JSON: one object in, and one out, or one to a line.

mod errors;

use std::convert::Infallible;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use daymarch_chassis::blocking;
use futures::{StreamExt, TryStreamExt};
use http::header::{ACCEPT, CONTENT_TYPE};
use http::request::Parts;
use prost_reflect::MessageDescriptor;
use tonic::Status;

pub use self::errors::{failure, http_status_of};
use crate::compression::Encoding;
use crate::intake::{Codec, Form};
use crate::proxy::Proxy;
use crate::response::{Reply, whole_body};
use crate::transcoding::{Merged, each};

const FORM: Form = Form::whole_body(Codec::Json);
pub const JSON: &str = "application/json";
pub const LINES: &str = "application/x-ndjson";

pub async fn answer(proxy: Proxy, head: &Parts, body: Body) -> Result<Response, Status> {
    let wants_lines = head.headers.get(ACCEPT).is_some_and(|accepted| accepted == LINES);
    let (in_lines, kind) = (wants_lines || proxy.method.stays_open(), proxy.descriptor.output());
    let reply = FORM.call(proxy, head, body).await?;
    if in_lines { Ok(line_by_line(kind, reply)) } else { as_one_object(kind, reply, FORM.accepted_by(head)).await }
}

/// Nothing is sent before the last piece has come, since only then is the HTTP status known.
async fn as_one_object(kind: MessageDescriptor, reply: Reply, encoding: Option<Encoding>) -> Result<Response, Status> {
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
                return whole_body(JSON, text.into(), encoding, Some(&recipient)).await;
            }
            Err(error) => return Ok(failure(&error, whole.map(Merged::into_text).transpose()?)),
        }
    }
}

/// An error is the last line. Nothing is compressed, since many clients would then hold lines back.
fn line_by_line(kind: MessageDescriptor, Reply { messages, recipient }: Reply) -> Response {
    let lines = futures::stream::unfold(Some(each(kind, messages)), async |texts| {
        let mut texts = texts?;
        Some(match texts.next().await? {
            Ok(text) => (text, Some(texts)),
            Err(error) => (errors::text(&error, None), None),
        })
    });
    let body =
        Body::from_stream(lines.fuse().map(move |line| Ok::<_, Infallible>(recipient.count((line + "\n").into()))));
    ([(CONTENT_TYPE, LINES)], body).into_response()
}
