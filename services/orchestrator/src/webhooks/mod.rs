//! Webhooks: telling the outside what has happened.
//!
//! The commit that makes a notification true also [`enqueue`]s a notice for each hook that may hear of it. The
//! [`delivery`] tasks then send them, off the turn's path.
//! A hook's address is a secret: it is in no log, error or export, and only its maker is shown it.

mod delivery;
mod http;
mod notices;
mod queue;

use std::collections::HashMap;
use std::sync::Arc;

use daymarch_api::internal::{Grant, Hook};
use daymarch_api::v1::{Webhook, WebhookDelivery};
use daymarch_api::{Failure, time};
use daymarch_chassis::store::{Key, Rows, Writer};
use daymarch_chassis::{Allowlist, Caller, Clock, Settings, Store, Tasks};
use daymarch_text::did_you_mean;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tonic::Status;

use self::http::HttpClient;
use self::notices::Content;
use crate::campaign::notification::Notification;
use crate::tables::{HOOKS, fence, of_seat};

#[derive(Clone)]
pub struct Webhooks {
    store: Store,
    tasks: Tasks,
    clock: Clock,
    pub allowlist: Allowlist,
    client: Arc<HttpClient>,
    /// What wakes the task of each hook that is being delivered to.
    wakeups: Arc<Mutex<HashMap<HookId, Arc<Notify>>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HookId {
    campaign: String,
    seat: String,
    id: String,
}

impl HookId {
    fn of(hook: &Hook) -> Self {
        Self { campaign: hook.campaign_id.clone(), seat: hook.seat.clone(), id: hook.id.clone() }
    }

    fn key(&self) -> Key {
        of_seat(&self.campaign, &self.seat).text(&self.id)
    }
}

impl Webhooks {
    pub fn new(store: &Store, tasks: &Tasks, Settings { allowlist, clock, .. }: &Settings) -> anyhow::Result<Self> {
        Ok(Self {
            store: store.clone(),
            tasks: tasks.clone(),
            clock: clock.clone(),
            allowlist: allowlist.clone(),
            client: Arc::new(HttpClient::new(allowlist.clone(), clock.clone())?),
            wakeups: Arc::default(),
        })
    }

    /// Those that the caller may list and delete, oldest first.
    pub async fn list(&self, caller: &Caller) -> Result<Vec<Hook>, Status> {
        let (campaign, oversees) = (caller.campaign()?.clone(), caller.is_game_master());
        let prefix = if oversees { Key::of(&campaign.id) } else { of_seat(&campaign.id, &caller.0.seat) };
        let mut hooks =
            self.store.read(move |rows| fence(rows, &campaign).and_then(|()| rows.all(&HOOKS, &prefix))).await?;
        hooks.retain(|hook| oversees || hook.faction == caller.0.faction);
        hooks.sort_by_key(|hook| hook.input);
        Ok(hooks)
    }

    pub async fn find(&self, caller: &Caller, id: &str) -> Result<Hook, Status> {
        let hooks = self.list(caller).await?;
        hooks.iter().find(|hook| hook.id.eq_ignore_ascii_case(id)).cloned().ok_or_else(|| {
            // What was given is not repeated, since it may be the address.
            let hint = did_you_mean(id, hooks.iter().map(|hook| &hook.id));
            Failure::UnknownWebhook.because(format_args!("No webhook of yours has that id.{hint}"))
        })
    }

    pub async fn test(&self, caller: &Caller, id: &str) -> Result<WebhookDelivery, Status> {
        let hook = self.find(caller, id).await?;
        if hook.seat != caller.0.seat {
            return Err(Failure::NotAllowed.because("Only the seat that added a webhook may test it."));
        }
        let now = self.clock.now();
        let notice = Content::test().notice(&caller.0.name, hook.format(), now);
        match queue::paused_until(&hook, now) {
            Some(until) => {
                Ok(queue::delivery(&notice, format!("The receiver has asked not to be called before {until}."), now))
            }
            None => self.deliver(&hook, notice).await,
        }
    }

    /// A hook as the caller may see it.
    pub fn shown(&self, hook: Hook, caller: &Caller) -> Webhook {
        let paused_until = queue::paused_until(&hook, self.clock.now()).map(time::stamp);
        let Hook { id, seat, faction, url, format, topics, queue, last_delivery, given_up, switched_off, .. } = hook;
        let (url, waiting) = (if seat == caller.0.seat { url } else { String::new() }, queue.len() as u32);
        let state = Webhook { last_delivery, waiting, given_up, switched_off, paused_until, ..Webhook::default() };
        Webhook { id, seat, faction, url, format, topics, ..state }
    }

    /// A hook as its maker is shown it, on adding it.
    pub fn shown_with_secret(&self, hook: Hook, caller: &Caller) -> Webhook {
        Webhook { secret: http::secret(&hook.signing_key), ..self.shown(hook, caller) }
    }
}

/// Queues notices, and says which hooks to [`wake`](Webhooks::wake) once they are committed.
pub fn enqueue(
    rows: &mut Writer,
    campaign_id: &str,
    name: &str,
    notifications: &[Notification],
    now: Timestamp,
) -> Result<Vec<HookId>, Status> {
    let mut told = Vec::new();
    // Most transactions, such as a live order's, have nothing to tell, and must read no hooks.
    if notifications.is_empty() {
        return Ok(told);
    }
    for mut hook in rows.all(&HOOKS, &Key::of(campaign_id))? {
        let contents = notifications.iter().filter_map(|notification| Content::of(notification, &hook));
        let notices: Vec<_> = contents.map(|content| content.notice(name, hook.format(), now)).collect();
        if !notices.is_empty() {
            notices.into_iter().for_each(|notice| queue::push(&mut hook, notice));
            let id = HookId::of(&hook);
            rows.put(&HOOKS, &id.key(), &hook)?;
            told.push(id);
        }
    }
    Ok(told)
}

/// Tells the caller of those of their hooks that have been switched off.
pub fn notes(rows: &impl Rows, caller: &Caller) -> Result<Vec<String>, Status> {
    let Grant { name, seat, faction, .. } = &caller.0;
    let own = rows.all(&HOOKS, &of_seat(&caller.campaign()?.id, seat))?.into_iter();
    let off = own.filter(|hook| hook.switched_off && (faction.is_empty() || hook.faction == *faction));
    let note = |Hook { id, .. }| {
        format!(
            "Your webhook {id} is switched off, since its receiver says that the address is gone. Remove it, or mend \
             the receiver and switch it on again with `daymarch webhook test {name} {id}`."
        )
    };
    Ok(off.map(note).collect())
}
