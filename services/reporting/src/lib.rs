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
use daymarch_chassis::{Retention, Running, Service, Settings, Worker};
use tonic::service::Routes;

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let Worker { node, replica } =
        Worker::start(Service::Reporting, settings, Retention::ReadModel(&feeds::Feeds)).await?;
    let briefs = briefs::Briefs::open(&node).await?;
    let reports = grpc::Reports { replica, briefs, tasks: node.tasks.clone(), memory: settings.memory.clone() };
    node.serve(Routes::new(ReportingServiceServer::new(reports))).await
}
