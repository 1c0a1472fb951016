//! TLS at the gateway and between the services, and NATS with credentials and TLS.

mod cluster;
mod gateway;
mod guessable;
mod nats;
