//! Carrying a trace across both gRPC and the bus.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use http::{HeaderMap, HeaderName, HeaderValue};
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

use crate::Service;

const TRACE_HEADERS: [&str; 2] = ["traceparent", "tracestate"];

/// Where no traces are exported, a call does no work for them.
static ENABLED: AtomicBool = AtomicBool::new(false);

pub(super) fn enable() {
    ENABLED.store(true, Relaxed);
}

/// The current span's trace context.
pub(crate) fn context() -> BTreeMap<String, String> {
    if !ENABLED.load(Relaxed) {
        return BTreeMap::new();
    }
    let mut fields = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut fields);
    fields.into_iter().collect()
}

/// Makes a span that has not been entered yet a child of another process's.
pub(crate) fn continue_from<'a>(span: &Span, context: impl IntoIterator<Item = (&'a String, &'a String)>) {
    if ENABLED.load(Relaxed) {
        let fields: HashMap<_, _> = context.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect();
        // This fails only for a span that is not exported.
        _ = span.set_parent(TraceContextPropagator::new().extract(&fields));
    }
}

pub(crate) fn inject(headers: &mut HeaderMap) {
    let fields = context()
        .into_iter()
        .filter_map(|(key, value)| HeaderName::try_from(key).ok().zip(HeaderValue::try_from(value).ok()));
    headers.extend(fields);
}

/// The span of an incoming call. Probes and reflection get none.
pub(crate) fn grpc_span(service: Service, request: &http::Request<()>) -> Span {
    let method = request.uri().path().strip_prefix('/');
    let Some(method) = method.filter(|method| ENABLED.load(Relaxed) && method.starts_with("daymarch.")) else {
        return Span::none();
    };
    let span = tracing::info_span!(parent: None, "grpc", otel.name = method, otel.kind = "server", rpc.system = "grpc", %service);
    let header = |name: &str| Some((name.to_owned(), request.headers().get(name)?.to_str().ok()?.to_owned()));
    continue_from(&span, &TRACE_HEADERS.into_iter().filter_map(header).collect::<BTreeMap<_, _>>());
    span
}
