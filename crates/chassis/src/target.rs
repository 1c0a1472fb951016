//! Who is to serve a call.

use daymarch_api::internal::CampaignRef;

use crate::Service;

#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    /// Whichever instance is picked. Of the orchestrators, only the home one is.
    Any(Service),
    /// Any replica, but the first that is healthy in a campaign's ranking of them, so that the others need not load it.
    /// The ranking is a rendezvous hash of the campaign's id, on which all callers agree.
    Placed(Service, &'a str),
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
            Service::Movement => Self::Placed(service, &campaign.id),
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

    /// Whether every instance of the service can do it as well as any other.
    pub fn is_for_replicas(self) -> bool {
        matches!(self, Self::Any(_) | Self::Placed(..))
    }

    pub fn service(self) -> Service {
        match self {
            Self::Any(service) | Self::Placed(service, _) => service,
            Self::Instance(service, _) | Self::Preferably(service, _) => service,
        }
    }
}
