//! The reporting service: each faction's feed and reports, and the scouting phase.

mod briefs;
mod compile;
mod cursor;
mod delta;
mod feeds;
mod grpc;
mod history;
mod report;
mod snapshot;
mod watch;

use daymarch_api::v1::reporting_service_server::ReportingServiceServer;
use daymarch_chassis::{Running, Service, Settings};
use daymarch_engine::Phase;
use daymarch_worker::{Retention, Worker};
use tonic::service::Routes;

/// The phases that this service plays.
pub const PHASES: &[Phase] = &[Phase::Scouting];

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let Worker { node, replica } =
        Worker::start(Service::Reporting, PHASES, Retention::ReadModel(&feeds::Feeds), settings).await?;
    let briefs = briefs::Briefs::open(&node).await?;
    let reports = grpc::Reports { replica, briefs, tasks: node.tasks.clone(), memory: settings.memory.clone() };
    node.serve(Routes::new(ReportingServiceServer::new(reports))).await
}
