//! Metrics and logs, over OTLP and for Prometheus.
