//! Play by mail, and lost links, on real SMTP and IMAP servers.

mod addresses;
mod links;
mod outages;
mod playing;

use daymarch_chassis::Clock;

use crate::rig::{Embedded, MailServers, Mailed, Shell};

const RED: &str = "red@example.org";
const BLUE: &str = "blue@example.org";

/// The campaign `c`, on a server with a mail account.
struct World {
    services: Embedded,
    shell: Shell,
    mail: MailServers,
    tokens: Vec<String>,
}

impl World {
    /// Its clock stands at noon on 2 January 2020, before any mail can arrive.
    async fn new(scenario: &str, options: &str) -> Self {
        let mail = MailServers::start();
        let (account, clock) = (Some(mail.account()), Clock::manual("2020-01-02T12:00Z".parse().unwrap()));
        let services = Embedded::adjusted(|settings| (settings.mail, settings.clock) = (account, clock)).await;
        let shell = services.shell();
        let tokens = shell.create(scenario, options);
        Self { services, shell, mail, tokens }
    }

    /// Gives a seat an address, confirms it by a reply, and reads its welcome and its report.
    async fn enrol(&self, seat: usize, address: &str) -> Mailed {
        self.shell.run_as(&self.tokens[seat], &format!("mail set c {address}")).expect(0);
        self.mail.reply(&self.mail.next(address, "confirm your address").await, "", "Yes");
        let welcome = self.mail.next(address, "welcome").await;
        self.mail.next(address, "the report of turn").await;
        welcome
    }

    /// The same for a seat whose orders are awaited. Gives its form.
    async fn form(&self, seat: usize, address: &str) -> Mailed {
        self.enrol(seat, address).await;
        self.mail.next(address, "orders for turn").await
    }

    /// What else an address has been sent, once all the mail that is in the inbox has been dealt with.
    async fn rest(&self, mail: &Mailed) -> Vec<String> {
        self.mail.write(&mail.to, &format!("{} link", mail.tag()), "", "");
        self.mail.next(&mail.to, "your new link").await;
        self.mail.unread(&mail.to).await
    }

    fn orders(&self, seat: usize) -> Vec<String> {
        let shown = self.shell.run_as(&self.tokens[seat], "orders show c --json").json(0);
        shown["orders"].as_array().into_iter().flatten().map(|one| one["text"].as_str().unwrap().into()).collect()
    }
}
