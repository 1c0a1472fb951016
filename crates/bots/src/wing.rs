//! Wings: flying troops forward, striking from afar, and moving to better bases.

use super::force::{Arm, Force};
use super::overview::is_settlement;
use super::planner::Planner;

use daymarch_engine::mechanics::airlift::{AIRDROP, AIRLIFT, Airlift};
use daymarch_engine::model::Relation;
use daymarch_engine::play::{LiftKind, MOVE, Mover, Profile, capacity, lifts, reach, weight};
use daymarch_engine::{Place, UnitId};

/// How many steps nearer its goal a flight must bring a passenger.
const WORTHWHILE: u32 = 3;
/// How near the front a wing wants its base.
const STANDOFF: u32 = 3;
/// How far a wing looks for work, whatever its range: it looks at every place within that.
const FARTHEST: u32 = 64;

/// Flies a passenger that is at the wing's base to where it does most good.
pub(super) fn fly(planner: &mut Planner<'_>, wing: UnitId) {
    let lens = planner.lens();
    let flights = lifts(lens, wing).into_iter().filter(|offer| planner.is_free(offer.passenger)).filter_map(|offer| {
        let (gain, to) = best_landing(planner, offer.passenger, offer.places.into_iter())?;
        Some((gain, offer.kind, offer.passenger, to))
    });
    let Some((_, kind, unit, to)) = flights.max_by_key(|(gain, ..)| *gain) else { return };
    let (passenger, to) = (planner.unit_ref(unit), planner.place_ref(to));
    let order = if kind == LiftKind::Airdrop { AIRDROP } else { AIRLIFT }.with("passenger", passenger).with("to", to);
    if planner.give(wing, order) {
        planner.reserve(unit);
    }
}

/// The safe place that gains a passenger most, if any is worth a flight. A settlement to be
/// taken counts for as much again.
fn best_landing(planner: &Planner<'_>, passenger: UnitId, places: impl Iterator<Item = Place>) -> Option<(u32, Place)> {
    let (lens, goal) = (planner.lens(), planner.goal(passenger));
    let (force, far) = (Force::of(lens, passenger), planner.distance(planner.at(passenger), goal));
    let gains = places.filter(|place| !planner.overview.is_dangerous(*place, force)).map(|place| {
        let is_prize = is_settlement(lens, place) && lens.tenure(planner.faction, place) != Relation::Own;
        (far.saturating_sub(planner.distance(place, goal)) + if is_prize { WORTHWHILE } else { 0 }, place)
    });
    gains.max().filter(|(gain, _)| *gain >= WORTHWHILE)
}

/// Strikes the foe in range that can do least in return.
pub(super) fn strike(planner: &mut Planner<'_>, wing: UnitId) {
    let (lens, force) = (planner.lens(), Force::of(planner.lens(), wing));
    let in_range = lens.board().disc(planner.at(wing), range(planner, wing)).into_iter();
    let foes = in_range.filter_map(|(at, _)| Some((at, planner.overview.foe(at)?)));
    let prey = foes.filter(|(at, _)| planner.may_attack(*at, force) && stays_in_sight(planner, wing, *at));
    if let Some((_, at)) = prey.map(|(at, foe)| (foe.force.defence, at)).min() {
        planner.attack(wing, at);
    }
}

/// Whether a place will still be seen when all have moved. Other wings may yet fly off.
fn stays_in_sight(planner: &Planner<'_>, wing: UnitId, place: Place) -> bool {
    let lens = planner.lens();
    let watches = |unit, distance| {
        (unit == wing || Arm::of(lens, unit) != Arm::Wing) && distance <= Profile::of(lens.world(), unit).tariff.sight
    };
    let is_watched =
        |(at, distance)| lens.standing(at).any(|(id, unit)| unit.faction == planner.faction && watches(id, distance));
    !lens.world().has_fog() || lens.board().disc(place, lens.rules().longest_sight()).into_iter().any(is_watched)
}

/// Moves to a passenger that is worth fetching, and keeps it waiting there.
pub(super) fn fetch(planner: &mut Planner<'_>, wing: UnitId) {
    if capacity(planner.lens().world(), wing) > 0
        && let Some((base, passenger)) =
            bases(planner, wing).find_map(|base| Some((base, waiting_at(planner, wing, base)?)))
        && planner.give(wing, MOVE.with("to", planner.place_ref(base)))
    {
        planner.reserve(passenger);
    }
}

/// Moves up behind the front, or away from an enemy that has come too near.
pub(super) fn rebase(planner: &mut Planner<'_>, wing: UnitId) {
    let (at, goal) = (planner.at(wing), planner.goal(wing));
    let exposed = planner.overview.foes_beside(at).next().is_some();
    let misfit = |base: &Place| planner.distance(*base, goal).saturating_sub(STANDOFF);
    let best = bases(planner, wing).min_by_key(misfit);
    if let Some(base) = best.filter(|base| exposed || misfit(base) + 1 < misfit(&at)) {
        planner.give(wing, MOVE.with("to", planner.place_ref(base)));
    }
}

/// The places within reach that no enemy is next to, nearest first.
fn bases<'c>(planner: &Planner<'c>, wing: UnitId) -> impl Iterator<Item = Place> + use<'c> {
    let (lens, overview) = (planner.lens(), planner.overview);
    let ends = reach(lens, &Mover::new(lens.world(), wing, None)).into_iter().map(|end| end.place);
    ends.filter(move |base| overview.foes_beside(*base).next().is_none())
}

/// A unit at a base that the wing could fly somewhere useful next turn.
fn waiting_at(planner: &Planner<'_>, wing: UnitId, base: Place) -> Option<UnitId> {
    let (lens, world) = (planner.lens(), planner.lens().world());
    let rules = lens.rules().get::<Airlift>()?;
    let own = lens.standing(base).filter(|(id, unit)| unit.faction == planner.faction && planner.is_free(*id));
    let light = own.map(|(id, _)| id).filter(|unit| weight(world, *unit) <= capacity(world, wing));
    world.by_id(light).into_iter().find(|&unit| {
        let (mover, range) = (Mover::new(world, unit, None), range(planner, wing));
        let drops = world.unit(unit).troops.iter().all(|(troop, _)| rules.droppable.contains(&troop));
        let zones = if drops { lens.board().disc(base, range) } else { Vec::new() };
        let zones = zones.into_iter().map(|(place, _)| place).filter(|place| lens.sees(*place));
        let airfields = planner.overview.homes.iter().filter(|home| planner.distance(base, *home) <= range);
        let open = zones.chain(airfields).filter(|place| mover.alight(lens, *place).is_ok());
        mover.profile.is(&rules.passengers) && best_landing(planner, unit, open).is_some()
    })
}

fn range(planner: &Planner<'_>, wing: UnitId) -> u32 {
    let profile = Profile::of(planner.lens().world(), wing);
    (profile.left.0 / profile.tariff.cheapest.0).min(FARTHEST)
}
