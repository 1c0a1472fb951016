//! The instances that keep campaigns: listing them, and choosing among them.

use std::collections::BTreeMap;

use daymarch_api::Failure;
use daymarch_api::internal::CampaignRef;
use daymarch_api::v1::MoveCampaignRequest;
use daymarch_api::v1::list_instances_response::Instance;
use daymarch_chassis::{Service, Target, random_id};
use tonic::Status;

use crate::{Orchestrator, directory};

const KEEPERS: [Service; 3] = [Service::Orchestrator, Service::Map, Service::Reporting];

fn keeper(service: Service, campaign: &CampaignRef) -> Option<&str> {
    match Target::of(service, campaign) {
        Target::Instance(_, id) | Target::Preferably(_, id) => Some(id).filter(|id| !id.is_empty()),
        Target::Any(_) => None,
    }
}

impl Orchestrator {
    /// Those that are running, and those that are not but have campaigns.
    pub async fn instances(&self) -> Result<Vec<Instance>, Status> {
        let (campaigns, mut instances) = (self.store.read(directory::all).await?, Vec::new());
        for service in Service::ALL {
            let mut by_id = BTreeMap::<String, Instance>::new();
            for presence in self.peers.all(service) {
                by_id.entry(presence.instance).or_default().address = presence.address;
            }
            for (name, campaign) in &campaigns {
                if let Some(id) = keeper(service, campaign) {
                    by_id.entry(id.into()).or_default().campaigns.push(name.clone());
                }
            }
            instances.extend(by_id.into_iter().map(|(id, instance)| Instance {
                service: service.name().into(),
                home: id == self.store.instance(),
                id,
                ..instance
            }));
        }
        Ok(instances)
    }

    /// Where a new campaign goes: to the running instances that have the fewest.
    pub async fn place(&self) -> Result<CampaignRef, Status> {
        self.peers.find(Target::Any(Service::Map)).await?;
        self.look_around().await?;
        let (own, running) = (self.store.instance(), KEEPERS.map(|service| (service, self.peers.all(service))));
        let has_choice = running.iter().any(|(_, running)| running.len() > 1);
        let others = if has_choice { self.store.read(directory::all).await? } else { Vec::new() };
        let [orchestrator, map, reporting] = running.map(|(service, running)| {
            let load = |id: &str| others.iter().filter(|(_, other)| keeper(service, other) == Some(id)).count();
            running.into_iter().map(|presence| presence.instance).min_by_key(|id| (load(id), id != own))
        });
        Ok(CampaignRef {
            id: random_id(),
            epoch: 1,
            orchestrator: orchestrator.unwrap_or_else(|| own.into()),
            map: map.ok_or_else(|| Failure::Unavailable.because("The map service is not running. Try again."))?,
            reporting: reporting.unwrap_or_default(),
            agreement: None,
        })
    }

    /// Where a request would have a campaign go.
    pub fn destination(&self, from: &CampaignRef, request: &MoveCampaignRequest) -> Result<CampaignRef, Status> {
        if [&request.orchestrator, &request.map, &request.reporting].iter().all(|start| start.is_empty()) {
            return Err(Failure::BadRequest.because("Name an orchestrator, a map or a reporting instance to move to."));
        }
        let named = |service, start: &str, now: &String| match start {
            "" => Ok(now.clone()),
            start => self.instance_named(service, start),
        };
        Ok(CampaignRef {
            orchestrator: named(Service::Orchestrator, &request.orchestrator, &from.orchestrator)?,
            map: named(Service::Map, &request.map, &from.map)?,
            reporting: named(Service::Reporting, &request.reporting, &from.reporting)?,
            ..from.clone()
        })
    }

    fn instance_named(&self, service: Service, start: &str) -> Result<String, Status> {
        let running: Vec<_> = self.peers.all(service).into_iter().map(|presence| presence.instance).collect();
        let mut meant = running.iter().filter(|id| id.starts_with(&start.to_lowercase()));
        let fault = match (meant.next(), meant.next()) {
            (Some(id), None) => return Ok(id.clone()),
            (None, _) => "No running",
            _ => "More than one",
        };
        let running = running.join(", ");
        Err(Failure::BadRequest.because(format_args!(
            "{fault} {service} instance has an id that starts with `{start}`. These run: {running}."
        )))
    }
}
