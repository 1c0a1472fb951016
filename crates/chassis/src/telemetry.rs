//! Logs on standard error, and traces that cross both gRPC and the bus.

use std::collections::{BTreeMap, HashMap};
use std::io::IsTerminal;

use anyhow::Context;
use http::{HeaderMap, HeaderName, HeaderValue};
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Level, Span};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::filter::{FilterExt, Targets, filter_fn};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

use crate::Service;

const TRACE_HEADERS: [&str; 2] = ["traceparent", "tracestate"];

/// The process's exporter, if it has one.
pub struct Telemetry(Option<SdkTracerProvider>);

impl Telemetry {
    /// Exports traces over OTLP if the standard `OTEL_*` variables ask for it.
    pub fn start(name: &str) -> anyhow::Result<Self> {
        let provider =
            is_wanted().then(|| provider(name)).transpose().context("the OTEL_* variables cannot be used")?;
        let traces = provider.as_ref().map(|provider| {
            let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("daymarch"));
            layer.with_filter(Targets::new().with_target("daymarch", Level::INFO))
        });
        let wanted = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("warn,daymarch=info"));
        let logs =
            tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal());
        let logs = logs.with_target(false).with_filter(wanted.and(filter_fn(|metadata| metadata.is_event())));
        tracing_subscriber::registry().with(traces).with(logs).try_init()?;
        Ok(Self(provider))
    }

    /// Sends the spans that are still held.
    pub async fn finish(self) {
        if let Some(provider) = self.0
            && let Ok(Err(error)) = tokio::task::spawn_blocking(move || provider.shutdown()).await
        {
            tracing::warn!(%error, "the last spans were not exported");
        }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty()).map(|value| value.to_lowercase())
}

fn is_wanted() -> bool {
    let addressed = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"]
        .iter()
        .any(|name| variable(name).is_some());
    let chosen = variable("OTEL_TRACES_EXPORTER").map_or(addressed, |exporters| exporters.contains("otlp"));
    chosen && variable("OTEL_SDK_DISABLED").as_deref() != Some("true")
}

fn provider(name: &str) -> anyhow::Result<SdkTracerProvider> {
    let named = variable("OTEL_SERVICE_NAME").is_some()
        || variable("OTEL_RESOURCE_ATTRIBUTES").is_some_and(|attributes| attributes.contains("service.name="));
    let resource = if named { Resource::builder() } else { Resource::builder().with_service_name(name.to_owned()) };
    crate::tls::prepare();
    let exporter = opentelemetry_otlp::SpanExporter::builder().build()?;
    Ok(SdkTracerProvider::builder().with_resource(resource.build()).with_batch_exporter(exporter).build())
}

/// The current span's trace context.
pub(crate) fn context() -> BTreeMap<String, String> {
    let mut fields = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut fields);
    fields.into_iter().collect()
}

/// Makes a span that has not been entered yet a child of another process's.
pub(crate) fn continue_from<'a>(span: &Span, context: impl IntoIterator<Item = (&'a String, &'a String)>) {
    let fields: HashMap<_, _> = context.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect();
    // This fails only where no traces are exported.
    _ = span.set_parent(TraceContextPropagator::new().extract(&fields));
}

pub(crate) fn inject(headers: &mut HeaderMap) {
    let fields = context()
        .into_iter()
        .filter_map(|(key, value)| HeaderName::try_from(key).ok().zip(HeaderValue::try_from(value).ok()));
    headers.extend(fields);
}

/// The span of an incoming call. Probes and reflection get none.
pub(crate) fn grpc_span(service: Service, request: &http::Request<()>) -> Span {
    let Some(method) = request.uri().path().strip_prefix('/').filter(|path| path.starts_with("daymarch.")) else {
        return Span::none();
    };
    let span = tracing::info_span!(parent: None, "grpc", otel.name = method, otel.kind = "server", rpc.system = "grpc", %service);
    let header = |name: &str| Some((name.to_owned(), request.headers().get(name)?.to_str().ok()?.to_owned()));
    continue_from(&span, &TRACE_HEADERS.into_iter().filter_map(header).collect::<BTreeMap<_, _>>());
    span
}
