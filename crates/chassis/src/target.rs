//! Who is to serve a call.

use daymarch_api::internal::CampaignRef;

use crate::Service;

#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    /// Whichever instance is picked. Of the orchestrators, only the home one is.
    Any(Service),
    /// The instance that holds a campaign's record.
    Instance(Service, &'a str),
    /// The instance that has a campaign in memory, or another while that one is gone.
    Preferably(Service, &'a str),
}

impl<'a> Target<'a> {
    /// The orchestrator that keeps the host's token, the directory and the uploads.
    pub const HOME: Self = Self::Any(Service::Orchestrator);

    /// Who serves a campaign, of some service's instances.
    pub fn of(service: Service, campaign: &'a CampaignRef) -> Self {
        match service {
            Service::Orchestrator => Self::Instance(service, &campaign.orchestrator),
            Service::Map => Self::Instance(service, &campaign.map),
            Service::Reporting => Self::Preferably(service, &campaign.reporting),
            _ => Self::Any(service),
        }
    }

    /// The map that has a campaign's log.
    pub fn map_of(campaign: &'a CampaignRef) -> Self {
        Self::of(Service::Map, campaign)
    }

    /// The orchestrator that has a campaign's inputs.
    pub fn orchestrator_of(campaign: &'a CampaignRef) -> Self {
        Self::of(Service::Orchestrator, campaign)
    }

    pub fn service(self) -> Service {
        let (Self::Any(service) | Self::Instance(service, _) | Self::Preferably(service, _)) = self;
        service
    }
}
