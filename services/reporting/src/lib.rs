//! The reporting service: each faction's feed and reports, and the scouting phase.

mod audience;
mod compile;
mod context;
mod cursor;
mod delta;
mod drawing;
mod feeds;
mod grpc;
mod position;
mod read_feed;
mod report;
mod snapshot;
mod standings;
mod watch;
mod whole_turn;

use daymarch_api::v1::reporting_service_server::ReportingServiceServer;
use daymarch_chassis::{Memory, Service, Settings, Starting, Tasks};
use daymarch_engine::Phase;
use daymarch_worker::{Replica, Retention, Worker};
use tonic::service::Routes;

use self::audience::Audiences;
use self::context::Contexts;

/// The phases that this service plays.
pub const PHASES: &[Phase] = &[Phase::Scouting];

/// What the service's methods share.
#[derive(Clone)]
struct Reports {
    replica: Replica,
    contexts: Contexts,
    audiences: Audiences,
    tasks: Tasks,
    memory: Memory,
}

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let Worker { node, replica } =
            Worker::start(Service::Reporting, PHASES, Retention::ReadModel(&feeds::Feeds), settings).await?;
        let (contexts, audiences) =
            (Contexts { bus: node.bus.clone() }, Audiences::open(&node, replica.clone()).await?);
        let reports =
            Reports { replica, contexts, audiences, tasks: node.tasks.clone(), memory: settings.memory.clone() };
        node.serve(Routes::new(ReportingServiceServer::new(reports))).await
    })
}
