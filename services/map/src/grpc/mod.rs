//! The map's public API: views of the published world, and the rules.

mod geometry;
mod rules;

use daymarch_api::v1::map_service_server::MapService;
use daymarch_api::v1::{GetRulesRequest, GetRulesResponse, GetViewRequest, GetViewResponse, Viewport};
use daymarch_chassis::grpc::{Pieces, Streamed, in_pieces};
use daymarch_convert::shown;
use daymarch_engine::Lens;
use daymarch_worker::Replica;
use tonic::{Request, Response, Status};

pub struct Views(pub Replica);

#[tonic::async_trait]
impl MapService for Views {
    type GetViewStream = Pieces<GetViewResponse>;

    async fn get_view(&self, request: Request<GetViewRequest>) -> Streamed<GetViewResponse> {
        self.0.answer(request, |lens, request| in_pieces(view(lens, request.viewport))).await
    }

    async fn get_rules(&self, request: Request<GetRulesRequest>) -> Result<Response<GetRulesResponse>, Status> {
        self.0.answer(request, |lens, _| Ok(Response::new(rules::of(lens.world())))).await
    }
}

fn view(lens: Lens<'_>, viewport: Option<Viewport>) -> GetViewResponse {
    let (world, board) = (lens.world(), lens.board());
    let places = shown::known_places(lens, viewport);
    let units = if viewport.is_some() && board.grid().is_some() {
        let standing = places.iter().flat_map(|place| lens.standing(*place));
        let with_cargo = standing.flat_map(|(unit, _)| world.cargo(unit).chain([unit]));
        lens.by_id(with_cargo.filter(|unit| lens.sees_unit(*unit)))
    } else {
        lens.units()
    };
    GetViewResponse {
        turn: world.turn(),
        seasons: shown::tags(world.rules(), world.seasons()),
        board: Some(shown::board(board)),
        factions: shown::factions(lens),
        places: places.into_iter().map(|place| shown::place(lens, place)).collect(),
        units: units.into_iter().map(|unit| shown::unit(lens, unit)).collect(),
    }
}
