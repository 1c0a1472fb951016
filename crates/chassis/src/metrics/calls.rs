//! Counting the calls that a port serves, and those that it refuses.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

use axum::Router;
use axum::extract::{Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use daymarch_api::{ALL_DESCRIPTORS, reason_of};
use opentelemetry::KeyValue;
use opentelemetry::metrics::{AsyncInstrument, Counter};
use prost::Message;
use prost_types::FileDescriptorSet;
use tonic::Status;

use super::{by, counter, meter};
use crate::{Service, grpc};

const DESCRIPTORS: [&[u8]; 4] = [
    ALL_DESCRIPTORS,
    tonic_health::pb::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
];

/// Empty in a process whose metrics nobody reads.
static TALLIES: OnceLock<Tallies> = OnceLock::new();

/// A call only adds to an integer here. Labels are made when the metrics are read.
#[derive(Default)]
struct Tallies {
    /// The keys are fixed at the start, so that no caller can add a series.
    by_method: HashMap<String, Tally>,
    unknown: Tally,
}

type Tally = [AtomicU64; Service::ALL.len()];

impl Tallies {
    fn of_every_method() -> Result<Self, prost::DecodeError> {
        let mut tallies = Self::default();
        for descriptors in DESCRIPTORS {
            for file in FileDescriptorSet::decode(descriptors)?.file {
                for api in &file.service {
                    let names =
                        api.method.iter().map(|rpc| format!("{}.{}/{}", file.package(), api.name(), rpc.name()));
                    tallies.by_method.extend(names.map(|name| (name, Tally::default())));
                }
            }
        }
        Ok(tallies)
    }

    fn add(&self, service: Service, path: &str) {
        let tally = path.strip_prefix('/').and_then(|method| self.by_method.get(method));
        tally.unwrap_or(&self.unknown)[service as usize].fetch_add(1, Relaxed);
    }

    fn report(&self, instrument: &dyn AsyncInstrument<u64>) {
        let known = self.by_method.iter().map(|(method, tally)| (method.as_str(), tally));
        for (method, tally) in known.chain([("unknown", &self.unknown)]) {
            let counts = Service::ALL.map(|service| (service, tally[service as usize].load(Relaxed)));
            for (service, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
                instrument.observe(count, &[by(service), KeyValue::new("method", method.to_owned())]);
            }
        }
    }
}

/// Has every port that opens from now on count its calls.
pub(crate) fn observe() -> anyhow::Result<()> {
    let tallies = Tallies::of_every_method()?;
    let tallies = TALLIES.get_or_init(|| tallies);
    meter()
        .u64_observable_counter("daymarch.requests")
        .with_description("Calls that have come in")
        .with_callback(|instrument| tallies.report(instrument))
        .build();
    Ok(())
}

pub(crate) fn counted(routes: Router, service: Service) -> Router {
    match TALLIES.get() {
        Some(tallies) => routes.layer(from_fn_with_state((tallies, service), count)),
        None => routes,
    }
}

async fn count(
    State((tallies, service)): State<(&'static Tallies, Service)>,
    request: Request,
    next: Next,
) -> Response {
    // Pages, probes and preflights are not calls.
    if request.method() != http::Method::POST {
        return next.run(request).await;
    }
    tallies.add(service, request.uri().path());
    grpc::on_end(next.run(request).await, move |error| error.into_iter().for_each(|error| refused(service, error)))
}

fn refused(service: Service, error: &Status) {
    static COUNTER: LazyLock<Counter<u64>> =
        LazyLock::new(|| counter("daymarch.refusals", "Calls that have ended in an error"));
    let reason = reason_of(error).unwrap_or_else(|| "OTHER".into());
    COUNTER.add(1, &[by(service), KeyValue::new("reason", reason)]);
}
