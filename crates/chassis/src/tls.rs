//! The cryptography behind outgoing HTTPS.

/// Must come before an HTTP client is built, even one that will speak no TLS.
pub fn prepare() {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but the NATS client has brought it already")]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only if it has been done before.
    _ = provider.install_default();
}
