//! Combat's public API.

use daymarch_api::v1::combat_service_server::CombatService;
use daymarch_api::v1::{GetOddsRequest, GetOddsResponse, ListBattlesRequest, ListBattlesResponse};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use daymarch_convert::{refused, shown};
use daymarch_worker::Replica;
use tonic::{Request, Response, Status};

use crate::BATTLES;

pub struct Battles(pub Replica);

#[tonic::async_trait]
impl CombatService for Battles {
    type ListBattlesStream = Pieces<ListBattlesResponse>;

    async fn get_odds(&self, request: Request<GetOddsRequest>) -> Result<Response<GetOddsResponse>, Status> {
        self.0.answer(request, |lens, asked| shown::odds(lens, &asked).map(Response::new).map_err(refused)).await
    }

    async fn list_battles(
        &self,
        request: Request<ListBattlesRequest>,
    ) -> Result<Response<Self::ListBattlesStream>, Status> {
        in_pieces(BATTLES.read(&self.0, &Caller::of(&request)?, request.get_ref().turn).await?)
    }
}
