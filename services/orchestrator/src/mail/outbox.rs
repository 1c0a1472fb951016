//! Sending the mail that is queued. A mail leaves the queue once the mail server has it, so a crash can only repeat one.

use std::collections::HashSet;
use std::future::pending;

use daymarch_api::internal::QueuedMail;
use daymarch_api::{Failure, time};
use daymarch_chassis::store::{Key, Rows};
use jiff::{SignedDuration, Timestamp};
use tokio::time::sleep;
use tonic::Status;

use super::smtp::SendError;
use super::{Account, backoff, compose, is_passing};
use crate::Orchestrator;
use crate::campaign::deadline::after;
use crate::contacts::{self, CONTACTS, OUTBOX};

/// The minutes to wait after each refusal. One that is refused once more is given up. Even a refusal that calls itself
/// permanent may be of the account's quota for the day.
const WAITS: [i64; 6] = [1, 10, 60, 6 * 60, 24 * 60, 48 * 60];

/// What a pass over the queue has left in it.
#[derive(Default)]
struct Left {
    /// The campaigns whose mail cannot be put into words just now.
    campaigns: HashSet<String>,
    /// When the first that was refused is due again.
    due: Option<Timestamp>,
}

pub async fn run(cx: Orchestrator, account: Account) {
    let (mut outages, mut delays) = (0, 0);
    loop {
        let left = match pass(&cx, &account).await {
            Ok(left) => left,
            Err(why) => {
                cx.mail.sending.set(Some(format!("Mail cannot be sent, and waits: {why}")));
                sleep(backoff(outages)).await;
                outages += 1;
                continue;
            }
        };
        (outages, delays) = (0, if left.campaigns.is_empty() { 0 } else { delays + 1 });
        let refused_is_due = async {
            match left.due {
                Some(due) => cx.clock.sleep_until(due).await,
                None => pending().await,
            }
        };
        tokio::select! {
            () = cx.mail.queued.notified() => {}
            () = refused_is_due => {}
            () = sleep(backoff(delays.max(1) - 1)), if delays > 0 => {}
        }
    }
}

/// Tries each mail that is due, until the mail server or the store fails.
async fn pass(cx: &Orchestrator, account: &Account) -> Result<Left, String> {
    let (mut left, worded) = (Left::default(), |error: Status| error.message().to_owned());
    for mail in cx.store.read(|rows| rows.all(&OUTBOX, &Key::default())).await.map_err(worded)? {
        if let Some(due) = due(&mail).filter(|due| *due > cx.clock.now()) {
            left.due = Some(left.due.map_or(due, |first| first.min(due)));
            continue;
        }
        if left.campaigns.contains(&mail.campaign_id) {
            continue;
        }
        let refusal = match compose::message(cx, account, &mail).await {
            Ok(Some(message)) => {
                cx.store.confirm_tenure().await.map_err(worded)?;
                match account.smtp.send(message).await {
                    Ok(()) => Some(String::new()),
                    Err(SendError::Refused(why)) => Some(why),
                    Err(SendError::Away(why)) => return Err(why),
                }
            }
            Ok(None) => None,
            // A fault of this mail's own must not keep the campaign's others waiting.
            Err(error) if !is_passing(&error) && !Failure::StoresDisagree.is(&error) => Some(error.message().into()),
            Err(error) => {
                tracing::info!(campaign = mail.campaign_id, error = error.message(), "a campaign's mail must wait");
                left.campaigns.insert(mail.campaign_id);
                continue;
            }
        };
        record(cx, mail, refusal).await.map_err(worded)?;
    }
    cx.mail.sending.set(None);
    Ok(left)
}

fn due(mail: &QueuedMail) -> Option<Timestamp> {
    let minutes = WAITS.get((mail.refusals as usize).checked_sub(1)?)?;
    Some(after(time::instant(mail.refused?), SignedDuration::from_mins(*minutes)))
}

/// `refusal` is empty if the mail was sent, and absent if it was no longer of use.
async fn record(cx: &Orchestrator, mail: QueuedMail, refusal: Option<String>) -> Result<(), Status> {
    let is_refused = refusal.as_ref().is_some_and(|why| !why.is_empty());
    if is_refused {
        // The server's words may have the address in them, which no log has.
        tracing::warn!(campaign = mail.campaign_id, refusals = mail.refusals + 1, "a mail was not sent");
        cx.mail.wake();
    }
    let refused = Some(time::stamp(cx.clock.now()));
    let recorded = cx.store.write(move |rows| {
        let (key, owner) = (contacts::key_of(&mail), contacts::key(&mail.campaign_id, &mail.contact));
        if let Some((mut contact, why)) = rows.get(&CONTACTS, &owner)?.zip(refusal) {
            contact.last_error = why;
            rows.put(&CONTACTS, &owner, &contact)?;
        }
        match is_refused && (mail.refusals as usize) < WAITS.len() && rows.get(&OUTBOX, &key)?.is_some() {
            true => rows.put(&OUTBOX, &key, &QueuedMail { refusals: mail.refusals + 1, refused, ..mail }),
            false => rows.remove(OUTBOX.name, &key),
        }
    });
    recorded.await
}
