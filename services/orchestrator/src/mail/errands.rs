//! What comes with no token, but with a secret, a code or an address. The home orchestrator passes it to the one that
//! keeps its campaign.

use daymarch_api::internal::errand_request::{Errand, Stray};
use daymarch_api::internal::queued_mail::{Answer, Kind};
use daymarch_api::internal::{CampaignRef, Contact, ErrandReply, ErrandRequest, Grant, ReceivedMail};
use daymarch_api::{Failure, moved};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, Retry, Service, Target};
use futures::future::join_all;
use tonic::Status;

use super::{is_passing, received, requests};
use crate::auth_cache::Found;
use crate::campaign::mail::{self, MailEvent};
use crate::campaign::{Sender, joining, seats};
use crate::contacts::{self, CONTACTS};
use crate::error::Error;
use crate::tables::{self, DIRECTORY, LISTINGS};
use crate::transaction::Transaction;
use crate::{Orchestrator, commands, duties};

const NO_SECRET: &str = "A mail that gave your address as its sender had no valid secret in its subject, so nothing was \
    done. To give orders, reply to the latest order form, or to this mail, and leave the subject as it is.";

/// Gives nothing if there is no such campaign, or nobody in it has that secret, code or address.
pub async fn send(cx: &Orchestrator, campaign: String, errand: Errand) -> Result<Option<ErrandReply>, Status> {
    cx.mail.account.as_ref().ok_or(Error::NoMail)?;
    let listing = cx.reads.read("", &cx.store, move |rows| {
        let entry = rows.get(&DIRECTORY, &tables::of_name(campaign.trim()))?;
        rows.get(&LISTINGS, &Key::of(&entry.unwrap_or_default().campaign_id))
    });
    let Some(place) = listing.await?.and_then(|listing| listing.campaign) else { return Ok(None) };
    let (request, keeper) =
        (ErrandRequest { campaign_id: place.id.clone(), errand: Some(errand) }, Target::orchestrator_of(&place));
    let reply = match place.orchestrator == cx.store.instance() {
        true => cx.tasks.run_to_completion(serve(cx.clone(), request)).await?,
        false if cx.peers.knows(keeper) => cx.bus.call(keeper, request, Retry::Limited).await?,
        false => return Err(Failure::Unavailable.because("The campaign's orchestrator is not running. Try again.")),
    };
    Ok(Some(reply).filter(|reply| reply.is_known))
}

/// Tells every seat with this confirmed address that a mail had no secret. It is only a courtesy, and may fail.
pub async fn tell_of_stray(cx: &Orchestrator, stray: Stray) {
    let request = ErrandRequest { campaign_id: String::new(), errand: Some(Errand::Stray(stray)) };
    let annexes = Vec::from_iter(cx.peers.all(Service::Orchestrator).into_iter().filter(|peer| peer.annex));
    let targets = annexes.iter().map(|annex| Target::Instance(Service::Orchestrator, &annex.instance));
    join_all(targets.map(|annex| cx.bus.call(annex, request.clone(), Retry::Limited))).await;
    _ = serve(cx.clone(), request).await;
}

pub async fn serve(
    cx: Orchestrator,
    ErrandRequest { campaign_id, errand }: ErrandRequest,
) -> Result<ErrandReply, Status> {
    let prefix = if campaign_id.is_empty() { Key::default() } else { Key::of(&campaign_id) };
    if !campaign_id.is_empty()
        && matches!(cx.auth_cache.find(&cx.store, &campaign_id).await?, Found::Elsewhere(_) | Found::Unknown)
    {
        return Err(moved());
    }
    let (all, now) =
        (cx.reads.read(&campaign_id, &cx.store, move |rows| rows.all(&CONTACTS, &prefix)).await?, cx.clock.now());
    let having = |address: String| {
        all.iter().filter(move |one| !address.is_empty() && one.address.eq_ignore_ascii_case(&address))
    };
    let asked = |code: &str| all.iter().find(|one| contacts::is_code(&one.confirmation, code, now));
    let known = ErrandReply { is_known: true, ..ErrandReply::default() };
    match errand {
        Some(Errand::Mail(mail))
            if let Some(contact) = all.iter().find(|one| contacts::is_secret(&one.secret, &mail.secret)) =>
        {
            requests::carry_out(&cx, contact, mail).await.map(|()| known)
        }
        Some(Errand::Mail(mail))
            if let Some(contact) = asked(&mail.secret)
                && says_yes(&mail) =>
        {
            let ReceivedMail { secret, digest, .. } = mail;
            match locked(&cx, contact, move |tx, contact| confirm(tx, contact, secret)).await {
                Err(error) if is_passing(&error) => return Err(error),
                _ => requests::change(&cx, &place(&cx, contact).await?.0, contact, Some(digest), Vec::new()).await?,
            }
            Ok(known)
        }
        Some(Errand::ConfirmCode(code)) if let Some(contact) = asked(&code) => {
            locked(&cx, contact, move |tx, contact| confirm(tx, contact, code)).await
        }
        Some(Errand::LinkCode(code))
            if let Some(contact) = all.iter().find(|one| contacts::is_code(&one.link, &code, now)) =>
        {
            locked(&cx, contact, move |tx, contact| use_link(tx, contact, code)).await
        }
        Some(Errand::LinkForAddress(address)) => {
            for contact in having(address) {
                requests::change(&cx, &place(&cx, contact).await?.0, contact, None, vec![MailEvent::NewLink]).await?;
            }
            Ok(known)
        }
        Some(Errand::Stray(Stray { sender, digest })) => {
            for contact in having(sender).filter(|contact| !contact.only_links) {
                let Ok((place, turn)) = place(&cx, contact).await else { continue };
                let hint = Kind::Hint(Answer { turn, text: NO_SECRET.into() });
                requests::change(&cx, &place, contact, Some(digest.clone()), vec![MailEvent::Send(hint)]).await?;
            }
            Ok(known)
        }
        _ => Ok(ErrandReply::default()),
    }
}

/// An automatic reply that is not marked as one has a text of its own, and must confirm nothing.
fn says_yes(mail: &ReceivedMail) -> bool {
    let text = received::own_text(&mail.data, &mail.secret).to_lowercase();
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    !mail.data.is_empty() && words.next().is_none_or(|first| ["yes", "ok", "confirm", "confirmed"].contains(&first))
}

/// Where a contact's campaign is, and its open turn.
async fn place(cx: &Orchestrator, contact: &Contact) -> Result<(CampaignRef, u32), Status> {
    requests::campaign(cx, &contact.campaign_id).await.map(|cached| (cached.campaign.clone(), cached.turn))
}

/// Works under the campaign's lock, on the contact as it is by then.
async fn locked<F: Future<Output = Result<ErrandReply, Status>> + Send>(
    cx: &Orchestrator,
    contact: &Contact,
    work: impl FnOnce(Transaction, Contact) -> F + Send + 'static,
) -> Result<ErrandReply, Status> {
    let caller = Caller(Grant { campaign: Some(place(cx, contact).await?.0), ..Grant::default() });
    let key = contacts::key(&contact.campaign_id, &contact.id);
    let done = commands::transact(cx, &caller, move |tx| async move {
        let contact = tx.read(move |rows, _| rows.get(&CONTACTS, &key)).await?.ok_or(Error::BadCode)?;
        work(tx, contact).await
    });
    done.await
}

async fn confirm(mut tx: Transaction, contact: Contact, code: String) -> Result<ErrandReply, Status> {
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

async fn use_link(mut tx: Transaction, contact: Contact, code: String) -> Result<ErrandReply, Status> {
    let at = tx.config.seats.iter().position(|seat| seat.contact == contact.id);
    let at = at.filter(|_| contacts::is_code(&contact.link, &code, tx.now())).ok_or(Error::BadCode)?;
    let id = tx.config.seats[at].id.clone();
    let input = tx.record_audited(&Sender::server(), "use-link", id);
    let seat = seats::renew_token(&mut tx, at, input);
    mail::change(&mut tx, &contact.id, [MailEvent::LinkUsed]);
    tx.commit().await.map(|()| ErrandReply { is_known: true, waits_for: String::new(), seat: Some(seat) })
}
