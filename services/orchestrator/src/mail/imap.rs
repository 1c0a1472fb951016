//! A connection to the account's IMAP server. It opens the folder read-only, so it marks and deletes nothing.

use std::mem::take;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use async_imap::imap_proto::{AttributeValue, MailboxDatum, Response, Status};
use async_imap::types::UnsolicitedResponse;
use async_imap::{Client, Session};
use daymarch_chassis::{MailSecurity, MailServer, tls};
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
    has_news: bool,
    /// While this stays the same, so does each mail's UID.
    pub validity: u32,
}

/// A section of a mail.
#[derive(Default)]
pub struct Fetched {
    pub data: Vec<u8>,
    /// Of the whole mail.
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
            let validity = folder.uid_validity.context("it has no UIDVALIDITY")?;
            anyhow::Ok(Self { session, can_idle, has_news: false, validity })
        })
        .await
    }

    /// The UIDs above one, in order, of the mails that came on the day of `since` or later.
    pub async fn list(&mut self, last: u32, since: Timestamp) -> anyhow::Result<Vec<u32>> {
        let (first, day, mut found) = (last.saturating_add(1), since.strftime("%d-%b-%Y"), Vec::new());
        let search = format!("UID SEARCH UID {first}:{} SINCE {day}", u32::MAX);
        self.ask(search, |response| {
            if let Response::MailboxData(MailboxDatum::Search(uids)) = response {
                found.extend(uids.iter().filter(|uid| **uid > last));
            }
        })
        .await?;
        found.sort_unstable();
        Ok(found)
    }

    /// A mail's `HEADER` or its `TEXT`. Nothing if the mail has been deleted meanwhile.
    pub async fn fetch(&mut self, uid: u32, section: &str) -> anyhow::Result<Option<Fetched>> {
        let (mut data, mut size, mut arrived) = (None, 0, None);
        self.ask(format!("UID FETCH {uid} (RFC822.SIZE INTERNALDATE BODY.PEEK[{section}])"), |response| {
            let Response::Fetch(_, attributes) = response else { return };
            for attribute in attributes {
                match attribute {
                    AttributeValue::BodySection { data: Some(bytes), .. } => data = Some(bytes.to_vec()),
                    AttributeValue::Rfc822Size(bytes) => size = *bytes,
                    AttributeValue::InternalDate(time) => {
                        arrived = Timestamp::strptime("%d-%b-%Y %H:%M:%S %z", time.trim()).ok();
                    }
                    _ => {}
                }
            }
        })
        .await?;
        Ok(data.map(|data| Fetched { data, size, arrived }))
    }

    /// The library's own `uid_fetch` and `uid_search` give no mail and no error if the server refuses or hangs up.
    async fn ask(&mut self, command: String, mut each: impl FnMut(&Response<'_>)) -> anyhow::Result<()> {
        patiently(async {
            let own = self.session.run_command(&command).await?;
            loop {
                match self.session.read_response().await?.context("it closed the connection")?.parsed() {
                    Response::Done { tag, status, outcome } if *tag == own => {
                        let why = outcome.information.as_deref().unwrap_or_default();
                        ensure!(*status == Status::Ok, "it refused `{command}`: {why}");
                        return Ok(());
                    }
                    Response::MailboxData(MailboxDatum::Exists(_)) => self.has_news = true,
                    response => each(response),
                }
            }
        })
        .await
    }

    /// Waits until there may be new mail, or for `longest`.
    pub async fn wait(mut self, longest: Duration) -> anyhow::Result<Self> {
        // The server may have told of one while it answered the last command, and will not again.
        let told = std::iter::from_fn(|| self.session.unsolicited_responses.try_recv().ok());
        if told.filter(|news| matches!(news, UnsolicitedResponse::Exists(_))).count() > 0 || take(&mut self.has_news) {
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

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
    use tokio::net::TcpListener;

    use super::*;

    /// A session whose server answers its first fetch so, and hangs up. `TAG` stands for the command's tag.
    async fn fetched(answer: &'static str) -> anyhow::Result<Option<Fetched>> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let (port, login) = (listener.local_addr()?.port(), Some(("user".into(), "password".into())));
        tokio::spawn(async move {
            let (mut stream, mut line) = (BufReader::new(listener.accept().await.unwrap().0), String::new());
            stream.write_all(b"* OK Hello\r\n").await.unwrap();
            let opening = ["TAG OK In\r\n", "* CAPABILITY IMAP4rev1\r\nTAG OK So\r\n"];
            for reply in opening.into_iter().chain(["* OK [UIDVALIDITY 1] So\r\nTAG OK So\r\n", answer]) {
                line.clear();
                stream.read_line(&mut line).await.unwrap();
                stream.write_all(reply.replace("TAG", line.split(' ').next().unwrap()).as_bytes()).await.unwrap();
            }
        });
        let (host, security, folder) = ("127.0.0.1".into(), MailSecurity::Plain, "INBOX".into());
        Imap::open(&MailServer { host, port, security, login, folder }).await.unwrap().fetch(1, "TEXT").await
    }

    #[tokio::test]
    async fn a_mail_counts_as_deleted_only_if_the_server_says_that_all_is_well() {
        assert!(fetched("TAG OK Done\r\n").await.unwrap().is_none());
        assert!(fetched("TAG NO [UNAVAILABLE] Later\r\n").await.is_err() && fetched("").await.is_err());
        let whole = "* 1 FETCH (INTERNALDATE \" 4-Jan-2027 09:00:00 +0100\" BODY[TEXT] {2}\r\nhi)\r\nTAG OK Done\r\n";
        let Fetched { data, arrived, .. } = fetched(whole).await.unwrap().unwrap();
        assert_eq!((data, arrived), (b"hi".into(), "2027-01-04T08:00Z".parse().ok()));
    }
}
