//! The places that a search has come to and not yet gone on from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::model::{Place, Points};

const END: u32 = u32::MAX;

/// Gives the place with the lowest estimate, then the one that has come farthest, then the first on the board.
///
/// Few estimates are pending at a time, so each has an unsorted list, which is sorted when its turn comes.
#[derive(Default)]
pub(super) struct Frontier {
    /// The estimate whose turn it is.
    level: Points,
    /// Its keys, the next one last.
    current: Vec<u64>,
    /// The higher estimates, descending, each with the head of its list.
    later: Vec<(Points, u32)>,
    /// A key, and the next item of its list.
    items: Vec<(u64, u32)>,
    /// Only a guess that is too high leads to an estimate below the level.
    earlier: BinaryHeap<(Reverse<Points>, u64)>,
}

impl Frontier {
    pub fn clear(&mut self) {
        self.level = Points::ZERO;
        self.current.clear();
        self.later.clear();
        self.items.clear();
        self.earlier.clear();
    }

    #[inline]
    pub fn push(&mut self, estimate: Points, cost: Points, place: Place) {
        let key = u64::from(cost.0) << 32 | u64::from(!place.0);
        if estimate > self.level {
            let (at, item) = (self.later.partition_point(|(level, _)| *level > estimate), self.items.len() as u32);
            match self.later.get_mut(at) {
                Some((level, head)) if *level == estimate => self.items.push((key, std::mem::replace(head, item))),
                _ => {
                    self.later.insert(at, (estimate, item));
                    self.items.push((key, END));
                }
            }
        } else if estimate == self.level {
            let at = self.current.iter().rposition(|other| *other < key).map_or(0, |at| at + 1);
            self.current.insert(at, key);
        } else {
            self.earlier.push((Reverse(estimate), key));
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Points, Place)> {
        let key = self.earlier.pop().map(|(_, key)| key).or_else(|| self.current.pop()).or_else(|| self.rise())?;
        Some((Points((key >> 32) as u32), Place(!(key as u32))))
    }

    /// Goes on to the next level, and takes its first key.
    fn rise(&mut self) -> Option<u64> {
        let (level, mut item) = self.later.pop()?;
        while let Some(&(key, next)) = self.items.get(item as usize) {
            self.current.push(key);
            item = next;
        }
        self.level = level;
        self.current.sort_unstable();
        self.current.pop()
    }
}
