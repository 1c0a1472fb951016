//! Play by mail, through the host's account.
//!
//! A commit queues mail with its [`contacts`], and the [`outbox`] sends it, off the turn's path. The home orchestrator
//! reads the [`inbox`], and passes each mail to its campaign as one of the [`errands`]. Its [`subject`] has the seat's
//! secret, and says which of the [`requests`] it makes.

mod access;
mod codes;
mod compose;
pub mod errands;
mod imap;
mod inbox;
mod orders;
mod outbox;
mod received;
mod requests;
mod smtp;
mod subject;
mod wording;

use std::time::Duration;

use anyhow::Context;
use daymarch_api::Failure;
use daymarch_api::has_moved;
use daymarch_api::internal::{InboxStateReply, InboxStateRequest};
use daymarch_api::v1::{GetMailResponse, Settings};
use daymarch_chassis::{BusClient, Caller, MailAccount, MailServer, Retry, Target};
use lettre::Address;
use lettre::message::Mailbox;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tonic::{Code, Status};

use self::smtp::Smtp;
use crate::error::Error;
use crate::{Orchestrator, contacts, tables};

/// RFC 5321's limit.
const LONGEST_ADDRESS: usize = 254;

#[derive(Default)]
pub struct Mail {
    pub account: Option<Account>,
    /// Wakes the outbox.
    queued: Notify,
    sending: Trouble,
    reading: Trouble,
}

#[derive(Clone)]
pub struct Account {
    address: Address,
    smtp: Smtp,
    imap: Option<MailServer>,
}

impl Mail {
    pub fn new(account: Option<&MailAccount>) -> anyhow::Result<Self> {
        let Some(MailAccount { address, smtp, imap }) = account else { return Ok(Self::default()) };
        let address = parse_address(address).with_context(|| format!("`{address}` is no address to send mail from"))?;
        let account = Account { smtp: Smtp::new(smtp, &address)?, address, imap: imap.clone() };
        Ok(Self { account: Some(account), ..Self::default() })
    }

    /// To be called once new mail has been committed.
    pub fn wake(&self) {
        self.queued.notify_one();
    }

    pub fn inbox_state(&self) -> InboxStateReply {
        InboxStateReply { is_away: self.reading.0.lock().is_some() }
    }

    /// Whether forms cannot go out just now, or orders cannot come in.
    pub async fn is_away(&self, bus: &BusClient) -> bool {
        if self.account.as_ref().is_none_or(|account| account.imap.is_none()) {
            return false;
        }
        let home = bus.call(Target::HOME, InboxStateRequest {}, Retry::Limited).await;
        self.sending.0.lock().is_some() || home.is_err() || home.is_ok_and(|inbox| inbox.is_away)
    }

    /// An address as somebody has typed it, if mail can go there.
    pub fn recipient(&self, typed: &str) -> Result<String, Error> {
        let own = &self.account.as_ref().ok_or(Error::NoMail)?.address;
        let address = parse_address(typed).ok_or(Error::BadAddress)?.to_string();
        if address.eq_ignore_ascii_case(own.as_ref()) { Err(Error::OwnAddress) } else { Ok(address) }
    }

    /// Refuses settings that need mail, if there is none.
    pub fn expect_for(&self, settings: &Option<Settings>) -> Result<(), Error> {
        let is_needed = settings.as_ref().is_some_and(Settings::confirm_address);
        if is_needed && self.account.is_none() { Err(Error::NoMail) } else { Ok(()) }
    }
}

/// It takes `Name <address>` too. It takes none of the forms that tell a mail server where to relay to.
fn parse_address(typed: &str) -> Option<Address> {
    let typed = Some(typed.trim().trim_start_matches("mailto:")).filter(|typed| typed.len() <= 2 * LONGEST_ADDRESS)?;
    let address = typed.parse::<Mailbox>().ok()?.email;
    let text: &str = address.as_ref();
    (text.len() <= LONGEST_ADDRESS && !text.contains(['"', '[', '%', '!', ':', ' '])).then_some(address)
}

pub async fn start(cx: &Orchestrator) -> Result<(), Status> {
    let Some(account) = cx.mail.account.clone() else { return Ok(()) };
    if let Some(server) = account.imap.clone().filter(|_| !cx.is_annex()) {
        // Before any mail goes out, and so before any reply.
        inbox::begin(cx).await?;
        cx.spawn(|cx| inbox::run(cx, server));
    }
    cx.spawn(|cx| outbox::run(cx, account));
    Ok(())
}

/// Answers `GetMail`.
pub async fn shown(cx: &Orchestrator, caller: Caller) -> Result<GetMailResponse, Status> {
    let troubles = [&cx.mail.sending, &cx.mail.reading].into_iter().filter_map(|trouble| trouble.0.lock().clone());
    // What follows the colon is the mail server's own words.
    let for_player = |trouble: String| format!("{}.", trouble.split(':').next().unwrap_or_default());
    let troubles =
        troubles.map(|trouble| if caller.is_game_master() { trouble } else { for_player(trouble) }).collect();
    let contacts = cx.read_for(caller, |rows, caller| {
        let id = &caller.campaign()?.id;
        let seats = tables::load(rows, id)?.0.seats.into_iter().filter(|seat| !seat.contact.is_empty());
        let shown = seats.filter(|seat| caller.is_game_master() || seat.id == caller.0.seat);
        shown.filter_map(|seat| contacts::shown(rows, id, &seat).transpose()).collect()
    });
    let account = cx.mail.account.as_ref();
    Ok(GetMailResponse {
        server_address: account.map(|account| account.address.to_string()).unwrap_or_default(),
        takes_orders: account.is_some_and(|account| account.imap.is_some()),
        contacts: contacts.await?,
        troubles,
    })
}

/// Why a mail server cannot be used just now. It is logged when it changes.
#[derive(Default)]
struct Trouble(Mutex<Option<String>>);

impl Trouble {
    fn set(&self, trouble: Option<String>) {
        match (std::mem::replace(&mut *self.0.lock(), trouble.clone()), trouble) {
            (old, Some(new)) if old.as_ref() != Some(&new) => tracing::warn!("{new}"),
            (Some(_), None) => tracing::info!("the mail server can be used again"),
            _ => {}
        }
    }
}

/// The wait after so many failures in a row: from a second to a minute.
fn backoff(failures: u32) -> Duration {
    Duration::from_secs(2u64.saturating_pow(failures).min(60))
}

/// Whether the same call may succeed later.
fn is_passing(error: &Status) -> bool {
    error.code() == Code::Unavailable || Failure::Overloaded.is(error) || has_moved(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_one_plain_mailbox_however_it_is_pasted() {
        for typed in [" red@example.org\n", "Red <red@example.org>", "<red@example.org>", "mailto:red@example.org"] {
            assert_eq!(parse_address(typed).unwrap().to_string(), "red@example.org");
        }
        let (two, header) = ("a@example.org, b@example.org", "a@example.org\r\nBcc: b@example.org");
        for typed in ["red", two, header, "a%b.example@example.org", "a@[127.0.0.1]", "\"a@b\"@example.org"] {
            assert_eq!(parse_address(typed), None, "{typed}");
        }
    }
}
