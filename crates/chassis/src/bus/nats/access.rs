//! What a NATS server may ask of a client: credentials and TLS. No error here repeats a secret.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use async_nats::{ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

use crate::tls::{self, Identity};

const BAD_URL: &str = "--nats takes a URL such as nats://127.0.0.1:4222 or tls://nats.example.org";

#[derive(Clone, Default)]
pub struct NatsAccess {
    pub login: Option<NatsLogin>,
    /// The authorities to trust instead of the system's. This, or an identity, makes TLS a must.
    pub authorities: Option<PathBuf>,
    pub identity: Option<Identity>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum NatsLogin {
    Password {
        user: String,
        password: String,
    },
    Token(String),
    /// A `.creds` file, with a user's JWT and seed.
    Creds(PathBuf),
    /// A file with a user's seed alone.
    Nkey(PathBuf),
}

impl NatsAccess {
    /// Reads URLs with commas between. Credentials move from them to here, since the client logs its URLs.
    pub(super) fn servers(&mut self, urls: &str) -> anyhow::Result<Vec<ServerAddr>> {
        let mut servers = Vec::new();
        for text in urls.split(',') {
            let server: ServerAddr = text.trim().parse().ok().context(BAD_URL)?;
            if let Some(login) = NatsLogin::in_url(&server) {
                let agrees = *self.login.get_or_insert_with(|| login.clone()) == login;
                ensure!(agrees, "NATS was given two different logins: keep one, in the URL or out of it");
            }
            let mut url = server.into_inner();
            // A slash in a password would end the host early, and leave the rest of the secret in the path.
            ensure!(matches!(url.path(), "" | "/") && url.query().or(url.fragment()).is_none(), BAD_URL);
            url.set_username("").and(url.set_password(None)).ok().context(BAD_URL)?;
            servers.push(ServerAddr::from_url(url)?);
        }
        Ok(servers)
    }

    pub(super) fn options(&self) -> anyhow::Result<ConnectOptions> {
        let mut options = self.login.as_ref().map_or_else(|| Ok(ConnectOptions::new()), NatsLogin::options)?;
        // The client reads these files again for each connection. Reading them now gives a better error.
        if let Some(path) = &self.authorities {
            tls::authorities(path)?;
            options = options.require_tls(true).add_root_certificates(path.clone());
        }
        if let Some(identity @ Identity { certificate, key }) = &self.identity {
            identity.load()?;
            options = options.require_tls(true).add_client_certificate(certificate.clone(), key.clone());
        }
        Ok(options)
    }
}

impl NatsLogin {
    fn in_url(server: &ServerAddr) -> Option<Self> {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let first = decoded(server.username()?);
        Some(match server.password() {
            Some(password) => Self::Password { user: first, password: decoded(password) },
            None => Self::Token(first),
        })
    }

    fn options(&self) -> anyhow::Result<ConnectOptions> {
        Ok(match self {
            Self::Password { user, password } => ConnectOptions::with_user_and_password(user.clone(), password.clone()),
            Self::Token(token) => ConnectOptions::with_token(token.clone()),
            Self::Creds(path) => ConnectOptions::with_credentials(&read(path)?)
                .ok()
                .with_context(|| format!("{} is not a creds file, with a user's JWT and seed", path.display()))?,
            Self::Nkey(path) => {
                let text = read(path)?;
                let seed = text.lines().map(str::trim).find(|line| nkeys::KeyPair::from_seed(line).is_ok());
                let seed = seed.with_context(|| format!("{} has no line with an nkey's seed", path.display()))?;
                ConnectOptions::with_nkey(seed.to_owned())
            }
        })
    }
}

fn read(path: &Path) -> anyhow::Result<String> {
    let saved = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(daymarch_text::decode(&saved))
}
