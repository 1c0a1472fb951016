//! The space that a search works in, which it hands on to the next.

use std::sync::{Mutex, PoisonError};

use super::Waypoint;
use super::cutoff::Cutoff;
use super::frontier::Frontier;
use super::relay::Bases;
use super::survey::Node;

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
