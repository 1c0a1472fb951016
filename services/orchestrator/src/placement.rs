//! Choosing the instances that keep a campaign.

use daymarch_api::Failure;
use daymarch_api::internal::CampaignRef;
use daymarch_api::v1::MoveCampaignRequest;
use daymarch_chassis::{Service, Target, random_id};
use tonic::Status;

use crate::directory::{self, keeper};
use crate::{Orchestrator, lost_stores};

const KEEPERS: [Service; 3] = [Service::Orchestrator, Service::Map, Service::Reporting];

/// Where a new campaign goes: to the running instances that have the fewest.
pub async fn place(cx: &Orchestrator) -> Result<CampaignRef, Status> {
    cx.peers.find(Target::Any(Service::Map)).await?;
    lost_stores::check(cx).await?;
    let (own, running) = (cx.store.instance(), KEEPERS.map(|service| (service, cx.peers.all(service))));
    let has_choice = running.iter().any(|(_, running)| running.len() > 1);
    let others = if has_choice { cx.store.read(directory::all).await? } else { Vec::new() };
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
pub fn destination(cx: &Orchestrator, from: &CampaignRef, to: &MoveCampaignRequest) -> Result<CampaignRef, Status> {
    if [&to.orchestrator, &to.map, &to.reporting].iter().all(|start| start.is_empty()) {
        return Err(Failure::BadRequest.because("Name an orchestrator, a map or a reporting instance to move to."));
    }
    let named = |service, start: &str, now: &String| match start {
        "" => Ok(now.clone()),
        start => instance_named(cx, service, start),
    };
    Ok(CampaignRef {
        orchestrator: named(Service::Orchestrator, &to.orchestrator, &from.orchestrator)?,
        map: named(Service::Map, &to.map, &from.map)?,
        reporting: named(Service::Reporting, &to.reporting, &from.reporting)?,
        ..from.clone()
    })
}

fn instance_named(cx: &Orchestrator, service: Service, start: &str) -> Result<String, Status> {
    let running: Vec<_> = cx.peers.all(service).into_iter().map(|presence| presence.instance).collect();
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
