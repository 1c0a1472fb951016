//! The gateway: the one public address. It checks each call's token, and passes the call on.
//!
//! A call comes as [`grpc`], as gRPC-Web, which [`browsers`] turns into gRPC, or as [`json`]. All
//! go through the one [`proxy`], which knows a method only by its line in the [`policy`].

mod browsers;
mod framing;
mod grants;
mod grpc;
mod headers;
mod json;
mod limits;
mod policy;
mod proxy;
mod rate_limits;
mod readiness;
mod response;
mod sizes;
mod web_client;

use anyhow::Context;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use daymarch_api::Failure;
use daymarch_chassis::{Node, Service, Settings, Starting};
use daymarch_text::did_you_mean;
use http::StatusCode;
use prost_reflect::{DescriptorPool, MethodDescriptor};

use self::grants::Grants;
use self::limits::Limits;
use self::policy::{METHODS, Method};
use self::proxy::Proxy;

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let node = Node::new(Service::Gateway, settings, None).await?;
        let readiness = readiness::Readiness(node.peers.clone());
        readiness.report_to(node.health.clone(), &node).await;

        let descriptors = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS)?;
        let mut routes = web_client::routes().route("/readyz", get(move || readiness.probe()));
        let (grants, limits) = (Grants::new(node.peers.clone()), Limits::new(settings.quotas, settings.memory.clone()));
        for method in METHODS {
            let (grants, limits) = (grants.clone(), limits.clone());
            let descriptor =
                describe(&descriptors, method).with_context(|| format!("no proto has {}", method.path()))?;
            let proxy =
                Proxy { peers: node.peers.clone(), tasks: node.tasks.clone(), grants, limits, method, descriptor };
            routes = routes.route(&method.path(), any(move |request| answer(proxy, request)));
        }
        let cors = browsers::cors(settings.allowlist.origins())?;
        node.serve_public(routes.fallback(unknown), |routes| browsers::add_layers(routes, cors)).await
    })
}

fn describe(descriptors: &DescriptorPool, method: &Method) -> Option<MethodDescriptor> {
    let path = method.path();
    let (service, name) = path.strip_prefix('/')?.split_once('/')?;
    descriptors.get_service_by_name(service)?.methods().find(|method| method.name() == name)
}

/// Whatever does not say that it is gRPC is taken for JSON, since `curl -d` calls its body a form.
async fn answer(proxy: Proxy, request: Request) -> Response {
    if grpc::is_grpc(&request) { grpc::answer(proxy, request).await } else { json::answer(proxy, request).await }
}

async fn unknown(request: Request) -> Response {
    let hint = did_you_mean(request.uri().path(), METHODS.iter().map(Method::path));
    let error = Failure::UnknownMethod.because(format_args!("This server has no such method.{hint}"));
    if grpc::is_grpc(&request) {
        error.into_http()
    } else if request.method() == http::Method::POST {
        json::failure(&error, None)
    } else {
        (StatusCode::NOT_FOUND, "Not found.\n").into_response()
    }
}
