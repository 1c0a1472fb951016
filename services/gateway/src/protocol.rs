//! Telling a call's protocol from its headers, and what holds for a call in any of them.

use std::pin::pin;
use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use daymarch_api::Failure;
use http::header::{ALLOW, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use tonic::Status;

use crate::connect::Connect;
use crate::deadline::Deadline;
use crate::proxy::Proxy;
use crate::{grpc, json};

#[derive(Clone, Copy)]
pub enum Protocol {
    Grpc,
    Connect(Connect),
    Json,
}

impl Protocol {
    /// Whatever does not say what it is counts as JSON, since `curl -d` calls its body a form.
    pub fn of(headers: &HeaderMap) -> Self {
        if headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc")) {
            return Self::Grpc;
        }
        Connect::of(headers).map_or(Self::Json, Self::Connect)
    }

    pub fn failure(self, error: Status) -> Response {
        match self {
            Self::Grpc => grpc::failure(error),
            Self::Connect(connect) => connect.failure(error),
            Self::Json => json::failure(&error, None),
        }
    }
}

pub async fn answer(proxy: Arc<Proxy>, request: Request) -> Response {
    let ((head, body), stays_open) = (request.into_parts(), proxy.method.stays_open());
    let protocol = Protocol::of(&head.headers);
    if head.method != Method::POST {
        let error = Failure::BadRequest.because("Call a method with POST, and its request in the body.");
        return (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "POST")], protocol.failure(error)).into_response();
    }
    // Pinned where it is, since each future that took it by value would be larger by all of it.
    let answer = pin!(async {
        match protocol {
            Protocol::Grpc => grpc::answer(proxy, &head, body).await,
            Protocol::Connect(connect) => connect.answer(proxy, &head, body).await,
            Protocol::Json => json::answer(proxy, &head, body).await,
        }
    });
    let answer = async { Deadline::of(&head)?.limit(answer).await };
    let mut response = answer.await.unwrap_or_else(|error| protocol.failure(error));
    if stays_open {
        // Otherwise nginx holds news back until it has filled a buffer.
        response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    }
    response
}
