//! The combat service: odds, a read model of battles, and the phases in which battles are fought.

mod grpc;

use daymarch_api::v1::ListBattlesResponse;
use daymarch_api::v1::combat_service_server::CombatServiceServer;
use daymarch_chassis::store::Table;
use daymarch_chassis::{Service, Settings, Starting};
use daymarch_convert::shown;
use daymarch_engine::{Event, Fact, Lens, Phase};
use daymarch_worker::{EventIndex, Retention, Worker};
use tonic::service::Routes;

/// The phases that this service plays.
pub const PHASES: &[Phase] = &[
    Phase::Attack,
    Phase::Assault,
    Phase::NavalBattle,
    Phase::Retreat,
    Phase::Neutrals,
    Phase::Battle,
    Phase::Capture,
];

static BATTLES: EventIndex<ListBattlesResponse> = EventIndex { table: Table::new("battles"), entry: battle };

pub fn start(settings: &Settings) -> Starting<'_> {
    Box::pin(async move {
        let Worker { node, replica } =
            Worker::start(Service::Combat, PHASES, Retention::ReadModel(&BATTLES), settings).await?;
        node.serve(Routes::new(CombatServiceServer::new(grpc::Battles(replica)))).await
    })
}

fn battle(lens: Lens<'_>, event: &Event) -> Option<ListBattlesResponse> {
    let Fact::Fought(battle) = &event.fact else { return None };
    Some(ListBattlesResponse { battles: vec![shown::battle(lens, battle, &event.rule)] })
}
