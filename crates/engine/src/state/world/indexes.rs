//! What a world keeps only to answer quickly. All of it follows from the world's parts.

use std::sync::Arc;

use imbl::{OrdMap, OrdSet};
use smallvec::SmallVec;

use super::World;
use super::chunked::Chunked;
use super::relations::Relations;
use super::stack::Stack;
use crate::model::{FactionId, Id, Place, Tally, Unit, UnitId, bitmap, name_key};

/// They hold no unit that is gone, but for those by id.
#[derive(Clone)]
pub(super) struct Indexes {
    /// By place. Cargo is left out.
    pub stacks: Chunked<Stack>,
    /// By faction, sorted.
    pub rosters: Chunked<Arc<Vec<UnitId>>>,
    /// The units that the world was not built with, and those that have had another id.
    pub later_units: OrdMap<Id, UnitId>,
    /// The ids with which the world was built, of the units that have others.
    pub first_ids: OrdMap<UnitId, Id>,
    pub by_alias: OrdMap<Id, UnitId>,
    /// By carrier.
    pub cargo: Groups<UnitId>,
    /// By leader.
    pub followers: Groups<UnitId>,
    /// By name, in lower case.
    pub by_name: Groups<String>,
    /// The units that have any of the indexed traits.
    pub by_traits: OrdSet<(FactionId, Place, UnitId)>,
    /// By faction.
    pub relations: Chunked<Arc<Relations>>,
    /// By word of 64 places: those that have an owner.
    pub owned: Chunked<u64>,
    /// By word: the factions that know any of them, sorted.
    pub explorers: Chunked<SmallVec<[FactionId; 8]>>,
}

/// Sorted units, by something that only a few of them have.
#[derive(Clone)]
pub(super) struct Groups<K>(OrdMap<K, SmallVec<[UnitId; 4]>>);

impl<K: Ord + Clone> Groups<K> {
    pub fn new() -> Self {
        Self(OrdMap::new())
    }

    pub fn get(&self, key: &K) -> &[UnitId] {
        self.0.get(key).map_or(&[], |units| units)
    }

    pub fn insert(&mut self, key: K, unit: UnitId) {
        if let Err(at) = self.get(&key).binary_search(&unit) {
            self.0.entry(key).or_default().insert(at, unit);
        }
    }

    pub fn remove(&mut self, key: K, unit: UnitId) {
        match (self.get(&key).binary_search(&unit), self.get(&key).len()) {
            (Err(_), _) => {}
            (Ok(_), 1) => _ = self.0.remove(&key),
            (Ok(at), _) => _ = self.0.entry(key).or_default().remove(at),
        }
    }
}

impl Indexes {
    /// With no units, stances or knowledge yet.
    pub fn new(places: usize, owners: &[Option<FactionId>], factions: usize) -> Self {
        Self {
            owned: owners.chunks(64).map(|word| bitmap(word, Option::is_some)).collect(),
            stacks: Chunked::filled(Stack::EMPTY, places),
            rosters: Chunked::filled(Arc::default(), factions),
            later_units: OrdMap::new(),
            first_ids: OrdMap::new(),
            by_alias: OrdMap::new(),
            cargo: Groups::new(),
            followers: Groups::new(),
            by_name: Groups::new(),
            by_traits: OrdSet::new(),
            relations: Chunked::filled(Arc::default(), factions),
            explorers: Chunked::filled(SmallVec::new(), places.div_ceil(64)),
        }
    }
}

impl World {
    /// Fills new indexes.
    pub(super) fn index(&mut self) {
        (0..self.next_slot().0).for_each(|slot| self.index_unit(UnitId(slot)));
        self.sparse.leaders.iter().for_each(|(unit, leader)| self.indexes.followers.insert(*leader, *unit));
        self.indexes.by_alias = self.sparse.aliases.iter().map(|(unit, alias)| (alias.clone(), *unit)).collect();
        for id in self.factions() {
            let (faction, knowledge) = (self.factions[id.index()].clone(), self.knowledge[id.index()].clone());
            faction.stances.keys().for_each(|other| self.relate(id, *other));
            knowledge
                .explored
                .words()
                .chain(knowledge.visible.words())
                .for_each(|(word, _)| self.index_explorer(id, word));
        }
    }

    /// Puts a unit into the indexes, as it is now.
    pub(super) fn index_unit(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        if unit.is_gone() {
            return;
        }
        let roster = Arc::make_mut(&mut self.indexes.rosters[unit.faction.index()]);
        roster.insert(roster.partition_point(|other| *other < id), id);
        if let Some(name) = &unit.name {
            self.indexes.by_name.insert(name_key(name), id);
        }
        self.index_traits(id);
        self.index_position(id);
    }

    /// Takes a unit out of the indexes, before it changes.
    pub(super) fn unindex_unit(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        if let Ok(at) = self.indexes.rosters[unit.faction.index()].binary_search(&id) {
            Arc::make_mut(&mut self.indexes.rosters[unit.faction.index()]).remove(at);
        }
        if let Some(name) = &unit.name {
            self.indexes.by_name.remove(name_key(name), id);
        }
        self.unindex_traits(id);
        self.unindex_position(id);
    }

    fn index_position(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        match unit.carrier {
            _ if unit.is_gone() => {}
            Some(carrier) => self.indexes.cargo.insert(carrier, id),
            None => self.indexes.stacks[unit.at.index()].insert(id, unit.faction),
        }
        self.count_landed(id, 1);
    }

    fn unindex_position(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        match unit.carrier {
            Some(carrier) => self.indexes.cargo.remove(carrier, id),
            None => self.indexes.stacks[unit.at.index()].remove(id, unit.faction),
        }
        self.count_landed(id, -1);
    }

    /// Adds the troops that a unit has landed to its place's total, or with a `sign` of -1 takes them out.
    #[inline]
    pub(super) fn count_landed(&mut self, id: UnitId, sign: i64) {
        let (unit, landed) = (&self.units[id.index()], self.tally(id, Tally::Landed));
        if landed > 0 && unit.carrier.is_none() && !unit.is_gone() {
            *self.this_turn.landed.entry((unit.faction, unit.at)).or_default() += sign * i64::from(landed);
        }
    }

    /// Moves a unit, and its cargo with it.
    pub(crate) fn relocate(&mut self, unit: UnitId, to: Place) {
        self.put(unit, to, self.unit(unit).carrier);
    }

    /// The same, and sets what carries it.
    pub(super) fn put(&mut self, id: UnitId, at: Place, carrier: Option<UnitId>) {
        for passenger in self.cargo(id).collect::<Vec<_>>() {
            self.set_place(passenger, at);
        }
        self.unindex_position(id);
        self.set_place(id, at).carrier = carrier;
        self.index_position(id);
    }

    /// Keeps up the index by traits, which holds cargo too.
    fn set_place(&mut self, id: UnitId, at: Place) -> &mut Unit {
        let unit = &mut self.units[id.index()];
        let (from, Indexes { by_traits, .. }) = (std::mem::replace(&mut unit.at, at), &mut self.indexes);
        if unit.traits.meets(self.setting.rules.features.indexed_traits)
            && by_traits.remove(&(unit.faction, from, id)).is_some()
        {
            by_traits.insert((unit.faction, at, id));
        }
        unit
    }

    pub(super) fn index_traits(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        if unit.traits.meets(self.setting.rules.features.indexed_traits) && !unit.is_gone() {
            self.indexes.by_traits.insert((unit.faction, unit.at, id));
        }
    }

    pub(super) fn unindex_traits(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        if unit.traits.meets(self.setting.rules.features.indexed_traits) {
            self.indexes.by_traits.remove(&(unit.faction, unit.at, id));
        }
    }

    pub(super) fn set_leader(&mut self, unit: UnitId, leader: Option<UnitId>) {
        if let Some(former) = self.sparse.leaders.remove(&unit) {
            self.indexes.followers.remove(former, unit);
        }
        if let Some(leader) = leader {
            self.sparse.leaders.insert(unit, leader);
            self.indexes.followers.insert(leader, unit);
        }
    }

    /// Notes that a faction knows some of a word's places.
    pub(super) fn index_explorer(&mut self, faction: FactionId, word: u32) {
        if let Err(at) = self.indexes.explorers[word as usize].binary_search(&faction) {
            self.indexes.explorers[word as usize].insert(at, faction);
        }
    }
}
