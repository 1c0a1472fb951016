//! A mail account on real SMTP and IMAP servers, and the people who write to it.

use std::collections::HashSet;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use daymarch_chassis::MailAccount;
use parking_lot::Mutex;
use serde_json::Value;
use tempfile::TempDir;

use super::{Process, eventually, root};

const LOGIN: &str = "host%40example.org:p%40ss%20word";

pub struct MailServers {
    pub smtp: MailServer,
    pub imap: MailServer,
    /// The ids of the mails that [`next`](Self::next) has given.
    read: Mutex<HashSet<String>>,
    written: AtomicU32,
}

pub struct MailServer {
    protocol: &'static str,
    pub ports: [u16; 2],
    process: Option<Process>,
    folder: TempDir,
}

/// A mail from the server.
#[derive(Clone, Debug)]
pub struct Mailed {
    pub to: String,
    pub subject: String,
    pub text: String,
    pub attachments: Vec<String>,
}

/// One that the system hands to nobody by itself, so that it is still free after an outage.
fn free_port() -> u16 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let next = || 20_000 + ((std::process::id() % 120 * 100 + NEXT.fetch_add(1, Ordering::Relaxed)) % 12_000) as u16;
    std::iter::repeat_with(next).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

impl MailServer {
    fn new(protocol: &'static str) -> Self {
        Self { protocol, ports: [free_port(), free_port()], process: None, folder: TempDir::new().unwrap() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn start(&mut self) {
        let mut command = Command::new(root().join("scripts/mail-server"));
        command.arg(self.protocol).arg(self.folder()).args(self.ports.map(|port| port.to_string()));
        self.process.insert(Process::spawn(command)).wait_for("Ready");
    }

    /// Dovecot's own children would outlive a kill.
    pub fn stop(&mut self) {
        if let Some(process) = self.process.take() {
            process.ask_to_stop();
            process.wait();
        }
    }

    pub fn url(&self) -> String {
        format!("{}://{LOGIN}@localhost:{}", self.protocol, self.ports[0])
    }
}

impl Drop for MailServer {
    fn drop(&mut self) {
        self.stop();
        for log in ["dovecot.log", "mailpit.log"].into_iter().filter(|_| std::thread::panicking()) {
            eprint!("{}", std::fs::read_to_string(self.folder().join(log)).unwrap_or_default());
        }
    }
}

impl MailServers {
    pub fn stopped() -> Self {
        let (smtp, imap) = (MailServer::new("smtp"), MailServer::new("imap"));
        Self { smtp, imap, read: Mutex::default(), written: AtomicU32::default() }
    }

    pub fn start() -> Self {
        let mut servers = Self::stopped();
        servers.smtp.start();
        servers.imap.start();
        servers
    }

    pub fn account(&self) -> MailAccount {
        MailAccount::new(&self.smtp.url(), Some(&self.imap.url()), None).unwrap()
    }

    async fn get(&self, path: &str) -> Option<Value> {
        daymarch_chassis::tls::prepare();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let response = client.get(format!("http://127.0.0.1:{}/api/v1/{path}", self.smtp.ports[1])).send().await;
        serde_json::from_slice(&response.ok()?.bytes().await.ok()?).ok()
    }

    /// The id and the subject of each mail that an address has been sent, oldest first.
    async fn listed(&self, to: &str) -> Vec<[String; 2]> {
        let all = eventually("Mailpit's list", async || self.get("messages?limit=1000").await).await;
        let own = all["messages"].as_array().unwrap().iter().filter(|mail| mail["To"][0]["Address"] == to);
        own.rev().map(|mail| ["ID", "Subject"].map(|field| mail[field].as_str().unwrap().into())).collect()
    }

    /// Waits for a mail that has not been given before, with some words in its subject.
    pub async fn next(&self, to: &str, words: &str) -> Mailed {
        let [id, subject] = eventually(&format!("`{words}` for {to}"), async || {
            let mut found = self.listed(to).await.into_iter().filter(|[_, subject]| subject.contains(words));
            found.find(|[id, _]| self.read.lock().insert(id.clone()))
        })
        .await;
        let mail = self.get(&format!("message/{id}")).await.unwrap();
        let attachments = mail["Attachments"].as_array().unwrap().iter().map(|file| file["FileName"].as_str().unwrap());
        let text = mail["Text"].as_str().unwrap().replace("\r\n", "\n");
        Mailed { to: to.into(), subject, text, attachments: attachments.map(Into::into).collect() }
    }

    /// The subjects, less their secrets, of what an address has been sent and [`next`](Self::next) has not given.
    pub async fn unread(&self, to: &str) -> Vec<String> {
        let unread = self.listed(to).await.into_iter().filter(|[id, _]| !self.read.lock().contains(id));
        unread.map(|[_, subject]| subject.rsplit("] ").next().unwrap().into()).collect()
    }

    /// Puts a mail in the account's inbox, as the mail server does with one that it receives.
    pub fn deliver(&self, mail: impl AsRef<[u8]>) {
        let name = format!("{:06}", self.written.fetch_add(1, Ordering::Relaxed));
        let [draft, new] = ["tmp", "new"].map(|folder| self.imap.folder().join("inbox").join(folder).join(&name));
        std::fs::write(&draft, mail).unwrap();
        std::fs::rename(draft, new).unwrap();
    }

    /// Delivers a new mail, and gives all of it. `headers` end in a line break each.
    pub fn write(&self, from: &str, subject: &str, headers: &str, text: &str) -> String {
        let id = self.written.load(Ordering::Relaxed);
        let head = format!("From: {from}\nTo: host@example.org\nSubject: {subject}\nMessage-ID: <{id}@example.org>\n");
        let mail = format!("{head}Content-Type: text/plain; charset=utf-8\n{headers}\n{text}\n").replace('\n', "\r\n");
        self.deliver(&mail);
        mail
    }

    /// Replies above a quotation, with some words added to the subject.
    pub fn reply(&self, mail: &Mailed, added: &str, text: &str) -> String {
        let quoted: String = mail.text.lines().map(|line| format!("> {line}\n")).collect();
        let text = format!("{text}\n\nOn Mon, 4 Jan 2027 at 09:00, Daymarch <host@example.org> wrote:\n{quoted}");
        self.write(&mail.to, &format!("Re: {} {added}", mail.subject), "In-Reply-To: <sent@example.org>\n", &text)
    }
}

impl Mailed {
    /// The `[NAME SECRET]` of its subject.
    pub fn tag(&self) -> &str {
        &self.subject[..=self.subject.find(']').unwrap()]
    }

    /// The code of its link.
    pub fn code(&self) -> &str {
        self.text.lines().find(|line| line.starts_with("http")).unwrap().rsplit('=').next().unwrap()
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no `{words}` in {}", self.text);
        self
    }
}
