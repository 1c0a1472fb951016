//! A call in plain JSON: one object in, and one out, or one to a line.

mod errors;

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, TryStreamExt};
use http::header::{ACCEPT, CONTENT_TYPE};
use http::request::Parts;
use tonic::Status;

pub use self::errors::{failure, http_status_of};
use crate::compression::Encoding;
use crate::intake::{Codec, Form};
use crate::proxy::Proxy;
use crate::response::{Reply, whole_body};
use crate::transcoding::{JsonWriter, each, merged};

const FORM: Form = Form::whole_body(Codec::Json);
pub const JSON: &str = "application/json";
pub const LINES: &str = "application/x-ndjson";

pub async fn answer(proxy: Arc<Proxy>, head: &Parts, body: Body) -> Result<Response, Status> {
    let wants_lines = head.headers.get(ACCEPT).is_some_and(|accepted| accepted == LINES);
    let (in_lines, writer) = (wants_lines || proxy.method.stays_open(), proxy.output.clone());
    let reply = FORM.call(proxy, head, body).await?;
    if in_lines { Ok(line_by_line(writer, reply)) } else { as_one_object(writer, reply, FORM.accepted_by(head)).await }
}

/// Nothing is sent before the last piece has come, since only then is the HTTP status known.
async fn as_one_object(writer: JsonWriter, reply: Reply, encoding: Option<Encoding>) -> Result<Response, Status> {
    let (Reply { mut messages, recipient }, mut pieces) = (reply, Vec::new());
    loop {
        match messages.try_next().await {
            Ok(Some(piece)) => pieces.push(piece),
            Ok(None) => break,
            Err(error) if pieces.is_empty() => return Err(error),
            Err(error) => return Ok(failure(&error, Some(merged(writer, pieces).await?))),
        }
    }
    let text = merged(writer, pieces).await? + "\n";
    whole_body(JSON, text.into(), encoding, Some(&recipient)).await
}

/// An error is the last line. Nothing is compressed, since many clients would then hold lines back.
fn line_by_line(writer: JsonWriter, Reply { messages, recipient }: Reply) -> Response {
    let lines = futures::stream::unfold(Some(each(writer, messages)), async |texts| {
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
