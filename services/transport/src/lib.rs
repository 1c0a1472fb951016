//! The transport service: manifests, a read model of lifts, and the loading, landing and airlift phases.

mod grpc;

use daymarch_api::v1::ListLiftsResponse;
use daymarch_api::v1::transport_service_server::TransportServiceServer;
use daymarch_chassis::store::Table;
use daymarch_chassis::{Service, Settings, Starting};
use daymarch_convert::shown;
use daymarch_engine::model::Means;
use daymarch_engine::{Event, Fact, Lens, Phase};
use daymarch_worker::{EventIndex, Retention, Worker};
use tonic::service::Routes;

/// The phases that this service plays.
pub const PHASES: &[Phase] = &[Phase::Load, Phase::Unload, Phase::Landing, Phase::Airlift, Phase::Magic];

static LIFTS: EventIndex<ListLiftsResponse> = EventIndex { table: Table::new("lifts"), entry: lift };

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let Worker { node, replica } =
            Worker::start(Service::Transport, PHASES, Retention::ReadModel(&LIFTS), settings).await?;
        node.serve(Routes::new(TransportServiceServer::new(grpc::Manifests(replica)))).await
    })
}

fn lift(lens: Lens<'_>, event: &Event) -> Option<ListLiftsResponse> {
    match event.fact {
        Fact::Boarded { .. }
        | Fact::Moved {
            means: Means::Landing | Means::Airlift { .. } | Means::Airdrop { .. } | Means::Teleport { .. },
            ..
        } => Some(ListLiftsResponse { lifts: vec![shown::event(lens, event)?] }),
        _ => None,
    }
}
