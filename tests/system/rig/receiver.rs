//! A receiver of webhooks on loopback. It takes every call, but those to `/flaky`, `/moved` and `/silent`.

use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect};
use parking_lot::Mutex;
use serde_json::Value;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;

use super::eventually;

#[derive(Clone, Debug)]
pub struct Call {
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
}

#[derive(Clone)]
pub struct Receiver {
    pub address: String,
    calls: Arc<Mutex<Vec<Call>>>,
    /// What `/flaky` answers.
    pub flaky: Arc<Mutex<StatusCode>>,
    pub flaky_headers: Arc<Mutex<HeaderMap>>,
}

impl Receiver {
    pub fn listen() -> Self {
        let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let address = format!("http://{}", incoming.local_addr().unwrap());
        let flaky = Arc::new(Mutex::new(StatusCode::BAD_GATEWAY));
        let receiver = Self { address, calls: Arc::default(), flaky, flaky_headers: Arc::default() };
        let taker = receiver.clone();
        let routes = axum::Router::new().fallback(async move |uri: Uri, headers: HeaderMap, body: String| {
            taker.calls.lock().push(Call { path: uri.path().into(), headers, body });
            match uri.path() {
                "/flaky" => (*taker.flaky.lock(), taker.flaky_headers.lock().clone()).into_response(),
                "/moved" => Redirect::temporary("/elsewhere").into_response(),
                "/silent" => std::future::pending().await,
                _ => StatusCode::NO_CONTENT.into_response(),
            }
        });
        tokio::spawn(Server::builder().accept_http1(true).add_routes(routes.into()).serve_with_incoming(incoming));
        receiver
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.address)
    }

    pub fn calls(&self, path: &str) -> Vec<Call> {
        self.calls.lock().iter().filter(|call| call.path == path).cloned().collect()
    }

    /// The calls to a path, once there are at least so many.
    pub async fn wait_for(&self, path: &str, count: usize) -> Vec<Call> {
        eventually(path, async || Some(self.calls(path)).filter(|calls| calls.len() >= count)).await
    }
}

impl Call {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}
