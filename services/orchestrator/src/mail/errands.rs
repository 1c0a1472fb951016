//! What comes with no token, but with a secret, a code or an address. The home orchestrator passes it to the one that
//! keeps its campaign.

use daymarch_api::internal::errand_request::{Errand, Stray};
use daymarch_api::internal::queued_mail::{Answer, Kind};
use daymarch_api::internal::{ErrandReply, ErrandRequest};
use daymarch_api::{Failure, moved};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Retry, Target};
use tonic::Status;

use super::{access, codes, requests};
use crate::auth_cache::Found;
use crate::campaign::mail::MailEvent;
use crate::contacts::{self, CONTACTS};
use crate::error::Error;
use crate::tables::{self, DIRECTORY, LISTINGS};
use crate::{Orchestrator, directory};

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
    directory::ask_annexes(cx, request.clone()).await;
    _ = serve(cx.clone(), request).await;
}

pub async fn serve(cx: Orchestrator, request: ErrandRequest) -> Result<ErrandReply, Status> {
    let ErrandRequest { campaign_id: id, errand } = request;
    let prefix = match id.is_empty() {
        true => Key::default(),
        false if matches!(cx.auth_cache.find(&cx.store, &id).await?, Found::Elsewhere(_) | Found::Unknown) => {
            return Err(moved());
        }
        false => Key::of(&id),
    };
    let all = cx.reads.read(&id, &cx.store, move |rows| rows.all(&CONTACTS, &prefix)).await?;
    let at = |address: &str| {
        Vec::from_iter(all.iter().filter(|one| !one.address.is_empty() && one.address.eq_ignore_ascii_case(address)))
    };
    let with_secret = |secret: &str| all.iter().find(|one| contacts::is_secret(&one.secret, secret));
    let asked = |code: &str| all.iter().find(|one| contacts::is_code(&one.confirmation, code, cx.clock.now()));
    let linked = |code: &str| all.iter().find(|one| contacts::is_code(&one.link, code, cx.clock.now()));
    match errand {
        Some(Errand::ConfirmCode(code)) if let Some(contact) = asked(&code) => {
            return codes::confirm(&cx, contact, code).await;
        }
        Some(Errand::LinkCode(code)) if let Some(contact) = linked(&code) => {
            return codes::use_link(&cx, contact, code).await;
        }
        Some(Errand::Mail(mail)) if let Some(contact) = with_secret(&mail.secret) => {
            requests::carry_out(&cx, contact, mail).await?;
        }
        Some(Errand::Mail(mail)) if let Some(contact) = asked(&mail.secret) => {
            codes::confirm_by_reply(&cx, contact, mail).await?;
        }
        Some(Errand::LinkForAddress(address)) => {
            for contact in at(&address) {
                access::change(&cx, contact, None, vec![MailEvent::NewLink]).await?;
            }
        }
        Some(Errand::Stray(Stray { sender, digest })) => {
            for contact in at(&sender).into_iter().filter(|contact| !contact.only_links) {
                let Ok(campaign) = access::campaign(&cx, &contact.campaign_id).await else { continue };
                let hint = Kind::Hint(Answer { turn: campaign.turn, text: NO_SECRET.into() });
                access::change(&cx, contact, Some(digest.clone()), vec![MailEvent::Send(hint)]).await?;
            }
        }
        _ => return Ok(ErrandReply::default()),
    }
    Ok(ErrandReply { is_known: true, ..ErrandReply::default() })
}
