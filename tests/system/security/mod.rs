//! TLS at the gateway, and NATS with credentials and TLS.

mod gateway;
mod guessable;
mod nats;
