//! Transport's public API.

use daymarch_api::v1::transport_service_server::TransportService;
use daymarch_api::v1::{self, GetManifestRequest, GetManifestResponse, ListLiftsRequest, ListLiftsResponse};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use daymarch_convert::{refused, shown};
use daymarch_engine::Lens;
use daymarch_engine::play;
use daymarch_engine::play::{Lift, LiftKind};
use daymarch_worker::Replica;
use tonic::{Request, Response, Status};

use crate::LIFTS;

pub struct Manifests(pub Replica);

#[tonic::async_trait]
impl TransportService for Manifests {
    type ListLiftsStream = Pieces<ListLiftsResponse>;

    async fn get_manifest(
        &self,
        request: Request<GetManifestRequest>,
    ) -> Result<Response<GetManifestResponse>, Status> {
        self.0.answer(request, |lens, asked| manifest(lens, &asked.carrier).map(Response::new)).await
    }

    async fn list_lifts(&self, request: Request<ListLiftsRequest>) -> Result<Response<Self::ListLiftsStream>, Status> {
        in_pieces(LIFTS.read(&self.0, &Caller::of(&request)?, request.get_ref().turn).await?)
    }
}

fn manifest(caller: Lens<'_>, carrier: &str) -> Result<GetManifestResponse, Status> {
    let (lens, carrier) = shown::own_unit(caller, carrier).map_err(refused)?;
    let world = lens.world();
    let offer = |Lift { kind, passenger, places }| v1::Offer {
        kind: match kind {
            LiftKind::Load => v1::LiftKind::Load,
            LiftKind::Unload => v1::LiftKind::Unload,
            LiftKind::Assault => v1::LiftKind::Assault,
            LiftKind::Airlift => v1::LiftKind::Airlift,
            LiftKind::Airdrop => v1::LiftKind::Airdrop,
        }
        .into(),
        passenger: world.unit(passenger).id.to_string(),
        places: places.into_iter().map(|place| world.board().name(place).into()).collect(),
    };
    Ok(GetManifestResponse {
        capacity: play::capacity(world, carrier),
        burden: play::cargo_weight(world, carrier),
        cargo: world.by_id(world.cargo(carrier)).into_iter().map(|unit| shown::unit(lens, unit)).collect(),
        offers: play::lifts(lens, carrier).into_iter().map(offer).collect(),
    })
}
