//! The way to a server: gRPC, or where a proxy for web pages stands in between, gRPC-Web.

use std::path::Path;
use std::task::{Context, Poll};
use std::time::Duration;

use anyhow::{Context as _, anyhow, ensure};
use daymarch_chassis::tls;
use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};
use http::{Request, Response, StatusCode};
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;
use tonic_web::{GrpcWebCall, GrpcWebClientService};
use tower::{BoxError, Service, ServiceExt, service_fn};

const CONNECTING: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub enum Transport {
    Grpc(Channel),
    Web(Web),
}

#[derive(Clone)]
pub struct Web {
    client: reqwest::Client,
    url: String,
}

impl Transport {
    /// gRPC needs HTTP/2 and trailers all the way, and has no room for a path before a method's. Only a call shows
    /// whether it gets through.
    pub async fn open(url: &str, ca: Option<&Path>) -> anyhow::Result<Self> {
        let (endpoint, authorities) = endpoint(url, ca)?;
        let grpc = endpoint.connect().await.map(Self::Grpc);
        if let Ok(grpc) = &grpc
            && endpoint.uri().path() == "/"
            && grpc.answers().await
        {
            return Ok(grpc.clone());
        }
        if let Ok(web) = Web::new(url, authorities).map(Self::Web)
            && tokio::time::timeout(CONNECTING, web.answers()).await == Ok(true)
        {
            return Ok(web);
        }
        grpc.map_err(|error| {
            if let Some(fault) = tls::fault(&error) {
                return anyhow!("TLS with {url} has failed ({fault}): check the address, and the authority in --ca");
            }
            let cause = anyhow::Error::from(error).root_cause().to_string();
            anyhow!("no server answers at {url} ({cause}): start one with `daymarch up`, or set DAYMARCH_SERVER")
        })
    }

    async fn answers(&self) -> bool {
        HealthClient::new(self.clone()).check(HealthCheckRequest::default()).await.is_ok()
    }
}

/// The endpoint, and the authorities to trust unless they are the system's.
fn endpoint(url: &str, ca: Option<&Path>) -> anyhow::Result<(Endpoint, Option<Vec<u8>>)> {
    let endpoint = Endpoint::from_shared(url.to_owned()).ok();
    let endpoint = endpoint.with_context(|| format!("`{url}` is not a server's address"))?;
    // Pings find a connection that has died under a silent stream.
    let endpoint = endpoint.http2_keep_alive_interval(Duration::from_secs(30)).connect_timeout(CONNECTING);
    if endpoint.uri().scheme_str() != Some("https") {
        ensure!(ca.is_none(), "--ca is for an https server, and {url} would get the token unencrypted");
        return Ok((endpoint, Some(Vec::new())));
    }
    let authorities = ca.map(tls::authorities).transpose()?;
    let trust = match &authorities {
        Some(pem) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem)),
        None => ClientTlsConfig::new().with_native_roots(),
    };
    Ok((endpoint.tls_config(trust).with_context(|| format!("cannot prepare TLS for {url}: see --ca"))?, authorities))
}

impl Web {
    fn new(url: &str, authorities: Option<Vec<u8>>) -> reqwest::Result<Self> {
        tls::prepare();
        let mut client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        if let Some(pem) = authorities {
            client = client.tls_certs_only(reqwest::Certificate::from_pem_bundle(&pem)?);
        }
        Ok(Self { client: client.connect_timeout(CONNECTING).build()?, url: url.into() })
    }

    async fn post(self, request: Request<GrpcWebCall<Body>>) -> Result<Response<reqwest::Body>, Status> {
        let (head, body) = request.into_parts();
        let post = self.client.post(format!("{}{}", self.url, head.uri.path())).headers(head.headers);
        let sent = post.body(body.collect().await?.to_bytes()).send().await;
        let response =
            sent.map_err(|error| Status::unavailable(anyhow::Error::from(error).root_cause().to_string()))?;
        let refused = format!("A proxy has answered in the server's place: {}.", response.status());
        match response.status() {
            StatusCode::OK => Ok(response.into()),
            status if status.is_server_error() => Err(Status::unavailable(refused)),
            _ => Err(Status::unknown(refused)),
        }
    }
}

impl Service<Request<Body>> for Transport {
    type Response = Response<Body>;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Response<Body>, BoxError>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        match self.clone() {
            Self::Grpc(channel) => channel.oneshot(request).err_into().boxed(),
            Self::Web(web) => {
                let mut web = GrpcWebClientService::new(service_fn(move |request| web.clone().post(request)));
                web.call(request).map_ok(|response| response.map(Body::new)).err_into().boxed()
            }
        }
    }
}
