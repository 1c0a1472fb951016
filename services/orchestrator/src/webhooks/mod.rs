//! Webhooks: telling the outside what has happened.
//!
//! The desk [`announce`]s happenings in the transaction that makes them so, which puts a notice in
//! the queue of each hook that may hear. The [`rounds`] then deliver them, off the turn's path.
//! A hook's address is a secret: it is in no log, error or export, and only its maker is shown it.

mod notices;
mod queue;
mod rounds;
mod sender;

use std::collections::HashMap;
use std::sync::Arc;

use daymarch_api::internal::{Grant, Hook};
use daymarch_api::v1::{CreateWebhookRequest, Webhook, WebhookDelivery, WebhookFormat, WebhookTopic};
use daymarch_api::{Failure, time};
use daymarch_chassis::store::{Key, Rows, Writer};
use daymarch_chassis::{Allowlist, Caller, Clock, Settings, Store, Tasks, random_bytes};
use daymarch_engine::did_you_mean;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tonic::Status;

use self::notices::News;
use self::sender::Sender;
use crate::happening::Happening;
use crate::store::{HOOKS, fence};

/// For one seat; a game master has as many again for each faction that they act as.
pub const MOST_HOOKS: usize = 5;
const LONGEST_URL: usize = 2000;
const TOPICS: [WebhookTopic; 5] = [
    WebhookTopic::TurnPublished,
    WebhookTopic::DeadlineNear,
    WebhookTopic::QuestionAsked,
    WebhookTopic::CampaignHeld,
    WebhookTopic::CampaignEnded,
];

#[derive(Clone)]
pub struct Webhooks {
    store: Store,
    tasks: Tasks,
    clock: Clock,
    allowlist: Allowlist,
    sender: Arc<Sender>,
    /// The bell of each hook that is being delivered to.
    rounds: Arc<Mutex<HashMap<HookId, Arc<Notify>>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HookId {
    campaign: String,
    seat: String,
    id: String,
}

impl HookId {
    pub fn of(hook: &Hook) -> Self {
        Self { campaign: hook.campaign_id.clone(), seat: hook.seat.clone(), id: hook.id.clone() }
    }

    pub fn key(&self) -> Key {
        of_seat(&self.campaign, &self.seat).text(&self.id)
    }
}

/// The start of the keys of a seat's hooks.
pub fn of_seat(campaign: &str, seat: &str) -> Key {
    Key::of(campaign).text(seat)
}

impl Webhooks {
    pub fn new(store: &Store, tasks: &Tasks, Settings { allowlist, clock, .. }: &Settings) -> anyhow::Result<Self> {
        Ok(Self {
            store: store.clone(),
            tasks: tasks.clone(),
            clock: clock.clone(),
            allowlist: allowlist.clone(),
            sender: Arc::new(Sender::new(allowlist.clone(), clock.clone())?),
            rounds: Arc::default(),
        })
    }

    /// The hook that a request asks for, not yet stored.
    pub fn draw_up(&self, caller: &Caller, request: &CreateWebhookRequest) -> Result<Hook, Status> {
        if request.url.len() > LONGEST_URL {
            return Err(Failure::TooLarge.because(format_args!("A webhook's address has {LONGEST_URL} bytes at most.")));
        }
        let refused =
            |error| Failure::AddressNotAllowed.because(format_args!("That address may not be called: {error}."));
        let url = self.allowlist.webhook(request.url.trim()).map_err(refused)?;
        let format = match WebhookFormat::try_from(request.format) {
            Ok(WebhookFormat::Unspecified) => WebhookFormat::Json,
            Ok(format) => format,
            Err(_) => return Err(Failure::BadRequest.because("This server knows no such format of webhook.")),
        };
        let mut topics = Vec::from(TOPICS.map(i32::from));
        if !request.topics.iter().all(|topic| topics.contains(topic)) {
            return Err(Failure::BadRequest.because("This server knows no such topic of webhooks."));
        }
        // Rivals may read a chat channel, and the call itself would tell them that this faction has a question.
        let is_shared = format != WebhookFormat::Json && !caller.0.faction.is_empty();
        topics.retain(|topic| match request.topics.is_empty() {
            true => !is_shared || *topic != i32::from(WebhookTopic::QuestionAsked),
            false => request.topics.contains(topic),
        });
        Ok(Hook {
            campaign_id: caller.campaign()?.id.clone(),
            seat: caller.0.seat.clone(),
            id: hex::encode(random_bytes::<6>()),
            faction: caller.0.faction.clone(),
            url: url.into(),
            format: format.into(),
            topics,
            signing_key: random_bytes::<32>().to_vec().into(),
            ..Hook::default()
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

    /// Those that the caller has made, in the part that they now act.
    pub async fn own(&self, caller: &Caller) -> Result<Vec<Hook>, Status> {
        let mut hooks = self.list(caller).await?;
        hooks.retain(|hook| hook.seat == caller.0.seat && hook.faction == caller.0.faction);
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
        let notice = News::test().notice(&caller.0.name, hook.format(), now);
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
        let secret = String::new();
        Webhook {
            id,
            seat,
            faction,
            url,
            format,
            topics,
            secret,
            last_delivery,
            waiting,
            given_up,
            switched_off,
            paused_until,
        }
    }

    /// A hook as its maker is shown it, on adding it.
    pub fn shown_with_secret(&self, hook: Hook, caller: &Caller) -> Webhook {
        Webhook { secret: sender::secret(&hook.signing_key), ..self.shown(hook, caller) }
    }
}

/// Queues notices, and says which hooks to [`wake`](Webhooks::wake) once they are committed.
pub fn announce(
    rows: &mut Writer,
    campaign_id: &str,
    name: &str,
    happenings: &[Happening],
    now: Timestamp,
) -> Result<Vec<HookId>, Status> {
    let mut told = Vec::new();
    // Most transactions, such as a live order's, have nothing to tell, and must read no hooks.
    if happenings.is_empty() {
        return Ok(told);
    }
    for mut hook in rows.all(&HOOKS, &Key::of(campaign_id))? {
        let news = happenings.iter().filter_map(|happening| News::of(happening, &hook));
        let notices: Vec<_> = news.map(|news| news.notice(name, hook.format(), now)).collect();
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
