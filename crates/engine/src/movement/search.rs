//! Reach and route: one best-first search over the step function.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::relay::relay;
use super::{Mover, Obstacle, Purse, Step};
use crate::board::Link;
use crate::{Lens, Place, Points, Reason, Refusal};

/// The most places that one search settles before it gives up.
pub(super) const PATIENCE: usize = 4_000_000;

/// A place on a route or within reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waypoint {
    pub place: Place,
    /// The total from the start.
    pub cost: Points,
    /// Whether the way there passes between foreign forces, which the commander may refuse.
    pub flanked: bool,
    /// How many orders it takes to get there, where moves are paid for in orders; else 0.
    pub orders: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The most that the whole way may cost.
    pub budget: Points,
    /// Whether the way must be one move, so that it ends wherever a march would be stopped.
    pub one_move: bool,
    /// Whether the units that stand in the way now are taken to stay there.
    pub heeds_units: bool,
    pub goal: Option<Place>,
    /// With a cost, unexplored ground is taken to be open at that cost.
    pub guess: Option<Points>,
}

impl Bounds {
    pub const ANYWHERE: Self =
        Self { budget: Points::ALL, one_move: false, heeds_units: true, goal: None, guess: None };

    pub fn this_move(mover: &Mover) -> Self {
        Self { budget: mover.profile.left, one_move: true, ..Self::ANYWHERE }
    }
}

#[derive(Clone, Copy)]
struct Node {
    cost: Points,
    from: Place,
    can_stop: bool,
    /// Whether the way cannot go on from here.
    ends: bool,
}

/// The cheapest ways from a unit's place.
pub(crate) struct Survey {
    start: Place,
    nodes: FxHashMap<Place, Node>,
    /// The start is first; with no goal, the rest follow by cost and then by place.
    settled: Vec<Place>,
}

impl Survey {
    pub fn new(lens: Lens<'_>, mover: &Mover, bounds: Bounds) -> Self {
        Self::starting_at(lens, mover, lens.world().unit(mover.unit).at, bounds)
    }

    pub(super) fn starting_at(lens: Lens<'_>, mover: &Mover, start: Place, bounds: Bounds) -> Self {
        let board = lens.board();
        let estimate = |place| match (bounds.goal, board.grid()) {
            (Some(goal), Some(grid)) => Points(
                grid.distance(place, goal).saturating_mul(bounds.guess.unwrap_or(mover.profile.tariff.cheapest).0),
            ),
            _ => Points::ZERO,
        };
        let mut survey = Self { start, nodes: FxHashMap::default(), settled: Vec::new() };
        survey.nodes.insert(start, Node { cost: Points::ZERO, from: start, can_stop: true, ends: false });
        let mut queue = BinaryHeap::from([(Reverse(Points::ZERO), Points::ZERO, Reverse(start))]);
        while let Some((_, cost, Reverse(from))) = queue.pop() {
            if cost > survey.nodes[&from].cost {
                continue;
            }
            survey.settled.push(from);
            if Some(from) == bounds.goal || survey.gave_up() {
                break;
            }
            if survey.nodes[&from].ends || bounds.one_move && from != start && mover.arrival(lens, from).is_some() {
                continue;
            }
            for link in board.links(from) {
                let Ok(step) = affordable_step(lens, mover, link, bounds) else { continue };
                let (affordable, mut cost) = (mover.affords(lens, bounds.budget, cost, &step), cost + step.cost);
                if bounds.one_move && step.halts.is_some_and(|halt| halt.by.reason == Reason::Beached) {
                    cost = bounds.budget;
                }
                if affordable && survey.nodes.get(&step.to).is_none_or(|known| cost < known.cost) {
                    let ends = step.halts.is_some_and(|halt| bounds.one_move || halt.corners);
                    survey.nodes.insert(step.to, Node { cost, from, can_stop: step.no_stop.is_none(), ends });
                    queue.push((Reverse(cost + estimate(step.to)), cost, Reverse(step.to)));
                }
            }
        }
        survey
    }

    fn gave_up(&self) -> bool {
        self.settled.len() >= PATIENCE
    }

    /// The cost of getting to a place, whether or not a move may end there.
    pub fn cost(&self, place: Place) -> Option<Points> {
        self.nodes.get(&place).map(|node| node.cost)
    }

    /// Every place that was got to, the start first.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.settled.iter().copied()
    }

    /// Where a move may end, the start included, cheapest first.
    pub fn stops(&self) -> impl Iterator<Item = (Place, Points)> {
        let nodes = self.settled.iter().map(|place| (*place, self.nodes[place]));
        nodes.filter(|(_, node)| node.can_stop).map(|(place, node)| (place, node.cost))
    }

    /// The dearest part of a way that has no place to stop before its end.
    fn longest_stretch(&self, way: &[Waypoint]) -> Points {
        let stops = (1..).zip(way).filter(|(_, step)| self.nodes[&step.place].can_stop).map(|(n, step)| (n, step.cost));
        // A single step has been found affordable already.
        let stretches = stops.scan((0, Points::ZERO), |last, stop| {
            let (steps, cost) = std::mem::replace(last, stop);
            Some(if stop.0 - steps > 1 { stop.1 - cost } else { Points::ZERO })
        });
        stretches.max().unwrap_or_default()
    }

    /// The way to a settled place, the start left out.
    pub(super) fn way(&self, lens: Lens<'_>, mover: &Mover, to: Place) -> Vec<Waypoint> {
        let back = std::iter::successors(Some(to), |place| Some(self.nodes[place].from));
        let places: Vec<_> = back.take_while(|place| *place != self.start).collect();
        let mut flanked = false;
        let waypoints = places.into_iter().rev().map(|place| {
            flanked = flanked || mover.daring(lens, place).is_some();
            Waypoint { place, cost: self.nodes[&place].cost, flanked, orders: 0 }
        });
        waypoints.collect()
    }
}

/// A step that the unit could pay for in some turn.
fn affordable_step<'w>(lens: Lens<'w>, mover: &Mover, link: Link, bounds: Bounds) -> Result<Step<'w>, Obstacle<'w>> {
    let link = match bounds.guess {
        Some(cost) if !lens.knows(link.to) => {
            return Ok(Step { to: link.to, cost, no_stop: None, captures: None, halts: None });
        }
        Some(_) if !lens.knows(link.from) => Link { edge: Default::default(), ..link },
        _ => link,
    };
    let step = match bounds.heeds_units {
        true => mover.step(lens, link)?,
        false => mover.over_ground(lens, link, lens.tenure(mover.faction, link.to))?,
    };
    if !mover.affords(lens, mover.profile.allowance, Points::ZERO, &step) {
        return Err(Obstacle { reason: Reason::OutOfPoints, rule: &lens.rules().mechanics.movement.rule });
    }
    Ok(step)
}

/// Where one move could end now, cheapest first, the start left out.
pub fn reach(lens: Lens<'_>, mover: &Mover) -> Vec<Waypoint> {
    if lens.ashore(mover.unit).is_err() {
        return Vec::new();
    }
    let survey = Survey::new(lens, mover, Bounds::this_move(mover));
    let mut flanked = FxHashMap::from_iter([(survey.start, false)]);
    for place in survey.settled.iter().skip(1) {
        let on_the_way = flanked[&survey.nodes[place].from];
        flanked.insert(*place, on_the_way || mover.daring(lens, *place).is_some());
    }
    let orders = Purse::of(lens.world(), mover.unit).map_or(0, |purse| purse.price(1));
    survey.stops().skip(1).map(|(place, cost)| Waypoint { place, cost, flanked: flanked[&place], orders }).collect()
}

/// The cheapest known way, over several turns if need be, the start left out.
pub fn route(lens: Lens<'_>, mover: &Mover, goal: Place) -> Result<Vec<Waypoint>, Refusal> {
    route_within(lens, mover, goal, Bounds::ANYWHERE)
}

/// A way that may lead over unexplored ground. The search makes straight for the goal, since its costs are guesses.
pub(super) fn venture(lens: Lens<'_>, mover: &Mover, goal: Place, bounds: Bounds) -> Option<Vec<Waypoint>> {
    let guess = mover.profile.tariff.cheapest.max(Points(lens.rules().scale));
    let survey = Survey::new(lens, mover, Bounds { goal: Some(goal), guess: Some(guess), ..bounds });
    (survey.settled.last() == Some(&goal)).then(|| survey.way(lens, mover, goal))
}

pub(super) fn route_within(
    lens: Lens<'_>,
    mover: &Mover,
    goal: Place,
    bounds: Bounds,
) -> Result<Vec<Waypoint>, Refusal> {
    lens.ashore(mover.unit)?;
    let (unit, board) = (lens.world().unit(mover.unit), lens.board());
    let refuse =
        |obstacle: Obstacle<'_>| obstacle.explain(format_args!("{} cannot get to {}", unit.id, board.name(goal)));
    if goal == unit.at {
        return Ok(Vec::new());
    }

    // A goal that cannot be entered from any side needs no search, and deserves a better reason.
    let entrances = board.links(goal).into_iter().map(|out| {
        let edge = if lens.knows(out.to) { out.edge } else { Default::default() };
        let from = if lens.knows(out.to) { out.to } else { goal };
        let step = affordable_step(lens, mover, Link { from, to: goal, direction: None, edge }, bounds)?;
        step.no_stop.map_or(Ok(()), Err)
    });
    entrances.reduce(Result::or).unwrap_or(Err(Obstacle::general(Reason::NoRoute))).map_err(refuse)?;

    // The cheapest way may be stopped by an enemy where a dearer one arrives this turn.
    let bounds = Bounds { goal: Some(goal), ..bounds };
    let mechanics = &lens.rules().mechanics;
    let may_be_stopped = bounds.heeds_units && (mechanics.contact.is_some() || mechanics.blockade.is_some());
    let at_once = may_be_stopped.then(|| Bounds { goal: Some(goal), ..Bounds::this_move(mover) });
    for bounds in at_once.into_iter().chain([bounds]) {
        let survey = Survey::new(lens, mover, bounds);
        if survey.settled.last() == Some(&goal) && survey.nodes[&goal].can_stop {
            let way = survey.way(lens, mover, goal);
            if bounds.one_move
                || mechanics.order_pool.is_none() && survey.longest_stretch(&way) <= mover.profile.allowance
            {
                return Ok(way);
            }
            return relay(lens, mover, goal, bounds).map_err(|reason| refuse(Obstacle::general(reason)));
        }
        if survey.gave_up() {
            return Err(refuse(Obstacle::general(Reason::SearchGaveUp)));
        }
    }
    Err(refuse(Obstacle::general(Reason::NoRoute)))
}
