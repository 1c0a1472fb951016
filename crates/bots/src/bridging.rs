//! Crossing water that an anchored ship makes the faction's own.

use std::cmp::Reverse;

use daymarch_engine::mechanics::anchorage::{ANCHOR, Anchorage};
use daymarch_engine::{Place, UnitId};

use crate::draft::Draft;
use crate::field::Field;
use crate::kind::{Kind, Role, TURN, Time};
use crate::marches::follow;
use crate::routes::Routes;
use crate::survey::Survey;

/// What a crossing must save.
const WORTHWHILE: Time = 4 * TURN;

fn bridged(draft: &Draft, army: UnitId, anchorage: &Anchorage) -> Kind {
    let mut kind = draft.kind(army);
    kind.bridged = anchorage.water;
    kind
}

/// The water that an army would do well to cross next, if a ship would open it.
fn strait(draft: &Draft, routes: &Routes<'_>, army: UnitId) -> Option<Vec<Place>> {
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

/// The strait of the strongest army that has one.
pub struct Crossing {
    water: Vec<Place>,
}

impl Crossing {
    pub fn wanted(draft: &Draft, routes: &Routes<'_>) -> Option<Self> {
        routes.survey.lens.rules().get::<Anchorage>()?;
        let mut units = draft.units();
        units.sort_by_cached_key(|unit| Reverse(draft.attack(*unit)));
        Some(Self { water: units.into_iter().find_map(|unit| strait(draft, routes, unit))? })
    }

    fn middle(&self) -> Place {
        self.water[self.water.len() / 2]
    }

    /// The way there, if such troops can anchor.
    pub fn station(&self, survey: &Survey<'_>, ship: &Kind) -> Option<Field> {
        ship.is(&survey.lens.rules().get::<Anchorage>()?.ships)
            .then(|| Field::new(survey, ship, [(self.middle(), 0)].into_iter()))
    }

    /// Of some units, the nearest that could anchor there, with its way.
    pub fn ship(&self, draft: &Draft, survey: &Survey<'_>, mut units: Vec<UnitId>) -> Option<(UnitId, Field)> {
        let anchorage = draft.world().rules().get::<Anchorage>()?;
        units.retain(|unit| draft.kind(*unit).is(&anchorage.ships));
        let station = self.station(survey, &draft.kind(*units.first()?))?;
        units.retain(|ship| station.time(draft.at(*ship)).is_some());
        Some((units.into_iter().min_by_key(|ship| station.time(draft.at(*ship)))?, station))
    }
}

/// Anchors a ship where one is wanted, and brings on all who would cross there.
pub fn cross(draft: &mut Draft, routes: &Routes<'_>) {
    let (survey, lens) = (routes.survey, routes.survey.lens);
    let Some((anchorage, crossing)) = lens.rules().get::<Anchorage>().zip(Crossing::wanted(draft, routes)) else {
        return;
    };
    let Some((ship, station)) = crossing.ship(draft, survey, draft.free_units()) else { return };
    let is_there = |draft: &Draft| lens.board().distance(draft.at(ship), crossing.middle()) <= 1;
    if !is_there(draft) {
        follow(draft, survey, ship, &station);
    }
    draft.reserve(ship);
    if is_there(draft) && !draft.world().unit(ship).traits.meets(anchorage.tag) && draft.spare_orders(ship) > 0 {
        draft.command(ship, ANCHOR.order());
    }
    let mut armies = draft.free(Role::Army);
    armies.sort_by_cached_key(|army| Reverse(draft.attack(*army)));
    for army in armies {
        if strait(draft, routes, army).is_some_and(|own| lens.board().distance(own[0], crossing.water[0]) <= 2) {
            follow(draft, survey, army, &routes.front(&bridged(draft, army, anchorage)));
        }
    }
}
