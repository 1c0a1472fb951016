//! Removing campaigns: those that the host deletes, and those that were never finished.

use daymarch_api::internal::{CampaignRef, DeleteRequest, Listing};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Patience, Target};
use tonic::Status;

use crate::Orchestrator;
use crate::room::when_there_is_room;
use crate::store::{self, UNLISTED};

impl Orchestrator {
    /// Removes all that there is of an unlisted campaign.
    pub async fn purge(&self, campaign: &CampaignRef, patience: Patience) -> Result<(), Status> {
        self.wake_at(campaign, None);
        self.tell_home(Listing { campaign: Some(campaign.clone()), name: String::new() }, patience).await?;
        let request = DeleteRequest { campaign: Some(campaign.clone()) };
        self.courier.call(Target::map_of(campaign), request, patience).await?;
        let id = campaign.id.clone();
        self.store
            .write(move |rows| store::clear(rows, &id).and_then(|()| rows.remove(UNLISTED.name, &Key::of(&id))))
            .await
    }

    pub fn purge_later(&self, campaign: CampaignRef) {
        let orchestrator = self.clone();
        self.tasks.spawn(async move {
            if let Err(error) = when_there_is_room(|| orchestrator.purge(&campaign, Patience::Endless)).await {
                tracing::warn!(
                    campaign = campaign.id,
                    error = error.message(),
                    "a campaign's remains stay until the next start"
                );
            }
        });
    }

    pub async fn purge_leftovers(&self) -> Result<(), Status> {
        let leftovers = self.store.read(|rows| rows.all(&UNLISTED, &Key::default())).await?;
        leftovers.into_iter().for_each(|campaign| self.purge_later(campaign));
        Ok(())
    }
}
