//! The search itself. Most steps into a place are the same from every side, so it judges each place once.

use super::scratch::{Crossing, Node, Outlook, Scratch};
use super::{Bounds, Waypoint};
use crate::model::{Edge, Place, Points, Reason, ones};
use crate::play::step::Mover;
use crate::state::Lens;

/// So many places on, a search asks whether its goal is cut off.
const CHECK_CUTOFF_AT: usize = 4_096;

/// The cheapest ways from a unit's place.
///
/// It can be run again, with what it has learnt of the places, for the same lens and mover and with the same
/// regard for units and for the unexplored.
pub(crate) struct Search {
    pub(super) scratch: Scratch,
}

/// What stays the same throughout a run.
struct Query<'q, E> {
    lens: Lens<'q>,
    mover: &'q Mover,
    bounds: Bounds,
    /// What the rest of the way from a place is taken to cost.
    estimate: E,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.scratch.hand_on();
    }
}

impl Search {
    /// For bounds with no goal.
    pub fn new(lens: Lens<'_>, mover: &Mover, bounds: Bounds) -> Self {
        let mut search = Self::blank(lens);
        search.spread(lens, mover, lens.world().unit(mover.unit).at, bounds);
        search
    }

    pub(super) fn blank(lens: Lens<'_>) -> Self {
        Self { scratch: Scratch::take(lens.board().slots()) }
    }

    /// Settles all that is within bounds, having no goal to find or miss.
    pub(super) fn spread(&mut self, lens: Lens<'_>, mover: &Mover, start: Place, bounds: Bounds) {
        _ = self.run(lens, mover, start, Bounds { goal: None, ..bounds });
    }

    /// Settles places as far as the goal, or says why it did not come to it.
    pub(super) fn run(&mut self, lens: Lens<'_>, mover: &Mover, start: Place, bounds: Bounds) -> Result<(), Reason> {
        let Scratch { nodes, reached, .. } = &mut self.scratch;
        reached.drain(..).for_each(|at| nodes[at as usize].cost = Points::ALL);
        self.run_on(lens, mover, start, bounds)
    }

    /// The same, but it leaves out the places that the runs since the last [`run`](Self::run) have got to as cheaply.
    pub(super) fn run_on(&mut self, lens: Lens<'_>, mover: &Mover, start: Place, bounds: Bounds) -> Result<(), Reason> {
        let Some((goal, grid)) = bounds.goal.zip(lens.board().grid()) else {
            return self.settle(start, &Query { lens, mover, bounds, estimate: |_| Points::ZERO });
        };
        let (distance, each) = (grid.distance_from(goal), bounds.guess.unwrap_or(mover.profile.tariff.cheapest));
        let estimate = |place| Points(distance(place).saturating_mul(each.0));
        self.settle(start, &Query { lens, mover, bounds, estimate })
    }

    fn settle(&mut self, start: Place, query: &Query<'_, impl Fn(Place) -> Points>) -> Result<(), Reason> {
        let &Query { lens, mover, bounds, .. } = query;
        let first = self.meet(query, start);
        let Scratch { nodes, reached, settled, frontier, .. } = &mut self.scratch;
        let (cost, from) = (Points::ZERO, first as u32);
        nodes[first] = Node { cost, from, can_stop: true, ends: false, ..nodes[first] };
        reached.push(from);
        settled.clear();
        frontier.clear();
        frontier.push(cost, cost, start);

        while let Some((cost, place)) = self.scratch.frontier.pop() {
            let at = self.index(place);
            let node = &self.scratch.nodes[at];
            if cost > node.cost {
                continue;
            }
            let goes_on = !node.ends && bounds.budget > cost;
            self.scratch.settled.push(at as u32);
            match (bounds.goal, self.scratch.settled.len()) {
                (Some(goal), _) if goal == place => return Ok(()),
                (Some(goal), CHECK_CUTOFF_AT) if self.scratch.cutoff.parts(lens, mover, bounds, start, goal) => break,
                (_, settled) if settled == bounds.most_settled => return Err(Reason::SearchGaveUp),
                _ if goes_on => self.go_on(at, at == first, query),
                _ => {}
            }
        }
        Err(Reason::NoRoute)
    }

    #[inline]
    fn go_on(&mut self, from: usize, is_start: bool, query: &Query<'_, impl Fn(Place) -> Points>) {
        let &Query { lens, mover, bounds, .. } = query;
        let Node { place, cost, may_hold_force, outlook, .. } = self.scratch.nodes[from];
        let around = lens.board().around(place);
        // Which neighbours can be bettered is hard to predict, so they are gathered as bits, with no branch.
        let (mut forces, mut promising) = (0, 0u64);
        for (side, &next) in around.iter().enumerate() {
            let beside = self.meet(query, next);
            let node = &self.scratch.nodes[beside];
            forces += u32::from(node.may_hold_force);
            promising |= u64::from(cost + node.least < node.cost) << (side % 64);
        }
        let is_restricted =
            outlook.map_or_else(|| mover.is_restricted(lens, place, forces > 0), |known| known.is_restricted);
        self.scratch.nodes[from].outlook = Some(Outlook { may_lie_between: forces > 1, is_restricted });

        let may_be_met = bounds.one_move && !is_start && (forces > 0 || may_hold_force);
        if may_be_met && mover.arrival(lens, place).is_some() {
            return;
        }
        if is_restricted || lens.board().may_have_edges(place) || around.len() > 64 {
            return self.go_on_link_by_link(from, is_restricted, query);
        }
        for side in ones(promising) {
            let to = self.index(around[side]);
            self.cross(from, to, self.scratch.nodes[to].entry, query);
        }
    }

    #[inline(never)]
    fn go_on_link_by_link(&mut self, from: usize, is_restricted: bool, query: &Query<'_, impl Fn(Place) -> Points>) {
        let (&Query { lens, mover, bounds, .. }, Node { place, cost, .. }) = (query, self.scratch.nodes[from]);
        for &link in lens.board().links(place).iter() {
            let to = self.index(link.to);
            let step = match self.scratch.nodes[to] {
                node if node.cost <= cost => continue,
                node if !is_restricted && link.edge == Edge::default() => node.entry,
                _ => bounds.step(lens, mover, link).ok().map(Crossing::from),
            };
            self.cross(from, to, step, query);
        }
    }

    /// Takes a step, if it can be paid for and is the best way yet to its place.
    #[inline(always)]
    fn cross(&mut self, from: usize, to: usize, step: Option<Crossing>, query: &Query<'_, impl Fn(Place) -> Points>) {
        let (&Query { lens, mover, bounds, .. }, Some(step)) = (query, step) else { return };
        let Scratch { nodes, reached, frontier, .. } = &mut self.scratch;
        let (spent, node) = (nodes[from].cost, &mut nodes[to]);
        let cost = if bounds.one_move && step.strands { bounds.budget } else { spent + step.cost };
        if cost < node.cost && mover.pays(lens, bounds.budget - spent, step.cost, step.strands) {
            reached.push(to as u32);
            (node.cost, node.from) = (cost, from as u32);
            (node.can_stop, node.ends) = (step.can_stop, step.corners || step.halts && bounds.one_move);
            frontier.push(cost + (query.estimate)(node.place), cost, node.place);
        }
    }

    /// The index of a place's node, which is made if there is none.
    #[inline(always)]
    fn meet<E>(&mut self, query: &Query<'_, E>, place: Place) -> usize {
        match self.scratch.numbers[place.index()] {
            0 => self.add(&query.lens, query.mover, &query.bounds, place),
            number => number as usize - 1,
        }
    }

    #[inline(never)]
    fn add(&mut self, lens: &Lens<'_>, mover: &Mover, bounds: &Bounds, place: Place) -> usize {
        let (entry, nodes) = (bounds.plain_step(*lens, mover, place).ok().map(Crossing::from), &mut self.scratch.nodes);
        nodes.push(Node {
            place,
            may_hold_force: mover.scope.neighbours && mover.may_hold_force(*lens, place),
            outlook: None,
            entry,
            least: entry.map_or(Points::ALL, |step| if step.strands { Points::ZERO } else { step.cost }),
            cost: Points::ALL,
            from: 0,
            can_stop: false,
            ends: false,
            flanked: false,
        });
        self.scratch.numbers[place.index()] = nodes.len() as u32;
        nodes.len() - 1
    }

    /// Whether a place lies between foreign forces.
    #[inline]
    fn lies_between(&self, lens: Lens<'_>, mover: &Mover, at: usize) -> bool {
        let Node { place, outlook, .. } = self.scratch.nodes[at];
        outlook.is_none_or(|outlook| outlook.may_lie_between) && mover.is_risky(lens, place)
    }

    /// The index of a node that there is.
    #[inline]
    pub(super) fn index(&self, place: Place) -> usize {
        self.scratch.numbers[place.index()] as usize - 1
    }

    fn reached(&self, place: Place) -> Option<&Node> {
        let index = self.scratch.numbers.get(place.index())?.checked_sub(1)?;
        Some(&self.scratch.nodes[index as usize]).filter(|node| node.cost < Points::ALL)
    }

    /// The cost of getting to a place, whether or not a move may end there.
    pub fn cost(&self, place: Place) -> Option<Points> {
        self.reached(place).map(|node| node.cost)
    }

    pub(super) fn can_stop(&self, place: Place) -> bool {
        self.reached(place).is_some_and(|node| node.can_stop)
    }

    /// Every place that was got to, the start first.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.scratch.settled.iter().map(|at| self.scratch.nodes[*at as usize].place)
    }

    /// Where a move may end, cheapest first, the start left out.
    pub(super) fn waypoints(&mut self, lens: Lens<'_>, mover: &Mover, orders: u32) -> Vec<Waypoint> {
        for position in 1..self.scratch.settled.len() {
            let at = self.scratch.settled[position] as usize;
            let Node { place, cost, from, can_stop, .. } = self.scratch.nodes[at];
            let flanked = self.scratch.nodes[from as usize].flanked || self.lies_between(lens, mover, at);
            self.scratch.nodes[at].flanked = flanked;
            if can_stop {
                self.scratch.way.push(Waypoint { place, cost, flanked, orders });
            }
        }
        self.scratch.way.clone()
    }

    /// The node before one on its way, unless it is the start.
    fn before(&self, at: usize) -> Option<usize> {
        Some(self.scratch.nodes[at].from as usize).filter(|from| *from != at)
    }

    /// The places on the way to one that was got to, the start left out.
    pub fn path(&self, to: Place) -> Vec<Place> {
        let back = std::iter::successors(Some(self.index(to)), |at| self.before(*at));
        let mut path: Vec<_> = back.map(|at| self.scratch.nodes[at].place).collect();
        path.pop();
        path.reverse();
        path
    }

    /// The dearest part of the way to a place that has nowhere to stop before its end.
    pub(super) fn longest_stretch(&self, to: Place) -> Points {
        let back = std::iter::successors(Some(self.index(to)), |at| self.before(*at)).map(|at| &self.scratch.nodes[at]);
        let mut stops = back.enumerate().filter(|(_, node)| node.can_stop).map(|(steps, node)| (steps, node.cost));
        let (mut later, mut longest) = (stops.next().unwrap_or_default(), Points::ZERO);
        for stop in stops {
            // A single step has been found affordable already.
            if stop.0 - later.0 > 1 {
                longest = longest.max(later.1 - stop.1);
            }
            later = stop;
        }
        longest
    }

    /// The way to a settled place, the start left out.
    pub(super) fn way(&mut self, lens: Lens<'_>, mover: &Mover, to: Place) -> Vec<Waypoint> {
        self.trace_back(lens, mover, to, Points::ZERO, 0);
        self.traced()
    }

    /// Puts the way to a settled place before what has been traced so far. It begins at the cost `spent`.
    pub(super) fn trace_back(&mut self, lens: Lens<'_>, mover: &Mover, to: Place, spent: Points, orders: u32) {
        let mut at = self.index(to);
        while let Some(from) = self.before(at) {
            let (Node { place, cost, .. }, flanked) = (self.scratch.nodes[at], self.lies_between(lens, mover, at));
            self.scratch.way.push(Waypoint { place, cost: spent + cost, flanked, orders });
            at = from;
        }
    }

    pub(super) fn traced(&self) -> Vec<Waypoint> {
        let mut flanked = false;
        let onward = |step: &Waypoint| {
            flanked |= step.flanked;
            Waypoint { flanked, ..*step }
        };
        self.scratch.way.iter().rev().map(onward).collect()
    }
}
