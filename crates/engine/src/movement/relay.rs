//! Routes for a unit that can cross more ground than it can stop on: from base to base, a move each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::search::PATIENCE;
use super::{Bounds, Mover, Purse, Survey, Waypoint};
use crate::{Lens, Place, Points, Reason};

/// The cheapest way whose stops are never more than one move apart. Where moves are paid for in
/// orders, it is the cheapest of those with the fewest moves.
pub(super) fn relay(lens: Lens<'_>, mover: &Mover, goal: Place, bounds: Bounds) -> Result<Vec<Waypoint>, Reason> {
    let start = lens.world().unit(mover.unit).at;
    let one_turn = Bounds { budget: mover.profile.allowance, goal: None, ..bounds };
    let hop = |from| Survey::starting_at(lens, mover, from, one_turn);
    let estimate = |place| {
        let steps = lens.board().grid().map_or(0, |grid| grid.distance(place, goal));
        Points(steps.saturating_mul(mover.profile.tariff.cheapest.0))
    };

    let purse = Purse::of(lens.world(), mover.unit);
    let longest_move =
        (mover.profile.allowance.0.div_ceil(mover.profile.tariff.cheapest.0) * mover.profile.tariff.cheapest.0).max(1);
    let priority = |place, (moves, cost): (u32, Points)| {
        let to_come = if purse.is_some() { estimate(place).0.div_ceil(longest_move) } else { 0 };
        Reverse((moves + to_come, cost + estimate(place)))
    };

    // For each base: the moves that count and the total cost of getting there, and the base before it.
    let mut bases = FxHashMap::from_iter([(start, ((0, Points::ZERO), start))]);
    let mut queue = BinaryHeap::from([(priority(start, (0, Points::ZERO)), (0, Points::ZERO), Reverse(start))]);
    let mut effort = 0;
    loop {
        let (_, (moves, cost), Reverse(from)) = queue.pop().ok_or(Reason::NoRoute)?;
        if from == goal {
            break;
        }
        if (moves, cost) > bases[&from].0 {
            continue;
        }
        let survey = hop(from);
        effort += survey.places().count();
        if effort >= PATIENCE {
            return Err(Reason::SearchGaveUp);
        }
        for (base, cost) in survey.stops().map(|(base, more)| (base, (moves + u32::from(purse.is_some()), cost + more)))
        {
            if bases.get(&base).is_none_or(|(known, _)| cost < *known) {
                bases.insert(base, (cost, from));
                queue.push((priority(base, cost), cost, Reverse(base)));
            }
        }
    }

    let back: Vec<_> = std::iter::successors(Some(goal), |base| (*base != start).then(|| bases[base].1)).collect();
    let mut way = Vec::<Waypoint>::new();
    for pair in back.windows(2).rev() {
        let ((moves, before), flanked) = (bases[&pair[1]].0, way.last().is_some_and(|last| last.flanked));
        let steps = hop(pair[1]).way(lens, mover, pair[0]).into_iter();
        let orders = purse.as_ref().map_or(0, |purse| purse.price(moves + 1));
        way.extend(steps.map(|step| Waypoint {
            orders,
            cost: before + step.cost,
            flanked: flanked || step.flanked,
            ..step
        }));
    }
    Ok(way)
}
