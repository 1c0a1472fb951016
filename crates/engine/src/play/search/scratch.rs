//! The space that a search works in, which it hands on to the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use super::Waypoint;
use super::cutoff::Cutoff;
use super::frontier::Frontier;
use crate::model::{Place, Points};
use crate::play::step::Step;

/// Every one is blank, so no answer depends on which a search gets.
static SPARE: Mutex<Vec<Scratch>> = Mutex::new(Vec::new());
const MOST_SPARE: usize = 8;
/// Space for more nodes than this is given back to the allocator.
const MOST_NODES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Scratch {
    /// By place: one more than the index of its node, or 0.
    pub numbers: Vec<u32>,
    pub nodes: Vec<Node>,
    /// The nodes that this run has got to, some more than once.
    pub reached: Vec<u32>,
    /// Indexes of nodes. The start is first; with no goal, the rest follow by cost and then by place.
    pub settled: Vec<u32>,
    pub frontier: Frontier,
    /// A way as it is traced back from its end.
    pub way: Vec<Waypoint>,
    pub bases: Bases,
    pub cutoff: Cutoff,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub place: Place,
    pub may_hold_force: bool,
    pub outlook: Option<Outlook>,
    /// The plain step into the place.
    pub entry: Option<Crossing>,
    /// No plain step into it adds less to a way.
    pub least: Points,
    /// All there is, unless this run has got here. Only then does the rest count.
    pub cost: Points,
    pub from: u32,
    pub can_stop: bool,
    /// Whether the way cannot go on from here.
    pub ends: bool,
    pub flanked: bool,
}

/// What is around a place.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// Whether several of its neighbours may hold a foreign force.
    pub may_lie_between: bool,
    pub is_restricted: bool,
}

/// What a search needs of a step.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub cost: Points,
    pub can_stop: bool,
    pub halts: bool,
    pub corners: bool,
    pub strands: bool,
}

impl From<Step<'_>> for Crossing {
    #[inline]
    fn from(step: Step<'_>) -> Self {
        let (halts, corners) = (step.halts.is_some(), step.halts.is_some_and(|halt| halt.corners.is_some()));
        Self { cost: step.cost, can_stop: step.no_stop.is_none(), halts, corners, strands: step.strands() }
    }
}

/// The moves that count, and the total cost.
pub(super) type Outlay = (u32, Points);

#[derive(Default)]
pub(super) struct Bases {
    /// By node: the least outlay for getting there, and the base before it.
    pub known: Vec<Option<(Outlay, Place)>>,
    /// Each with its estimate for the whole way.
    pub queue: BinaryHeap<(Reverse<Outlay>, Outlay, Reverse<Place>)>,
}

impl Scratch {
    pub fn take(places: usize) -> Self {
        let mut scratch = SPARE.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        if scratch.numbers.len() < places {
            scratch.numbers = vec![0; places];
        }
        scratch
    }

    pub fn hand_on(&mut self) {
        if self.nodes.len() > MOST_NODES {
            return;
        }
        self.nodes.drain(..).for_each(|node| self.numbers[node.place.index()] = 0);
        self.reached.clear();
        self.way.clear();
        let mut spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner);
        if spare.len() < MOST_SPARE {
            spare.push(std::mem::take(self));
        }
    }
}
