//! Routes for a unit that can cross more ground than it can stop on: from base to base, a move each.

use std::cmp::Reverse;

use super::best_first::Search;
use super::scratch::{Bases, Outlay, Scratch};
use super::{Bounds, Waypoint};
use crate::model::{Place, Points, Reason};
use crate::play::move_price::MovePrice;
use crate::play::step::Mover;
use crate::state::Lens;

impl Search {
    /// The cheapest way whose stops are never more than one move apart. Where moves are paid for in
    /// orders, it is the cheapest of those with the fewest moves.
    pub(super) fn relay(
        &mut self,
        lens: Lens<'_>,
        mover: &Mover,
        goal: Place,
        bounds: Bounds,
    ) -> Result<Vec<Waypoint>, Reason> {
        let (start, price) = (lens.world().unit(mover.unit).at, lens.rules().get::<dyn MovePrice>());
        let one_turn = Bounds { budget: mover.profile.allowance, ..bounds };
        let cheapest = mover.profile.tariff.cheapest.0;
        let longest_move = mover.profile.allowance.0.div_ceil(cheapest).saturating_mul(cheapest).max(1);
        let entry = |place, outlay @ (moves, cost): Outlay| {
            let rest = lens.board().grid().map_or(0, |grid| grid.distance(place, goal)).saturating_mul(cheapest);
            let to_come = if price.is_some() { rest.div_ceil(longest_move) } else { 0 };
            (Reverse((moves + to_come, cost + Points(rest))), outlay, Reverse(place))
        };

        let Bases { known, queue } = &mut self.scratch.bases;
        known.clear();
        queue.clear();
        queue.push(entry(start, Outlay::default()));
        let mut effort = 0;
        loop {
            let (_, (moves, cost), Reverse(from)) = self.scratch.bases.queue.pop().ok_or(Reason::NoRoute)?;
            if from == goal {
                break;
            }
            if (moves, cost) > self.base(from).0 {
                continue;
            }
            self.spread(lens, mover, from, one_turn);
            let Scratch { nodes, settled, bases: Bases { known, queue }, .. } = &mut self.scratch;
            effort += settled.len();
            if effort >= bounds.most_settled {
                return Err(Reason::SearchGaveUp);
            }
            known.resize(nodes.len(), None);
            for (at, node) in settled.iter().map(|at| (*at as usize, &nodes[*at as usize])) {
                let outlay = (moves + u32::from(price.is_some()), cost + node.cost);
                if node.can_stop && node.place != start && known[at].is_none_or(|(least, _)| outlay < least) {
                    known[at] = Some((outlay, from));
                    queue.push(entry(node.place, outlay));
                }
            }
        }

        let mut to = goal;
        while to != start {
            let from = self.base(to).1;
            let (moves, spent) = self.base(from).0;
            self.spread(lens, mover, from, one_turn);
            self.trace_back(
                lens,
                mover,
                to,
                spent,
                price.map_or(0, |price| price.price(lens.world(), mover.unit, moves + 1)),
            );
            to = from;
        }
        Ok(self.traced())
    }

    /// Only the start is a base of which nothing is noted.
    fn base(&self, place: Place) -> (Outlay, Place) {
        self.scratch.bases.known.get(self.index(place)).copied().flatten().unwrap_or((Outlay::default(), place))
    }
}
