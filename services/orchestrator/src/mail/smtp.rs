//! Handing a mail to the account's SMTP server.

use std::time::Duration;

use daymarch_chassis::{MailSecurity, MailServer, tls};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use lettre::{Address, AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use tokio::time::timeout;

/// For a whole mail.
const PATIENCE: Duration = Duration::from_secs(120);
/// The replies that are about the server or the login, whatever is sent: RFC 5321's 421, and those of RFC 4954.
const ABOUT_ACCOUNT: [u16; 7] = [421, 432, 454, 530, 534, 535, 538];

#[derive(Clone)]
pub struct Smtp(AsyncSmtpTransport<Tokio1Executor>);

pub enum SendError {
    /// No mail can be sent now.
    Away(String),
    /// The server will not take this one.
    Refused(String),
}

impl Smtp {
    pub fn new(server: &MailServer, from: &Address) -> anyhow::Result<Self> {
        tls::prepare();
        let security = match server.security {
            MailSecurity::Tls => Tls::Wrapper(TlsParameters::new(server.host.clone())?),
            MailSecurity::StartTls => Tls::Required(TlsParameters::new(server.host.clone())?),
            MailSecurity::Plain => Tls::None,
        };
        let mut builder = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&server.host)
            .port(server.port)
            .tls(security)
            .hello_name(ClientId::Domain(from.domain().into()));
        if let Some((user, password)) = server.login.clone() {
            builder = builder.credentials(Credentials::new(user, password));
        }
        Ok(Self(builder.build()))
    }

    pub async fn send(&self, mail: Message) -> Result<(), SendError> {
        let is_plain = mail.envelope().to().iter().all(|address| address.to_string().is_ascii());
        let sent = timeout(PATIENCE, self.0.send(mail)).await.map_err(|_| SendError::Away("no answer came".into()))?;
        sent.map(drop).map_err(|error| match error.status().map(u16::from) {
            Some(code) if !ABOUT_ACCOUNT.contains(&code) => SendError::Refused(error.to_string()),
            // The server lacks SMTPUTF8.
            None if error.is_client() && !is_plain => SendError::Refused(error.to_string()),
            _ => SendError::Away(error.to_string()),
        })
    }
}
