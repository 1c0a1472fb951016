//! `AccessService`: the gateway asks whose a token is, and gets a grant.

use std::collections::hash_map::Entry;

use daymarch_api::internal::access_service_server::AccessService;
use daymarch_api::internal::{
    AuthorizeHostRequest, AuthorizeHostResponse, AuthorizeRequest, AuthorizeResponse, CampaignRef,
    CheckCampaignsRequest, CheckCampaignsResponse, CheckedCampaign, Grant, Scope, SeatRecord, WelcomeRequest,
    WelcomeResponse,
};
use daymarch_api::v1::Role;
use daymarch_api::{Failure, moved};
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Rows};
use daymarch_engine::Id;
use futures::future::join_all;
use prost::bytes::Bytes;
use tonic::{Request, Response, Status};

use super::Answer;
use crate::auth_cache::{Cached, Found};
use crate::campaign::joining;
use crate::error::Error;
use crate::grants::{grant, holder_of};
use crate::tables::{self, CONFIGS, DIRECTORY};
use crate::{Orchestrator, agreement, creation, directory, lost_stores, public, tokens};

#[tonic::async_trait]
impl AccessService for Orchestrator {
    async fn authorize(&self, request: Request<AuthorizeRequest>) -> Answer<AuthorizeResponse> {
        self.lost_stores.expect_own_folder()?;
        let AuthorizeRequest { token, scope, deletes, as_visitor } = request.into_inner();
        let (hash, scope) = (tokens::hash(&token), scope.unwrap_or_default());
        if as_visitor {
            return admit_visitor(self, scope.campaign).await.map(Response::new);
        }
        let (is_host, claimed) = (self.host == Some(hash), Caller::claimed_campaign(&token));
        let found = match claimed {
            _ if is_host && scope.campaign.is_empty() => {
                return Ok(Response::new(AuthorizeResponse { grant: Some(host()), ..AuthorizeResponse::default() }));
            }
            _ if is_host => {
                let name = scope.campaign.clone();
                let id = self.store.read(move |rows| directory::find(rows, &name)).await?;
                self.auth_cache.find(&self.store, &id).await?
            }
            Some(campaign_id) => self.auth_cache.find(&self.store, campaign_id).await?,
            None => return Err(lost_stores::unknown_token(self, None).await),
        };
        let to_delete = if is_host && deletes { grant_to_delete(self, &found).await } else { None };
        let mut version = Bytes::new();
        let (grant, referral) = match found {
            _ if to_delete.is_some() => (to_delete, None),
            Found::Here(cached) => {
                // First, since a record that has been put back lacks the newer tokens.
                let agreement = agreement::require(self, &cached.campaign).await?;
                let holder = if is_host { host() } else { seated(&cached, hash, &scope.campaign)? };
                if note_use(self, &cached, hash).await && !deletes {
                    version = cached.version(&agreement);
                }
                (Some(grant(self, &cached, agreement, holder, &scope).await?), None)
            }
            Found::Elsewhere(_) | Found::Unknown if self.is_annex() => return Err(moved()),
            Found::Elsewhere(campaign) => (None, Some(campaign)),
            Found::Unknown if !is_host => return Err(lost_stores::unknown_token(self, claimed).await),
            Found::Deleted if !is_host => return Err(Error::UnknownToken.into()),
            Found::Deleted | Found::Unknown => return Err(Error::Deleted.into()),
        };
        Ok(Response::new(AuthorizeResponse { grant, referral, is_host, version }))
    }

    async fn check_campaigns(&self, request: Request<CheckCampaignsRequest>) -> Answer<CheckCampaignsResponse> {
        self.lost_stores.expect_own_folder()?;
        let checked = join_all(request.into_inner().campaign_ids.into_iter().map(|id| check(self, id))).await;
        Ok(Response::new(CheckCampaignsResponse { campaigns: checked.into_iter().flatten().collect() }))
    }

    async fn authorize_host(&self, request: Request<AuthorizeHostRequest>) -> Answer<AuthorizeHostResponse> {
        let AuthorizeHostRequest { campaign_id, scope, deletes, as_visitor } = request.into_inner();
        let found = self.auth_cache.find(&self.store, &campaign_id).await?;
        let grant = match found {
            Found::Here(cached) if as_visitor => visitor(self, &cached).await?,
            Found::Deleted if as_visitor => Grant::default(),
            _ if deletes && let Some(grant) = grant_to_delete(self, &found).await => grant,
            Found::Here(cached) => {
                let agreement = agreement::require(self, &cached.campaign).await?;
                grant(self, &cached, agreement, host(), &scope.unwrap_or_default()).await?
            }
            Found::Elsewhere(_) | Found::Unknown => return Err(moved()),
            Found::Deleted => return Err(Error::Deleted.into()),
        };
        Ok(Response::new(AuthorizeHostResponse { grant: Some(grant) }))
    }

    async fn welcome(&self, request: Request<WelcomeRequest>) -> Answer<WelcomeResponse> {
        let welcome = creation::respond_again(self.clone(), request.into_inner().campaign.unwrap_or_default());
        self.tasks.run_to_completion(welcome).await.map(Response::new)
    }
}

/// The grant has no version, so the gateway asks each time.
async fn admit_visitor(cx: &Orchestrator, campaign: String) -> Result<AuthorizeResponse, Status> {
    let entry = cx.store.read(move |rows| rows.get(&DIRECTORY, &tables::of_name(&campaign))).await?;
    let (grant, referral) = match cx.auth_cache.find(&cx.store, &entry.unwrap_or_default().campaign_id).await? {
        Found::Here(cached) => (Some(visitor(cx, &cached).await?), None),
        Found::Elsewhere(campaign) => (None, Some(campaign)),
        Found::Deleted | Found::Unknown => (Some(Grant::default()), None),
    };
    Ok(AuthorizeResponse { grant, referral, ..AuthorizeResponse::default() })
}

async fn visitor(cx: &Orchestrator, cached: &Cached) -> Result<Grant, Status> {
    if !public::is_for_visitors(&cached.config) {
        return Ok(Grant::default());
    }
    let holder = Grant { maps_through: cached.maps_through, ..Grant::default() };
    grant(cx, cached, agreement::require(cx, &cached.campaign).await?, holder, &Scope::default()).await
}

/// It waits for no other service, since other campaigns' calls share the answer.
async fn check(cx: &Orchestrator, id: String) -> Option<(String, CheckedCampaign)> {
    let Ok(Found::Here(cached)) = cx.auth_cache.find(&cx.store, &id).await else { return None };
    let agreement = agreement::known(cx, &cached.campaign)?.ok()?;
    Some((id, CheckedCampaign { version: cached.version(&agreement), head: cached.agreement.head.clone() }))
}

/// Notes that a token has reached somebody, so that no repeat of the request that made it will replace it.
///
/// Says whether the note is stored. One that fails is made again at a later call. So is one that a transaction
/// overwrites, since that changes the config and with it the campaign's version.
async fn note_use(cx: &Orchestrator, cached: &Cached, token: blake3::Hash) -> bool {
    let is_its = move |seat: &SeatRecord| seat.token_unused && seat.token_hash == token.as_bytes()[..];
    if !cached.config.seats.iter().any(is_its) {
        return true;
    }
    match cached.used.lock().entry(token) {
        Entry::Occupied(is_stored) => return *is_stored.get(),
        Entry::Vacant(first) => _ = first.insert(false),
    }
    let campaign = cached.campaign.clone();
    let note = cx.store.write(move |rows| {
        tables::fence(rows, &campaign)?;
        let key = Key::of(&campaign.id);
        let Some(mut config) = rows.get(&CONFIGS, &key)? else { return Ok(()) };
        config.seats.iter_mut().filter(|seat| is_its(seat)).for_each(|seat| seat.token_unused = false);
        rows.put(&CONFIGS, &key, &config)
    });
    let is_stored = note.await.is_ok();
    cached.used.lock().insert(token, is_stored);
    is_stored
}

/// The host's grant for a campaign that can never be served as it is. It has no agreement.
async fn grant_to_delete(cx: &Orchestrator, found: &Found) -> Option<Grant> {
    let (campaign, refusal) = match found {
        Found::Here(cached) => (&cached.campaign, agreement::require(cx, &cached.campaign).await.err()),
        Found::Elsewhere(campaign) => (campaign, None),
        Found::Deleted | Found::Unknown => return None,
    };
    let is_lost = [&campaign.map, &campaign.orchestrator].iter().any(|id| cx.lost_stores.loss_of(id).is_some());
    let campaign = Some(CampaignRef { orchestrator: cx.store.instance().into(), ..campaign.clone() });
    (is_lost || refusal.is_some_and(|why| Failure::StoresDisagree.is(&why))).then(|| Grant { campaign, ..host() })
}

fn host() -> Grant {
    Grant { holder: Caller::HOST.into(), role: Role::GameMaster.into(), ..Grant::default() }
}

/// The holder of a seat's token. If the call names no campaign, it is about their own.
fn seated(Cached { campaign, config, .. }: &Cached, token: blake3::Hash, name: &str) -> Result<Grant, Status> {
    // How long it takes to compare hashes says nothing about a token.
    let seat = config.seats.iter().find(|seat| seat.token_hash == token.as_bytes()[..]).ok_or_else(|| {
        let applicant = config.applicants.iter().find(|applicant| applicant.token_hash == token.as_bytes()[..]);
        applicant
            .map_or(Error::UnknownToken, |applicant| Error::NotAdmitted { why: joining::waits_for(config, applicant) })
    })?;
    // A player learns nothing of other campaigns, not even whether they exist.
    if !name.is_empty() && Id::new(name) != Id::new(&config.name) {
        return Err(Failure::NotAllowed.because(format_args!("That token has no seat in a campaign named `{name}`.")));
    }
    Ok(holder_of(&campaign.id, config, seat))
}
