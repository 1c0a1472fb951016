//! Passing a call on: its token is exchanged for a grant, and its messages are left as they are.

mod open_stream;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use daymarch_api::internal::{AuthorizeRequest, Scope};
use daymarch_api::{Failure, has_moved, moved, reason_of};
use daymarch_chassis::grpc::or_unreachable;
use daymarch_chassis::{Caller, Growth, Peers, Target, Tasks};
use futures::{StreamExt, TryStreamExt};
use http::header::{CONTENT_TYPE, TE};
use http::{HeaderMap, HeaderValue, Uri};
use http_body_util::Full;
use prost::Message;
use prost_reflect::MethodDescriptor;
use tokio::time::Instant;
use tonic::body::Body;
use tonic::{Code, Status, Streaming};
use tower::ServiceExt;

use self::open_stream::OpenStream;
use crate::framing::{PLAIN, RawDecoder, framed};
use crate::grants::Grants;
use crate::headers::Call;
use crate::limits::Limits;
use crate::policy::Method;
use crate::response::{Payload, Recipient, Reply};
use crate::sizes;
use crate::spread::Spread;
use crate::transcoding::JsonWriter;

/// A read is tried this often at least, and on every replica, so that their leaving fails no call.
const TRIES: usize = 3;
/// The pauses of a call whose campaign is moving, in milliseconds.
const PAUSES: [u64; 10] = [0, 10, 20, 50, 100, 200, 500, 1000, 2000, 4000];
/// How deep a request's messages may be nested. The limit is prost's.
const DEEPEST: usize = 100;

/// Passes on the calls of one method.
pub struct Proxy {
    pub peers: Peers,
    pub tasks: Tasks,
    pub grants: Arc<Grants>,
    pub spread: Spread,
    pub limits: Limits,
    /// When the gateway did.
    pub started: Instant,
    pub method: &'static Method,
    pub path: Uri,
    pub output: JsonWriter,
    pub descriptor: MethodDescriptor,
    /// See [`Method::addendum`].
    pub addendum: Bytes,
}

impl Proxy {
    /// Answers an encoded request. See [`Recipient`] for the `expansion`.
    pub async fn call(self: Arc<Self>, mut call: Call, request: Bytes, expansion: usize) -> Result<Reply, Status> {
        let scope = self.method.has_scope().then(|| Scope::decode(&request[..])).transpose().map_err(unreadable)?;
        let (deletes, as_visitor) = (self.method.deletes(), !self.method.needs_token());
        let (claim, mut turn) = (AuthorizeRequest { token: call.token.clone(), scope, deletes, as_visitor }, None);
        for pause in PAUSES {
            match self.attempt(&claim, &mut turn, &mut call, &request, expansion).await {
                Err(error) if has_moved(&error) => tokio::time::sleep(Duration::from_millis(pause)).await,
                outcome => return outcome,
            }
        }
        Err(moved())
    }

    /// A change is for the `turn` that was open at its first attempt, however long a move holds it up.
    async fn attempt(
        self: &Arc<Self>,
        claim: &AuthorizeRequest,
        turn: &mut Option<u32>,
        Call { connection, admission, .. }: &mut Call,
        request: &[u8],
        expansion: usize,
    ) -> Result<Reply, Status> {
        let mut caller = {
            let _permit = self.limits.unchecked().await?;
            let admitted = self.admit(claim).await;
            if !claim.as_visitor {
                admission.note(&admitted);
            }
            admitted?
        };
        if claim.as_visitor {
            caller.0.holder = admission.visitor();
        }
        if !self.method.only_reads() {
            caller.0.turn = *turn.get_or_insert(caller.0.turn);
        }
        let permits = self.limits.checked(self.method, &caller, request.len()).await?;
        let recipient = Recipient { memory: self.limits.memory.clone(), holder: caller.0.holder.clone(), expansion };
        let decoded = sizes::of_message(&self.descriptor.input(), request);
        let _charge = recipient.memory.charge(&recipient.holder, Growth::Bounded, decoded)?;
        let answer = match self.forward(&caller, request, &recipient).await? {
            Payload::Long(messages) if self.method.stays_open() => {
                let stream = OpenStream { proxy: self.clone(), claim: claim.clone(), first: caller, messages };
                Payload::Long(stream.while_admitted())
            }
            answer => answer,
        };
        let (mut messages, addendum) =
            (answer.deliver((permits, connection.in_use()), self.limits.stall), self.addendum.clone());
        if !addendum.is_empty() {
            messages = messages.map_ok(move |message| [&message[..], &addendum].concat().into()).boxed();
        }
        Ok(Reply { messages, recipient })
    }

    pub async fn admit(&self, claim: &AuthorizeRequest) -> Result<Caller, Status> {
        let caller = retry(TRIES, || self.grants.obtain(claim)).await?;
        self.method.admit(&caller).map(|()| caller)
    }

    async fn forward(&self, caller: &Caller, request: &[u8], recipient: &Recipient) -> Result<Payload, Status> {
        let (service, body) = (self.method.service, framed(PLAIN, request));
        let send =
            || self.exchange(self.method.target(caller), caller.metadata().into_headers(), body.clone(), recipient);
        retry(if self.method.only_reads() { TRIES.max(self.peers.count(service) + 1) } else { 1 }, send).await
    }

    async fn exchange(
        &self,
        target: Target<'_>,
        mut headers: HeaderMap,
        body: Bytes,
        recipient: &Recipient,
    ) -> Result<Payload, Status> {
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        headers.insert(TE, HeaderValue::from_static("trailers"));
        let request = http::Request::post(self.path.clone()).body(Body::new(Full::new(body)));
        let (service, mut request) = (self.method.service, request.map_err(|error| Failure::Internal.because(error))?);
        *request.headers_mut() = headers;

        let (instance, link, _in_flight) = self.spread.find(target).await?;
        let (peers, is_replica) = (self.peers.clone(), target.is_for_replicas());
        let failed = move |error: Status| {
            // Any replica will do as well as another, but a substitute instance would first have to read the whole log.
            if reason_of(&error).is_none() || is_replica && is_unavailable(&error) {
                peers.suspect(service, instance.clone());
            }
            error
        };
        let response = link.oneshot(request).await.map_err(|error| failed(Status::from_error(error.into())));
        let (head, body) = response.map_err(|error| or_unreachable(service, error))?.into_parts();
        if let Some(error) = Status::from_header_map(&head.headers).filter(|status| status.code() != Code::Ok) {
            // So tonic refuses a request that it cannot decode.
            if error.code() == Code::Internal && reason_of(&error).is_none() {
                return Err(unreadable(error.message()));
            }
            let details = Bytes::copy_from_slice(error.details());
            return Err(failed(Status::with_details(error.code(), error.message(), details)));
        }
        let messages = Streaming::new_response(RawDecoder, body, head.status, None, Some(usize::MAX));
        let messages = messages.map_err(move |error| or_unreachable(service, failed(error))).boxed();
        let Some(most) = self.method.most_buffered() else { return Ok(Payload::Long(messages)) };
        match Payload::buffer(messages, most, recipient).await {
            (_, Some(error)) if self.method.only_reads() => Err(error),
            // That reason would say that nothing was done.
            (_, Some(error)) if Failure::Overloaded.is(&error) => Err(Failure::Unavailable.because(
                "The server has no memory for the answer just now. Send this again, with the same request id.",
            )),
            (answer, _) => Ok(answer),
        }
    }
}

fn unreadable(error: impl std::fmt::Display) -> Status {
    Failure::BadRequest
        .because(format_args!("The request is not this method's message, or is nested over {DEEPEST} deep ({error})."))
}

/// Whether the same instances may answer if they are asked again.
fn is_unavailable(error: &Status) -> bool {
    error.code() == Code::Unavailable && !has_moved(error)
}

async fn retry<T, F: Future<Output = Result<T, Status>>>(tries: usize, attempt: impl Fn() -> F) -> Result<T, Status> {
    for _ in 1..tries {
        match attempt().await {
            Err(error) if is_unavailable(&error) => {}
            outcome => return outcome,
        }
    }
    attempt().await
}
