//! Passing a call on: its token is exchanged for a grant, and its messages are left as they are.

use std::time::Duration;

use bytes::{Buf, Bytes};
use daymarch_api::internal::{AuthorizeRequest, Scope};
use daymarch_api::{Failure, has_moved, moved, reason_of};
use daymarch_chassis::grpc::{Caller, Pieces, unless_broken};
use daymarch_chassis::{Peers, Target, Tasks};
use futures::{StreamExt, TryStreamExt, stream};
use http::header::{AUTHORIZATION, CONTENT_TYPE, TE};
use http::{HeaderMap, HeaderValue};
use http_body_util::Full;
use prost::Message;
use tonic::body::Body;
use tonic::codec::{DecodeBuf, Decoder};
use tonic::{Code, Status, Streaming};
use tower::ServiceExt;

use crate::grants::Grants;
use crate::grpc::framed;
use crate::limits::Limits;
use crate::policy::Method;

/// A read is tried this often at least, and on every replica, so that their leaving fails no call.
const TRIES: usize = 3;
/// The pauses of a call whose campaign is changing hands, in milliseconds.
const PAUSES: [u64; 10] = [0, 10, 20, 50, 100, 200, 500, 1000, 2000, 4000];
/// How long an open stream may be silent before its token is checked again.
const RECHECK: Duration = Duration::from_secs(1);

/// The way to one method.
#[derive(Clone)]
pub struct Proxy {
    pub peers: Peers,
    pub tasks: Tasks,
    pub grants: Grants,
    pub limits: Limits,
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
        let (claim, mut turn) = (AuthorizeRequest { token, scope }, None);
        for pause in PAUSES {
            match self.pass_on(&claim, &mut turn, deadline.as_ref(), &request).await {
                Err(error) if has_moved(&error) => tokio::time::sleep(Duration::from_millis(pause)).await,
                outcome => return outcome,
            }
        }
        Err(moved())
    }

    /// A change is for the `turn` that was open at its first attempt, however long a move holds it up.
    async fn pass_on(
        &self,
        claim: &AuthorizeRequest,
        turn: &mut Option<u32>,
        deadline: Option<&HeaderValue>,
        request: &[u8],
    ) -> Result<Pieces<Bytes>, Status> {
        let mut caller = {
            let _slot = self.limits.unchecked().await?;
            self.admit(claim).await?
        };
        if !self.method.only_reads() {
            caller.0.turn = *turn.get_or_insert(caller.0.turn);
        }
        let slot = self.limits.checked(self.method, &caller).await?;
        // The call is in flight for as long as its answer is.
        let messages = self.forward(&caller, deadline, request).await?.inspect(move |_| _ = &slot).boxed();
        Ok(if self.method.stays_open() {
            self.clone().while_admitted(claim.clone(), caller, messages)
        } else {
            messages
        })
    }

    async fn admit(&self, claim: &AuthorizeRequest) -> Result<Caller, Status> {
        let caller = retry(TRIES, || self.grants.obtain(claim)).await?;
        self.method.admit(&caller).map(|()| caller)
    }

    async fn forward(
        &self,
        caller: &Caller,
        deadline: Option<&HeaderValue>,
        request: &[u8],
    ) -> Result<Pieces<Bytes>, Status> {
        let (service, body) = (self.method.service, framed(request));
        let send = || async {
            let mut headers = caller.metadata().into_headers();
            headers.extend(deadline.map(|deadline| (http::HeaderName::from_static("grpc-timeout"), deadline.clone())));
            self.exchange(self.method.target(caller), headers, body.clone()).await
        };
        retry(if self.method.only_reads() { TRIES.max(self.peers.count(service) + 1) } else { 1 }, send).await
    }

    async fn exchange(&self, target: Target<'_>, mut headers: HeaderMap, body: Bytes) -> Result<Pieces<Bytes>, Status> {
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        headers.insert(TE, HeaderValue::from_static("trailers"));
        let request = http::Request::post(self.method.path()).body(Body::new(Full::new(body)));
        let (service, mut request) = (self.method.service, request.map_err(|error| Failure::Internal.because(error))?);
        *request.headers_mut() = headers;

        let (instance, link) = self.peers.find(target).await?;
        let failed = |error: Status| {
            // A replica is passed over lightly, but a stand-in would first have to read the whole log.
            let is_replica = matches!(target, Target::Any(_));
            if reason_of(&error).is_none() || is_replica && is_absence(&error) {
                self.peers.doubt(service, instance.clone());
            }
            error
        };
        let broken = move |error| unless_broken(service, error);
        let response = link.oneshot(request).await.map_err(|error| Status::from_error(error.into()));
        let (head, body) = response.map_err(failed).map_err(broken)?.into_parts();
        if let Some(error) = Status::from_header_map(&head.headers).filter(|status| status.code() != Code::Ok) {
            let details = Bytes::copy_from_slice(error.details());
            return Err(failed(Status::with_details(error.code(), error.message(), details)));
        }
        let mut messages = Streaming::new_response(Undecoded, body, head.status, None, Some(usize::MAX)).boxed();
        if self.method.only_reads() && !self.method.stays_open() {
            messages = held_back(messages).await.map_err(failed).map_err(broken)?;
        }
        Ok(messages.map_err(broken).boxed())
    }

    /// Checks the token again after each message has come and before it goes on, so nothing that
    /// happens once a token has been revoked can reach its holder.
    fn while_admitted(self, claim: AuthorizeRequest, first: Caller, messages: Pieces<Bytes>) -> Pieces<Bytes> {
        let stream = OpenStream { proxy: self, claim, first, messages };
        stream::try_unfold(stream, async |mut stream| {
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
            if caller.campaign()?.epoch != self.first.campaign()?.epoch {
                return Err(moved());
            }
            if let Ok(message) = arrived {
                return message;
            }
        }
    }
}

/// Waits for all of an answer that has one piece, so that if its sender dies another can still be asked.
async fn held_back(mut messages: Pieces<Bytes>) -> Result<Pieces<Bytes>, Status> {
    let Some(first) = messages.try_next().await? else { return Ok(stream::empty().boxed()) };
    Ok(match messages.try_next().await? {
        Some(second) => stream::iter([Ok(first), Ok(second)]).chain(messages).boxed(),
        None => stream::iter([Ok(first)]).boxed(),
    })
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

/// Whether the same instances may answer if they are asked again.
fn is_absence(error: &Status) -> bool {
    error.code() == Code::Unavailable && !has_moved(error)
}

async fn retry<T, F: Future<Output = Result<T, Status>>>(tries: usize, attempt: impl Fn() -> F) -> Result<T, Status> {
    for _ in 1..tries {
        match attempt().await {
            Err(error) if is_absence(&error) => {}
            outcome => return outcome,
        }
    }
    attempt().await
}
