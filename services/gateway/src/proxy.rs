//! Passing a call on: its token is exchanged for a grant, and its bytes are left as they are.

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{AuthorizeRequest, Scope};
use daymarch_chassis::grpc::{Caller, unless_broken};
use daymarch_chassis::{Peers, Service, Target};
use http::header::{AUTHORIZATION, CONTENT_TYPE, TE};
use http::{HeaderMap, HeaderValue};
use http_body_util::Full;
use prost::Message;
use tonic::body::Body;
use tonic::{Code, Status};
use tower::ServiceExt;

use crate::policy::{Access, Method};

/// gRPC's usual limit on a message.
const LARGEST_MESSAGE: usize = 4 << 20;
/// A flag for compression, and the message's length.
const PREFIX: usize = 5;
/// A read is tried on this many instances, so that a replica's leaving fails no call.
const TRIES: usize = 3;

pub async fn relay(peers: Peers, method: &'static Method, request: Request) -> Response {
    try_relay(&peers, method, request).await.unwrap_or_else(Status::into_http)
}

async fn try_relay(peers: &Peers, method: &Method, request: Request) -> Result<Response, Status> {
    let (head, body) = request.into_parts();
    let too_large = |_| Failure::TooLarge.because("A request may have 4 MiB at most. Send a larger file with Upload.");
    let body = axum::body::to_bytes(body, PREFIX + LARGEST_MESSAGE).await.map_err(too_large)?;
    let token = token(&head.headers)?;
    let scope = if method.access == Access::Host { None } else { Some(scope(&body)?) };
    let caller =
        retry(TRIES, || authorize(peers, AuthorizeRequest { token: token.to_owned(), scope: scope.clone() })).await?;
    method.admit(&caller)?;

    // Of the caller's own headers only the deadline goes on, so that none can pose as a grant.
    let mut headers = caller.metadata().into_headers();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    headers.insert(TE, HeaderValue::from_static("trailers"));
    if let Some(deadline) = head.headers.get("grpc-timeout") {
        headers.insert("grpc-timeout", deadline.clone());
    }
    let target = match (method.service, caller.campaign()) {
        (Service::Map, Ok(campaign)) => Target::Instance(Service::Map, &campaign.map),
        (service, _) => Target::Any(service),
    };
    let forward = || async {
        let mut request = http::Request::new(Body::new(Full::new(body.clone())));
        (*request.method_mut(), *request.uri_mut(), *request.headers_mut()) =
            (http::Method::POST, head.uri.clone(), headers.clone());
        let response = peers.find(target).await?.1.oneshot(request).await;
        response.map_err(|error| unless_broken(method.service, Status::from_error(error.into())))
    };
    retry(if method.only_reads() { TRIES } else { 1 }, forward).await.map(IntoResponse::into_response)
}

fn token(headers: &HeaderMap) -> Result<&str, Status> {
    let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
    token.ok_or_else(|| {
        Failure::BadToken.because("A token is needed: set DAYMARCH_TOKEN, or send `authorization: Bearer TOKEN`.")
    })
}

fn scope(body: &Bytes) -> Result<Scope, Status> {
    let message = match body.split_first_chunk::<PREFIX>() {
        Some(([0, length @ ..], message)) if u32::from_be_bytes(*length) as usize == message.len() => {
            Scope::decode(message).ok()
        }
        _ => None,
    };
    message.ok_or_else(|| Failure::BadRequest.because("The request must be one uncompressed gRPC message."))
}

async fn authorize(peers: &Peers, request: AuthorizeRequest) -> Result<Caller, Status> {
    let (_, link) = peers.find(Target::Any(Service::Orchestrator)).await?;
    let answer = AccessServiceClient::new(link)
        .authorize(request)
        .await
        .map_err(|error| unless_broken(Service::Orchestrator, error))?;
    Ok(Caller(answer.into_inner().grant.unwrap_or_default()))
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
