//! Where a process's logs, traces and metrics go: standard error, OTLP and Prometheus.

mod otlp;
mod propagation;
mod spans;

use std::io::IsTerminal;
use std::net::SocketAddr;

use opentelemetry::trace::TracerProvider;
use opentelemetry_appender_tracing::layer::OpenTelemetryTracingBridge;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::logs::SdkLoggerProvider;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Level, Subscriber};
use tracing_subscriber::filter::{FilterExt, LevelFilter, Targets, filter_fn};
use tracing_subscriber::layer::{Filter, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer};

pub(crate) use self::propagation::{context, inject};
pub use self::spans::traced;
pub(crate) use self::spans::{client_span, grpc_span, served, server_span, with_outcome};
use crate::metrics;

/// The process's exporters.
#[derive(Default)]
pub struct Telemetry {
    /// Where Prometheus can scrape.
    pub metrics_address: Option<SocketAddr>,
    traces: Option<SdkTracerProvider>,
    metrics: Option<SdkMeterProvider>,
    logs: Option<SdkLoggerProvider>,
}

impl Telemetry {
    /// Exports over OTLP what the standard `OTEL_*` variables ask for, and serves metrics if there is an address.
    pub fn start(name: &str, metrics_address: Option<SocketAddr>) -> anyhow::Result<Self> {
        crate::tls::prepare();
        let resource = otlp::resource(name);
        let telemetry = Self {
            traces: otlp::spans()?.map(|exporter| {
                SdkTracerProvider::builder().with_resource(resource.clone()).with_batch_exporter(exporter).build()
            }),
            logs: otlp::logs()?.map(|exporter| {
                SdkLoggerProvider::builder().with_resource(resource.clone()).with_batch_exporter(exporter).build()
            }),
            ..Self::measuring(resource, metrics_address)?
        };
        telemetry.subscribe()?;
        Ok(telemetry)
    }

    fn measuring(resource: Resource, address: Option<SocketAddr>) -> anyhow::Result<Self> {
        let (exporter, (page, metrics_address)) =
            (otlp::metrics()?, address.map(metrics::page::serve).transpose()?.unzip());
        if exporter.is_none() && page.is_none() {
            return Ok(Self::default());
        }
        let mut provider = SdkMeterProvider::builder().with_resource(resource);
        if let Some(exporter) = exporter {
            provider = provider.with_periodic_exporter(exporter);
        }
        if let Some(page) = page {
            provider = provider.with_reader(page);
        }
        let provider = provider.build();
        opentelemetry::global::set_meter_provider(provider.clone());
        metrics::calls::observe()?;
        Ok(Self { metrics_address, metrics: Some(provider), ..Self::default() })
    }

    fn subscribe(&self) -> anyhow::Result<()> {
        let console =
            tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(std::io::stderr().is_terminal());
        let mut layers = vec![console.with_target(false).with_filter(wanted_events()).boxed()];
        if let Some(provider) = &self.traces {
            let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("daymarch"));
            layers.push(layer.with_filter(Targets::new().with_target("daymarch", Level::INFO)).boxed());
            propagation::enable();
        }
        if let Some(provider) = &self.logs {
            // The libraries' chatter stays out, or each export would be logged, and that log exported.
            let quiet = Targets::new()
                .with_default(Level::WARN)
                .with_target("opentelemetry", LevelFilter::OFF)
                .with_target("daymarch", Level::TRACE);
            layers.push(OpenTelemetryTracingBridge::new(provider).with_filter(wanted_events().and(quiet)).boxed());
        }
        Ok(tracing_subscriber::registry().with(layers).try_init()?)
    }

    /// Sends all that is still held.
    pub async fn finish(self) {
        tokio::join!(
            flush("spans", self.traces, SdkTracerProvider::shutdown),
            flush("metrics", self.metrics, SdkMeterProvider::shutdown),
            flush("logs", self.logs, SdkLoggerProvider::shutdown),
        );
    }
}

fn wanted_events<S: Subscriber + for<'a> LookupSpan<'a>>() -> impl Filter<S> {
    let wanted = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("warn,daymarch=info"));
    wanted.and(filter_fn(|metadata| metadata.is_event()))
}

async fn flush<P: Send + 'static>(what: &str, provider: Option<P>, shut_down: fn(&P) -> OTelSdkResult) {
    if let Some(provider) = provider
        && let Ok(Err(error)) = tokio::task::spawn_blocking(move || shut_down(&provider)).await
    {
        tracing::warn!(%error, "the last {what} were not exported");
    }
}
