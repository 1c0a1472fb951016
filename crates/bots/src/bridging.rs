//! Crossing water that an anchored ship makes the faction's own.

use std::cmp::Reverse;

use daymarch_engine::mechanics::anchorage::{ANCHOR, Anchorage};
use daymarch_engine::{Place, UnitId};

use crate::draft::Draft;
use crate::field::Field;
use crate::kind::{Kind, Role, TURN, Time};
use crate::marches::follow;
use crate::routes::Routes;

/// What a crossing must save.
const WORTHWHILE: Time = 4 * TURN;

fn bridged(draft: &Draft, army: UnitId, anchorage: &Anchorage) -> Kind {
    let mut kind = draft.kind(army);
    kind.bridged = anchorage.water;
    kind
}

/// The water that an army would do well to cross next, if a ship would open it.
pub fn strait(draft: &Draft, routes: &Routes<'_>, army: UnitId) -> Option<Vec<Place>> {
    let (lens, at, kind) = (routes.survey.lens, draft.at(army), draft.kind(army));
    let anchorage = lens.rules().get::<Anchorage>().filter(|_| kind.role == Role::Army)?;
    let across = routes.front(&bridged(draft, army, anchorage));
    if across.time(at)? + WORTHWHILE > routes.front(&kind).time_or_never(at) {
        return None;
    }
    let is_closed = |place: &Place| lens.knows(*place) && !kind.can_enter(lens, *place);
    let strait: Vec<_> = across.way(lens, at).skip_while(|place| !is_closed(place)).take_while(is_closed).collect();
    (!strait.is_empty()).then_some(strait)
}

/// Anchors the nearest ship in the strait of the strongest army that has one, and brings on all who would cross there.
pub fn cross(draft: &mut Draft, routes: &Routes<'_>) {
    let (survey, lens) = (routes.survey, routes.survey.lens);
    let Some(anchorage) = lens.rules().get::<Anchorage>() else { return };
    let (mut ships, mut armies) = (draft.free_units(), draft.free(Role::Army));
    ships.retain(|ship| draft.kind(*ship).is(&anchorage.ships));
    armies.sort_by_key(|army| Reverse(draft.attack(*army)));
    let Some(fleet) = ships.first().map(|ship| draft.kind(*ship)) else { return };
    let Some(water) = armies.iter().find_map(|army| strait(draft, routes, *army)) else { return };
    let middle = water[water.len() / 2];
    let station = Field::new(lens, &fleet, [(middle, 0)].into_iter());
    let Some((_, ship)) =
        ships.iter().filter_map(|ship| Some((station.time(draft.at(*ship))?, *ship))).min_by_key(|(time, _)| *time)
    else {
        return;
    };
    let is_there = |draft: &Draft| lens.board().distance(draft.at(ship), middle) <= 1;
    if !is_there(draft) {
        follow(draft, survey, ship, &station);
    }
    draft.reserve(ship);
    if is_there(draft) && !draft.world().unit(ship).traits.meets(anchorage.tag) && draft.spare_orders(ship) > 0 {
        draft.command(ship, ANCHOR.order());
    }
    for army in armies {
        if strait(draft, routes, army).is_some_and(|own| lens.board().distance(own[0], water[0]) <= 2) {
            follow(draft, survey, army, &routes.front(&bridged(draft, army, anchorage)));
        }
    }
}
