//! `UpdateMail`. Nothing of it is audited, since the audit log is exported.

use std::mem::take;

use daymarch_api::v1::{UpdateMailRequest, UpdateMailResponse};

use super::{Campaign, Error, Reply, Sender, Transaction, quota};
use crate::campaign::mail::{self, MailEvent};
use crate::contacts;

pub async fn handle(mut tx: Transaction, sender: Sender, req: UpdateMailRequest) -> Reply<UpdateMailResponse> {
    let at = tx.roster().position(&sender.caller.0.seat).map_err(|_| Error::HostHasNoAddress)?;
    if tx.repeat(&sender).await?.is_none() {
        let checked = |text: &str| if text.trim().is_empty() { Ok(String::new()) } else { tx.cx.mail.recipient(text) };
        let address = req.address.as_deref().map(checked).transpose()?;
        quota::spend(&mut tx, &sender.caller, 1, 0).await?;
        update(&mut tx, at, UpdateMailRequest { address, ..req })?;
        tx.record_action(&sender, "mail");
        tx.commit().await?;
    }
    let seat = tx.config.seats[at].clone();
    Ok(UpdateMailResponse { contact: tx.read(move |rows, id| contacts::shown(rows, id, &seat)).await? })
}

fn update(campaign: &mut Campaign, at: usize, req: UpdateMailRequest) -> Result<(), Error> {
    let mut contact = campaign.config.seats[at].contact.clone();
    match req.address {
        Some(address) if address.is_empty() => mail::change(campaign, &take(&mut contact), [MailEvent::Forget]),
        Some(address) => {
            if contact.is_empty() {
                contact = contacts::new_id(&campaign.id, &campaign.config.seats[at].id);
            }
            mail::change(campaign, &contact, [MailEvent::Ask(address)]);
        }
        None if contact.is_empty() => return Err(Error::NoAddress),
        None => {}
    }
    mail::change(campaign, &contact, req.only_links.map(MailEvent::OnlyLinks));
    if req.new_secret {
        mail::change(campaign, &contact, mail::new_secret(campaign.progress.turn));
    }
    campaign.config.seats[at].contact = contact;
    Ok(())
}
