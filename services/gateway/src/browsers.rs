//! What browsers need of every route: gRPC-Web, CORS, and no guessing at content types.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use daymarch_chassis::{Front, Port};
use futures::FutureExt;
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderName, HeaderValue, Method};
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::cors::CorsLayer;

use crate::connect::serve_standard_services;

/// The headers of the protocols that a page sends, that it reads, and that go both ways.
const SENT: [&str; 5] =
    ["grpc-timeout", "x-grpc-web", "x-user-agent", "connect-protocol-version", "connect-timeout-ms"];
const READ: [&str; 3] = ["grpc-status", "grpc-message", "grpc-status-details-bin"];
const ENCODINGS: [&str; 5] = [
    "content-encoding",
    "grpc-encoding",
    "grpc-accept-encoding",
    "connect-content-encoding",
    "connect-accept-encoding",
];
const PREFLIGHT_LASTS: Duration = Duration::from_secs(600);

/// Cookies stay shut out, since only a token says who is calling.
pub fn cors(origins: &[String]) -> anyhow::Result<Option<CorsLayer>> {
    if origins.is_empty() {
        return Ok(None);
    }
    let origins: Vec<_> = origins.iter().map(HeaderValue::try_from).collect::<Result<_, _>>()?;
    let with_encodings =
        |names: &[&'static str]| Vec::from_iter(names.iter().chain(&ENCODINGS).copied().map(HeaderName::from_static));
    let cors = CorsLayer::new()
        .allow_origin(origins)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([with_encodings(&SENT), vec![AUTHORIZATION, CONTENT_TYPE]].concat())
        .expose_headers(with_encodings(&READ))
        .max_age(PREFLIGHT_LASTS);
    Ok(Some(cors))
}

pub fn front(cors: Option<CorsLayer>) -> Front {
    Box::new(move |port, request| match &cors {
        None => grpc_web(port, request).map(no_sniffing).boxed(),
        Some(cors) => {
            let inner = service_fn(move |request| grpc_web(port.clone(), request).map(Ok::<_, Infallible>));
            cors.layer(inner).oneshot(request).map(|response| no_sniffing(response.into_response())).boxed()
        }
    })
}

/// tonic's layer refuses all other HTTP/1 requests, so it is shown only its own.
async fn grpc_web(port: Port, mut request: Request) -> Response {
    let kind = request.headers().get(CONTENT_TYPE).filter(|kind| kind.as_bytes().starts_with(b"application/grpc-web"));
    let Some(kind) = kind.cloned() else { return serve_standard_services(request, &port).await };
    // A client that asks for neither binary nor text is answered as it spoke.
    if !request.headers().get(ACCEPT).is_some_and(|accepted| accepted.as_bytes().starts_with(b"application/grpc-web")) {
        request.headers_mut().insert(ACCEPT, kind);
    }
    let grpc = service_fn(move |request: Request<tonic::body::Body>| {
        let port = port.clone();
        async move { Ok::<_, Infallible>(port.answer(request.map(Body::new)).await) }.boxed()
    });
    GrpcWebLayer::new().layer(grpc).oneshot(request).await.into_response()
}

fn no_sniffing(mut response: Response) -> Response {
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
