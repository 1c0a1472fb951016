//! The movement service: reach, routes and order checks, bots' plans, and the marching phases.
//!
//! It keeps nothing but checkpoints, so it scales by adding replicas.

mod bus;
mod grpc;

use daymarch_api::v1::movement_service_server::MovementServiceServer;
use daymarch_chassis::intake::RequestReader;
use daymarch_chassis::{Running, Service, Settings, Target, Upkeep, Worker};
use tonic::service::Routes;

pub async fn start(settings: &Settings) -> anyhow::Result<Running> {
    let Worker { node, replica } = Worker::start(Service::Movement, settings, Upkeep::Checkpoint).await?;
    let (any, checker, planner) = (Target::Any(Service::Movement), replica.clone(), replica.clone());
    node.courier.serve(any, move |request| bus::check(checker.clone(), request)).await?;
    node.courier.serve(any, move |request| bus::plan(planner.clone(), request)).await?;
    let requests = RequestReader { courier: node.courier.clone(), memory: settings.memory.clone() };
    let previews = grpc::Previews { replica, requests };
    node.serve(Routes::new(MovementServiceServer::new(previews))).await
}
