//! Combat's public API.

use daymarch_api::v1::combat_service_server::CombatService;
use daymarch_api::v1::{GetOddsRequest, GetOddsResponse, ListBattlesRequest, ListBattlesResponse};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use daymarch_convert::orders::reference;
use daymarch_convert::{refused, shown};
use daymarch_engine::mechanics::attack;
use daymarch_engine::{Lens, Refusal};
use daymarch_worker::Replica;
use tonic::{Request, Response, Status};

use crate::BATTLES;

/// Enough for a chance to be right within about three points.
const TRIALS: u32 = 1000;

pub struct Battles(pub Replica);

#[tonic::async_trait]
impl CombatService for Battles {
    type ListBattlesStream = Pieces<ListBattlesResponse>;

    async fn get_odds(&self, request: Request<GetOddsRequest>) -> Result<Response<GetOddsResponse>, Status> {
        self.0.answer(request, |lens, asked| odds(lens, &asked).map(Response::new).map_err(refused)).await
    }

    async fn list_battles(
        &self,
        request: Request<ListBattlesRequest>,
    ) -> Result<Response<Self::ListBattlesStream>, Status> {
        in_pieces(BATTLES.read(&self.0, &Caller::of(&request)?, request.get_ref().turn).await?)
    }
}

fn odds(caller: Lens<'_>, asked: &GetOddsRequest) -> Result<GetOddsResponse, Refusal> {
    let (lens, unit) = shown::own_unit(caller, &asked.unit)?;
    let odds = attack::odds(lens, unit, lens.find_place(&reference(&asked.at)?)?, TRIALS)?;
    let mean = |total: u64| total as f64 / f64::from(odds.trials);
    Ok(GetOddsResponse {
        trials: odds.trials,
        win_chance: mean(odds.wins.into()),
        attacker_losses: mean(odds.attacker_losses),
        defender_losses: mean(odds.defender_losses),
    })
}
