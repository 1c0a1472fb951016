//! The map's public API: views of the published world, and the rules.

mod geometry;
mod rules;
mod tariffs;

use daymarch_api::Failure;
use daymarch_api::v1::map_service_server::MapService;
use daymarch_api::v1::{GetRulesRequest, GetRulesResponse, GetViewRequest, GetViewResponse};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, Streamed, in_pieces};
use daymarch_convert::shown;
use daymarch_worker::Replica;
use tonic::{Request, Response, Status};

pub struct Views(pub Replica);

#[tonic::async_trait]
impl MapService for Views {
    type GetViewStream = Pieces<GetViewResponse>;

    async fn get_view(&self, request: Request<GetViewRequest>) -> Streamed<GetViewResponse> {
        if request.get_ref().final_map && !Caller::of(&request)?.0.has_ended {
            return Err(Failure::WrongState.because("There is no final map until the campaign has ended."));
        }
        let view = self.0.answer(request, |lens, GetViewRequest { viewport, final_map, .. }| {
            in_pieces(shown::view(if final_map { lens.unveiled() } else { lens }, viewport))
        });
        view.await
    }

    async fn get_rules(&self, request: Request<GetRulesRequest>) -> Result<Response<GetRulesResponse>, Status> {
        self.0.answer(request, |lens, _| Ok(Response::new(rules::of(lens.world())))).await
    }
}
