//! The map's public API: views of the published world, and the rules.

use daymarch_api::shown;
use daymarch_api::v1::map_service_server::MapService;
use daymarch_api::v1::{Clause, GetRulesRequest, GetRulesResponse, GetViewRequest, GetViewResponse, Troop, Viewport};
use daymarch_chassis::Replica;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use daymarch_engine::rules::TagKind;
use daymarch_engine::{Lens, Ruleset};
use tonic::{Request, Response, Status};

pub struct Views(pub Replica);

#[tonic::async_trait]
impl MapService for Views {
    type GetViewStream = Pieces<GetViewResponse>;

    async fn get_view(&self, request: Request<GetViewRequest>) -> Result<Response<Self::GetViewStream>, Status> {
        self.0.answer(request, |lens, request| in_pieces(view(lens, request.viewport))).await
    }

    async fn get_rules(&self, request: Request<GetRulesRequest>) -> Result<Response<GetRulesResponse>, Status> {
        self.0.answer(request, |lens, _| Ok(Response::new(rules(lens.rules())))).await
    }
}

fn view(lens: Lens<'_>, viewport: Option<Viewport>) -> GetViewResponse {
    let (world, board) = (lens.world(), lens.board());
    let places = shown::known_places(lens, viewport);
    let units = if viewport.is_some() && board.grid().is_some() {
        let standing = places.iter().flat_map(|place| lens.standing(*place));
        let with_cargo = standing.flat_map(|(unit, _)| world.cargo(unit).chain([unit]));
        world.by_id(with_cargo.filter(|unit| lens.sees_unit(*unit)))
    } else {
        lens.units()
    };
    GetViewResponse {
        turn: world.turn(),
        board: Some(shown::board(board)),
        factions: shown::factions(lens),
        places: places.into_iter().map(|place| shown::place(lens, place)).collect(),
        units: units.into_iter().map(|unit| shown::unit(lens, unit)).collect(),
    }
}

fn rules(rules: &Ruleset) -> GetRulesResponse {
    let vocabulary = &rules.vocabulary;
    let troops = vocabulary.troops.iter().map(|troop| Troop {
        word: troop.word.clone(),
        element: vocabulary.tag_words(troop.element).collect(),
        moves: shown::points(rules, troop.moves),
        weight: troop.weight,
        carries: troop.carries,
        attack: troop.attack,
        defence: troop.defence,
        toughness: troop.toughness,
    });
    let clauses = rules.clauses.iter().map(|clause| Clause {
        id: clause.id.to_string(),
        says: clause.says.clone(),
        house: clause.house,
        house_part: clause.house_part.clone(),
    });
    GetRulesResponse {
        id: rules.id.clone(),
        name: rules.name.clone(),
        scale: rules.scale,
        terrain: shown::terrain(rules),
        troops: troops.collect(),
        unit_traits: shown::tags(rules, vocabulary.tags_of(TagKind::UnitTrait)),
        faction_traits: shown::tags(rules, vocabulary.tags_of(TagKind::FactionTrait)),
        paces: vocabulary.paces.iter().map(|pace| pace.word.clone()).collect(),
        clauses: clauses.collect(),
    }
}
