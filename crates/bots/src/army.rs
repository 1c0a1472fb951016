//! Marching on the enemy, and attacking where battles are fought by order.

use super::overview::is_settlement;
use super::pathfinder::Stop;
use super::planner::Planner;

use daymarch_engine::model::Relation;
use daymarch_engine::play::Profile;
use daymarch_engine::{Place, Points, UnitId};

pub(super) fn advance(planner: &mut Planner<'_>, unit: UnitId) {
    // Rules fix the allowance of a unit that is not meant for the field, such as a headquarters.
    if Profile::of(planner.lens().world(), unit).tariff.allowance.is_some() || attack(planner, unit) {
        return;
    }
    let way = way_forward(planner, unit);
    planner.march(unit, &way, None);
}

/// Closes with the weakest foe that the unit can attack this turn, and says whether there is one.
pub(super) fn attack(planner: &mut Planner<'_>, unit: UnitId) -> bool {
    let finder = planner.pathfinder(unit);
    // An attack needs some points left.
    let (force, ways) = (finder.force, finder.around(finder.mover.profile.left - Points(1)));
    let chances = ways.stops().flat_map(|stop| planner.overview.foes_beside(stop.place).map(move |foe| (stop, foe)));
    let best = chances
        .filter(|(_, (at, _))| planner.may_attack(*at, force))
        .min_by_key(|(stop, (at, foe))| (foe.force.defence, stop.cost, *at));
    let Some((stop, (at, _))) = best else { return false };
    if planner.march(unit, &ways.to(stop), None) {
        planner.attack(unit, at);
    }
    true
}

/// The way to a settlement that is there for the taking, or else along the unit's goal.
pub(super) fn way_forward(planner: &mut Planner<'_>, unit: UnitId) -> Vec<Stop> {
    let (lens, finder, goal) = (planner.lens(), planner.pathfinder(unit), planner.goal(unit));
    let is_prize = |place: Place| match lens.tenure(planner.faction, place) {
        _ if !is_settlement(lens, place) || planner.claimed.contains(&place) => false,
        Relation::Enemy => true,
        // One that nobody holds is not worth turning back for.
        Relation::Nobody => planner.distance(place, goal) <= planner.distance(finder.start, goal),
        _ => false,
    };
    let ways = finder.around(finder.mover.profile.allowance);
    let Some(prize) = ways.stops().find(|stop| is_prize(stop.place)) else { return finder.approach(goal) };
    planner.claimed.insert(prize.place);
    ways.to(prize)
}
