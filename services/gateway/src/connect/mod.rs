//! A call in the Connect protocol: <https://connectrpc.com/docs/protocol>.
//!
//! A method that answers with one message has it as the body. One that answers with a stream has framed messages, and
//! then a last frame that says how the call has ended.

mod errors;
mod standard;

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_chassis::grpc::Pieces;
use futures::{StreamExt, TryStreamExt, stream};
use http::header::CONTENT_TYPE;
use http::request::Parts;
use http::{HeaderMap, StatusCode};
use serde_json::json;
use tonic::Status;

pub use self::standard::serve_standard_services;
use crate::compression::{Encoding, SUPPORTED};
use crate::framing::framed;
use crate::intake::{Codec, Form};
use crate::proxy::Proxy;
use crate::response::whole_body;
use crate::transcoding;

/// The flag of a stream's last frame.
const END: u8 = 2;

/// A content type, with how it carries messages.
type Kind = (&'static str, Form);

const KINDS: [Kind; 4] = [
    ("application/proto", Form::whole_body(Codec::Binary)),
    ("application/json", Form::whole_body(Codec::Json)),
    ("application/connect+proto", streamed(Codec::Binary)),
    ("application/connect+json", streamed(Codec::Json)),
];

const fn streamed(codec: Codec) -> Form {
    Form { codec, is_framed: true, encoding: "connect-content-encoding", accepted: "connect-accept-encoding" }
}

/// A call that says it is in this protocol, and its content type if that is one of the protocol's.
#[derive(Clone, Copy)]
pub struct Connect(Option<Kind>);

impl Connect {
    /// Only the protocol's own header sets its JSON apart from the gateway's.
    pub fn of(headers: &HeaderMap) -> Option<Self> {
        let given = headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        let given = given.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let says_so = headers.get("connect-protocol-version").is_some_and(|version| version == "1");
        let is_connect = says_so || given == "application/proto" || given.starts_with("application/connect+");
        is_connect.then(|| Self(KINDS.into_iter().find(|(name, _)| *name == given)))
    }

    pub async fn answer(self, proxy: Arc<Proxy>, head: &Parts, body: Body) -> Result<Response, Status> {
        let (streams, output) = (proxy.descriptor.is_server_streaming(), proxy.output.clone());
        let Some(kind @ (name, form)) = self.0.filter(|(_, form)| form.is_framed == streams) else {
            return Ok(unsupported(|form| form.is_framed == streams));
        };
        let (encoding, mut reply) = (form.accepted_by(head), form.call(proxy, head, body).await?);
        if form.codec == Codec::Json {
            reply.messages = transcoding::each(output, reply.messages).map_ok(Bytes::from).boxed();
        }
        if streams {
            return Ok(stream_of(kind, encoding, reply.frames(encoding)));
        }
        let message = only(reply.messages).await?;
        whole_body(name, message, encoding, Some(&reply.recipient)).await
    }

    pub fn failure(self, error: Status) -> Response {
        let mut response = match self.0 {
            Some(kind @ (_, form)) if form.is_framed => {
                stream_of(kind, None, stream::iter([Err(error.clone())]).boxed())
            }
            _ => errors::response(&error),
        };
        // This is where tonic keeps an error, and where refusals are counted.
        response.extensions_mut().insert(error);
        response
    }
}

/// The message of a call that has one, once the call has ended well.
async fn only(messages: Pieces<Bytes>) -> Result<Bytes, Status> {
    Ok(messages.try_collect::<Vec<_>>().await?.pop().unwrap_or_default())
}

fn stream_of((name, form): Kind, encoding: Option<Encoding>, frames: Pieces<Bytes>) -> Response {
    let end = |outcome: serde_json::Value| (framed(END, outcome.to_string().as_bytes()), None);
    let frames = stream::unfold(Some(frames), move |frames| async move {
        let mut frames = frames?;
        Some(match frames.try_next().await {
            Ok(Some(frame)) => (frame, Some(frames)),
            Ok(None) => end(json!({})),
            Err(error) => end(json!({"error": errors::described(&error)})),
        })
    });
    let (encoding, body) = (encoding.map(|one| [(form.encoding, one.name())]), frames.fuse().map(Ok::<_, Infallible>));
    ([(CONTENT_TYPE, name)], [(form.accepted, SUPPORTED)], encoding, Body::from_stream(body)).into_response()
}

/// The answer to a content type that does not suit the method.
fn unsupported(suits: impl Fn(&Form) -> bool) -> Response {
    let names = Vec::from_iter(KINDS.iter().filter(|(_, form)| suits(form)).map(|(name, _)| *name));
    let why =
        format_args!("In the Connect protocol, this method's content type is {}.", names.join(" or ")).to_string();
    let refusal = Connect(None).failure(Failure::BadRequest.because(why));
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, [("accept-post", names.join(", "))], refusal).into_response()
}
