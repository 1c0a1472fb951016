//! The spans of calls, and how each ended, by OpenTelemetry's conventions for gRPC.
//!
//! Only a call at the gateway, or a duty that falls due, starts a trace. A call between the services has a span only
//! within one, so what they ask each other while nothing happens leaves none.

use std::collections::BTreeMap;

use axum::response::Response;
use daymarch_api::{code_name, reason_of};
use futures::FutureExt;
use opentelemetry::trace::Status as SpanStatus;
use tonic::{Code, Status};
use tracing::{Instrument, Span, info_span};
use tracing_opentelemetry::OpenTelemetrySpanExt;

use super::propagation::{continued, extract, is_enabled};
use crate::Service;
use crate::metrics::calls::on_end;

/// Clients call it several times a second while they wait for another call.
const POLLED: &str = "daymarch.v1.CampaignService/ListActivities";

/// The span of an incoming call. Probes and reflection get none.
pub(crate) fn grpc_span(service: Service, request: &http::Request<()>) -> Span {
    let method = request.uri().path().strip_prefix('/');
    let Some(method) = method.filter(|method| is_enabled() && method.starts_with("daymarch.")) else {
        return Span::none();
    };
    let context = extract(request.headers());
    let starts_trace = service == Service::Gateway && request.method() == http::Method::POST && method != POLLED;
    if context.is_empty() && !starts_trace {
        return Span::none();
    }
    let span =
        info_span!(parent: None, "grpc", otel.name = method, otel.kind = "server", rpc.system = "grpc", %service);
    continued(span, &context)
}

/// The span of a call that goes out over the bus.
pub(crate) fn client_span(service: Service, asked: Service, subject: &str) -> Span {
    if Span::current().is_disabled() {
        return Span::none();
    }
    info_span!("call", otel.name = format!("ask {asked} {subject}"), otel.kind = "client", %service)
}

/// The span of a call that comes in over the bus.
pub(crate) fn server_span(service: Service, subject: &str, context: &BTreeMap<String, String>) -> Span {
    if context.is_empty() || !is_enabled() {
        return Span::none();
    }
    let name = format!("{service} {subject}");
    continued(info_span!(parent: None, "serve", otel.name = name, otel.kind = "server", %service), context)
}

/// Does some work in a span, which any error marks as failed.
pub fn traced<T, W: Future<Output = Result<T, Status>>>(span: Span, work: W) -> impl Future<Output = W::Output> {
    recorded(span, work, |_| true)
}

/// Like [`traced`], for the span of a server, which has not failed by refusing a bad request.
pub(crate) fn served<T, W: Future<Output = Result<T, Status>>>(span: Span, work: W) -> impl Future<Output = W::Output> {
    recorded(span, work, is_servers_fault)
}

/// The work is boxed because these nest deeply, and an unoptimised build copies each level on the stack.
fn recorded<T, W: Future<Output = Result<T, Status>>>(
    span: Span,
    work: W,
    is_failure: fn(Code) -> bool,
) -> impl Future<Output = W::Output> {
    Box::pin(work).instrument(span.clone()).inspect(move |outcome| record(&span, outcome.as_ref().err(), is_failure))
}

/// Has the current [`grpc_span`] last until its call has ended, and say how.
pub(crate) fn with_outcome(response: Response) -> Response {
    if !is_enabled() {
        return response;
    }
    let span = Span::current();
    on_end(response, move |error| record(&span, error, is_servers_fault))
}

fn is_servers_fault(code: Code) -> bool {
    use Code::*;
    matches!(code, Unknown | DeadlineExceeded | Unimplemented | Internal | Unavailable | DataLoss)
}

/// An error's message may quote orders or hidden units, so a span has only its reason.
fn record(span: &Span, error: Option<&Status>, is_failure: fn(Code) -> bool) {
    let code = error.map_or(Code::Ok, Status::code);
    // The conventions have renamed the first to the second, and tools know one or the other.
    span.set_attribute("rpc.grpc.status_code", code as i64);
    span.set_attribute("rpc.response.status_code", code_name(code));
    if let Some(error) = error.filter(|_| is_failure(code)) {
        span.set_attribute("error.type", code_name(code));
        span.set_status(SpanStatus::error(reason_of(error).unwrap_or_default()));
    }
}
