//! The host's mail account, from the URLs of its servers. No error repeats a URL, which may hold a password.

use anyhow::{Context, bail, ensure};
use percent_encoding::percent_decode_str;
use url::Url;

#[derive(Clone)]
pub struct MailAccount {
    /// What its mail comes from, and replies go to.
    pub address: String,
    pub smtp: MailServer,
    pub imap: Option<MailServer>,
}

#[derive(Clone)]
pub struct MailServer {
    pub host: String,
    pub port: u16,
    pub security: MailSecurity,
    /// The user and the password.
    pub login: Option<(String, String)>,
    /// For IMAP.
    pub folder: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MailSecurity {
    Tls,
    /// A server that does not offer it is refused.
    StartTls,
    Plain,
}

impl MailAccount {
    pub fn new(smtp: &str, imap: Option<&str>, address: Option<&str>) -> anyhow::Result<Self> {
        let smtp = MailServer::at(smtp, "smtp", [587, 465]).context("--smtp cannot be used")?;
        let imap = imap.map(|url| MailServer::at(url, "imap", [143, 993])).transpose();
        let imap = imap.context("--imap cannot be used")?;
        ensure!(imap.as_ref().is_none_or(|imap| imap.login.is_some()), "--imap needs a user and a password");
        let users = || imap.iter().chain([&smtp]).filter_map(|server| Some(server.login.as_ref()?.0.as_str()));
        let address = match address.or(users().find(|user| user.contains('@'))) {
            Some(address) => address.trim().into(),
            None if is_loopback(&smtp.host) => format!("{}@localhost", users().next().unwrap_or("daymarch")),
            None => bail!("no login is a mail address, so give the account's as --mail-from"),
        };
        Ok(Self { address, smtp, imap })
    }
}

impl MailServer {
    /// `ports` are the protocol's own for STARTTLS and for TLS.
    fn at(url: &str, protocol: &str, ports: [u16; 2]) -> anyhow::Result<Self> {
        let form = format!(
            "write {protocol}s://USER:PASSWORD@HOST, or {protocol}://… for STARTTLS, with any of `/ ? # %` in the \
             password as %2F %3F %23 %25"
        );
        let url = Url::parse(url.trim()).ok().filter(|url| url.fragment().is_none() && !url.path().contains('@'));
        let url = url.with_context(|| form.clone())?;
        let decoded = |text| percent_decode_str(text).decode_utf8().map(String::from).with_context(|| form.clone());
        let host = url.host_str().with_context(|| form.clone())?.trim_matches(['[', ']']).to_ascii_lowercase();
        let security = match (url.scheme().strip_prefix(protocol), url.query()) {
            (Some("s"), None) => MailSecurity::Tls,
            (Some(""), None) if is_loopback(&host) => MailSecurity::Plain,
            (Some(""), Some("tls=off")) => MailSecurity::Plain,
            (Some(""), None | Some("tls=required")) => MailSecurity::StartTls,
            _ => bail!(form),
        };
        let login = match (url.username(), url.password()) {
            ("", None) => None,
            (user, Some(password)) => Some((decoded(user)?, decoded(password)?)),
            (_, None) => bail!("it has a user but no password: {form}"),
        };
        let folder = Some(decoded(url.path().trim_matches('/'))?).filter(|folder| !folder.is_empty());
        let port = url.port().unwrap_or(ports[usize::from(security == MailSecurity::Tls)]);
        Ok(Self { host, port, security, login, folder: folder.unwrap_or("INBOX".into()) })
    }
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::MailSecurity::{Plain, StartTls, Tls};
    use super::*;

    #[test]
    fn only_loopback_goes_without_tls_unless_it_is_switched_off() {
        let of = |url| MailServer::at(url, "smtp", [587, 465]).map(|server| (server.security, server.port)).unwrap();
        assert_eq!(of("smtp://mail.example.org"), (StartTls, 587));
        assert_eq!(of("smtps://mail.example.org"), (Tls, 465));
        assert_eq!([of("smtp://[::1]:25"), of("smtp://LOCALHOST:25"), of("smtp://relay:25?tls=off")], [(Plain, 25); 3]);
    }

    #[test]
    fn the_address_is_a_login_as_it_is_typed() {
        let account = MailAccount::new("smtps://game@example.org:a@b%2Fc@example.org", None, None).unwrap();
        assert_eq!(account.address, "game@example.org");
        assert_eq!(account.smtp.login, Some(("game@example.org".into(), "a@b/c".into())));
        assert!(MailAccount::new("smtps://game:secret@example.org", None, None).is_err());
    }

    #[test]
    fn a_password_that_breaks_its_url_is_neither_taken_for_a_host_nor_repeated() {
        for password in ["hunter/2", "hunter#2", "hunter?2", "2/hunter", "2#hunter", "2?hunter"] {
            let url = format!("smtps://game@example.org:{password}@example.org");
            let error = format!("{:#}", MailAccount::new(&url, None, Some("a@example.org")).err().unwrap());
            assert!(error.contains("%2F") && !error.contains("hunter"), "{error}");
        }
    }
}
