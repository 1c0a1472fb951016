//! Spending a pool of orders: on the attacks that take fewest, and then on marching to the front.

use super::pathfinder::Stop;
use super::planner::Planner;

use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::play::Mover;
use daymarch_engine::{Place, Points, UnitId};

pub(super) fn spend(planner: &mut Planner<'_>, units: &[UnitId]) {
    let mut attackers: Vec<_> = units.iter().filter_map(|unit| Some((chance(planner, *unit)?.moves, *unit))).collect();
    attackers.sort_by_key(|(moves, _)| *moves);
    for (_, unit) in attackers {
        // Those who went before may have taken its foe, its place or its orders.
        if let Some(Chance { way, foe, .. }) = chance(planner, unit)
            && planner.follow(unit, &way, None)
        {
            planner.attack(unit, foe);
        }
    }

    let mut rest: Vec<_> = units.iter().copied().filter(|unit| planner.is_free(*unit)).collect();
    rest.sort_by_cached_key(|unit| planner.distance(planner.at(*unit), planner.goal(*unit)));
    for unit in rest {
        let moves = moves_left(planner, unit, 0);
        if moves == 0 {
            continue;
        }
        let finder = planner.pathfinder(unit);
        let way = finder.approach(planner.goal(unit));
        let ends = ends_of_moves(planner, &finder.mover, &way);
        planner.follow(unit, &way[..ends.into_iter().take(moves).next_back().unwrap_or(0)], None);
    }
}

/// An attack that a unit can make this turn.
struct Chance {
    way: Vec<Stop>,
    moves: usize,
    foe: Place,
}

/// The attack that takes the fewest moves, and of those the one on the weakest foe.
fn chance(planner: &Planner<'_>, unit: UnitId) -> Option<Chance> {
    let finder = planner.pathfinder(unit);
    if finder.force.attack == 0
        || planner.lens().rules().get::<OrderPool>()?.orders_left(planner.lens().world(), unit) == 0
    {
        return None;
    }
    let most = moves_left(planner, unit, 1);
    // The last step of a move may cost more than is left, so the search has points to spare.
    let ways = finder.around(Points(finder.mover.profile.allowance.0.saturating_mul(2 * most as u32)));
    let foes = ways.stops().flat_map(|stop| planner.overview.foes_beside(stop.place).map(move |foe| (stop, foe)));
    let chances = foes.filter(|(_, (at, _))| !planner.is_engaged(*at)).filter_map(|(stop, (at, foe))| {
        let way = ways.to(stop);
        let ends = ends_of_moves(planner, &finder.mover, &way);
        let arrives = ends.len() <= most && ends.last().copied().unwrap_or(0) == way.len();
        arrives.then_some((foe.force.defence, Chance { way, moves: ends.len(), foe: at }))
    });
    chances.min_by_key(|(defence, chance)| (chance.moves, *defence, chance.foe)).map(|(_, chance)| chance)
}

/// How many moves a unit can make, if some orders are kept back.
fn moves_left(planner: &Planner<'_>, unit: UnitId, kept: u32) -> usize {
    let (world, pool) = (planner.lens().world(), planner.lens().rules().get::<OrderPool>());
    pool.map_or(0, |pool| pool.moves_left(world, unit).min(pool.orders_left(world, unit).saturating_sub(kept)) as usize)
}

/// After how many steps of a way each move ends. They stop short of the unexplored, since nobody
/// can tell how many orders it would take.
fn ends_of_moves(planner: &Planner<'_>, mover: &Mover, way: &[Stop]) -> Vec<usize> {
    let end_of_move = |start: &usize| {
        let before = start.checked_sub(1).map_or(Points::ZERO, |last| way[last].cost);
        let mut spent = Points::ZERO;
        let steps = (start + 1..).zip(&way[*start..]).take_while(|(_, stop)| {
            let had_points = std::mem::replace(&mut spent, stop.cost - before) < mover.profile.allowance;
            had_points && planner.lens().knows(stop.place)
        });
        steps.filter(|(_, stop)| stop.can_stop()).last().map(|(steps, _)| steps)
    };
    std::iter::successors(Some(0), end_of_move).skip(1).collect()
}
