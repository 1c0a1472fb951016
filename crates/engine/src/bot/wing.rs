//! Wings: flying troops forward, striking from afar, and moving to better bases.

use super::chart::is_settlement;
use super::force::{Arm, Force};
use super::staff::Staff;
use crate::movement::{Mover, Profile, reach};
use crate::order::Action;
use crate::rules::Relation;
use crate::transport::{LiftKind, capacity, offers, weight};
use crate::{Place, UnitId};

/// How many steps nearer its bearing a flight must bring a passenger.
const WORTHWHILE: u32 = 3;
/// How near the front a wing wants its base.
const STANDOFF: u32 = 3;
/// How far a wing looks for work, whatever its range: it looks at every place within that.
const FARTHEST: u32 = 64;

/// Flies a passenger that is at the wing's base to where it does most good.
pub(super) fn fly(staff: &mut Staff<'_>, wing: UnitId) {
    let lens = staff.lens();
    let flights = offers(lens, wing).into_iter().filter(|offer| staff.is_free(offer.passenger)).filter_map(|offer| {
        let (gain, to) = best_landing(staff, offer.passenger, offer.places.into_iter())?;
        Some((gain, offer.kind, offer.passenger, to))
    });
    let Some((_, kind, unit, to)) = flights.max_by_key(|(gain, ..)| *gain) else { return };
    let (passenger, to) = (staff.unit_ref(unit), staff.place_ref(to));
    let action = match kind {
        LiftKind::Airdrop => Action::Airdrop { passenger, to },
        _ => Action::Airlift { passenger, to },
    };
    if staff.give(wing, action) {
        staff.book(unit);
    }
}

/// The safe place that gains a passenger most, if any is worth a flight. A settlement to be
/// taken counts for as much again.
fn best_landing(staff: &Staff<'_>, passenger: UnitId, places: impl Iterator<Item = Place>) -> Option<(u32, Place)> {
    let (lens, bearing) = (staff.lens(), staff.bearing(passenger));
    let (force, far) = (Force::of(lens, passenger), staff.distance(staff.at(passenger), bearing));
    let gains = places.filter(|place| !staff.chart.is_perilous(*place, force)).map(|place| {
        let is_prize = is_settlement(lens, place) && lens.tenure(staff.faction, place) != Relation::Own;
        (far.saturating_sub(staff.distance(place, bearing)) + if is_prize { WORTHWHILE } else { 0 }, place)
    });
    gains.max().filter(|(gain, _)| *gain >= WORTHWHILE)
}

/// Strikes the foe in range that can do least in return.
pub(super) fn strike(staff: &mut Staff<'_>, wing: UnitId) {
    let (lens, force) = (staff.lens(), Force::of(staff.lens(), wing));
    let in_range = lens.board().disc(staff.at(wing), range(staff, wing)).into_iter();
    let foes = in_range.filter_map(|(at, _)| Some((at, staff.chart.foe(at)?)));
    let prey = foes.filter(|(at, _)| staff.may_attack(*at, force) && stays_in_sight(staff, wing, *at));
    if let Some((_, at)) = prey.map(|(at, foe)| (foe.force.defence, at)).min() {
        staff.attack(wing, at);
    }
}

/// Whether a place will still be seen when all have moved. Other wings may yet fly off.
fn stays_in_sight(staff: &Staff<'_>, wing: UnitId, place: Place) -> bool {
    let lens = staff.lens();
    let watches = |unit, distance| {
        (unit == wing || Arm::of(lens, unit) != Arm::Wing) && distance <= Profile::of(lens.world(), unit).tariff.sight
    };
    let is_watched =
        |(at, distance)| lens.standing(at).any(|(id, unit)| unit.faction == staff.faction && watches(id, distance));
    !lens.world().has_fog() || lens.board().disc(place, lens.rules().longest_sight()).into_iter().any(is_watched)
}

/// Moves to a passenger that is worth fetching, and keeps it waiting there.
pub(super) fn fetch(staff: &mut Staff<'_>, wing: UnitId) {
    if capacity(staff.lens().world(), wing) > 0
        && let Some((base, passenger)) =
            bases(staff, wing).find_map(|base| Some((base, waiting_at(staff, wing, base)?)))
        && staff.give(wing, Action::Move { to: staff.place_ref(base), pace: None })
    {
        staff.book(passenger);
    }
}

/// Moves up behind the front, or away from an enemy that has come too near.
pub(super) fn rebase(staff: &mut Staff<'_>, wing: UnitId) {
    let (at, bearing) = (staff.at(wing), staff.bearing(wing));
    let exposed = staff.chart.foes_beside(at).next().is_some();
    let misfit = |base: &Place| staff.distance(*base, bearing).saturating_sub(STANDOFF);
    let best = bases(staff, wing).min_by_key(misfit);
    if let Some(base) = best.filter(|base| exposed || misfit(base) + 1 < misfit(&at)) {
        staff.give(wing, Action::Move { to: staff.place_ref(base), pace: None });
    }
}

/// The places within reach that no enemy is next to, nearest first.
fn bases<'c>(staff: &Staff<'c>, wing: UnitId) -> impl Iterator<Item = Place> + use<'c> {
    let (lens, chart) = (staff.lens(), staff.chart);
    let ends = reach(lens, &Mover::new(lens.world(), wing, None)).into_iter().map(|end| end.place);
    ends.filter(move |base| chart.foes_beside(*base).next().is_none())
}

/// A unit at a base that the wing could fly somewhere useful next turn.
fn waiting_at(staff: &Staff<'_>, wing: UnitId, base: Place) -> Option<UnitId> {
    let (lens, world) = (staff.lens(), staff.lens().world());
    let rules = lens.rules().mechanics.airlift.as_ref()?;
    let own = lens.standing(base).filter(|(id, unit)| unit.faction == staff.faction && staff.is_free(*id));
    let light = own.map(|(id, _)| id).filter(|unit| weight(world, *unit) <= capacity(world, wing));
    world.by_id(light).into_iter().find(|&unit| {
        let (mover, range) = (Mover::new(world, unit, None), range(staff, wing));
        let drops = world.unit(unit).troops.iter().all(|(troop, _)| rules.droppable.contains(&troop));
        let zones = if drops { lens.board().disc(base, range) } else { Vec::new() };
        let zones = zones.into_iter().map(|(place, _)| place).filter(|place| lens.sees(*place));
        let airfields = staff.chart.homes.iter().filter(|home| staff.distance(base, *home) <= range);
        let open = zones.chain(airfields).filter(|place| mover.alight(lens, *place).is_ok());
        mover.profile.is(&rules.passengers) && best_landing(staff, unit, open).is_some()
    })
}

fn range(staff: &Staff<'_>, wing: UnitId) -> u32 {
    let profile = Profile::of(staff.lens().world(), wing);
    (profile.left.0 / profile.tariff.cheapest.0).min(FARTHEST)
}
