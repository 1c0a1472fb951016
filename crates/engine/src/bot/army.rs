//! Marching on the enemy, and attacking where battles are fought by order.

use super::chart::is_settlement;
use super::staff::Staff;
use super::ways::Stop;
use crate::movement::Profile;
use crate::rules::Relation;
use crate::{Place, Points, UnitId};

pub(super) fn advance(staff: &mut Staff<'_>, unit: UnitId) {
    // Rules fix the allowance of a unit that is not meant for the field, such as a headquarters.
    if Profile::of(staff.lens().world(), unit).tariff.allowance.is_some() || attack(staff, unit) {
        return;
    }
    let way = way_forward(staff, unit);
    staff.march(unit, &way, None);
}

/// Closes with the weakest foe that the unit can attack this turn, and says whether there is one.
pub(super) fn attack(staff: &mut Staff<'_>, unit: UnitId) -> bool {
    let finder = staff.pathfinder(unit);
    // An attack needs some points left.
    let (force, ways) = (finder.force, finder.around(finder.mover.profile.left - Points(1)));
    let chances = ways.stops().flat_map(|stop| staff.chart.foes_beside(stop.place).map(move |foe| (stop, foe)));
    let best = chances
        .filter(|(_, (at, _))| staff.may_attack(*at, force))
        .min_by_key(|(stop, (at, foe))| (foe.force.defence, stop.cost, *at));
    let Some((stop, (at, _))) = best else { return false };
    if staff.march(unit, &ways.to(stop), None) {
        staff.attack(unit, at);
    }
    true
}

/// The way to a settlement that is there for the taking, or else along the unit's bearing.
pub(super) fn way_forward(staff: &mut Staff<'_>, unit: UnitId) -> Vec<Stop> {
    let (lens, finder, bearing) = (staff.lens(), staff.pathfinder(unit), staff.bearing(unit));
    let is_prize = |place: Place| match lens.tenure(staff.faction, place) {
        _ if !is_settlement(lens, place) || staff.claimed.contains(&place) => false,
        Relation::Enemy => true,
        // One that nobody holds is not worth turning back for.
        Relation::Nobody => staff.distance(place, bearing) <= staff.distance(finder.start, bearing),
        _ => false,
    };
    let ways = finder.around(finder.mover.profile.allowance);
    let Some(prize) = ways.stops().find(|stop| is_prize(stop.place)) else { return finder.approach(bearing) };
    staff.claimed.insert(prize.place);
    ways.to(prize)
}
