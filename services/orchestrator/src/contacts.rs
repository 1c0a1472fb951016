//! Mail addresses, and the mail that waits for them. Every mail is queued here, so this is the one place that decides
//! what an address may be sent, and how much.

use daymarch_api::internal::queued_mail::Kind;
use daymarch_api::internal::{Contact, MailedCode, Nothing, QueuedMail, SeatRecord};
use daymarch_api::time;
use daymarch_api::v1::MailContact;
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use daymarch_chassis::{random_bytes, random_id};
use jiff::Timestamp;
use tonic::Status;

use crate::campaign::mail::{self, MailEvent};
use crate::error::Error;
use crate::{mailboxes, tokens};

/// By id.
pub const CONTACTS: Table<Contact> = Table::new("contacts");
/// By contact and number.
pub const OUTBOX: Table<QueuedMail> = Table::new("mail-outbox");
/// The last day's requests to confirm that have not been answered, by address in lower case.
const ASKED: Table<MailedCode> = Table::new("mail-asked");
/// The mails that have been dealt with, by digest.
pub const SEEN: Table<Nothing> = Table::new("mail-seen");
pub const TABLES: [&str; 4] = [CONTACTS.name, OUTBOX.name, ASKED.name, SEEN.name];

/// Of a secret or a code.
pub const SECRET_BYTES: usize = 10;

/// What a contact is sent at most: in a day, and then in a turn.
const MOST_ASKED: usize = 3;
const MOST_LINKS: u32 = 3;
const MOST_LETTERS: u32 = 20;
const MOST_RECEIPTS: u32 = 100;
const MOST_HINTS: u32 = 3;

/// It begins the same for all of a seat's contacts, so that forgetting one does not begin the day's limit afresh.
pub fn new_id(campaign: &str, seat: &str) -> String {
    format!("{:.16}.{}", tokens::hash(&format!("{campaign}/{seat}")).to_hex(), random_id())
}

fn is_same_seat(one: &str, other: &str) -> bool {
    one.split('.').next() == other.split('.').next()
}

pub fn key(campaign: &str, contact: &str) -> Key {
    Key::of(campaign).text(contact)
}

pub fn key_of(mail: &QueuedMail) -> Key {
    key(&mail.campaign_id, &mail.contact).number(mail.number)
}

/// How long it takes to compare hashes says nothing about a secret.
pub fn is_secret(secret: &str, given: &str) -> bool {
    !secret.is_empty() && tokens::hash(secret) == tokens::hash(&given.trim().to_ascii_lowercase())
}

pub fn is_code(code: &Option<MailedCode>, given: &str, now: Timestamp) -> bool {
    code.as_ref().is_some_and(|code| is_live(code, now) && is_secret(&code.code, given))
}

pub fn is_live(code: &MailedCode, now: Timestamp) -> bool {
    mail::is_live(code.made.map(time::instant), now)
}

fn new_secret() -> String {
    hex::encode(random_bytes::<SECRET_BYTES>())
}

fn new_code(contact: &Contact, address: String, now: Timestamp) -> MailedCode {
    MailedCode { code: new_secret(), address, made: Some(time::stamp(now)), times_sent: 0, contact: contact.id.clone() }
}

/// The address that has been asked to confirm, and has not.
pub fn unconfirmed(contact: &Contact) -> Option<&str> {
    contact.confirmation.as_ref().map(|asked| asked.address.as_str()).filter(|asked| *asked != contact.address)
}

pub fn shown(rows: &impl Rows, campaign: &str, seat: &SeatRecord) -> Result<Option<MailContact>, Status> {
    let key = key(campaign, &seat.contact);
    let Some(contact) = rows.get(&CONTACTS, &key)? else { return Ok(None) };
    let (unconfirmed_address, waiting) = (unconfirmed(&contact).unwrap_or_default().into(), rows.all(&OUTBOX, &key)?);
    let Contact { address, only_links, last_error, .. } = contact;
    let (seat, waiting) = (seat.id.clone(), waiting.len() as u32);
    Ok(Some(MailContact { seat, address, unconfirmed_address, only_links, waiting, last_error }))
}

pub fn apply(rows: &mut Writer, campaign: &str, id: &str, event: MailEvent, now: Timestamp) -> Result<(), Status> {
    let key = key(campaign, id);
    let new = || Contact { campaign_id: campaign.into(), id: id.into(), ..Contact::default() };
    let Some(mut contact) = rows.get(&CONTACTS, &key)?.or(matches!(event, MailEvent::Ask(_)).then(new)) else {
        return Ok(());
    };
    match event {
        MailEvent::Ask(address) => ask(rows, &mut contact, address, now)?,
        MailEvent::Confirm => {
            let Some(address) = unconfirmed(&contact).map(str::to_owned) else { return Ok(()) };
            rows.remove(ASKED.name, &Key::of(campaign).text(&address.to_lowercase()))?;
            // What went to the last address stops working.
            (contact.address, contact.secret, contact.link) = (address, new_secret(), None);
        }
        MailEvent::OnlyLinks(only_links) => contact.only_links = only_links,
        MailEvent::NewSecret => {
            contact.secret = new_secret();
            queue(rows, &mut contact, Kind::Welcome(true))?;
        }
        MailEvent::NewLink => {
            // Anyone can ask for one, and must not be able to cancel the one that is on its way.
            let live = contact.link.take().filter(|link| is_live(link, now));
            let mut link = live.unwrap_or_else(|| new_code(&contact, contact.address.clone(), now));
            if link.times_sent < MOST_LINKS {
                link.times_sent += 1;
                queue(rows, &mut contact, Kind::Link(link.clone()))?;
            }
            contact.link = Some(link);
        }
        MailEvent::LinkUsed => contact.link = None,
        MailEvent::Forget | MailEvent::Leave => {
            rows.remove(OUTBOX.name, &key)?;
            if event == MailEvent::Leave {
                let farewell = Kind::Farewell(contact.address.clone());
                queue(rows, &mut contact, farewell)?;
            }
            return rows.remove(CONTACTS.name, &key);
        }
        MailEvent::NewTurn => {
            (contact.turn_began, contact.letters, contact.receipts, contact.hints) = (Some(time::stamp(now)), 0, 0, 0);
        }
        MailEvent::Send(kind) => queue(rows, &mut contact, kind)?,
        MailEvent::Letters { faction, count } => {
            let last = mailboxes::latest(rows, campaign, &faction)?;
            (last.saturating_sub(count) + 1..=last).try_for_each(|id| queue(rows, &mut contact, Kind::LetterId(id)))?;
        }
    }
    rows.put(&CONTACTS, &key, &contact)
}

/// The address may be anybody's, so it is asked once, whoever gives it.
fn ask(rows: &mut Writer, contact: &mut Contact, address: String, now: Timestamp) -> Result<(), Status> {
    if address.eq_ignore_ascii_case(&contact.address) {
        contact.confirmation = None;
        return Ok(());
    }
    let campaign = Key::of(&contact.campaign_id);
    let key = |address: &str| campaign.clone().text(&address.to_lowercase());
    let (live, old): (Vec<_>, _) = rows.all(&ASKED, &campaign)?.into_iter().partition(|asked| is_live(asked, now));
    old.iter().try_for_each(|asked| rows.remove(ASKED.name, &key(&asked.address)))?;
    contact.confirmation = Some(match rows.get(&ASKED, &key(&address))? {
        Some(asked) if asked.contact == contact.id => asked,
        Some(_) => return Err(Error::AlreadyAsked.into()),
        None if live.iter().filter(|asked| is_same_seat(&asked.contact, &contact.id)).count() >= MOST_ASKED => {
            return Err(Error::TooManyAddresses { most: MOST_ASKED }.into());
        }
        None => {
            let asked = new_code(contact, address, now);
            rows.put(&ASKED, &key(&asked.address), &asked)?;
            queue(rows, contact, Kind::Confirmation(asked.clone())).map(|()| asked)?
        }
    });
    Ok(())
}

fn queue(rows: &mut Writer, contact: &mut Contact, kind: Kind) -> Result<(), Status> {
    let spend = |sent: &mut u32, most| {
        *sent = sent.saturating_add(1);
        *sent <= most
    };
    let is_allowed = match kind {
        Kind::Confirmation(_) => true,
        _ if contact.address.is_empty() => false,
        Kind::Link(_) | Kind::Farewell(_) => true,
        Kind::Receipt(_) | Kind::Welcome(_) => spend(&mut contact.receipts, MOST_RECEIPTS),
        Kind::Hint(_) => spend(&mut contact.hints, MOST_HINTS),
        _ if contact.only_links => false,
        Kind::LetterId(_) => spend(&mut contact.letters, MOST_LETTERS),
        // A seat can bring these about, with a new secret or address.
        Kind::Report(_) | Kind::Form(_) => contact.receipts <= MOST_RECEIPTS,
        Kind::Reminder(_) | Kind::Questions(_) | Kind::Ending(_) => true,
    };
    if !is_allowed {
        return Ok(());
    }
    contact.queued += 1;
    let (campaign_id, number, contact) = (contact.campaign_id.clone(), contact.queued, contact.id.clone());
    let mail = QueuedMail { campaign_id, contact, number, kind: Some(kind), ..QueuedMail::default() };
    rows.put(&OUTBOX, &key_of(&mail), &mail)
}
