//! TLS: the cryptography behind it, and certificates and keys from PEM files.

mod acceptor;
mod cluster;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use rustls::{ClientConfig, RootCertStore};
use tokio_rustls::TlsConnector;

pub use self::acceptor::Acceptor;
pub use self::cluster::ClusterTls;

/// Must come before an HTTP client is built, even one that will speak no TLS.
pub fn prepare() {
    // This fails only if it has been done before.
    _ = provider().install_default();
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but the NATS client has brought it already")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// For a server whose authority this system trusts.
pub fn connector() -> anyhow::Result<TlsConnector> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let config = ClientConfig::builder_with_provider(provider().into()).with_safe_default_protocol_versions()?;
    Ok(Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into())
}

/// The files by which one side of a connection proves who it is.
#[derive(Clone, Debug)]
pub struct Identity {
    /// Its own certificate, and then any intermediate ones.
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Identity {
    pub(crate) fn load(&self) -> anyhow::Result<CertifiedKey> {
        let (chain, certificate, key) =
            (certificates(&self.certificate)?, self.certificate.display(), self.key.display());
        // The parser's own error may quote a line of the key.
        let secret = PrivateKeyDer::from_pem_slice(&read(&self.key)?).ok();
        let secret = secret.with_context(|| format!("{key} has no private key in PEM, or only an encrypted one"))?;
        CertifiedKey::from_der(chain, secret, &provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                anyhow!("{key} is not the key of the first certificate in {certificate}")
            }
            _ => anyhow!("the key in {key} cannot be used ({error})"),
        })
    }
}

/// The text of a file of authorities to trust, once it is known to be one.
pub fn authorities(path: &Path) -> anyhow::Result<Vec<u8>> {
    certificates(path)?;
    read(path)
}

fn certificates(path: &Path) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let found = CertificateDer::pem_slice_iter(&read(path)?).collect::<Result<Vec<_>, _>>().ok();
    let found = found.filter(|found| found.iter().all(|one| RootCertStore::empty().add(one.clone()).is_ok()));
    let found = found.with_context(|| format!("{} has a damaged certificate", path.display()))?;
    ensure!(!found.is_empty(), "{} has no certificate in PEM", path.display());
    Ok(found)
}

/// The failure of TLS itself that lies behind an error, if one does.
pub fn fault<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a rustls::Error> {
    let mut causes = std::iter::successors(Some(error), |error| match error.downcast_ref::<std::io::Error>() {
        // Its `source` would skip the error that it wraps.
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => error.source(),
    });
    causes.find_map(|cause| cause.downcast_ref())
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let saved = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(daymarch_text::decode(&saved).into_bytes())
}
