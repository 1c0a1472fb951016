//! Reading the account's inbox. The cursor passes a mail only once it has been dealt with, or noted as put off.

use std::collections::HashSet;
use std::convert::Infallible;
use std::time::Duration;

use daymarch_api::internal::errand_request::{Errand, Stray};
use daymarch_api::internal::{InboxCursor, ReceivedMail};
use daymarch_api::time;
use daymarch_chassis::MailServer;
use daymarch_chassis::store::{Key, Rows};
use jiff::{SignedDuration, Timestamp};
use mail_parser::MessageParser;
use tonic::Status;

use super::imap::{Fetched, Imap};
use super::requests::LARGEST_MIB;
use super::subject::{self, Subject};
use super::{backoff, errands, received};
use crate::Orchestrator;
use crate::campaign::deadline::after;
use crate::tables::INBOX;

/// How long the inbox is left alone, if the server tells of nothing: as a rule, and while a mail is put off.
const REST: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_secs(5);
/// IMAP searches by the day, in the server's own time zone.
const MARGIN: SignedDuration = SignedDuration::from_hours(-48);

/// No secret is older than the first start with a mail account, so no mail from before it is read.
pub async fn begin(cx: &Orchestrator) -> Result<(), Status> {
    match cx.store.read(|rows| rows.get(&INBOX, &Key::default())).await? {
        Some(_) => Ok(()),
        None => store(cx, InboxCursor { since: Some(time::stamp(Timestamp::now())), ..InboxCursor::default() }).await,
    }
}

async fn store(cx: &Orchestrator, cursor: InboxCursor) -> Result<(), Status> {
    cx.store.write(move |rows| rows.put(&INBOX, &Key::default(), &cursor)).await
}

pub async fn run(cx: Orchestrator, server: MailServer) {
    let mut failures = 0;
    loop {
        let Err(error) = follow(&cx, &server, &mut failures).await;
        let why = error.downcast_ref::<Status>().map_or_else(|| format!("{error:#}"), |error| error.message().into());
        cx.mail.reading.set(Some(format!("Mail cannot be read, and waits in the inbox: {why}")));
        tokio::time::sleep(backoff(failures)).await;
        failures += 1;
    }
}

async fn follow(cx: &Orchestrator, server: &MailServer, failures: &mut u32) -> anyhow::Result<Infallible> {
    let mut imap = Imap::open(server).await?;
    let mut cursor = cx.store.read(|rows| rows.need(&INBOX, &Key::default())).await?;
    if cursor.validity != imap.validity {
        cursor = InboxCursor { validity: imap.validity, since: cursor.since, ..InboxCursor::default() };
    }
    loop {
        pass(cx, &mut imap, &mut cursor).await?;
        cx.mail.reading.set(None);
        *failures = 0;
        imap = imap.wait(if cursor.put_off.is_empty() { REST } else { RETRY }).await?;
    }
}

async fn pass(cx: &Orchestrator, imap: &mut Imap, cursor: &mut InboxCursor) -> anyhow::Result<()> {
    // The mail server's clock is the real one, whatever a campaign's is.
    let (began, since) = (Timestamp::now(), time::instant(cursor.since.unwrap_or_default()));
    let new = imap.list(cursor.last, after(since, MARGIN)).await?;
    let (has_new, mut away) = (!new.is_empty(), HashSet::new());
    for uid in cursor.put_off.clone().into_iter().chain(new) {
        let before = cursor.clone();
        match take(cx, imap, uid, &mut away).await? {
            true => cursor.put_off.retain(|other| *other != uid),
            false => cursor.put_off.extend((uid > cursor.last).then_some(uid)),
        }
        cursor.last = cursor.last.max(uid);
        if *cursor != before {
            store(cx, cursor.clone()).await?;
        }
    }
    if has_new && cursor.put_off.is_empty() {
        cursor.since = Some(time::stamp(began));
    }
    Ok(())
}

/// Says whether the mail is dealt with. A campaign that is `away` gets no later mail ahead of an earlier one.
async fn take(cx: &Orchestrator, imap: &mut Imap, uid: u32, away: &mut HashSet<String>) -> anyhow::Result<bool> {
    let Some(Fetched { data: header, size, arrived }) = imap.fetch(uid, "HEADER").await? else { return Ok(true) };
    let head = MessageParser::new().parse_headers(&header).filter(|head| !received::is_automatic(head));
    let Some(head) = head else { return Ok(true) };
    let mut digest = received::digest(&head, &[]);
    if let Some(Subject { campaign, secret, request }) = head.subject().and_then(subject::read) {
        let name = campaign.to_lowercase();
        if away.contains(&name) {
            return Ok(false);
        }
        let body = if size <= LARGEST_MIB << 20 {
            Some(imap.fetch(uid, "TEXT").await?.unwrap_or_default().data)
        } else {
            None
        };
        digest = received::digest(&head, body.as_deref().unwrap_or_default());
        let data = body.map(|body| [header.as_slice(), &body].concat()).unwrap_or_default().into();
        let mail = ReceivedMail { secret, request, data, arrived: arrived.map(time::stamp), digest: digest.clone() };
        match errands::send(cx, campaign, Errand::Mail(mail)).await {
            Ok(Some(_)) => return Ok(true),
            Ok(None) => {}
            Err(error) => {
                tracing::info!(campaign = name, error = error.message(), "a mail waits for its campaign");
                away.insert(name);
                return Ok(false);
            }
        }
    }
    if let Some(sender) = received::sender(&head) {
        errands::tell_of_stray(cx, Stray { sender: sender.into(), digest }).await;
    }
    Ok(true)
}
