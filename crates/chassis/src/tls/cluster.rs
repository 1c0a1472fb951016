//! TLS on the services' own ports.

use std::path::Path;
use std::sync::Arc;

use anyhow::anyhow;
use rustls::RootCertStore;
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::pki_types::UnixTime;
use tonic::transport::{Certificate, ClientTlsConfig};

use super::acceptor::Acceptor;
use super::{Identity, authorities, certificates, provider};

/// Every instance's certificate is for this name, since their addresses come and go.
const NAME: &str = "daymarch";

#[derive(Clone)]
pub struct ClusterTls {
    pub(crate) client: ClientTlsConfig,
    /// The gateway needs none, since no service calls it.
    pub(crate) server: Option<Acceptor>,
}

impl ClusterTls {
    /// Fails if the other services would not accept the certificate.
    pub fn new(trusted: &Path, identity: Option<Identity>) -> anyhow::Result<Self> {
        let roots = Certificate::from_pem(authorities(trusted)?);
        identity.iter().try_for_each(|identity| check(&identity.certificate, trusted))?;
        let client = ClientTlsConfig::new().ca_certificate(roots).domain_name(NAME);
        Ok(Self { client, server: identity.map(Acceptor::new).transpose()? })
    }
}

fn check(certificate: &Path, trusted: &Path) -> anyhow::Result<()> {
    let (chain, mut roots) = (certificates(certificate)?, RootCertStore::empty());
    roots.add_parsable_certificates(certificates(trusted)?);
    let verifier = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider().into()).build()?;
    verifier.verify_server_cert(&chain[0], &chain[1..], &NAME.try_into()?, &[], UnixTime::now()).map_err(|error| {
        let [certificate, trusted] = [certificate, trusted].map(Path::display);
        anyhow!("{certificate} must be a certificate for the name `{NAME}`, from an authority in {trusted} ({error})")
    })?;
    Ok(())
}
