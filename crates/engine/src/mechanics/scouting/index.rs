//! Every standing unit's lookout, place by place, so that scouts find those near them without a search.

use std::cmp::Reverse;
use std::ops::Range;

use super::Scouting;
use super::lookout::Lookout;
use crate::mechanics::prelude::*;

pub(super) struct LookoutIndex<'w> {
    /// By place, and in each place by precedence.
    pub entries: Vec<Entry>,
    /// The faction of each entry.
    factions: Vec<FactionId>,
    /// By place: its first entry.
    starts: Vec<u32>,
    discs: Discs<'w>,
    limit: usize,
}

pub(super) struct Entry {
    pub unit: UnitId,
    pub at: Place,
    /// Scouts look for the larger units first, and then go by id.
    precedence: (Reverse<u64>, u32),
    pub lookout: Lookout,
}

impl<'w> LookoutIndex<'w> {
    pub fn new(world: &'w World, rules: &Scouting, lookout: impl Fn(UnitId) -> Lookout) -> Self {
        let standing = world.by_id(world.units().filter(|(_, unit)| unit.carrier.is_none()).map(|(id, _)| id));
        let entry = |(id, rank)| {
            let unit = world.unit(id);
            Entry { unit: id, at: unit.at, precedence: (Reverse(unit.troops.size()), rank), lookout: lookout(id) }
        };
        let mut entries: Vec<_> = standing.into_iter().zip(0..).map(entry).collect();
        entries.sort_unstable_by_key(|entry| (entry.at, entry.precedence));

        let mut starts = Vec::with_capacity(world.board().slots() + 1);
        (0..).zip(&entries).for_each(|(index, entry)| starts.resize(entry.at.index() + 1, index));
        starts.resize(world.board().slots() + 1, entries.len() as u32);
        let factions = entries.iter().map(|entry| entry.lookout.faction).collect();
        let discs = Discs::new(world.board(), rules.range());
        Self { entries, factions, starts, discs, limit: rules.limit }
    }

    fn within(&self, places: Range<usize>) -> Range<usize> {
        self.starts[places.start] as usize..self.starts[places.end] as usize
    }

    /// Replaces `found` with the entries that a faction's scouts at a place roll for, each with its distance:
    /// the nearest foreign ones, and of those that are as near, the first by precedence. `disc` is scratch space.
    pub fn nearest(&self, faction: FactionId, at: Place, disc: &mut Vec<(Place, u32)>, found: &mut Vec<(u32, usize)>) {
        found.clear();
        let mut is_alone = true;
        self.discs.runs(at, |run| is_alone &= self.factions[self.within(run)].iter().all(|other| *other == faction));
        if is_alone {
            return;
        }
        self.discs.list(at, disc);
        for ring in disc.chunk_by(|(_, a), (_, b)| a == b) {
            let (nearer, room) = (found.len(), self.limit - found.len());
            for &(place, distance) in ring {
                let foreign = self.within(place.index()..place.index() + 1).filter(|at| self.factions[*at] != faction);
                found.extend(foreign.take(room).map(|index| (distance, index)));
            }
            if found.len() >= self.limit {
                found[nearer..].select_nth_unstable_by_key(room - 1, |(_, index)| self.entries[*index].precedence);
                return found.truncate(self.limit);
            }
        }
    }
}
