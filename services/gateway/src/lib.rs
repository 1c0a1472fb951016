//! The gateway: the one public address. It checks each call's token, and passes the call on.
//!
//! A call comes in a [`protocol`]: [`grpc`]; gRPC-Web, which [`browsers`] turns into gRPC; [`connect`]; or plain
//! [`json`]. All go through the one [`intake`] and the one [`proxy`], which knows a method only by its line in the
//! [`policy`].

mod browsers;
mod compression;
mod connect;
mod deadline;
mod description;
mod framing;
mod grants;
mod grpc;
mod headers;
mod intake;
mod json;
mod limits;
mod policy;
mod protocol;
mod proxy;
mod rate_limits;
mod readiness;
mod response;
mod sizes;
mod transcoding;
mod web_client;

use anyhow::Context;
use axum::extract::Request;
use axum::middleware::from_fn;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use daymarch_api::Failure;
use daymarch_chassis::{Node, Service, Settings, Starting};
use daymarch_text::did_you_mean;
use http::StatusCode;
use prost_reflect::DescriptorPool;

use self::grants::Grants;
use self::limits::Limits;
use self::policy::{METHODS, Method};
use self::protocol::Protocol;
use self::proxy::Proxy;

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let node = Node::new(Service::Gateway, settings, None).await?;
        let readiness = readiness::Readiness(node.peers.clone());
        readiness.report_to(node.health.clone(), &node).await;

        let descriptors = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS)?;
        let mut routes = web_client::routes()
            .route("/readyz", get(move || readiness.probe()))
            .route("/openapi.json", description::route(descriptors.clone(), settings.public_url.clone()));
        let (grants, limits) = (Grants::new(node.peers.clone()), Limits::new(settings.quotas, settings.memory.clone()));
        for (method, descriptor) in description::methods(&descriptors) {
            let (peers, tasks, grants, limits) =
                (node.peers.clone(), node.tasks.clone(), grants.clone(), limits.clone());
            let descriptor = descriptor.with_context(|| format!("no proto has {}", method.path()))?;
            let proxy = Proxy { peers, tasks, grants, limits, method, descriptor, addendum: method.addendum(settings) };
            routes = routes.route(&method.path(), any(move |request| protocol::answer(proxy, request)));
        }
        let cors = browsers::cors(settings.allowlist.origins())?;
        node.serve_public(routes.fallback(unknown), |routes| {
            browsers::add_layers(routes.layer(from_fn(connect::serve_standard_services)), cors)
        })
        .await
    })
}

async fn unknown(request: Request) -> Response {
    let hint = did_you_mean(request.uri().path(), METHODS.iter().map(Method::path));
    let error = Failure::UnknownMethod.because(format_args!("This server has no such method.{hint}"));
    if request.method() == http::Method::POST {
        Protocol::of(request.headers()).failure(error)
    } else {
        (StatusCode::NOT_FOUND, "Not found.\n").into_response()
    }
}
