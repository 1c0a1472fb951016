//! Who is in touch with whom when the marching is over, and who still stands to fight.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::mechanics::prelude::*;

/// One faction's units in one place.
pub(super) type Camp = (Place, FactionId);

/// Every pair of enemy camps that share a place, adjoin, or met over the place between them. They go by place and
/// then by the faction's id, so that the sequence of battles does not depend on how a scenario lists factions.
pub(super) fn contacts(world: &World, range: u32) -> Vec<(Camp, Camp)> {
    let mut ranks = vec![0u16; world.factions().len()];
    world.factions_by_id().into_iter().zip(0..=u16::MAX).for_each(|(faction, rank)| ranks[faction.index()] = rank);
    let rank = |(place, faction): Camp| u64::from(place.0) << 16 | u64::from(ranks[faction.index()]);
    let mut contacts = Vec::new();
    let mut touch = |a: Camp, b: Camp| {
        if a.1 != b.1 && rank(a) < rank(b) && world.are_enemies(a.1, b.1) {
            contacts.push((a, b));
        }
    };

    for here in world.board().places().filter(|place| world.is_occupied(*place)) {
        let around = world.board().around(here);
        for &there in around.iter().filter(|there| range > 0 && **there > here).chain([&here]) {
            for &theirs in world.factions_at(there) {
                world.factions_at(here).iter().for_each(|ours| touch((here, *ours), (there, theirs)));
            }
        }
    }
    let camp = |unit: UnitId| (world.unit(unit).at, world.unit(unit).faction);
    let mut meetings: Vec<_> = world.this_turn.meetings.iter().map(|(at, unit)| (*at, camp(*unit))).collect();
    meetings.sort();
    meetings.dedup();
    for meeting in meetings.chunk_by(|(a, _), (b, _)| a == b) {
        meeting.iter().for_each(|(_, a)| meeting.iter().for_each(|(_, b)| touch(*a, *b)));
    }
    contacts.sort_unstable_by_key(|(a, b)| (rank(*a), rank(*b)));
    contacts.dedup();
    contacts
}

/// The camps in the places where there is fighting, so that no battle reads through the whole of a stack.
pub(super) struct Camps {
    /// Those who can still fight: a unit that has been beaten this turn has fled the field.
    units: FxHashMap<Camp, SmallVec<[UnitId; 4]>>,
    /// By faction.
    allies: Vec<Vec<FactionId>>,
}

impl Camps {
    pub fn new(world: &World, contacts: &[(Camp, Camp)]) -> Self {
        let mut places: Vec<_> = contacts.iter().flat_map(|(a, b)| [a.0, b.0]).collect();
        places.sort_unstable();
        places.dedup();
        let mut units = FxHashMap::<_, SmallVec<_>>::default();
        for id in
            places.into_iter().filter(|place| !world.is_battlefield(*place)).flat_map(|place| world.standing(place))
        {
            if !world.this_turn.beaten.contains(&id) {
                units.entry((world.unit(id).at, world.unit(id).faction)).or_default().push(id);
            }
        }
        let allies = |faction| {
            let declared = world.faction(faction).stances.keys().copied();
            declared.filter(|other| world.relation(faction, Some(*other)) == Relation::Ally).collect()
        };
        Self { units, allies: world.factions().map(allies).collect() }
    }

    pub fn stands(&self, camp: Camp) -> bool {
        self.units.contains_key(&camp)
    }

    /// A camp's units, and those of its allies there who are no friends of the enemy's.
    pub fn side(&self, world: &World, (at, faction): Camp, enemy: FactionId) -> Vec<UnitId> {
        let allies =
            self.allies[faction.index()].iter().filter(|ally| !world.relation(enemy, Some(**ally)).is_friendly());
        [&faction]
            .into_iter()
            .chain(allies)
            .filter_map(|side| self.units.get(&(at, *side)))
            .flatten()
            .copied()
            .collect()
    }

    /// The other camps of a faction's that are in touch with an enemy's place.
    pub fn beside(&self, world: &World, (at, faction): Camp, enemy: Place, range: u32) -> Vec<Camp> {
        let around = world.board().around(enemy);
        let places = around.iter().filter(|place| range > 0 && **place != at);
        places.map(|place| (*place, faction)).filter(|camp| self.stands(*camp)).collect()
    }

    /// Takes out all who stand on the field of a battle that has been put off.
    pub fn close(&mut self, world: &World, battle: &WaitingBattle) {
        for &place in &battle.field {
            world.factions_at(place).iter().for_each(|faction| _ = self.units.remove(&(place, *faction)));
        }
    }

    /// Takes out those who have been beaten in a battle, have fallen in it, or have left the `posts` that they had.
    pub fn thin(&mut self, world: &World, battle: &Battle, posts: &[(UnitId, Place)]) {
        let beaten: FxHashSet<_> = battle.losers().iter().map(|fighter| fighter.unit).collect();
        let mut camps: Vec<_> = posts.iter().map(|(unit, at)| (*at, world.unit(*unit).faction)).collect();
        camps.sort_unstable();
        camps.dedup();
        for camp in camps {
            let Some(units) = self.units.get_mut(&camp) else { continue };
            units.retain(|unit| {
                !beaten.contains(unit) && !world.unit(*unit).is_gone() && world.unit(*unit).at == camp.0
            });
            if units.is_empty() {
                self.units.remove(&camp);
            }
        }
    }
}
