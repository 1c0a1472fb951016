//! TLS at the gateway, and NATS with credentials and TLS.
