//! The OTLP exporters that the standard `OTEL_*` variables ask for.

use anyhow::Context;
use opentelemetry::KeyValue;
use opentelemetry_otlp::{LogExporter, MetricExporter, SpanExporter, WithTonicConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::resource::{EnvResourceDetector, TelemetryResourceDetector};
use tonic::transport::ClientTlsConfig;

/// The three builders have the same methods, but no trait in common.
macro_rules! exporters {
    ($($name:ident: $exporter:ident for $signal:literal,)*) => {$(
        pub fn $name() -> anyhow::Result<Option<$exporter>> {
            let (signal, builder) = (Signal($signal), $exporter::builder());
            let exporter = signal.is_wanted().then(|| match signal.grpc_tls() {
                Some(tls) => builder.with_tonic().with_tls_config(tls).build(),
                None => builder.build(),
            });
            exporter.transpose().context("the OTEL_* variables cannot be used")
        }
    )*};
}

exporters! {
    spans: SpanExporter for "TRACES",
    metrics: MetricExporter for "METRICS",
    logs: LogExporter for "LOGS",
}

/// A signal, as the variables' names spell it.
struct Signal(&'static str);

impl Signal {
    fn setting(&self, name: &str) -> Option<String> {
        variable(&format!("OTEL_EXPORTER_OTLP_{}_{name}", self.0))
            .or_else(|| variable(&format!("OTEL_EXPORTER_OTLP_{name}")))
    }

    fn is_wanted(&self) -> bool {
        let chosen = variable(&format!("OTEL_{}_EXPORTER", self.0))
            .map_or_else(|| self.setting("ENDPOINT").is_some(), |exporters| exporters.contains("otlp"));
        chosen && variable("OTEL_SDK_DISABLED").as_deref() != Some("true")
    }

    /// Left to itself, the gRPC exporter trusts no authority at all.
    fn grpc_tls(&self) -> Option<ClientTlsConfig> {
        let is_needed = self.setting("PROTOCOL")? == "grpc" && self.setting("ENDPOINT")?.starts_with("https://");
        is_needed.then(|| ClientTlsConfig::new().with_native_roots())
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty()).map(|value| value.to_lowercase())
}

/// What the process says of itself, unless the variables say otherwise. The id keeps replicas' series apart.
pub fn resource(name: &str) -> Resource {
    let chosen_name = std::env::var("OTEL_SERVICE_NAME").ok().filter(|name| !name.is_empty());
    Resource::builder_empty()
        .with_service_name(name.to_owned())
        .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")))
        .with_attribute(KeyValue::new("service.instance.id", crate::random_id()))
        .with_detectors(&[Box::new(TelemetryResourceDetector), Box::new(EnvResourceDetector::new())])
        .with_attributes(chosen_name.map(|name| KeyValue::new("service.name", name)))
        .build()
}
