//! A connection to the account's IMAP server. It opens the folder read-only, so it marks and deletes nothing.

use std::time::Duration;

use anyhow::{Context, anyhow};
use async_imap::types::{Fetch, UnsolicitedResponse};
use async_imap::{Client, Session};
use daymarch_chassis::{MailSecurity, MailServer, tls};
use futures::TryStreamExt;
use jiff::Timestamp;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_util::either::Either;

/// For one command.
const PATIENCE: Duration = Duration::from_secs(60);
/// How often a server is asked for new mail if it cannot say so itself.
const POLL: Duration = Duration::from_secs(10);

type Stream = Either<TcpStream, TlsStream<TcpStream>>;

pub struct Imap {
    session: Session<Stream>,
    can_idle: bool,
    /// While this stays the same, so does each mail's UID.
    pub validity: u32,
}

/// What is known of a mail before its text is fetched.
pub struct Envelope {
    pub header: Vec<u8>,
    pub size: u32,
    pub arrived: Option<Timestamp>,
}

async fn patiently<T, E: Into<anyhow::Error>>(work: impl Future<Output = Result<T, E>>) -> anyhow::Result<T> {
    timeout(PATIENCE, work).await.map_err(|_| anyhow!("no answer came"))?.map_err(Into::into)
}

impl Imap {
    pub async fn open(server: &MailServer) -> anyhow::Result<Self> {
        patiently(async {
            let (user, password) = server.login.as_ref().context("it needs a user and a password")?;
            let login = connect(server).await?.login(user, password).await;
            let mut session = login.map_err(|(error, _)| error).context("the login failed")?;
            let can_idle = session.capabilities().await?.has_str("IDLE");
            let folder = session.examine(&server.folder).await.context("the folder cannot be opened")?;
            anyhow::Ok(Self { session, can_idle, validity: folder.uid_validity.context("it has no UIDVALIDITY")? })
        })
        .await
    }

    /// The UIDs above one, in order, of the mails that came on the day of `since` or later.
    pub async fn list(&mut self, last: u32, since: Timestamp) -> anyhow::Result<Vec<u32>> {
        let query = format!("UID {}:* SINCE {}", last.saturating_add(1), since.strftime("%d-%b-%Y"));
        // A range that ends in `*` has the last mail, whatever it starts with.
        let mut found = Vec::from_iter(patiently(self.session.uid_search(query)).await?);
        found.retain(|uid| *uid > last);
        found.sort_unstable();
        Ok(found)
    }

    /// Nothing if the mail has been deleted meanwhile.
    pub async fn envelope(&mut self, uid: u32) -> anyhow::Result<Option<Envelope>> {
        let envelope = |mail: &Fetch| {
            let arrived = mail.internal_date().and_then(|time| Timestamp::from_second(time.timestamp()).ok());
            Some(Envelope { header: mail.header()?.into(), size: mail.size?, arrived })
        };
        Ok(self.fetch(uid, "(RFC822.SIZE INTERNALDATE BODY.PEEK[HEADER])").await?.iter().find_map(envelope))
    }

    /// All that follows the header.
    pub async fn body(&mut self, uid: u32) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(self.fetch(uid, "BODY.PEEK[TEXT]").await?.iter().find_map(|mail| mail.text().map(Vec::from)))
    }

    async fn fetch(&mut self, uid: u32, parts: &str) -> anyhow::Result<Vec<Fetch>> {
        patiently(async { self.session.uid_fetch(uid.to_string(), parts).await?.try_collect().await }).await
    }

    /// Waits until there may be new mail, or for `longest`.
    pub async fn wait(mut self, longest: Duration) -> anyhow::Result<Self> {
        // The server may have told of one while it answered the last command, and will not again.
        let told = std::iter::from_fn(|| self.session.unsolicited_responses.try_recv().ok());
        if told.filter(|news| matches!(news, UnsolicitedResponse::Exists(_))).count() > 0 {
            return Ok(self);
        }
        if !self.can_idle {
            sleep(POLL.min(longest)).await;
            return patiently(self.session.noop()).await.map(|()| self);
        }
        let mut idle = self.session.idle();
        patiently(idle.init()).await?;
        let (news, _unless_dropped) = idle.wait_with_timeout(longest);
        // Its own timeout starts again each time that the server says that it is still there.
        timeout(longest, news).await.ok().transpose()?;
        Ok(Self { session: patiently(idle.done()).await?, ..self })
    }
}

async fn connect(server: &MailServer) -> anyhow::Result<Client<Stream>> {
    let plain = TcpStream::connect((server.host.as_str(), server.port)).await?;
    plain.set_nodelay(true)?;
    match server.security {
        MailSecurity::Plain => greeted(Either::Left(plain)).await,
        MailSecurity::Tls => greeted(secure(server, plain).await?).await,
        MailSecurity::StartTls => {
            let mut client = Client::new(plain);
            client.read_response().await?.context("it closed the connection")?;
            client.run_command_and_check_ok("STARTTLS", None).await.context("it does not offer STARTTLS")?;
            Ok(Client::new(secure(server, client.into_inner()).await?))
        }
    }
}

async fn greeted(stream: Stream) -> anyhow::Result<Client<Stream>> {
    let mut client = Client::new(stream);
    client.read_response().await?.context("it closed the connection")?;
    Ok(client)
}

async fn secure(server: &MailServer, plain: TcpStream) -> anyhow::Result<Stream> {
    let name = ServerName::try_from(server.host.clone())?;
    Ok(Either::Right(tls::connector()?.connect(name, plain).await?))
}
