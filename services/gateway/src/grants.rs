//! Exchanging a token for a grant, with the orchestrator that has its campaign.
//!
//! No grant is remembered, since each names what is published at that moment. Only who gave it is.

use std::collections::HashMap;
use std::sync::Arc;

use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{AuthorizeHostRequest, AuthorizeRequest, AuthorizeResponse, CampaignRef, Grant};
use daymarch_api::moved;
use daymarch_chassis::grpc::{Link, or_unreachable};
use daymarch_chassis::{Caller, Peers, Service, Target};
use parking_lot::Mutex;
use tonic::{Code, Status};

/// Beyond so many campaigns, all that has been learned is forgotten.
const MOST_KNOWN: usize = 100_000;

#[derive(Clone)]
pub struct Grants {
    peers: Peers,
    /// By campaign id, so that the calls of an annex's players do not pass by the home orchestrator.
    annexes: Arc<Mutex<HashMap<String, String>>>,
}

impl Grants {
    pub fn new(peers: Peers) -> Self {
        Self { peers, annexes: Arc::default() }
    }

    pub async fn obtain(&self, claim: &AuthorizeRequest) -> Result<Caller, Status> {
        let grant = match self.ask_known_annex(claim).await? {
            Some(grant) => Some(grant),
            None => self.ask_home(claim).await?,
        };
        grant.map(Caller).ok_or_else(moved)
    }

    async fn ask_known_annex(&self, claim: &AuthorizeRequest) -> Result<Option<Grant>, Status> {
        let Some(campaign_id) = Caller::claimed_campaign(&claim.token) else { return Ok(None) };
        let known = self.annexes.lock().get(campaign_id).cloned();
        let annex = known.as_deref().map(|annex| Target::Instance(Service::Orchestrator, annex));
        let Some(annex) = annex.filter(|annex| self.peers.knows(*annex)) else { return Ok(None) };
        match self.ask(annex, claim).await {
            // Even one that has died may have handed the campaign over first.
            Err(error) if error.code() == Code::Unavailable => {
                self.annexes.lock().remove(campaign_id);
                Ok(None)
            }
            answer => Ok(answer?.grant),
        }
    }

    async fn ask_home(&self, claim: &AuthorizeRequest) -> Result<Option<Grant>, Status> {
        let AuthorizeResponse { grant, referral, is_host } = self.ask(Target::HOME, claim).await?;
        let Some(campaign) = referral else { return Ok(grant) };
        self.learn(&campaign);
        let annex = Target::orchestrator_of(&campaign);
        if !is_host {
            return Ok(self.ask(annex, claim).await?.grant);
        }
        let request = AuthorizeHostRequest {
            campaign_id: campaign.id.clone(),
            scope: claim.scope.clone(),
            deletes: claim.deletes,
        };
        Ok(self.client(annex).await?.authorize_host(request).await.map_err(broken)?.into_inner().grant)
    }

    fn learn(&self, campaign: &CampaignRef) {
        let mut annexes = self.annexes.lock();
        if annexes.len() >= MOST_KNOWN {
            annexes.clear();
        }
        annexes.insert(campaign.id.clone(), campaign.orchestrator.clone());
    }

    async fn ask(&self, target: Target<'_>, claim: &AuthorizeRequest) -> Result<AuthorizeResponse, Status> {
        Ok(self.client(target).await?.authorize(claim.clone()).await.map_err(broken)?.into_inner())
    }

    async fn client(&self, target: Target<'_>) -> Result<AccessServiceClient<Link>, Status> {
        Ok(AccessServiceClient::new(self.peers.find(target).await?.1))
    }
}

fn broken(error: Status) -> Status {
    or_unreachable(Service::Orchestrator, error)
}
