//! Which campaigns there are, and where. The home orchestrator knows of all, and an annex of its own.

use std::collections::BTreeMap;

use anyhow::ensure;
use daymarch_api::Failure;
use daymarch_api::internal::{CampaignRef, Listing, Nothing, RelistRequest, StoreRole};
use daymarch_api::v1::list_instances_response::Instance;
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Call, Retry, Service, Store, Target};
use daymarch_engine::Id;
use daymarch_text::did_you_mean;
use futures::future::join_all;
use tonic::Status;

use crate::Orchestrator;
use crate::tables::{self, DIRECTORY, LISTINGS, ROLE};

/// A store stays what it began as, since an annex's has no directory and the home's has the only one.
pub async fn keep_role(store: &Store, annex: bool) -> anyhow::Result<()> {
    let role = match store.read(|rows| rows.get(&ROLE, &Key::default())).await? {
        Some(role) => role,
        None => return Ok(store.write(move |rows| rows.put(&ROLE, &Key::default(), &StoreRole { annex })).await?),
    };
    ensure!(!annex || role.annex, "this folder is the home orchestrator's: start it without --annex");
    ensure!(annex || !role.annex, "this folder is an annex's: start it with --annex");
    Ok(())
}

/// The id of the campaign that has a name.
pub fn find(rows: &impl Rows, name: &str) -> Result<String, Status> {
    if let Some(entry) = rows.get(&DIRECTORY, &tables::of_name(name))? {
        return Ok(entry.campaign_id);
    }
    let hint = did_you_mean(name, rows.all(&DIRECTORY, &Key::default())?.into_iter().map(|entry| entry.name));
    Err(Failure::UnknownCampaign.because(format_args!("There is no campaign `{name}`.{hint}")))
}

/// Every campaign that is known here, with its name.
pub fn all(rows: &impl Rows) -> Result<Vec<(String, CampaignRef)>, Status> {
    let listings = rows.all(&LISTINGS, &Key::default())?.into_iter().filter(|listing| !listing.name.is_empty());
    let mut all: Vec<_> = listings.filter_map(|listing| Some((listing.name, listing.campaign?))).collect();
    all.sort_by_cached_key(|(name, _)| Id::new(name).folded());
    Ok(all)
}

/// The campaigns that an orchestrator keeps.
pub fn kept_by(rows: &impl Rows, instance: &str) -> Result<Vec<CampaignRef>, Status> {
    Ok(all(rows)?.into_iter().map(|(_, campaign)| campaign).filter(|one| one.orchestrator == instance).collect())
}

pub async fn tell_home(cx: &Orchestrator, listing: Listing, retry: Retry) -> Result<(), Status> {
    let request = RelistRequest { listing: Some(listing) };
    if cx.is_annex() { cx.bus.call(Target::HOME, request, retry).await.map(drop) } else { Ok(()) }
}

/// The replies of the annexes that answer.
pub async fn ask_annexes<C: Call + Clone>(cx: &Orchestrator, request: C) -> Vec<C::Reply> {
    let annexes = Vec::from_iter(cx.peers.all(Service::Orchestrator).into_iter().filter(|peer| peer.annex));
    let targets = annexes.iter().map(|annex| Target::Instance(Service::Orchestrator, &annex.instance));
    let told = join_all(targets.map(|annex| cx.bus.call(annex, request.clone(), Retry::Limited))).await;
    told.into_iter().flatten().collect()
}

/// Takes an annex's word on a campaign, unless there has been a later one.
pub async fn relist(cx: Orchestrator, request: RelistRequest) -> Result<Nothing, Status> {
    let new = request.listing.unwrap_or_default();
    let CampaignRef { id, epoch, .. } = new.campaign.clone().unwrap_or_default();
    let relisted = cx.store.write(move |rows| {
        let Some(old) = rows.get(&LISTINGS, &Key::of(&id))?.filter(|old| !old.name.is_empty()) else {
            return Ok(());
        };
        if new.name.is_empty() {
            rows.remove(DIRECTORY.name, &tables::of_name(&old.name))?;
        } else if epoch <= old.campaign.unwrap_or_default().epoch {
            return Ok(());
        }
        rows.put(&LISTINGS, &Key::of(&id), &new)
    });
    relisted.await.map(|()| Nothing {})
}

/// The instance of a service that keeps a campaign, if any one does.
pub fn keeper(service: Service, campaign: &CampaignRef) -> Option<&str> {
    match Target::of(service, campaign) {
        Target::Instance(_, id) | Target::Preferably(_, id) => Some(id).filter(|id| !id.is_empty()),
        Target::Any(_) | Target::Placed(..) => None,
    }
}

/// The instances that are running, and those that are not but have campaigns.
pub async fn instances(cx: &Orchestrator) -> Result<Vec<Instance>, Status> {
    let (campaigns, mut instances) = (cx.store.read(all).await?, Vec::new());
    for service in Service::ALL {
        let mut by_id = BTreeMap::<String, Instance>::new();
        for presence in cx.peers.all(service) {
            by_id.entry(presence.instance).or_default().address = presence.address;
        }
        for (name, campaign) in &campaigns {
            let id = match Target::of(service, campaign) {
                first @ Target::Placed(..) => cx.peers.choose(first),
                _ => keeper(service, campaign).map(Into::into),
            };
            if let Some(id) = id {
                by_id.entry(id).or_default().campaigns.push(name.clone());
            }
        }
        instances.extend(by_id.into_iter().map(|(id, instance)| Instance {
            service: service.name().into(),
            home: id == cx.store.instance(),
            id,
            ..instance
        }));
    }
    Ok(instances)
}
