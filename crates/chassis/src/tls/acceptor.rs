//! The server's side of TLS, with a certificate that can be renewed while it runs.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures::{Stream, StreamExt};
use parking_lot::Mutex;
use rustls::ServerConfig;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::Identity;

const HANDSHAKE: Duration = Duration::from_secs(10);

/// tonic's own offers only HTTP/2, and so would turn away a client of the JSON API that has only HTTP/1.1.
#[derive(Clone)]
pub struct Acceptor(TlsAcceptor);

impl Acceptor {
    pub fn new(files: Identity) -> anyhow::Result<Self> {
        let loaded = Mutex::new((written(&files), Arc::new(files.load()?)));
        let mut config = ServerConfig::builder_with_provider(super::provider().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(Renewable { files, loaded }));
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(Self(Arc::new(config).into()))
    }

    /// Handshakes go on side by side, so that a silent client holds up no other.
    pub(crate) fn secure<C: AsyncRead + AsyncWrite + Unpin>(
        self,
        connections: impl Stream<Item = std::io::Result<C>>,
    ) -> impl Stream<Item = std::io::Result<TlsStream<C>>> {
        let handshakes = connections.map(move |connection| {
            let acceptor = self.0.clone();
            async move { tokio::time::timeout(HANDSHAKE, acceptor.accept(connection?)).await? }
        });
        handshakes.buffer_unordered(usize::MAX).filter(|handshake| {
            let failure = handshake.as_ref().err().inspect(|error| tracing::debug!(%error, "a TLS handshake failed"));
            std::future::ready(failure.is_none())
        })
    }
}

/// When the two files were last written.
type Written = [Option<SystemTime>; 2];

fn written(files: &Identity) -> Written {
    [&files.certificate, &files.key].map(|path| path.metadata().and_then(|file| file.modified()).ok())
}

#[derive(Debug)]
struct Renewable {
    files: Identity,
    loaded: Mutex<(Written, Arc<CertifiedKey>)>,
}

impl ResolvesServerCert for Renewable {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let (now, (seen, certified)) = (written(&self.files), &mut *self.loaded.lock());
        if std::mem::replace(seen, now) != now {
            match self.files.load() {
                Ok(renewed) => *certified = Arc::new(renewed),
                Err(error) => tracing::warn!("the old certificate stays in use: {error:#}"),
            }
        }
        Some(certified.clone())
    }
}
