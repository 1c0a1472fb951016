//! Redeeming the codes that have been mailed: to confirm an address, and to replace a lost token.

use daymarch_api::internal::{Contact, ErrandReply, Grant, ReceivedMail};
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Rows};
use tonic::Status;

use super::{access, is_passing, received};
use crate::campaign::mail::{self, MailEvent};
use crate::campaign::{Sender, joining, seats};
use crate::contacts::{self, CONTACTS};
use crate::error::Error;
use crate::transaction::Transaction;
use crate::{Orchestrator, commands, duties};

pub async fn confirm(cx: &Orchestrator, contact: &Contact, code: String) -> Result<ErrandReply, Status> {
    locked(cx, contact, move |tx, contact| confirm_locked(tx, contact, code)).await
}

pub async fn use_link(cx: &Orchestrator, contact: &Contact, code: String) -> Result<ErrandReply, Status> {
    locked(cx, contact, move |tx, contact| use_link_locked(tx, contact, code)).await
}

/// Fails only if the mail must be tried again. The address is not confirmed, so it cannot be told of anything else.
pub async fn confirm_by_reply(cx: &Orchestrator, contact: &Contact, mail: ReceivedMail) -> Result<(), Status> {
    if !mail.data.is_empty() && received::own_text(&mail).await.is_ok_and(|text| says_yes(&text)) {
        match confirm(cx, contact, mail.secret).await {
            Err(error) if is_passing(&error) => return Err(error),
            _ => {}
        }
    }
    access::change(cx, contact, Some(mail.digest), Vec::new()).await
}

/// An automatic reply that is not marked as one has a text of its own, and must confirm nothing.
fn says_yes(text: &str) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).peekable();
    words.peek().is_none_or(|first| ["ok", "confirm", "confirmed"].contains(first)) || words.any(|word| word == "yes")
}

/// Works under the campaign's lock, on the contact as it is by then.
async fn locked<F: Future<Output = Result<ErrandReply, Status>> + Send>(
    cx: &Orchestrator,
    contact: &Contact,
    work: impl FnOnce(Transaction, Contact) -> F + Send + 'static,
) -> Result<ErrandReply, Status> {
    let caller = Caller(Grant {
        campaign: Some(access::campaign(cx, &contact.campaign_id).await?.campaign.clone()),
        ..Grant::default()
    });
    let key = contacts::key(&contact.campaign_id, &contact.id);
    let done = commands::transact(cx, &caller, move |tx| async move {
        let contact = tx.read(move |rows, _| rows.get(&CONTACTS, &key)).await?.ok_or(Error::BadCode)?;
        work(tx, contact).await
    });
    done.await
}

async fn confirm_locked(mut tx: Transaction, contact: Contact, code: String) -> Result<ErrandReply, Status> {
    if !contacts::is_code(&contact.confirmation, &code, tx.now()) {
        return Err(Error::BadCode.into());
    }
    let applicant = |tx: &Transaction| tx.config.applicants.iter().position(|one| one.contact == contact.id);
    if let Some(address) = contacts::unconfirmed(&contact) {
        if let Some(at) = applicant(&tx) {
            // Only now, so that nobody else learns whether the address plays here.
            let others = tx.read(|rows, id| rows.all(&CONTACTS, &Key::of(id))).await?;
            if tx.settings().confirm_address && others.iter().any(|other| other.address.eq_ignore_ascii_case(address)) {
                joining::turn_away(&mut tx, at);
                tx.commit().await?;
                return Err(Error::AddressTaken.into());
            }
            tx.config.applicants[at].unconfirmed_since = None;
        }
        let welcome = applicant(&tx).is_none().then(|| mail::welcome(tx.progress.turn));
        mail::change(&mut tx, &contact.id, [MailEvent::Confirm].into_iter().chain(welcome.into_iter().flatten()));
        tx.record_action(&Sender::server(), "confirm-address");
        duties::commit_and_run(&mut tx).await?;
    }
    let waits_for = applicant(&tx).map(|at| joining::waits_for(&tx.config, &tx.config.applicants[at]));
    Ok(ErrandReply { is_known: true, waits_for: waits_for.unwrap_or_default().into(), seat: None })
}

async fn use_link_locked(mut tx: Transaction, contact: Contact, code: String) -> Result<ErrandReply, Status> {
    let at = tx.config.seats.iter().position(|seat| seat.contact == contact.id);
    let at = at.filter(|_| contacts::is_code(&contact.link, &code, tx.now())).ok_or(Error::BadCode)?;
    let id = tx.config.seats[at].id.clone();
    let input = tx.record_audited(&Sender::server(), "use-link", id);
    let seat = seats::renew_token(&mut tx, at, input);
    mail::change(&mut tx, &contact.id, [MailEvent::LinkUsed]);
    tx.commit().await.map(|()| ErrandReply { is_known: true, waits_for: String::new(), seat: Some(seat) })
}
