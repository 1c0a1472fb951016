//! An OTLP receiver, which keeps all that it is sent.

use std::sync::Arc;

use opentelemetry_proto::tonic::collector::{logs, metrics, trace};
use opentelemetry_proto::tonic::common::v1::KeyValue;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::logs::v1::LogRecord;
use opentelemetry_proto::tonic::metrics::v1::Metric;
use opentelemetry_proto::tonic::trace::v1::Span;
use parking_lot::Mutex;
use prost::Message;
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};
use tonic::{Request, Response, Status};

/// Each item has the name of the service that sent it.
#[derive(Clone, Default)]
pub struct Collector {
    pub spans: Arc<Mutex<Vec<(String, Span)>>>,
    pub metrics: Arc<Mutex<Vec<(String, Metric)>>>,
    pub logs: Arc<Mutex<Vec<(String, LogRecord)>>>,
}

impl Collector {
    /// Takes OTLP both as gRPC and as HTTP, and gives its address.
    pub fn listen(&self) -> String {
        self.serve("http", Server::builder())
    }

    pub fn listen_with_tls(&self, certificate: &str, key: &str) -> String {
        let tls = ServerTlsConfig::new().identity(Identity::from_pem(certificate, key));
        self.serve("https", Server::builder().tls_config(tls).unwrap())
    }

    fn serve(&self, scheme: &str, server: Server) -> String {
        let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let address = format!("{scheme}://{}", incoming.local_addr().unwrap());
        let routes = Routes::new(trace::v1::trace_service_server::TraceServiceServer::new(self.clone()))
            .add_service(metrics::v1::metrics_service_server::MetricsServiceServer::new(self.clone()))
            .add_service(logs::v1::logs_service_server::LogsServiceServer::new(self.clone()))
            .into_axum_router()
            .route("/v1/traces", self.post::<trace::v1::ExportTraceServiceRequest>())
            .route("/v1/metrics", self.post::<metrics::v1::ExportMetricsServiceRequest>())
            .route("/v1/logs", self.post::<logs::v1::ExportLogsServiceRequest>());
        tokio::spawn(server.accept_http1(true).add_routes(routes.into()).serve_with_incoming(incoming));
        address
    }

    fn post<E: Export>(&self) -> axum::routing::MethodRouter {
        let collector = self.clone();
        axum::routing::post(async move |body: bytes::Bytes| E::decode(body).unwrap().leave_with(&collector))
    }

    /// The value of an attribute that is text.
    pub fn text<'a>(attributes: &'a [KeyValue], key: &str) -> Option<&'a str> {
        match attributes.iter().find(|attribute| attribute.key == key)?.value.as_ref()?.value.as_ref()? {
            Value::StringValue(text) => Some(text),
            _ => None,
        }
    }
}

trait Export: Message + Default + 'static {
    fn leave_with(self, collector: &Collector);
}

macro_rules! signal {
    ($service:path, $request:ty => $response:ty, $batches:ident . $scopes:ident . $items:ident in $kept:ident) => {
        impl Export for $request {
            fn leave_with(self, collector: &Collector) {
                for batch in self.$batches {
                    let resource = batch.resource.unwrap();
                    let name = Collector::text(&resource.attributes, "service.name").unwrap();
                    let items = batch.$scopes.into_iter().flat_map(|scope| scope.$items);
                    collector.$kept.lock().extend(items.map(|item| (name.to_owned(), item)));
                }
            }
        }

        #[tonic::async_trait]
        impl $service for Collector {
            async fn export(&self, request: Request<$request>) -> Result<Response<$response>, Status> {
                request.into_inner().leave_with(self);
                Ok(Response::new(Default::default()))
            }
        }
    };
}

signal! {
    trace::v1::trace_service_server::TraceService,
    trace::v1::ExportTraceServiceRequest => trace::v1::ExportTraceServiceResponse,
    resource_spans.scope_spans.spans in spans
}
signal! {
    metrics::v1::metrics_service_server::MetricsService,
    metrics::v1::ExportMetricsServiceRequest => metrics::v1::ExportMetricsServiceResponse,
    resource_metrics.scope_metrics.metrics in metrics
}
signal! {
    logs::v1::logs_service_server::LogsService,
    logs::v1::ExportLogsServiceRequest => logs::v1::ExportLogsServiceResponse,
    resource_logs.scope_logs.log_records in logs
}
