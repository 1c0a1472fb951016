//! Passing a call on: its token is exchanged for a grant, and its messages are left as they are.

use std::time::Duration;

use bytes::{Buf, Bytes};
use daymarch_api::Failure;
use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{AuthorizeRequest, Scope};
use daymarch_chassis::grpc::{Caller, Pieces, unless_broken};
use daymarch_chassis::{Peers, Service, Target, Tasks};
use futures::{StreamExt, TryStreamExt};
use http::header::{AUTHORIZATION, CONTENT_TYPE, TE};
use http::{HeaderMap, HeaderValue};
use http_body_util::Full;
use prost::Message;
use tonic::body::Body;
use tonic::codec::{DecodeBuf, Decoder};
use tonic::{Code, Status, Streaming};
use tower::ServiceExt;

use crate::grpc::framed;
use crate::policy::Method;

/// A read is tried on this many instances, so that a replica's leaving fails no call.
const TRIES: usize = 3;
/// How long an open stream may be silent before its token is checked again.
const RECHECK: Duration = Duration::from_secs(1);

/// The way to one method.
#[derive(Clone)]
pub struct Proxy {
    pub peers: Peers,
    pub tasks: Tasks,
    pub method: &'static Method,
}

/// All that is taken from a call's headers, so that none of them can pose as a grant.
pub struct Envelope {
    token: String,
    deadline: Option<HeaderValue>,
}

impl Envelope {
    pub fn of(headers: &HeaderMap) -> Result<Self, Status> {
        let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, token)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(Failure::BadToken
                .because("A token is needed: set DAYMARCH_TOKEN, or send `authorization: Bearer TOKEN`."));
        };
        Ok(Self { token: token.trim().to_owned(), deadline: headers.get("grpc-timeout").cloned() })
    }
}

impl Proxy {
    /// The encoded messages that answer an encoded request.
    pub async fn call(self, Envelope { token, deadline }: Envelope, request: Bytes) -> Result<Pieces<Bytes>, Status> {
        let scope = self.method.has_scope().then(|| scope(&request)).transpose()?;
        let claim = AuthorizeRequest { token, scope };
        let caller = self.admit(&claim).await?;
        let messages = self.forward(&caller, deadline, &request).await?;
        Ok(if self.method.stays_open() { self.while_admitted(claim, caller, messages) } else { messages })
    }

    async fn admit(&self, claim: &AuthorizeRequest) -> Result<Caller, Status> {
        let authorize = || async {
            let (_, link) = self.peers.find(Target::Any(Service::Orchestrator)).await?;
            let answer = AccessServiceClient::new(link).authorize(claim.clone()).await;
            answer.map_err(|error| unless_broken(Service::Orchestrator, error))
        };
        let caller = Caller(retry(TRIES, authorize).await?.into_inner().grant.unwrap_or_default());
        self.method.admit(&caller).map(|()| caller)
    }

    async fn forward(
        &self,
        caller: &Caller,
        deadline: Option<HeaderValue>,
        request: &[u8],
    ) -> Result<Pieces<Bytes>, Status> {
        let (service, body) = (self.method.service, framed(request));
        let mut headers = caller.metadata().into_headers();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        headers.insert(TE, HeaderValue::from_static("trailers"));
        headers.extend(deadline.map(|deadline| (http::HeaderName::from_static("grpc-timeout"), deadline)));
        let target = match (service, caller.campaign()) {
            (Service::Map, Ok(campaign)) => Target::Instance(Service::Map, &campaign.map),
            _ => Target::Any(service),
        };
        let send = || async {
            let request = http::Request::post(self.method.path()).body(Body::new(Full::new(body.clone())));
            let mut request = request.map_err(|error| Failure::Internal.because(error))?;
            *request.headers_mut() = headers.clone();
            let response = self.peers.find(target).await?.1.oneshot(request).await;
            response.map_err(|error| unless_broken(service, Status::from_error(error.into())))
        };
        let (head, body) = retry(if self.method.only_reads() { TRIES } else { 1 }, send).await?.into_parts();
        if let Some(error) = Status::from_header_map(&head.headers).filter(|status| status.code() != Code::Ok) {
            return Err(Status::with_details(error.code(), error.message(), Bytes::copy_from_slice(error.details())));
        }
        let messages = Streaming::new_response(Undecoded, body, head.status, None, Some(usize::MAX));
        Ok(messages.map_err(move |error| unless_broken(service, error)).boxed())
    }

    /// Checks the token again after each message has come and before it goes on, so nothing that
    /// happens once a token has been revoked can reach its holder.
    fn while_admitted(self, claim: AuthorizeRequest, first: Caller, messages: Pieces<Bytes>) -> Pieces<Bytes> {
        let stream = OpenStream { proxy: self, claim, first, messages };
        futures::stream::try_unfold(stream, async |mut stream| {
            let tasks = stream.proxy.tasks.clone();
            Ok(tasks.unless_stopping(stream.next()).await?.map(|message| (message, stream)))
        })
        .boxed()
    }
}

struct OpenStream {
    proxy: Proxy,
    claim: AuthorizeRequest,
    /// Who opened it.
    first: Caller,
    messages: Pieces<Bytes>,
}

impl OpenStream {
    async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        loop {
            let arrived = tokio::time::timeout(RECHECK, self.messages.try_next()).await;
            let caller = self.proxy.admit(&self.claim).await?;
            if caller.campaign()?.id != self.first.campaign()?.id {
                return Err(Failure::UnknownCampaign.because("The campaign was deleted, and another has its name."));
            }
            if let Ok(message) = arrived {
                return message;
            }
        }
    }
}

/// Takes a stream's messages as bytes.
struct Undecoded;

impl Decoder for Undecoded {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}

fn scope(request: &[u8]) -> Result<Scope, Status> {
    Scope::decode(request).map_err(|_| Failure::BadRequest.because("The request is not this method's message."))
}

async fn retry<T, F: Future<Output = Result<T, Status>>>(tries: usize, attempt: impl Fn() -> F) -> Result<T, Status> {
    for _ in 1..tries {
        match attempt().await {
            Err(error) if error.code() == Code::Unavailable => {}
            outcome => return outcome,
        }
    }
    attempt().await
}
