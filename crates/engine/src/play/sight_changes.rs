//! Where sight may have changed since it was last brought up to date.

use std::collections::{BTreeMap, BTreeSet};

use super::profile::Profile;
use crate::model::{Fact, FactionId, Place, UnitId};
use crate::state::{PlaceSet, World};

#[derive(Default)]
pub(crate) struct SightChanges {
    pub(super) factions: BTreeMap<FactionId, Outdated>,
    /// The units of which scouts must report afresh, in a phase in which they follow the play.
    pub units: Option<BTreeSet<UnitId>>,
}

#[derive(Clone, Default)]
pub(super) struct Outdated {
    /// Places where a unit of the faction came, went or changed.
    pub posts: BTreeSet<Place>,
    /// Places that it gained or lost, or that an ally began or ceased to show it.
    pub holdings: BTreeSet<Place>,
    pub glimpsed: PlaceSet,
}

impl SightChanges {
    /// Takes note of a fact that is about to be applied.
    pub fn note(&mut self, world: &World, fact: &Fact) {
        if !world.has_fog() {
            return;
        }
        if let Some(units) = &mut self.units {
            units.extend(unsettled(world, fact).into_iter().flatten());
        }
        let live = world.rules().turn.mode.is_live();
        if live && let Fact::Captured { place, faction } = fact {
            for faction in world.owner(*place).into_iter().chain([*faction]) {
                self.factions.entry(faction).or_default().holdings.insert(*place);
            }
        }
        match fact {
            Fact::Raised { faction, at, .. } if live => {
                _ = self.factions.entry(*faction).or_default().posts.insert(*at)
            }
            Fact::Reassigned { unit, faction, .. } if live => {
                _ = self.factions.entry(*faction).or_default().posts.insert(world.unit(*unit).at)
            }
            Fact::Abandoned { place } if live => {
                world
                    .owner(*place)
                    .into_iter()
                    .for_each(|owner| _ = self.factions.entry(owner).or_default().holdings.insert(*place));
            }
            Fact::Shared { faction, with, .. } if live => self.doubt_all(world, *faction, *with),
            Fact::Declared { faction, toward, .. } if live => {
                let offers = [(*faction, *toward), (*toward, *faction)];
                for (giver, receiver) in offers.into_iter().filter(|offer| world.sparse().shares.contains(offer)) {
                    self.doubt_all(world, giver, receiver);
                }
            }
            _ => {}
        }
        let Some(id) = fact.subject() else { return };
        let unit = world.unit(id);
        if let Fact::Moved { path, .. } = fact {
            let outdated = self.factions.entry(unit.faction).or_default();
            if live {
                let radius = sight_radius(world, id);
                outdated.glimpsed.add_all(&PlaceSet::within(world.board(), path.iter().map(|step| (*step, radius))));
            } else {
                path.iter().for_each(|step| outdated.glimpsed.insert(*step));
            }
            outdated.posts.extend(path.last().filter(|_| live));
        }
        if live
            && !matches!(
                fact,
                Fact::Spent { .. }
                    | Fact::StandingSet { .. }
                    | Fact::Noted { .. }
                    | Fact::Renamed { .. }
                    | Fact::Rescouted { .. }
            )
        {
            self.factions.entry(unit.faction).or_default().posts.insert(unit.at);
        }
    }

    fn doubt_all(&mut self, world: &World, giver: FactionId, receiver: FactionId) {
        self.factions.entry(receiver).or_default().holdings.extend(world.knowledge(giver).visible.iter());
    }

    /// What changes for a faction changes for those with which it shares its sight, though not for theirs.
    pub(super) fn pass_on(&mut self, world: &World) {
        let passed = self
            .factions
            .iter()
            .flat_map(|(giver, news)| world.sight_receivers(*giver).map(|ally| (ally, news.clone())));
        for (ally, news) in passed.collect::<Vec<_>>() {
            let outdated = self.factions.entry(ally).or_default();
            outdated.posts.extend(news.posts);
            outdated.holdings.extend(news.holdings);
            outdated.glimpsed.add_all(&news.glimpsed);
        }
    }
}

pub(super) fn sight_radius(world: &World, unit: UnitId) -> u32 {
    Profile::of(world, unit).tariff.sight
}

/// The units that a fact gives another chance to see or to be seen.
fn unsettled(world: &World, fact: &Fact) -> [Option<UnitId>; 2] {
    match fact {
        Fact::Raised { .. } | Fact::Split { .. } => [fact.subject(), Some(world.next_slot())],
        Fact::Merged { unit, into } => [Some(*unit), Some(*into)],
        Fact::Moved { .. }
        | Fact::Boarded { .. }
        | Fact::Lost { .. }
        | Fact::Paced { .. }
        | Fact::Reassigned { .. }
        | Fact::TraitsSet { .. } => [fact.subject(), None],
        _ => [None; 2],
    }
}
