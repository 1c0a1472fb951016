//! Who is in touch with whom when the marching is over, and who still stands to fight.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::mechanics::prelude::*;

/// One faction's units in one place.
pub(super) type Camp = (Place, FactionId);

/// The pairs of enemy camps that share a place, adjoin, or met over the place between them. They go by place and then
/// by the faction's id, so that the sequence of battles does not depend on how a scenario lists factions.
///
/// Each is looked for only when its turn comes, among those who still stand. Most of a crowd's pairs never do.
pub(super) struct Contacts {
    range: u32,
    /// Whether enemies in one place count.
    within_places: bool,
    meetings: Meetings,
    /// The camps whose turn is yet to end, the last first.
    waiting: Vec<Camp>,
    /// For the camp whose turn it is: the places that are left, the last first, and the least rank left in that one.
    fronts: SmallVec<[Place; 8]>,
    least: Rank,
}

/// A faction's position by id.
type Rank = u32;

impl Contacts {
    pub fn new(world: &World, range: u32, within_places: bool) -> (Self, Camps) {
        let meetings = Meetings::new(world);
        let is_contested = |&here: &Place| {
            let around = world.board().around(here);
            let mut near = around.iter().filter(|_| range > 0).chain([&here]);
            near.any(|&there| {
                let mut strangers = world.factions_at(here).iter().filter(|own| world.has_strangers(**own, there));
                strangers.any(|own| world.enemies_present(*own, there).next().is_some())
            })
        };
        let contested = world.board().places().filter(|place| world.is_occupied(*place)).filter(is_contested);
        let mut places: Vec<_> = contested.chain(meetings.posts.iter().map(|(_, post)| *post)).collect();
        places.sort_unstable();
        places.dedup();
        let camps = Camps::new(world, &places);
        let of_place =
            |place: &Place| camps.ranked(*place, 0).map(|faction| (*place, faction)).collect::<SmallVec<[_; 4]>>();
        let waiting = places.iter().flat_map(of_place).rev().collect();
        let mut contacts = Self { range, within_places, meetings, waiting, fronts: SmallVec::new(), least: 0 };
        contacts.begin_turn(world);
        (contacts, camps)
    }

    pub fn next(&mut self, world: &World, camps: &Camps) -> Option<(Camp, Camp)> {
        loop {
            let ours @ (here, faction) = *self.waiting.last()?;
            let Some(&there) = self.fronts.last().filter(|_| camps.stands(ours)) else {
                self.waiting.pop();
                self.begin_turn(world);
                continue;
            };
            let least = if there == here { self.least.max(camps.rank(faction) + 1) } else { self.least };
            let position =
                |other| Some(camps.rank(other)).filter(|rank| *rank >= least && camps.stands((there, other)));
            let Some(enemy) = world.first_enemy(faction, camps.ranked(there, least), position) else {
                self.fronts.pop();
                self.least = 0;
                continue;
            };
            self.least = camps.rank(enemy) + 1;
            let is_near = there == here || self.range > 0 && world.board().around(here).contains(&there);
            if is_near || self.meetings.have_met(ours, (there, enemy)) {
                return Some((ours, (there, enemy)));
            }
        }
    }

    fn begin_turn(&mut self, world: &World) {
        let Some(&ours @ (here, _)) = self.waiting.last() else { return };
        let around = world.board().around(here);
        let near = around.iter().copied().filter(|_| self.range > 0).chain([here]).chain(self.meetings.posts_met(ours));
        self.fronts = near.filter(|there| *there > here || *there == here && self.within_places).collect();
        self.fronts.sort_unstable_by_key(|there| Reverse(*there));
        self.fronts.dedup();
        self.least = 0;
    }
}

/// Who has stopped short of a place because an enemy made for it too.
struct Meetings {
    /// Each camp, with a place over which it has met others.
    camps: BTreeSet<(Camp, Place)>,
    /// Each such place, with one where those camps are.
    posts: BTreeSet<(Place, Place)>,
}

impl Meetings {
    fn new(world: &World) -> Self {
        let all = || world.this_turn.meetings.iter().map(|(over, unit)| (*over, world.unit(*unit)));
        Self {
            camps: all().map(|(over, unit)| ((unit.at, unit.faction), over)).collect(),
            posts: all().map(|(over, unit)| (over, unit.at)).collect(),
        }
    }

    fn of(&self, camp: Camp) -> impl Iterator<Item = Place> {
        self.camps.range((camp, Place(0))..=(camp, Place(u32::MAX))).map(|(_, over)| *over)
    }

    fn posts_met(&self, camp: Camp) -> impl Iterator<Item = Place> {
        self.of(camp).flat_map(|over| self.posts.range((over, Place(0))..=(over, Place(u32::MAX)))).map(|(_, at)| *at)
    }

    fn have_met(&self, a: Camp, b: Camp) -> bool {
        self.of(a).any(|over| self.camps.contains(&(b, over)))
    }
}

/// The camps in the places where there is fighting, so that no battle reads through the whole of a stack.
pub(super) struct Camps {
    /// Those who can still fight: a unit that has been beaten this turn has fled the field.
    units: FxHashMap<Camp, SmallVec<[UnitId; 4]>>,
    /// The factions of each place's camps, by rank.
    factions: FxHashMap<Place, SmallVec<[FactionId; 8]>>,
    /// By faction.
    ranks: Vec<Rank>,
}

impl Camps {
    fn new(world: &World, places: &[Place]) -> Self {
        let mut ranks = vec![0; world.factions().len()];
        world.factions_by_id().into_iter().zip(0..).for_each(|(faction, rank)| ranks[faction.index()] = rank);
        let (mut units, mut factions) = (FxHashMap::<_, SmallVec<_>>::default(), FxHashMap::default());
        for &place in places.iter().filter(|place| !world.is_battlefield(**place)) {
            for id in world.standing(place).filter(|id| !world.this_turn.beaten.contains(id)) {
                units.entry((place, world.unit(id).faction)).or_default().push(id);
            }
            let mut present = SmallVec::from_slice(world.factions_at(place));
            present.retain(|faction| units.contains_key(&(place, *faction)));
            present.sort_unstable_by_key(|faction: &FactionId| ranks[faction.index()]);
            factions.insert(place, present);
        }
        Self { units, factions, ranks }
    }

    fn rank(&self, faction: FactionId) -> Rank {
        self.ranks[faction.index()]
    }

    /// The factions that stand at a place, from some rank on.
    fn ranked(&self, place: Place, least: Rank) -> impl Iterator<Item = FactionId> {
        let all = self.factions.get(&place).map_or(&[][..], |all| all);
        all[all.partition_point(|faction| self.rank(*faction) < least)..].iter().copied()
    }

    fn remove(&mut self, camp @ (place, faction): Camp) {
        if let Some((_, all)) = self.units.remove(&camp).zip(self.factions.get_mut(&place)) {
            all.remove(all.partition_point(|other| self.ranks[other.index()] < self.ranks[faction.index()]));
        }
    }

    pub fn stands(&self, camp: Camp) -> bool {
        self.units.contains_key(&camp)
    }

    /// A camp's units, and those of its allies there who are no friends of the enemy's.
    pub fn side(&self, world: &World, (at, faction): Camp, enemy: FactionId) -> Vec<UnitId> {
        let allies = world.allies(faction).iter().filter(|ally| !world.relation(enemy, Some(**ally)).is_friendly());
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
            world.factions_at(place).iter().for_each(|faction| self.remove((place, *faction)));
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
                self.remove(camp);
            }
        }
    }
}
