//! A bot's own search: bounded, wary of enemies, and hopeful about what is unexplored.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::force::Force;
use super::overview::Overview;

use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::{Edge, Link};
use daymarch_engine::play::Mover;
use daymarch_engine::{Lens, Place, Points, UnitId};

/// The most places that one search settles, whatever the size of the board.
const MOST_SETTLED: usize = 1200;
/// How many steps nearer a far goal a way must lead. The rest can wait for a later turn.
const HORIZON: u32 = 24;

/// A unit that is looking for a way.
pub(super) struct Pathfinder<'a> {
    lens: Lens<'a>,
    overview: &'a Overview,
    pub mover: Mover,
    pub force: Force,
    pub start: Place,
}

/// A place that a search got to.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub place: Place,
    /// The total from the start.
    pub cost: Points,
    from: Place,
    /// What the way has cost since the last place where a move may end.
    stretch: Points,
}

impl Stop {
    pub fn can_stop(&self) -> bool {
        self.stretch == Points::ZERO
    }
}

/// What one search found.
pub(super) struct Ways {
    stops: FxHashMap<Place, Stop>,
    /// The start is first.
    settled: Vec<Stop>,
}

impl<'a> Pathfinder<'a> {
    pub fn new(lens: Lens<'a>, overview: &'a Overview, unit: UnitId) -> Self {
        let (mover, start) = (Mover::new(lens.world(), unit, None), lens.world().unit(unit).at);
        Self { lens, overview, mover, force: Force::of(lens, unit), start }
    }

    pub fn starting_at(self, start: Place) -> Self {
        Self { start, ..self }
    }

    /// The known places within a budget, cheapest first.
    pub fn around(&self, budget: Points) -> Ways {
        self.search(None, |stop| stop.cost <= budget && self.lens.knows(stop.place))
    }

    /// Ways toward a goal, on the assumption that the unexplored is open.
    pub fn toward(&self, goal: Place) -> Ways {
        self.search(Some(goal), |_| true)
    }

    /// The way to a goal, or else to the safe place that is nearest to it.
    pub fn approach(&self, goal: Place) -> Vec<Stop> {
        let ways = self.toward(goal);
        let safe = ways.stops().filter(|stop| !self.overview.is_dangerous(stop.place, self.force));
        let nearest = safe.min_by_key(|stop| (self.lens.board().distance(stop.place, goal), stop.cost));
        nearest.map(|stop| ways.to(stop)).unwrap_or_default()
    }

    /// What a step is taken to cost where nothing is known of it.
    fn guess(&self) -> Points {
        self.mover.profile.tariff.cheapest + self.mover.profile.tariff.cheapest
    }

    fn search(&self, goal: Option<Place>, admits: impl Fn(&Stop) -> bool) -> Ways {
        let board = self.lens.board();
        let estimate = |at| Points(goal.map_or(0, |goal| board.distance(at, goal).saturating_mul(self.guess().0)));
        let near_enough = goal.map_or(0, |goal| {
            // A goal that an enemy holds cannot be entered, and trying would use up the search.
            board.distance(self.start, goal).saturating_sub(HORIZON).max(self.overview.foe(goal).is_some().into())
        });
        let start = Stop { place: self.start, cost: Points::ZERO, from: self.start, stretch: Points::ZERO };
        let mut ways = Ways { stops: FxHashMap::from_iter([(self.start, start)]), settled: Vec::new() };
        let mut queue = BinaryHeap::from([(Reverse(Points::ZERO), Points::ZERO, Reverse(self.start))]);
        while let Some((_, cost, Reverse(from))) = queue.pop().filter(|_| ways.settled.len() < MOST_SETTLED) {
            let stop = ways.stops[&from];
            if cost > stop.cost || from != self.start && self.shuns(from) {
                continue;
            }
            ways.settled.push(stop);
            if goal.is_some_and(|goal| board.distance(from, goal) <= near_enough) {
                break;
            }
            for link in board.links(from) {
                let Some((toll, stretch)) = self.toll(stop, link) else { continue };
                let next = Stop { place: link.to, cost: cost + toll, from, stretch };
                if admits(&next) && ways.stops.get(&link.to).is_none_or(|known| next.cost < known.cost) {
                    ways.stops.insert(link.to, next);
                    queue.push((Reverse(next.cost + estimate(link.to)), next.cost, Reverse(link.to)));
                }
            }
        }
        ways
    }

    fn shuns(&self, place: Place) -> bool {
        self.overview.is_dangerous(place, self.force) || self.mover.is_risky(self.lens, place)
    }

    /// What a step costs, and the stretch after it.
    fn toll(&self, from: Stop, link: Link) -> Option<(Points, Points)> {
        if !self.lens.knows(link.to) {
            return from.can_stop().then(|| (self.guess(), Points::ZERO));
        }
        let edge = if self.lens.knows(from.place) { link.edge } else { Edge::default() };
        let step = self.mover.step(self.lens, Link { edge, ..link }).ok()?;
        let allowance = self.mover.profile.allowance;
        if self.lens.rules().get::<OrderPool>().is_none() {
            return (step.no_stop.is_none() && step.cost <= allowance).then_some((step.cost, Points::ZERO));
        }
        let stretch = if step.no_stop.is_some() { from.stretch + step.cost } else { Points::ZERO };
        self.mover.affords(self.lens, allowance, from.stretch, &step).then_some((step.cost, stretch))
    }
}

impl Ways {
    pub fn stops(&self) -> impl Iterator<Item = Stop> + Clone {
        self.settled.iter().copied().filter(Stop::can_stop)
    }

    /// The way to one of the stops, the start left out.
    pub fn to(&self, end: Stop) -> Vec<Stop> {
        let back = std::iter::successors(Some(end), |stop| Some(self.stops[&stop.from]));
        let mut way: Vec<_> = back.take_while(|stop| stop.place != stop.from).collect();
        way.reverse();
        way
    }
}
