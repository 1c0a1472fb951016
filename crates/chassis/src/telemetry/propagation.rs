//! Carrying a trace across both gRPC and the bus.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use http::{HeaderMap, HeaderName, HeaderValue};
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

/// Where no traces are exported, a call does no work for them.
static ENABLED: AtomicBool = AtomicBool::new(false);

pub(super) fn enable() {
    ENABLED.store(true, Relaxed);
}

pub(super) fn is_enabled() -> bool {
    ENABLED.load(Relaxed)
}

/// The current span's trace context.
pub(crate) fn context() -> BTreeMap<String, String> {
    if !is_enabled() {
        return BTreeMap::new();
    }
    let mut fields = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut fields);
    fields.into_iter().collect()
}

/// Makes a span that has not been entered yet a child of another process's.
pub(super) fn continued(span: Span, context: &BTreeMap<String, String>) -> Span {
    let fields: HashMap<_, _> = context.clone().into_iter().collect();
    // This fails only for a span that is not exported.
    _ = span.set_parent(TraceContextPropagator::new().extract(&fields));
    span
}

pub(super) fn extract(headers: &HeaderMap) -> BTreeMap<String, String> {
    let header = |name: &str| Some((name.to_owned(), headers.get(name)?.to_str().ok()?.to_owned()));
    ["traceparent", "tracestate"].into_iter().filter_map(header).collect()
}

pub(crate) fn inject(headers: &mut HeaderMap) {
    let fields = context()
        .into_iter()
        .filter_map(|(key, value)| HeaderName::try_from(key).ok().zip(HeaderValue::try_from(value).ok()));
    headers.extend(fields);
}
