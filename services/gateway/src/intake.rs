//! From an HTTP request, in any protocol, to the call that the proxy passes on.

use std::sync::Arc;

use axum::body::Body;
use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_chassis::Charge;
use http::request::Parts;
use tonic::Status;

use crate::compression::Encoding;
use crate::deadline::Deadline;
use crate::framing::{LARGEST_MESSAGE, PREFIX, unframed};
use crate::headers::Headers;
use crate::limits::{Limits, too_large};
use crate::proxy::Proxy;
use crate::response::Reply;
use crate::transcoding;

/// How a message is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Binary,
    Json,
}

/// How a protocol carries messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub codec: Codec,
    /// Whether each is framed, and compressed by itself. If not, one is the whole body.
    pub is_framed: bool,
    /// The header that names their encoding, and the one that lists those that the sender accepts.
    pub encoding: &'static str,
    pub accepted: &'static str,
}

impl Codec {
    /// In JSON there is room for the largest message in base64.
    fn largest(self) -> usize {
        match self {
            Self::Binary => LARGEST_MESSAGE,
            Self::Json => LARGEST_MESSAGE * 3 / 2,
        }
    }

    /// The memory that an answer takes on its way out, against its encoding.
    fn expansion(self) -> usize {
        match self {
            Self::Binary => 1,
            Self::Json => 7,
        }
    }
}

impl Form {
    pub const fn whole_body(codec: Codec) -> Self {
        Self { codec, is_framed: false, encoding: "content-encoding", accepted: "accept-encoding" }
    }

    /// What the client's answer may be compressed with.
    pub fn accepted_by(self, head: &Parts) -> Option<Encoding> {
        Encoding::accepted(&head.headers, self.accepted)
    }

    /// Reads a request's one message, and passes it on.
    pub async fn call(self, proxy: Arc<Proxy>, head: &Parts, body: Body) -> Result<Reply, Status> {
        let (headers, limits, deadline) = (Headers::read(head), &proxy.limits, Deadline::of(head)?);
        let client = headers.client(&limits.rates);
        let largest = self.codec.largest() + if self.is_framed { PREFIX } else { 0 };
        let (body, mut charge) = limits.receive(&client, body, largest).await?;
        if self.codec == Codec::Json && head.uri.query().is_some() {
            return Err(Failure::BadRequest
                .because("A call has no query string: its fields go in the body, and its token in `authorization`."));
        }
        let (encoding, call) =
            (Encoding::used(&head.headers, self.encoding)?, headers.admit(&limits.rates, proxy.method.needs_token())?);
        let mut message = self.unpack(body, encoding, limits, &mut charge).await?;
        if self.codec == Codec::Json {
            let kind = proxy.descriptor.input();
            message = limits.transcode(&client, message, |text| transcoding::encode(kind, text)).await?.into();
        }
        if message.len() > LARGEST_MESSAGE {
            return Err(too_large());
        }
        let Reply { messages, recipient } = proxy.call(call, message, self.codec.expansion()).await?;
        Ok(Reply { messages: deadline.limit_stream(messages), recipient })
    }

    async fn unpack(
        self,
        body: Bytes,
        encoding: Option<Encoding>,
        limits: &Limits,
        charge: &mut Charge,
    ) -> Result<Bytes, Status> {
        let (message, is_compressed) = if self.is_framed { unframed(&body)? } else { (body, encoding.is_some()) };
        if !is_compressed || message.is_empty() {
            return Ok(message);
        }
        let encoding = encoding.ok_or_else(|| {
            let header = self.encoding;
            Failure::BadCompression.because(format_args!("The message is compressed, but `{header}` does not say how."))
        })?;
        // gRPC's specification has a code of its own for this.
        let failure = if self.is_framed { Failure::BadCompression } else { Failure::BadRequest };
        let inflate = move |most| {
            let broken = |error| failure.because(format_args!("The request is not in {}: {error}.", encoding.name()));
            encoding.inflate(&message, most).map_err(broken)
        };
        limits.inflate(inflate, self.codec.largest(), charge).await
    }
}
