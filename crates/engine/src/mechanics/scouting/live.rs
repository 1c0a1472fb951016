//! Scouts in a live game, where reports follow the units as they move.
//!
//! The dice are those of the last full report, so no unit gets a second chance by moving to and fro.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Scouting;
use super::lookout::Lookout;
use crate::mechanics::prelude::*;

impl Scouts for Scouting {
    fn follow(&self, stage: &mut Stage, changed: &BTreeSet<UnitId>) {
        let (world, Some(dice)) = (stage.world.clone(), stage.dice()) else { return };
        for &unit in changed {
            let mut afresh = self.sightings(&world, dice, unit);
            afresh.sort_unstable();
            for faction in world.factions() {
                let knowledge = stage.world.knowledge(faction);
                let sightings: Vec<_> =
                    afresh.iter().copied().filter(|seen| world.unit(seen.observer).faction == faction).collect();
                let is_known =
                    knowledge.spotted().binary_search(&unit).is_ok() || !knowledge.sightings_by(unit).is_empty();
                if is_known || !sightings.is_empty() {
                    stage.record(Fact::Rescouted { unit, faction, sightings }, &self.rule, Reason::Watch);
                }
            }
        }
        world.factions().for_each(|faction| self.brief(stage, faction));
    }
}

impl Scouting {
    /// Whom a unit sees from where it is now, and who sees it.
    fn sightings(&self, world: &World, dice: Dice, unit: UnitId) -> Vec<Sighting> {
        let own = world.unit(unit);
        if own.is_gone() || own.carrier.is_some() {
            return Vec::new();
        }
        let around = world.board().disc(own.at, self.range()).into_iter();
        let around = around.flat_map(|(place, distance)| world.standing(place).map(move |other| (distance, other)));
        let mut others: Vec<_> = around.filter(|(_, other)| world.unit(*other).faction != own.faction).collect();
        others.sort_by_cached_key(|(distance, other)| {
            (*distance, Reverse(world.unit(*other).troops.size()), &world.unit(*other).id)
        });

        let lookout = |unit| Lookout::of(world, self, unit, world.turn().saturating_sub(1));
        let (ours, mut sightings) = (lookout(unit), Vec::new());
        for (nth, (distance, other)) in others.into_iter().enumerate() {
            let theirs = lookout(other);
            let spots = |observer: &Lookout, target: &Lookout| {
                let roll = dice.roll(Throw { object: &target.id, ..observer.throw("scout") }, 100);
                observer.cannot_miss(target, world) || observer.makes_out(target, distance, self, roll)
            };
            let (sees, is_seen) = (nth < self.limit && spots(&ours, &theirs), spots(&theirs, &ours));
            sightings.extend(sees.then_some(Sighting { observer: unit, target: other, seen_back: is_seen }));
            sightings.extend(is_seen.then_some(Sighting { observer: other, target: unit, seen_back: sees }));
        }
        sightings
    }
}
