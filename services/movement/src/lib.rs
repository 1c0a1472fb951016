//! The movement service: reach, routes and order checks, bots' plans, and the marching phases.
//!
//! It keeps nothing but checkpoints, so it scales by adding replicas.

mod bus;
mod grpc;

use daymarch_api::v1::movement_service_server::MovementServiceServer;
use daymarch_chassis::{FairQueue, Service, Settings, Share, Starting, Target};
use daymarch_engine::Phase;
use daymarch_worker::requests::RequestReader;
use daymarch_worker::{Retention, Worker};
use tonic::service::Routes;

/// The phases that this service plays.
pub const PHASES: &[Phase] = &[Phase::Sail, Phase::March, Phase::Standing, Phase::Supply, Phase::Upkeep];

/// A campaign asks for one plan at a time, but may ask again.
const MOST_PLANS: usize = 16;

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let Worker { node, replica } =
            Worker::start(Service::Movement, PHASES, Retention::LatestCheckpoint, settings).await?;
        let any = Target::Any(Service::Movement);
        node.bus.serve_with(any, &replica, bus::check).await?;
        let plans = FairQueue::new(Service::Movement, "plans", Share::of_cores(MOST_PLANS));
        node.bus.serve_with(any, &(replica.clone(), plans), bus::plan).await?;
        let requests = RequestReader { bus: node.bus.clone(), memory: settings.memory.clone() };
        let previews = grpc::Previews { replica, requests };
        node.serve(Routes::new(MovementServiceServer::new(previews))).await
    })
}
