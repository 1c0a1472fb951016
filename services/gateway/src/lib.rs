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
mod public_pages;
mod rate_limits;
mod readiness;
mod response;
mod sizes;
mod spread;
mod transcoding;
mod web_client;

use std::sync::Arc;

use anyhow::Context;
use axum::extract::Request;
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
use self::spread::Spread;
use self::transcoding::{JsonWriter, Layouts};

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let node = Node::new(Service::Gateway, settings, None).await?;
        let readiness = readiness::Readiness(node.peers.clone());
        readiness.report_to(node.health.clone(), &node).await;

        let descriptors = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS)?;
        let mut routes = web_client::routes()
            .route("/readyz", get(move || readiness.probe()))
            .route("/openapi.json", description::route(descriptors.clone(), settings.public_url.clone()));
        let (grants, spread) = (Arc::new(Grants::new(&node.peers, &node.tasks)), Spread::new(node.peers.clone()));
        let (limits, layouts) =
            (Limits::new(settings.quotas, settings.memory.clone()), Arc::new(Layouts::of(&descriptors)?));
        let (started, mut for_visitors) = (tokio::time::Instant::now(), Vec::new());
        for (method, descriptor) in description::methods(&descriptors) {
            let descriptor = descriptor.with_context(|| format!("no proto has {}", method.path()))?;
            let proxy = Arc::new(Proxy {
                peers: node.peers.clone(),
                tasks: node.tasks.clone(),
                grants: grants.clone(),
                spread: spread.clone(),
                limits: limits.clone(),
                started,
                method,
                path: method.path().parse()?,
                output: JsonWriter::new(&layouts, &descriptor.output())?,
                descriptor,
                addendum: method.addendum(settings),
            });
            for_visitors.extend((!method.needs_token()).then(|| proxy.clone()));
            routes = routes.route(&method.path(), any(move |request| protocol::answer(proxy, request)));
        }
        let routes = routes.merge(public_pages::routes(for_visitors)?);
        let cors = browsers::cors(settings.allowlist.origins())?;
        node.serve_public(routes.fallback(unknown), browsers::front(cors)).await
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
