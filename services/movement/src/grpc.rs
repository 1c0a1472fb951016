//! Movement's public API.

use daymarch_api::v1::movement_service_server::MovementService;
use daymarch_api::v1::{
    CheckOrdersRequest, CheckOrdersResponse, GetReachRequest, GetReachResponse, GetRouteRequest, GetRouteResponse,
    GetStepsRequest, GetStepsResponse, ListActionsRequest, ListActionsResponse,
};
use daymarch_api::{refused, shown};
use daymarch_chassis::grpc::{Caller, Pieces, in_pieces};
use daymarch_chassis::{Courier, Replica, blocking, intake};
use daymarch_engine::order::Ref;
use daymarch_engine::{Order, preview};
use daymarch_formats::orders::Intake;
use tonic::{Request, Response, Status};

pub struct Previews {
    pub replica: Replica,
    pub courier: Courier,
}

#[tonic::async_trait]
impl MovementService for Previews {
    type GetReachStream = Pieces<GetReachResponse>;
    type GetRouteStream = Pieces<GetRouteResponse>;
    type CheckOrdersStream = Pieces<CheckOrdersResponse>;
    type ListActionsStream = Pieces<ListActionsResponse>;

    async fn get_reach(&self, request: Request<GetReachRequest>) -> Result<Response<Self::GetReachStream>, Status> {
        self.replica
            .answer(request, |lens, asked| in_pieces(shown::reach(lens, &asked.unit, &asked.pace).map_err(refused)?))
            .await
    }

    async fn get_route(&self, request: Request<GetRouteRequest>) -> Result<Response<Self::GetRouteStream>, Status> {
        let route = self.replica.answer(request, |lens, GetRouteRequest { unit, to, pace, .. }| {
            in_pieces(shown::route(lens, &unit, &to, &pace).map_err(refused)?)
        });
        route.await
    }

    async fn get_steps(&self, request: Request<GetStepsRequest>) -> Result<Response<GetStepsResponse>, Status> {
        self.replica
            .answer(request, |lens, asked| shown::steps(lens, &asked.unit).map(Response::new).map_err(refused))
            .await
    }

    async fn check_orders(
        &self,
        request: Request<CheckOrdersRequest>,
    ) -> Result<Response<Self::CheckOrdersStream>, Status> {
        let caller = Caller::of(&request)?;
        let CheckOrdersRequest { file, orders, .. } = request.into_inner();
        let intake = intake::orders(&self.courier, &caller, file, orders).await?;
        let world = self.replica.published(caller.campaign()?, caller.0.head).await?;
        blocking(move || {
            let faction = caller.faction().and_then(|faction| world.find_faction(&faction));
            let mut forecast = preview::forecast(&world, faction, intake.commands, |unit| caller.commands(unit));
            forecast.verdicts = Intake::merge(intake.refused, forecast.verdicts);
            in_pieces(shown::forecast(&world, forecast))
        })
        .await
    }

    async fn list_actions(
        &self,
        request: Request<ListActionsRequest>,
    ) -> Result<Response<Self::ListActionsStream>, Status> {
        let caller = Caller::of(&request)?;
        let may_give = move |order: &Order| {
            let is_own = |unit: &&mut Ref| matches!(unit, Ref::Id(id) if caller.commands(id));
            intake::commanded(&mut order.clone()).iter().all(is_own)
        };
        let listed = self.replica.answer(request, move |lens, asked| {
            in_pieces(shown::actions(lens, &asked.unit, may_give).map_err(refused)?)
        });
        listed.await
    }
}
