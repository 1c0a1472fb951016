//! Which campaigns there are, and where. The home orchestrator knows of all, and an annex of its own.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use daymarch_api::internal::{CampaignRef, Listing, Nothing, Rank, RelistRequest, SummariesRequest};
use daymarch_api::v1::ListCampaignsResponse;
use daymarch_api::v1::list_campaigns_response::Summary;
use daymarch_api::{Failure, time};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Retry, Service, Store, Target};
use daymarch_engine::{Id, did_you_mean};
use futures::future::join_all;
use tonic::Status;

use crate::Orchestrator;
use crate::desk::Agenda;
use crate::store::{self, DIRECTORY, LISTINGS, RANK};

/// A store stays what it began as, since an annex's has no directory and the home's has the only one.
pub async fn keep_rank(store: &Store, annex: bool) -> anyhow::Result<()> {
    let rank = match store.read(|rows| rows.get(&RANK, &Key::default())).await? {
        Some(rank) => rank,
        None => return Ok(store.write(move |rows| rows.put(&RANK, &Key::default(), &Rank { annex })).await?),
    };
    ensure!(!annex || rank.annex, "this folder is the home orchestrator's: start it without --annex");
    ensure!(annex || !rank.annex, "this folder is an annex's: start it with --annex");
    Ok(())
}

/// The id of the campaign that has a name.
pub fn find(rows: &impl Rows, name: &str) -> Result<String, Status> {
    if let Some(naming) = rows.get(&DIRECTORY, &store::naming(name))? {
        return Ok(naming.campaign_id);
    }
    let hint = did_you_mean(name, rows.all(&DIRECTORY, &Key::default())?.into_iter().map(|naming| naming.name));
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

impl Orchestrator {
    pub async fn tell_home(&self, listing: Listing, patience: Retry) -> Result<(), Status> {
        let request = RelistRequest { listing: Some(listing) };
        if self.is_annex() { self.bus.call(Target::HOME, request, patience).await.map(drop) } else { Ok(()) }
    }

    /// Takes an annex's word on a campaign, unless there has been a later one.
    pub async fn relist(self, request: RelistRequest) -> Result<Nothing, Status> {
        let new = request.listing.unwrap_or_default();
        let CampaignRef { id, epoch, .. } = new.campaign.clone().unwrap_or_default();
        let relisted = self.store.write(move |rows| {
            let Some(old) = rows.get(&LISTINGS, &Key::of(&id))?.filter(|old| !old.name.is_empty()) else {
                return Ok(());
            };
            if new.name.is_empty() {
                rows.remove(DIRECTORY.name, &store::naming(&old.name))?;
            } else if epoch <= old.campaign.unwrap_or_default().epoch {
                return Ok(());
            }
            rows.put(&LISTINGS, &Key::of(&id), &new)
        });
        relisted.await.map(|()| Nothing {})
    }

    pub async fn own_summaries(self, _: SummariesRequest) -> Result<ListCampaignsResponse, Status> {
        let orchestrator = self.clone();
        let campaigns = self.store.read(move |rows| {
            let is_served = |one: &&CampaignRef| orchestrator.finding(one).is_none_or(|outcome| outcome.is_ok());
            kept_by(rows, orchestrator.store.instance())?
                .iter()
                .filter(is_served)
                .map(|one| summary(rows, one))
                .collect()
        });
        Ok(ListCampaignsResponse { campaigns: campaigns.await? })
    }

    /// Of every campaign. One that is not served, or whose annex does not answer, has only its name.
    pub async fn summaries(&self) -> Result<Vec<Summary>, Status> {
        let all = self.store.read(all).await?;
        let keepers = BTreeSet::from_iter(all.iter().map(|(_, campaign)| campaign.orchestrator.as_str()));
        let mut asked = Vec::new();
        for annex in keepers.into_iter().filter(|keeper| *keeper != self.store.instance()) {
            let annex = Some(Target::Instance(Service::Orchestrator, annex)).filter(|annex| self.peers.knows(*annex));
            asked.extend(annex.map(|annex| self.bus.call(annex, SummariesRequest {}, Retry::Limited)));
        }
        let own = self.clone().own_summaries(SummariesRequest {}).await?;
        let told = join_all(asked).await.into_iter().flatten().chain([own]).flat_map(|list| list.campaigns);
        let mut told: BTreeMap<_, _> = told.map(|summary| (summary.name.clone(), summary)).collect();
        Ok(all
            .into_iter()
            .map(|(name, _)| told.remove(&name).unwrap_or(Summary { name, ..Summary::default() }))
            .collect())
    }
}

fn summary(rows: &impl Rows, campaign: &CampaignRef) -> Result<Summary, Status> {
    let (charter, progress) = store::load(rows, &campaign.id)?;
    let agenda = Agenda { charter: &charter, progress: &progress };
    let (state, deadline) = (agenda.state().into(), agenda.deadline().map(time::stamp));
    Ok(Summary { name: charter.name, ruleset: charter.ruleset, turn: progress.turn, state, deadline })
}
