//! Deleting campaigns: those that the host deletes, and those that were never finished.

use daymarch_api::internal::{CampaignRef, DeleteRequest, Listing};
use daymarch_chassis::store::{Key, Rows, Writer};
use daymarch_chassis::{Retry, Target};
use tonic::Status;

use crate::duties::alarms;
use crate::tables::{self, CONFIGS, DIRECTORY, HOOKS, LISTINGS, UNLISTED};
use crate::{Orchestrator, cleanup, directory};

/// Once it is unlisted nothing can reach it, and the rest is only cleanup.
pub async fn delete(cx: Orchestrator, campaign: CampaignRef) -> Result<(), Status> {
    let (gone, key) = (Listing { campaign: Some(campaign.clone()), name: String::new() }, Key::of(&campaign.id));
    let (listing, unlisted) = (gone.clone(), campaign.clone());
    let unlist = move |rows: &mut Writer| {
        let Listing { name, .. } = rows.need(&LISTINGS, &key)?;
        rows.put(&LISTINGS, &key, &listing)?;
        rows.remove(DIRECTORY.name, &tables::of_name(&name))?;
        [CONFIGS.name, HOOKS.name].into_iter().try_for_each(|table| rows.remove(table, &key))?;
        rows.put(&UNLISTED, &key, &unlisted).map(|()| name)
    };
    let name = {
        let _bypass = cx.auth_cache.bypass(&campaign.id);
        cx.store.write(unlist).await?
    };
    tracing::info!(campaign = name, "deleted");
    purge_later(&cx, campaign);
    // The name is free once the home orchestrator knows. Purging sees to that if this fails.
    _ = directory::tell_home(&cx, gone, Retry::Limited).await;
    Ok(())
}

/// Removes all that there is of an unlisted campaign.
async fn purge(cx: &Orchestrator, campaign: &CampaignRef) -> Result<(), Status> {
    alarms::set(cx, campaign, None);
    cx.agreements.forget(&campaign.id);
    let gone = Listing { campaign: Some(campaign.clone()), name: String::new() };
    directory::tell_home(cx, gone.clone(), Retry::Endless).await?;
    let request = DeleteRequest { campaign: Some(campaign.clone()) };
    cx.bus.call(Target::map_of(campaign), request, Retry::Endless).await?;
    let id = campaign.id.clone();
    let clear = move |rows: &mut Writer| {
        tables::clear(rows, &id)?;
        rows.put(&LISTINGS, &Key::of(&id), &gone)?;
        rows.remove(UNLISTED.name, &Key::of(&id))
    };
    cx.store.write(clear).await
}

pub fn purge_later(cx: &Orchestrator, campaign: CampaignRef) {
    cx.spawn(|cx| async move {
        if let Err(error) = cleanup::until_stored(|| purge(&cx, &campaign)).await {
            let error = error.message();
            tracing::warn!(campaign = campaign.id, error, "a campaign's remains stay until the next start");
        }
    });
}

pub async fn purge_leftovers(cx: &Orchestrator) -> Result<(), Status> {
    for campaign in cx.store.read(|rows| rows.all(&UNLISTED, &Key::default())).await? {
        let key = Key::of(&campaign.id);
        match cx.store.read(move |rows| rows.get(&LISTINGS, &key)).await? {
            Some(_deleted) => purge_later(cx, campaign),
            None => cleanup::unless_log_is_ahead(cx, campaign, purge_later),
        }
    }
    Ok(())
}
