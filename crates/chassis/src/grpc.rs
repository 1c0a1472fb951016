//! gRPC between the services: links that carry the cluster's credential, and what handlers share.

use std::collections::HashMap;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::extract::{Request as HttpRequest, State};
use axum::middleware::Next;
use axum::response::Response as HttpResponse;
use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_api::pieces::{Piecewise, split};
use futures::StreamExt;
use futures::stream::BoxStream;
use http::HeaderValue;
use parking_lot::Mutex;
use tonic::body::Body;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic::{Response, Status};

use crate::tls::ClusterTls;
use crate::{Caller, ClusterSecret, Growth, Memory, Service, telemetry};

const CREDENTIAL_HEADER: &str = "daymarch-cluster";
pub(crate) const ADDRESSEE_HEADER: &str = "daymarch-instance";
/// What one call may have on its way unread. All calls to an instance share a connection, whose own
/// window is the widest that there is, so that readers who have stalled hold up nobody else.
const STREAM_WINDOW: u32 = 1 << 20;
const CONNECTION_WINDOW: u32 = (1 << 31) - 1;
const LARGEST_FRAME: u32 = 256 << 10;
/// A link with calls on it is pinged after this much silence, and they fail unless it answers within `PING_TIMEOUT`.
const PING: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_secs(9);

/// A streamed response.
pub type Pieces<M> = BoxStream<'static, Result<M, Status>>;

/// What a streaming method returns.
pub type Streamed<M> = Result<Response<Pieces<M>>, Status>;

/// Streams a response that may be too large for one message.
pub fn in_pieces<M: Piecewise>(whole: M) -> Streamed<M> {
    Ok(Response::new(futures::stream::iter(split(whole).into_iter().map(Ok)).boxed()))
}

/// Like [`in_pieces`], for a part of a stream that the gateway passes on only as fast as its client reads.
pub fn in_charged_pieces<M: Piecewise>(whole: M, memory: &Memory, caller: &Caller) -> Result<Pieces<M>, Status> {
    /// A message in memory, against its encoding.
    const DECODED: usize = 4;
    let charge = memory.charge(&caller.0.holder, Growth::WithWorld, whole.encoded_len() * DECODED)?;
    Ok(in_pieces(whole)?.into_inner().inspect(move |_| _ = &charge).boxed())
}

/// Cuts bytes into one or more frames, and marks the last.
pub fn frames(bytes: Bytes) -> impl Iterator<Item = (Bytes, bool)> {
    const FRAME: usize = 1 << 20;
    (0..bytes.len().max(1)).step_by(FRAME).map(move |start| {
        let end = bytes.len().min(start + FRAME);
        (bytes.slice(start..end), end == bytes.len())
    })
}

/// A connection to another service, which carries the cluster's credential and the current trace.
#[derive(Clone)]
pub struct Link {
    channel: Channel,
    credential: HeaderValue,
    addressee: Option<HeaderValue>,
}

impl Link {
    /// Its calls are refused by any other instance that has taken the address over.
    pub(crate) fn meant_for(self, instance: &str) -> Self {
        Self { addressee: HeaderValue::from_str(instance).ok(), ..self }
    }
}

impl tower::Service<http::Request<Body>> for Link {
    type Response = http::Response<Body>;
    type Error = tonic::transport::Error;
    type Future = tonic::transport::channel::ResponseFuture;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.channel.poll_ready(context)
    }

    fn call(&mut self, mut request: http::Request<Body>) -> Self::Future {
        request.headers_mut().insert(CREDENTIAL_HEADER, self.credential.clone());
        if let Some(addressee) = &self.addressee {
            request.headers_mut().insert(ADDRESSEE_HEADER, addressee.clone());
        }
        telemetry::inject(request.headers_mut());
        self.channel.call(request)
    }
}

/// One link for each address.
#[derive(Clone)]
pub struct Links {
    secret: ClusterSecret,
    tls: Option<ClientTlsConfig>,
    open: Arc<Mutex<HashMap<String, Link>>>,
}

impl Links {
    pub fn new(secret: ClusterSecret) -> Self {
        Self { secret, tls: None, open: Arc::default() }
    }

    pub(crate) fn over(self, tls: Option<&ClusterTls>) -> Self {
        Self { tls: tls.map(|tls| tls.client.clone()), ..self }
    }

    pub(crate) fn use_tls(&self) -> bool {
        self.tls.is_some()
    }

    pub fn to(&self, address: &str) -> Result<Link, Status> {
        let mut open = self.open.lock();
        if let Some(link) = open.get(address) {
            return Ok(link.clone());
        }
        let unusable = |error: &dyn std::fmt::Display| {
            Failure::Unavailable.because(format_args!("{address} is no address: {error}"))
        };
        let endpoint = match self.tls.clone() {
            Some(tls) => Endpoint::from_shared(format!("https://{address}")).and_then(|plain| plain.tls_config(tls)),
            None => Endpoint::from_shared(format!("http://{address}")),
        };
        let channel = endpoint
            .map_err(|error| unusable(&error))?
            .connect_timeout(Duration::from_secs(2))
            .http2_keep_alive_interval(PING)
            .keep_alive_timeout(PING_TIMEOUT)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .max_frame_size(LARGEST_FRAME)
            .connect_lazy();
        let credential = HeaderValue::from_str(&self.secret.credential().to_hex()).map_err(|error| unusable(&error))?;
        Ok(open.entry(address.to_owned()).or_insert(Link { channel, credential, addressee: None }).clone())
    }

    pub fn forget(&self, address: &str) {
        self.open.lock().remove(address);
    }
}

/// Refuses a call that does not come from within the cluster.
pub(crate) async fn require_credential(
    State(secret): State<ClusterSecret>,
    request: HttpRequest,
    next: Next,
) -> HttpResponse {
    let shown = request
        .headers()
        .get(CREDENTIAL_HEADER)
        .and_then(|credential| blake3::Hash::from_hex(credential.as_bytes()).ok());
    if shown != Some(secret.credential()) {
        return Failure::BadToken.because("This port is for the cluster's own services. Call the gateway.").into_http();
    }
    next.run(request).await
}

/// Keeps an error of the other service's own, and words a broken connection as one that may be tried again.
pub fn or_unreachable(service: Service, error: Status) -> Status {
    match daymarch_api::reason_of(&error) {
        Some(_) => error,
        None => Failure::Unavailable.because(format_args!("The {service} service cannot be reached. Try again.")),
    }
}
