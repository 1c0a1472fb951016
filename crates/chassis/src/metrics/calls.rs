//! Counting the calls that a port serves, and those that it refuses.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

use axum::extract::Request;
use axum::response::Response;
use daymarch_api::{ALL_DESCRIPTORS, reason_of};
use http_body_util::BodyExt;
use opentelemetry::KeyValue;
use opentelemetry::metrics::{AsyncInstrument, Counter};
use prost::Message;
use prost_types::FileDescriptorSet;
use tonic::{Code, Status};

use super::{by, counter, meter};
use crate::Service;

const DESCRIPTORS: [&[u8]; 4] = [
    ALL_DESCRIPTORS,
    tonic_health::pb::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
];

/// Empty in a process whose metrics nobody reads.
static CALL_COUNTS: OnceLock<CallCounts> = OnceLock::new();

/// A call only adds to an integer here. Labels are made when the metrics are read.
#[derive(Default)]
struct CallCounts {
    /// The keys are fixed at the start, so that no caller can add a series.
    by_method: HashMap<String, ByService>,
    unknown: ByService,
}

type ByService = [AtomicU64; Service::ALL.len()];

impl CallCounts {
    fn of_every_method() -> Result<Self, prost::DecodeError> {
        let mut counters = Self::default();
        for descriptors in DESCRIPTORS {
            for file in FileDescriptorSet::decode(descriptors)?.file {
                for api in &file.service {
                    let names =
                        api.method.iter().map(|rpc| format!("{}.{}/{}", file.package(), api.name(), rpc.name()));
                    counters.by_method.extend(names.map(|name| (name, ByService::default())));
                }
            }
        }
        Ok(counters)
    }

    fn add(&self, service: Service, path: &str) {
        let by_service = path.strip_prefix('/').and_then(|method| self.by_method.get(method));
        by_service.unwrap_or(&self.unknown)[service as usize].fetch_add(1, Relaxed);
    }

    fn report(&self, instrument: &dyn AsyncInstrument<u64>) {
        let known = self.by_method.iter().map(|(method, by_service)| (method.as_str(), by_service));
        for (method, by_service) in known.chain([("unknown", &self.unknown)]) {
            let counts = Service::ALL.map(|service| (service, by_service[service as usize].load(Relaxed)));
            for (service, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
                instrument.observe(count, &[by(service), KeyValue::new("method", method.to_owned())]);
            }
        }
    }
}

/// Has every port count its calls from now on.
pub(crate) fn observe() -> anyhow::Result<()> {
    let counters = CallCounts::of_every_method()?;
    let counters = CALL_COUNTS.get_or_init(|| counters);
    meter()
        .u64_observable_counter("daymarch.requests")
        .with_description("Calls that have come in")
        .with_callback(|instrument| counters.report(instrument))
        .build();
    Ok(())
}

/// Says whether the request has been counted. Pages, probes and preflights are not calls.
pub(crate) fn count(service: Service, request: &Request) -> bool {
    let counters = CALL_COUNTS.get().filter(|_| request.method() == http::Method::POST);
    counters.inspect(|counters| counters.add(service, request.uri().path())).is_some()
}

pub(crate) fn with_refusal_counted(service: Service, response: Response) -> Response {
    on_end(response, move |error| error.into_iter().for_each(|error| refused(service, error)))
}

fn refused(service: Service, error: &Status) {
    static COUNTER: LazyLock<Counter<u64>> =
        LazyLock::new(|| counter("daymarch.refusals", "Calls that have ended in an error"));
    let reason = reason_of(error).unwrap_or_else(|| "OTHER".into());
    COUNTER.add(1, &[by(service), KeyValue::new("reason", reason)]);
}

/// Calls `ended` with a call's error, if it has one, as soon as that is known: for a stream, at its end.
pub(crate) fn on_end(response: Response, ended: impl Fn(Option<&Status>) + Send + 'static) -> Response {
    let ended = move |status: Option<&Status>| ended(status.filter(|status| status.code() != Code::Ok));
    let status = response.extensions().get::<Status>();
    let is_grpc = response.headers().get(http::header::CONTENT_TYPE).is_some_and(|kind| kind == "application/grpc");
    if status.is_some() || !is_grpc {
        ended(status);
        return response;
    }
    response.map(|body| {
        axum::body::Body::new(body.map_frame(move |frame| {
            frame.trailers_ref().inspect(|trailers| ended(Status::from_header_map(trailers).as_ref()));
            frame
        }))
    })
}
