//! The gateway: the one public address. It checks each call's token, and passes the call on.

mod policy;
mod proxy;
mod readiness;

use axum::Router;
use axum::routing::{get, post};
use daymarch_chassis::{Node, Running, Service, Settings};

const WELCOME: &str = "This is a Daymarch server. Use the `daymarch` command, or any gRPC client: reflection is on.\n";

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let node = Node::new(Service::Gateway, settings, None).await?;
    let readiness = readiness::Readiness(node.peers.clone());
    readiness.report_to(node.health.clone(), &node).await;

    let mut routes = Router::new().route("/", get(WELCOME)).route("/readyz", get(move || readiness.probe()));
    for method in policy::METHODS {
        let peers = node.peers.clone();
        routes = routes.route(&method.path(), post(move |request| proxy::relay(peers, method, request)));
    }
    node.serve_public(routes).await
}
