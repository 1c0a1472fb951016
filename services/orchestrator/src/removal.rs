//! Removing campaigns: those that the host deletes, and those that were never finished.

use std::time::Duration;

use daymarch_api::internal::{CampaignRef, DeleteRequest, Listing};
use daymarch_api::v1::DeleteCampaignResponse;
use daymarch_chassis::store::{Key, Rows, Writer};
use daymarch_chassis::{Retry, Target};
use tonic::Status;

use crate::Orchestrator;
use crate::agreement::foreign_play;
use crate::room::when_there_is_room;
use crate::store::{self, CHARTERS, DIRECTORY, HOOKS, LISTINGS, UNLISTED};

/// The wait for a map that is away.
const RETRY: Duration = Duration::from_secs(1);

impl Orchestrator {
    /// Once it is unlisted nothing can reach it, and the rest is only tidying.
    pub async fn delete(self, campaign: CampaignRef) -> Result<DeleteCampaignResponse, Status> {
        let (gone, key) = (Listing { campaign: Some(campaign.clone()), name: String::new() }, Key::of(&campaign.id));
        let (listing, unlisted) = (gone.clone(), campaign.clone());
        let unlist = move |rows: &mut Writer| {
            let Listing { name, .. } = rows.need(&LISTINGS, &key)?;
            rows.put(&LISTINGS, &key, &listing)?;
            rows.remove(DIRECTORY.name, &store::naming(&name))?;
            [CHARTERS.name, HOOKS.name].into_iter().try_for_each(|table| rows.remove(table, &key))?;
            rows.put(&UNLISTED, &key, &unlisted).map(|()| name)
        };
        let name = {
            let _shut = self.gates.shut(&campaign.id);
            self.store.write(unlist).await?
        };
        tracing::info!(campaign = name, "deleted");
        self.purge_later(campaign);
        // The name is free once the home orchestrator knows. Purging sees to that if this fails.
        _ = self.tell_home(gone, Retry::Limited).await;
        Ok(DeleteCampaignResponse {})
    }

    /// Removes all that there is of an unlisted campaign.
    pub async fn purge(&self, campaign: &CampaignRef, patience: Retry) -> Result<(), Status> {
        self.wake_at(campaign, None);
        self.agreements.forget(&campaign.id);
        let gone = Listing { campaign: Some(campaign.clone()), name: String::new() };
        self.tell_home(gone.clone(), patience).await?;
        let request = DeleteRequest { campaign: Some(campaign.clone()) };
        self.bus.call(Target::map_of(campaign), request, patience).await?;
        let id = campaign.id.clone();
        let clear = move |rows: &mut Writer| {
            store::clear(rows, &id)?;
            rows.put(&LISTINGS, &Key::of(&id), &gone)?;
            rows.remove(UNLISTED.name, &Key::of(&id))
        };
        self.store.write(clear).await
    }

    pub fn purge_later(&self, campaign: CampaignRef) {
        let orchestrator = self.clone();
        self.tasks.spawn(async move {
            if let Err(error) = when_there_is_room(|| orchestrator.purge(&campaign, Retry::Endless)).await {
                tracing::warn!(
                    campaign = campaign.id,
                    error = error.message(),
                    "a campaign's remains stay until the next start"
                );
            }
        });
    }

    pub async fn purge_leftovers(&self) -> Result<(), Status> {
        for campaign in self.store.read(|rows| rows.all(&UNLISTED, &Key::default())).await? {
            let key = Key::of(&campaign.id);
            match self.store.read(move |rows| rows.get(&LISTINGS, &key)).await? {
                Some(_deleted) => self.purge_later(campaign),
                None => self.unless_gone_on(campaign, Self::purge_later),
            }
        }
        Ok(())
    }

    /// Tidies up after work that a restart seems to have interrupted. If this store is a copy that was taken in the
    /// middle of that work, the log has gone on since, and is left alone.
    pub fn unless_gone_on(&self, campaign: CampaignRef, tidy: fn(&Self, CampaignRef)) {
        let orchestrator = self.clone();
        self.tasks.spawn(async move {
            loop {
                match orchestrator.has_gone_on(&campaign).await {
                    Ok(false) => return tidy(&orchestrator, campaign),
                    Ok(true) => return tracing::error!(campaign = campaign.id, "{}", foreign_play().message()),
                    Err(_) => tokio::time::sleep(RETRY).await,
                }
            }
        });
    }
}
