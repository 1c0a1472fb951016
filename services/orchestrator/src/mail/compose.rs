//! Making the message for a queued mail, from the campaign as it is when the mail is sent.

use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::QueuedMail;
use daymarch_api::internal::queued_mail::Kind;
use daymarch_chassis::store::{Key, Rows};
use lettre::Message;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use tokio::time::timeout;
use tonic::Status;

use super::received::LETTERHEAD;
use super::wording::{Draft, Writer};
use super::{Account, access};
use crate::Orchestrator;
use crate::contacts::{self, CONTACTS, OUTBOX};
use crate::tables::PROGRESS;

/// How long one campaign may keep the others' mail waiting: for its lock, and in all.
const SETTLING: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(60);
/// Of a mail's text, and of its attachment. Together they stay below the 10 MB that mail servers commonly take.
const LARGEST_PART: usize = 3 << 20;

/// Nothing if the mail is no longer of use.
pub async fn message(cx: &Orchestrator, account: &Account, mail: &QueuedMail) -> Result<Option<Message>, Status> {
    let busy = |_| Failure::Unavailable.because("The campaign is busy.");
    // Whoever has queued it may still have the lock, and be about to find that the campaign has ended.
    drop(timeout(SETTLING, cx.campaign_locks.lock(&mail.campaign_id)).await.map_err(busy)?);
    let is_void = |error: &Status| {
        [Failure::UnknownCampaign, Failure::UnknownTurn, Failure::UnknownFaction, Failure::UnknownLetter]
            .iter()
            .any(|one| one.is(error))
    };
    match timeout(PATIENCE, addressed(cx, account, mail)).await.map_err(busy)? {
        Ok(Some((to, draft))) => {
            build(account, mail, &to, draft).map(Some).map_err(|why| Failure::Internal.because(why))
        }
        Err(error) if !is_void(&error) => Err(error),
        _ => Ok(None),
    }
}

async fn addressed(cx: &Orchestrator, account: &Account, mail: &QueuedMail) -> Result<Option<(String, Draft)>, Status> {
    let cached = access::campaign(cx, &mail.campaign_id).await?;
    let (own, owner, id) =
        (contacts::key_of(mail), contacts::key(&mail.campaign_id, &mail.contact), Key::of(&mail.campaign_id));
    let read = cx
        .store
        .read(move |rows| Ok((rows.get(&OUTBOX, &own)?, rows.get(&CONTACTS, &owner)?, rows.need(&PROGRESS, &id)?)));
    let (Some(QueuedMail { kind: Some(kind), .. }), contact, progress) = read.await? else { return Ok(None) };
    let to = match &kind {
        Kind::Confirmation(code) | Kind::Link(code) if !contacts::is_live(code, cx.clock.now()) => return Ok(None),
        Kind::Confirmation(code) | Kind::Link(code) => code.address.clone(),
        Kind::Farewell(address) => address.clone(),
        _ => contact.as_ref().map(|contact| contact.address.clone()).unwrap_or_default(),
    };
    let writer =
        Writer { cx, takes_orders: account.imap.is_some(), cached, contact: contact.unwrap_or_default(), progress };
    Ok(writer.draft(kind).await?.map(|draft| (to, draft)))
}

fn build(
    account: &Account,
    mail: &QueuedMail,
    to: &str,
    Draft { subject, lines, page }: Draft,
) -> anyhow::Result<Message> {
    let mut text = format!("{LETTERHEAD}\n\n{}\n", lines.join("\n"));
    if text.len() > LARGEST_PART {
        text.truncate(text.floor_char_boundary(LARGEST_PART));
        text.push_str("\n\n# The rest is too long for a mail. The web client and the command line have all of it.\n");
    }
    let header = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into());
    let message = Message::builder()
        .from(Mailbox::new(Some("Daymarch".into()), account.address.clone()))
        .to(Mailbox::new(None, to.parse()?))
        .subject(subject)
        // The same at each try, so that a repeat can be told for one.
        .message_id(Some(format!("<{}.{}@{}>", mail.contact, mail.number, account.address.domain())))
        .raw_header(header("Auto-Submitted", "auto-generated"))
        .raw_header(header("X-Auto-Response-Suppress", "All"));
    Ok(match page.filter(|(_, page)| page.len() <= LARGEST_PART) {
        None => message.singlepart(SinglePart::plain(text))?,
        Some((name, page)) => {
            let page = Attachment::new(name).body(page, ContentType::TEXT_HTML);
            message.multipart(MultiPart::mixed().singlepart(SinglePart::plain(text)).singlepart(page))?
        }
    })
}
