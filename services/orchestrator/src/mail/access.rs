//! Reaching a campaign for a mail, which comes through no gateway and with no grant.

use std::sync::Arc;

use daymarch_api::internal::{Contact, Nothing};
use daymarch_api::moved;
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Rows};
use tonic::{Extensions, Status};

use crate::auth_cache::{Cached, Found};
use crate::campaign::mail::MailEvent;
use crate::contacts::{self, SEEN};
use crate::error::Error;
use crate::{Orchestrator, tables};

pub async fn campaign(cx: &Orchestrator, id: &str) -> Result<Arc<Cached>, Status> {
    match cx.auth_cache.find(&cx.store, id).await? {
        Found::Here(cached) => Ok(cached),
        Found::Deleted => Err(Error::Deleted.into()),
        Found::Elsewhere(_) | Found::Unknown => Err(moved()),
    }
}

/// Changes a contact without the campaign's lock. With a mail's digest, only if that mail has not been seen.
pub async fn change(
    cx: &Orchestrator,
    contact: &Contact,
    digest: Option<String>,
    events: Vec<MailEvent>,
) -> Result<(), Status> {
    let place = campaign(cx, &contact.campaign_id).await?.campaign.clone();
    let (contact, now) = (contact.id.clone(), cx.clock.now());
    let changed = cx.store.write(move |rows| {
        tables::fence(rows, &place)?;
        match digest.map(|digest| Key::of(&place.id).text(&digest)) {
            Some(key) if rows.get(&SEEN, &key)?.is_some() => return Ok(()),
            Some(key) => rows.put(&SEEN, &key, &Nothing {})?,
            None => {}
        }
        events.into_iter().try_for_each(|event| contacts::apply(rows, &place.id, &contact, event, now))
    });
    changed.await.map(|()| cx.mail.wake())
}

/// A request as the gateway would pass it on.
pub fn call<M>(caller: &Caller, request: M) -> tonic::Request<M> {
    tonic::Request::from_parts(caller.metadata(), Extensions::default(), request)
}
