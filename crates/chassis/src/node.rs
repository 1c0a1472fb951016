//! One running instance of a service: starting it, serving its port, and stopping it.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum::middleware::from_fn_with_state;
use daymarch_api::internal::Presence;
use daymarch_api::internal::parcel_service_server::ParcelServiceServer;
use daymarch_api::{ALL_DESCRIPTORS, Failure, PUBLIC_DESCRIPTORS};
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tonic::service::Routes;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tower::util::MapRequestLayer;

use crate::bus::client::Generations;
use crate::grpc::{self, Links};
use crate::instance_id::IdClaim;
use crate::port::{Front, Port, PortService};
use crate::{BusClient, ClusterSecret, Peers, Quotas, Service, Settings, Store, Tasks, Timing};
use crate::{connections, presence, random_id, reflection, telemetry, tls};

/// How long a node that drains waits for its calls.
const DRAIN: Duration = Duration::from_secs(10);
/// How long a node that stops waits for the work in flight, and then for its answers to be read.
const GRACE: Duration = Duration::from_secs(2);
/// How often a service asks whether a silent caller is still there, so that its calls do not stay open for ever.
const PING: Duration = Duration::from_secs(30);
/// A grant travels in a header, and may list many units.
const LARGEST_GRANT: u32 = 1 << 20;
/// Of one public connection, which may be a proxy's. A client holds back any further calls.
const MOST_STREAMS: u32 = 10_000;

/// An instance that is on the bus, but is not serving or announced yet.
pub struct Node {
    pub service: Service,
    pub instance: String,
    pub bus: BusClient,
    pub peers: Peers,
    pub tasks: Tasks,
    pub timing: Timing,
    pub health: HealthReporter,
    secret: ClusterSecret,
    listener: TcpListener,
    tls: Option<tls::Acceptor>,
    quotas: Quotas,
    claim: IdClaim,
    store: Option<Store>,
}

/// An instance on its way to serving.
///
/// The body of an `async fn` is compiled in each crate that awaits it, at that crate's level of optimisation. A boxed
/// future is compiled once, where it is made. So large futures are boxed where they leave a crate.
pub type Starting<'s> = BoxFuture<'s, anyhow::Result<Running>>;

/// An instance that is serving.
pub struct Running {
    pub address: SocketAddr,
    claim: IdClaim,
    bus: BusClient,
    tasks: Tasks,
    server: JoinHandle<()>,
    store: Option<Store>,
}

impl Node {
    /// An instance keeps its store's id across restarts, and is refused if a running one has it. One with no store
    /// gets a new id.
    pub fn new(service: Service, settings: &Settings, store: Option<Store>) -> BoxFuture<'_, anyhow::Result<Self>> {
        Box::pin(async move {
            let listener = TcpListener::bind(settings.listen).await;
            let listener =
                listener.with_context(|| format!("the {service} service cannot listen on {}", settings.listen))?;
            let bound = listener.local_addr()?;
            let address = settings.advertise.as_ref().map_or(bound.to_string(), |host| with_port(host, bound.port()));
            let links = Links::new(settings.secret.clone()).over(settings.cluster_tls.as_ref());
            let tls = match (service, &settings.cluster_tls) {
                (Service::Gateway, _) => settings.tls.clone(),
                (_, None) => None,
                (_, Some(cluster)) => Some(cluster.server.clone().context("--cluster-ca needs --cluster-cert here")?),
            };
            let (tasks, peers) = (Tasks::default(), Peers::new(links, settings.timing));
            let instance = store.as_ref().map_or_else(random_id, |store| store.instance().to_owned());
            let tenure = store.as_ref().map(Store::tenure).unwrap_or_default();
            let generations = Generations::new(&instance, tenure.clone(), settings.timing.give_up_after);
            let bus =
                BusClient::open(service, generations, &address, settings.bus.clone(), &settings.secret, &tasks, &peers)
                    .await?;
            let (name, annex) = (service.name().into(), settings.annex && service == Service::Orchestrator);
            let direct = || format!("{}://{address}", if tls.is_some() { "https" } else { "http" });
            let public_url = (service == Service::Gateway).then(|| settings.public_url.clone().unwrap_or_else(direct));
            let own = Presence {
                public_url: public_url.unwrap_or_default(),
                service: name,
                instance: instance.clone(),
                address,
                annex,
                life: random_id(),
                tls: settings.cluster_tls.is_some(),
                ..Presence::default()
            };
            Ok(Self {
                service,
                instance,
                claim: IdClaim::new(own, &tenure, &bus, &tasks, settings).await?,
                bus,
                peers,
                tasks,
                timing: settings.timing,
                health: HealthReporter::new(),
                secret: settings.secret.clone(),
                listener,
                tls,
                quotas: settings.quotas,
                store,
            })
        })
    }

    /// Serves a service's port, on which only health and reflection are open to callers outside the cluster.
    pub fn serve(self, routes: Routes) -> Starting<'static> {
        Box::pin(async move {
            let routes = routes.add_service(ParcelServiceServer::new(self.bus.large_payloads())).into_axum_router();
            let guarded = routes.route_layer(from_fn_with_state(self.secret.clone(), grpc::require_credential));
            let names = self.service.apis();
            for name in names.iter().chain(&[""]) {
                self.health.set_service_status(name, ServingStatus::Serving).await;
            }
            self.listen(guarded.fallback(not_found), ALL_DESCRIPTORS, names.to_vec(), None).await
        })
    }

    /// Serves the public address, whose routes do their own checking. Health and reflection are behind the `front` too.
    pub fn serve_public(self, routes: Router, front: Front) -> Starting<'static> {
        let names = Service::ALL.into_iter().flat_map(Service::apis).copied().collect();
        self.listen(routes, PUBLIC_DESCRIPTORS, names, Some(front))
    }

    fn listen(
        self,
        routes: Router,
        descriptors: &'static [u8],
        names: Vec<&'static str>,
        front: Option<Front>,
    ) -> Starting<'static> {
        Box::pin(async move {
            let Self { service, instance, bus, peers, tasks, health, listener, tls, quotas, claim, store, .. } = self;
            let health = tonic_health::server::HealthService::from_health_reporter(health);
            let routes = Routes::from(routes.merge(reflection::routes(descriptors, &names)))
                .add_service(tonic_health::pb::health_server::HealthServer::new(health))
                .into_axum_router();

            let bound = listener.local_addr()?;
            let routes = Port::new(service, instance, tasks.clone(), routes, front).into_service();
            let server =
                Server::builder().accept_http1(true).trace_fn(move |request| telemetry::grpc_span(service, request));
            let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
            let serving = if service == Service::Gateway {
                serve_clients(server, routes, incoming, tls, quotas, &tasks)
            } else {
                // It stays open while the node drains, for the large payloads of its last replies.
                let server = server.http2_max_header_list_size(LARGEST_GRANT).http2_keepalive_interval(Some(PING));
                match tls {
                    Some(tls) => {
                        server.serve_with_incoming_shutdown(routes, tls.secure(incoming), tasks.stopped()).boxed()
                    }
                    None => server.serve_with_incoming_shutdown(routes, incoming, tasks.stopped()).boxed(),
                }
            };
            let server = tokio::spawn(async move {
                if let Err(error) = serving.await {
                    tracing::error!(%service, %error, "the server failed");
                }
            });
            presence::join(claim.presence(), &peers, &bus, &tasks).await?;
            tracing::debug!(%service, %bound, "listening");
            Ok(Running { address: bound, claim, bus, tasks, server, store })
        })
    }
}

/// Serves the public port until the node leaves. Pings find a client that has died under a silent stream.
fn serve_clients(
    server: Server,
    routes: PortService,
    incoming: TcpIncoming,
    tls: Option<tls::Acceptor>,
    quotas: Quotas,
    tasks: &Tasks,
) -> BoxFuture<'static, Result<(), tonic::transport::Error>> {
    let server = server
        .max_concurrent_streams(MOST_STREAMS)
        .http2_keepalive_interval(Some(quotas.stall))
        .layer(MapRequestLayer::new(connections::stamp_arrival));
    let incoming = connections::limited(incoming.with_keepalive(Some(quotas.stall)), quotas);
    match tls {
        Some(tls) => server.serve_with_incoming_shutdown(routes, tls.secure(incoming), tasks.leaving()).boxed(),
        None => server.serve_with_incoming_shutdown(routes, incoming, tasks.leaving()).boxed(),
    }
}

fn with_port(host: &str, port: u16) -> String {
    host.parse().map_or_else(|_| format!("{host}:{port}"), |ip| SocketAddr::new(ip, port).to_string())
}

async fn not_found(headers: http::HeaderMap) -> axum::response::Response {
    use axum::response::IntoResponse;
    if headers.get(http::header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc")) {
        return Failure::UnknownMethod.because("This server has no such method.").into_http();
    }
    (http::StatusCode::NOT_FOUND, "Not found.\n").into_response()
}

impl Running {
    /// Waits until the instance has had to give way to another with the same id: an older one, or its successor.
    pub async fn displaced(&self) -> anyhow::Error {
        self.claim.lost().await
    }

    /// Announces that it is leaving, answers the calls that it has, and then stops.
    pub async fn drain(self) {
        _ = tokio::time::timeout(DRAIN, self.leave().then(|()| self.tasks.calls_answered())).await;
        self.stop().await;
    }

    async fn leave(&self) {
        let leaving = Presence { leaving: true, ..self.claim.presence() };
        self.tasks.drain(self.bus.announce(&leaving)).await;
    }

    /// Announces that it is leaving, gives the work in flight a moment, and closes the store.
    /// What is unfinished is asked for again.
    pub async fn stop(mut self) {
        _ = tokio::time::timeout(GRACE, self.leave()).await;
        self.tasks.stop().await;
        if tokio::time::timeout(GRACE, &mut self.server).await.is_err() {
            self.server.abort();
        }
        if let Some(store) = self.store {
            store.close().await;
        }
    }
}
