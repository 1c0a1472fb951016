//! Showing a token to the orchestrator that has its campaign.

use std::collections::HashMap;

use daymarch_api::internal::access_service_client::AccessServiceClient;
use daymarch_api::internal::{AuthorizeHostRequest, AuthorizeRequest, AuthorizeResponse, CampaignRef};
use daymarch_chassis::grpc::{Link, or_unreachable};
use daymarch_chassis::{Caller, Peers, Service, Target};
use parking_lot::Mutex;
use tonic::{Code, Status};

/// Beyond so many campaigns, all that has been learned is forgotten.
const MOST_KNOWN: usize = 100_000;

pub struct Authorizer {
    peers: Peers,
    /// By campaign id, so that the calls of an annex's players do not pass by the home orchestrator.
    annexes: Mutex<HashMap<String, String>>,
}

impl Authorizer {
    pub fn new(peers: Peers) -> Self {
        Self { peers, annexes: Mutex::default() }
    }

    /// The answer has no grant if the campaign is moving.
    pub async fn authorize(&self, claim: &AuthorizeRequest) -> Result<AuthorizeResponse, Status> {
        match self.ask_known_annex(claim).await? {
            Some(granted) => Ok(granted),
            None => self.ask_home(claim).await,
        }
    }

    async fn ask_known_annex(&self, claim: &AuthorizeRequest) -> Result<Option<AuthorizeResponse>, Status> {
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
            answer => Ok(Some(answer?).filter(|answer| answer.grant.is_some())),
        }
    }

    async fn ask_home(&self, claim: &AuthorizeRequest) -> Result<AuthorizeResponse, Status> {
        let answer = self.ask(Target::HOME, claim).await?;
        let Some(campaign) = &answer.referral else { return Ok(answer) };
        self.learn(campaign);
        let annex = Target::orchestrator_of(campaign);
        if !answer.is_host && !claim.as_visitor {
            return self.ask(annex, claim).await;
        }
        let request = AuthorizeHostRequest {
            campaign_id: campaign.id.clone(),
            scope: claim.scope.clone(),
            deletes: claim.deletes,
            as_visitor: claim.as_visitor,
        };
        let grant = self.client(annex).await?.authorize_host(request).await.map_err(broken)?.into_inner().grant;
        // It has no version, since no check of the annex's could say that this is still the host's token.
        Ok(AuthorizeResponse { grant, ..AuthorizeResponse::default() })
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
