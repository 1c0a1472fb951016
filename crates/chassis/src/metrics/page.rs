//! The page that Prometheus scrapes, on a port of its own.

use std::net::SocketAddr;

use anyhow::Context;
use axum::Router;
use axum::response::IntoResponse;
use axum::routing::get;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use opentelemetry_prometheus::PrometheusExporter;
use prometheus::{Registry, TEXT_FORMAT, TextEncoder};
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;

/// Serves `/metrics` until the process ends. Gives the reader that fills the page, and the address that was bound.
pub(crate) fn serve(address: SocketAddr) -> anyhow::Result<(PrometheusExporter, SocketAddr)> {
    let incoming = TcpIncoming::bind(address).with_context(|| format!("cannot serve metrics on {address}"))?;
    let (bound, registry) = (incoming.local_addr()?, Registry::new());
    let reader =
        opentelemetry_prometheus::exporter().with_registry(registry.clone()).scope_info_enabled(false).build()?;
    let routes = Router::new().route("/metrics", get(move || std::future::ready(page(&registry))));
    let serving = Server::builder().accept_http1(true).add_routes(routes.into()).serve_with_incoming(incoming);
    tokio::spawn(async {
        if let Err(error) = serving.await {
            tracing::error!(%error, "the metrics server failed");
        }
    });
    Ok((reader, bound))
}

fn page(registry: &Registry) -> axum::response::Response {
    match TextEncoder::new().encode_to_string(&registry.gather()) {
        Ok(text) => ([(CONTENT_TYPE, TEXT_FORMAT)], text).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}
