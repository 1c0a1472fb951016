//! Reach and route by the `pathfinding` crate. Its successors come from the engine's step function, so the rules and
//! the cost of asking them are the same. It does not work out whether a way is flanked, as the engine must.

use std::ops::Add;

use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::play::{Mover, Step};
use daymarch_engine::{Lens, Place, Points};
use pathfinding::num_traits::Zero;
use pathfinding::prelude::{astar, dijkstra_reach};

pub struct Peer<'w> {
    pub lens: Lens<'w>,
    pub mover: &'w Mover,
}

/// A place in the low bits, and two flags, so that it is hashed as one number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node(u32);

impl Node {
    const NO_STOP: u32 = 1 << 31;
    const ENDS: u32 = 1 << 30;

    fn after(step: &Step<'_>, one_move: bool) -> Self {
        let ends = step.halts.is_some_and(|halt| one_move || halt.corners.is_some());
        Self(step.to.0 | if step.no_stop.is_some() { Self::NO_STOP } else { 0 } | if ends { Self::ENDS } else { 0 })
    }

    fn place(self) -> Place {
        Place(self.0 & !(Self::NO_STOP | Self::ENDS))
    }

    fn is(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// The crate does not tell its successors what has been spent, so the sum itself knows what can be paid for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fare {
    points: u32,
    /// Of a step: the most that may have been spent before it, and whether its points are the whole move's.
    latest: u32,
    is_total: bool,
}

impl Add for Fare {
    type Output = Self;

    fn add(self, step: Self) -> Self {
        let sum = if step.is_total { step.points } else { self.points.saturating_add(step.points) };
        Self { points: if self.points <= step.latest { sum } else { u32::MAX }, ..Self::default() }
    }
}

impl Zero for Fare {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        self.points == 0
    }
}

impl<'w> Peer<'w> {
    fn start(&self) -> Place {
        self.lens.world().unit(self.mover.unit).at
    }

    fn steps(&self, from: Node, is_stopped: bool) -> impl Iterator<Item = Step<'w>> + use<'w> {
        let Self { lens, mover } = *self;
        let links =
            if is_stopped || from.is(Node::ENDS) { Default::default() } else { lens.board().links(from.place()) };
        let steps = links.into_iter().filter_map(move |link| mover.step(lens, link).ok());
        steps.filter(move |step| mover.affords(lens, mover.profile.allowance, Points::ZERO, step))
    }

    /// Where a move from a place can end, and at what cost.
    fn stops(&self, start: Place, budget: Points, one_move: bool) -> impl Iterator<Item = (Place, Points)> {
        let Self { lens, mover } = *self;
        let fare = move |step: Step<'_>| {
            let spendings = [budget - Points(1), budget - step.cost];
            let latest = spendings.into_iter().find(|spent| mover.affords(lens, budget, *spent, &step))?.0;
            let is_total = one_move && step.strands();
            Some((
                Node::after(&step, one_move),
                Fare { points: if is_total { budget.0 } else { step.cost.0 }, latest, is_total },
            ))
        };
        let successors = move |from: &Node| {
            let is_met = one_move && from.place() != start && mover.arrival(lens, from.place()).is_some();
            self.steps(*from, is_met).filter_map(fare)
        };
        let reached = dijkstra_reach(&Node(start.0), successors).take_while(|item| item.total_cost.points < u32::MAX);
        let stops = reached.filter(move |item| !item.node.is(Node::NO_STOP) && item.node.place() != start);
        stops.map(|item| (item.node.place(), Points(item.total_cost.points)))
    }

    pub fn reach(&self) -> Vec<(Place, Points)> {
        self.stops(self.start(), self.mover.profile.left, true).collect()
    }

    fn estimate(&self, place: Place, goal: Place) -> u32 {
        self.lens.board().distance(place, goal) * self.mover.profile.tariff.cheapest.0
    }

    /// The cost of the way to a goal that is more than a move away.
    pub fn route(&self, goal: Place) -> Option<Points> {
        if self.lens.rules().get::<OrderPool>().is_some() {
            return self.relay(goal);
        }
        let successors = |from: &Node| self.steps(*from, false).map(|step| (Node::after(&step, false), step.cost.0));
        let estimate = |node: &Node| self.estimate(node.place(), goal);
        astar(&Node(self.start().0), successors, estimate, |node| node.place() == goal).map(|(_, cost)| Points(cost))
    }

    /// Where moves are paid for in orders, a route has the fewest moves, which are counted in the high bits.
    fn relay(&self, goal: Place) -> Option<Points> {
        let (allowance, cheapest) = (self.mover.profile.allowance, self.mover.profile.tariff.cheapest.0);
        let longest = allowance.0.div_ceil(cheapest) * cheapest;
        let moves =
            |from: &Place| self.stops(*from, allowance, false).map(|(to, cost)| (to, 1 << 32 | u64::from(cost.0)));
        let estimate = |place: &Place| {
            let rest = self.estimate(*place, goal);
            u64::from(rest.div_ceil(longest)) << 32 | u64::from(rest)
        };
        astar(&self.start(), moves, estimate, |place| *place == goal).map(|(_, outlay)| Points(outlay as u32))
    }
}
