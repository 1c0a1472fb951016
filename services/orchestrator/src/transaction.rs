//! The exclusive right to change a campaign: where its logic meets the store and the other services.

use std::mem::take;
use std::ops::{Deref, DerefMut};

use daymarch_api::internal::input::{Kind, Rerun};
use daymarch_api::internal::{
    CampaignChanged, CampaignConfig, CampaignRef, CompareRequest, CorrectRequest, Correction, IdentifyReply,
    IdentifyRequest, JudgeRequest, Progress, Receipt,
};
use daymarch_api::v1::{ReviewTurnResponse, Victory};
use daymarch_chassis::store::{Key, Reader, Rows, Writer};
use daymarch_chassis::{Call, Retry, Service, Target};
use prost::Message;
use tonic::Status;

use crate::campaign::{Campaign, Change, Sender, Shared, mail, timing};
use crate::locks::Lock;
use crate::tables::{self, CONFIGS, INPUTS, PROGRESS, PUBLIC, RECEIPTS, REQUESTS};
use crate::{Orchestrator, agreement, public, webhooks};

/// Holds a campaign's lock, and like a mutex's guard dereferences to the [`Campaign`]. It can commit several times.
/// Each one loads the campaign afresh, so dropping it undoes whatever it has not committed.
pub struct Transaction {
    pub cx: Orchestrator,
    /// The instances that have the campaign.
    pub place: CampaignRef,
    /// The id of the stores' agreement.
    agreement: String,
    campaign: Campaign,
    /// The config is written only if it differs from this.
    stored_config: Shared<CampaignConfig>,
    /// Whether bots that are due are left to another task, so that this one's caller does not wait for them.
    pub leaves_bots: bool,
    lock: Option<Lock>,
}

impl Transaction {
    /// Loads the campaign whose lock this is. Commands use `duties::begin`, which then does what is due.
    pub async fn begin(cx: &Orchestrator, place: &CampaignRef, lock: Lock) -> Result<Self, Status> {
        let (agreement, own) = (agreement::require(cx, place).await?, place.clone());
        let configs = cx.auth_cache.configs.clone();
        let load = move |rows: &Reader| {
            tables::fence(rows, &own)?;
            Ok((configs.load(rows, &own.id)?.config.clone(), rows.need(&PROGRESS, &Key::of(&own.id))?))
        };
        let (config, progress) = cx.store.read(load).await?;
        Ok(Self { agreement, stored_config: config.clone(), ..Self::create(cx, place, lock, config, progress) })
    }

    /// For a campaign that is being created or imported.
    pub fn create(
        cx: &Orchestrator,
        place: &CampaignRef,
        lock: Lock,
        config: Shared<CampaignConfig>,
        progress: Progress,
    ) -> Self {
        let campaign =
            Campaign { id: place.id.clone(), config, progress, clock: cx.clock.clone(), ..Default::default() };
        let (cx, place) = (cx.clone(), CampaignRef { agreement: None, ..place.clone() });
        let (agreement, stored_config, leaves_bots) = Default::default();
        Self { cx, place, agreement, campaign, stored_config, leaves_bots, lock: Some(lock) }
    }

    /// Lets other transactions have the campaign while some work is done, and then loads it afresh. All changes must
    /// have been committed, and after an error the transaction must be dropped.
    pub async fn unlocked<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Status> {
        self.lock = None;
        let outcome = work.await;
        let lock = self.cx.campaign_locks.lock(&self.id).await;
        *self = Self::begin(&self.cx, &self.place, lock).await?;
        Ok(outcome)
    }

    /// Stores the campaign, its changes, and its notices for webhooks and mail, all or none. Then tells the other services.
    pub async fn commit(&mut self) -> Result<(), Status> {
        self.commit_with(|_| Ok(())).await
    }

    /// Commits together with rows that are not the campaign's own, such as the directory's.
    pub async fn commit_with(
        &mut self,
        also: impl FnOnce(&mut Writer) -> Result<(), Status> + Send + 'static,
    ) -> Result<(), Status> {
        timing::follow_go(self);
        mail::follow_notifications(self);
        let has_mail = self.changes.iter().any(|change| matches!(change, Change::Mail { .. }));
        let (changes, notifications) = (take(&mut self.changes), take(&mut self.notifications));
        let (id, name, now, progress) =
            (self.id.clone(), self.config.name.clone(), self.now(), self.progress.encode_to_vec());
        let config = (self.config != self.stored_config).then(|| self.config.clone());
        let summary = public::listed(self.agenda());
        let write = move |rows: &mut Writer| {
            match summary {
                Some(summary) => rows.put(&PUBLIC, &Key::of(&id), &summary)?,
                // It is unlisted by a new setting, or by being archived.
                None if rows.get(&PUBLIC, &Key::of(&id))?.is_some() => rows.remove(PUBLIC.name, &Key::of(&id))?,
                None => {}
            }
            config.iter().try_for_each(|config| rows.put(&CONFIGS, &Key::of(&id), config))?;
            rows.put_encoded(&PROGRESS, &Key::of(&id), &progress)?;
            changes.into_iter().try_for_each(|change| tables::apply(rows, &id, change))?;
            also(rows)?;
            webhooks::enqueue(rows, &id, &name, &notifications, now).map(|hooks| (config, notifications, hooks))
        };
        let (config, notifications, hooks) = {
            let _bypass = self.cx.auth_cache.bypass(&self.id);
            self.cx.store.write(write).await?
        };
        if let Some(config) = config {
            self.stored_config = config;
        }
        notifications.iter().for_each(|one| tracing::info!(campaign = self.config.name, happening = ?one));
        self.cx.webhooks.wake(hooks);
        if has_mail {
            self.cx.mail.wake();
        }
        self.cx.bus.announce(&CampaignChanged { campaign_id: self.id.clone() }).await;
        Ok(())
    }

    /// Reads what has been committed. `read` gets the campaign's id.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Reader, &str) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let id = self.id.clone();
        self.cx.store.read(move |rows| read(rows, &id)).await
    }

    /// If the request is a repeat, the input that it made before. Otherwise the turn and revision that it expects must
    /// be current. Every command starts with this.
    pub async fn repeat(&self, sender: &Sender) -> Result<Option<u64>, Status> {
        self.expect_seated(sender)?;
        match self.recorded(sender).await? {
            None => Ok(self.expect_current(sender).map(|()| None)?),
            input => Ok(input),
        }
    }

    /// The input that was recorded under this request's id, whether or not it is committed yet.
    pub async fn recorded(&self, sender: &Sender) -> Result<Option<u64>, Status> {
        let Some(key) = sender.request_key() else { return Ok(None) };
        let is_own = |change: &&Change| matches!(change, Change::Request(other, _) if *other == key);
        if let Some(Change::Request(_, input)) = self.changes.iter().find(is_own) {
            return Ok(Some(*input));
        }
        Ok(self.read(move |rows, id| rows.get(&REQUESTS, &tables::request(id, &key))).await?.map(|input| input.number))
    }

    pub async fn input(&self, number: u64) -> Result<Option<Kind>, Status> {
        Ok(self.read(move |rows, id| rows.need(&INPUTS, &Key::of(id).number(number))).await?.kind)
    }

    /// The input, if it is a re-run.
    pub async fn rerun(&self, input: u64) -> Result<Option<Rerun>, Status> {
        Ok(if let Some(Kind::Rerun(rerun)) = self.input(input).await? { Some(rerun) } else { None })
    }

    /// Empty for a job that is not finished.
    pub async fn receipt(&self, input: u64) -> Result<Receipt, Status> {
        Ok(self.read(move |rows, id| rows.get(&RECEIPTS, &Key::of(id).number(input))).await?.unwrap_or_default())
    }

    /// The campaign as a request to another service names it.
    pub fn reference(&self) -> Option<CampaignRef> {
        let agreement = Some(agreement::at_head(self.agreement.clone(), &self.progress));
        Some(CampaignRef { agreement, ..self.place.clone() })
    }

    pub async fn ask_map<C: Call>(&self, request: C, retry: Retry) -> Result<C::Reply, Status> {
        self.cx.bus.call(Target::map_of(&self.place), request, retry).await
    }

    pub async fn ask_movement<C: Call>(&self, request: C, retry: Retry) -> Result<C::Reply, Status> {
        self.cx.bus.call(Target::of(Service::Movement, &self.place), request, retry).await
    }

    /// Has the map find a faction's units by their names or ids.
    pub async fn identify(&self, faction: &str, units: &[String]) -> Result<IdentifyReply, Status> {
        let (campaign, head, faction, units) = (self.reference(), self.progress.head, faction.into(), units.into());
        self.ask_map(IdentifyRequest { campaign, head, faction, units, may_be_new: false }, Retry::Limited).await
    }

    /// Has the map compare the worlds after two entries, and list the orders that were played `since` a third.
    pub async fn compare(
        &self,
        before: u64,
        after: u64,
        since: Option<u64>,
        retry: Retry,
    ) -> Result<ReviewTurnResponse, Status> {
        self.ask_map(CompareRequest { campaign: self.reference(), before, after, since }, retry).await
    }

    /// The request for what a correction would make of the published world.
    pub fn trial(&self, correction: Correction) -> CorrectRequest {
        let (campaign, parent, seed) = (self.reference(), self.progress.head, self.config.seed.clone());
        CorrectRequest { campaign, parent, correction: Some(correction), seed, ..CorrectRequest::default() }
    }

    /// The request for who is out of the published world, and whether it meets one of these conditions.
    pub fn judgement(&self, victory: Option<Victory>) -> JudgeRequest {
        JudgeRequest { campaign: self.reference(), head: self.progress.head, victory, with_census: false }
    }
}

impl Deref for Transaction {
    type Target = Campaign;

    fn deref(&self) -> &Campaign {
        &self.campaign
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Campaign {
        &mut self.campaign
    }
}
