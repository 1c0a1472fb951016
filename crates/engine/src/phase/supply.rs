//! Lines of supply, and what hunger does to an army that has none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::fog::PlaceSet;
use crate::rules::Relation;
use crate::rules::mechanics::Supply;
use crate::stage::Stage;
use crate::{Fact, FactionId, Lens, Place, Reason, UnitId, World};

pub(super) fn supply(stage: &mut Stage) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.supply else { return };
    let mut sources: Vec<_> = world.factions().map(|_| Vec::new()).collect();
    for place in world.board().places().filter(|place| world.board().terrain(*place).meets(rules.sources)) {
        if let Some(owner) = world.owner(place) {
            sources[owner.index()].push(place);
        }
    }
    let forages = |unit: UnitId| world.unit(unit).troops.size() <= rules.forage;
    for (faction, sources) in world.factions().zip(sources) {
        let mut needy = PlaceSet::default();
        world.units_of(faction).filter(|unit| !forages(*unit)).for_each(|unit| needy.insert(world.unit(unit).at));
        let supplied = Lines { world: &world, rules, faction }.trace(sources, &needy);
        for unit in world.units_of(faction) {
            if forages(unit) || supplied.contains(world.unit(unit).at) {
                feed(stage, rules, unit);
            } else {
                starve(stage, rules, unit);
            }
        }
    }
}

fn feed(stage: &mut Stage, rules: &Supply, unit: UnitId) {
    let full = stage.world.rules().vocabulary.unit_values[rules.stores.index()].default;
    stage.set_value(
        unit,
        rules.stores,
        full.max(stage.world.unit(unit).value(rules.stores)),
        &rules.rule,
        Reason::Supplied,
    );
    stage.set_value(unit, rules.hunger, 0, &rules.rule, Reason::Supplied);
}

fn starve(stage: &mut Stage, rules: &Supply, unit: UnitId) {
    let rule = &rules.hunger_rule;
    stage.record(Fact::Noted { unit }, rule, Reason::CutOff);
    if stage.world.unit(unit).value(rules.stores) > 0 {
        return stage.add_value(unit, rules.stores, -1, rule, Reason::CutOff);
    }
    stage.add_value(unit, rules.morale, -rules.morale_loss, rule, Reason::Starving);
    if stage.world.unit(unit).value(rules.hunger) > 0 {
        stage.desert(unit, rules.desertion, rule, Reason::Starving);
    }
    stage.add_value(unit, rules.hunger, 1, rule, Reason::Starving);
}

struct Lines<'w> {
    world: &'w World,
    rules: &'w Supply,
    faction: FactionId,
}

#[derive(Clone, Copy, PartialEq)]
enum Passage {
    Cut,
    Open,
    Protected,
}

impl Lines<'_> {
    /// The needy places that a line reaches. The search ends as soon as it has them all.
    fn trace(&self, sources: Vec<Place>, needy: &PlaceSet) -> PlaceSet {
        let (mut supplied, mut missing) = (PlaceSet::default(), needy.iter().count());
        // For each place met: its passage, and the fewest steps to it from a protected point.
        let mut met: FxHashMap<_, _> = sources.iter().map(|place| (*place, (Passage::Protected, 0))).collect();
        let mut queue: BinaryHeap<_> = sources.into_iter().map(|place| Reverse((0, place))).collect();
        while let Some(Reverse((steps, place))) = queue.pop().filter(|_| missing > 0) {
            if needy.contains(place) && !supplied.contains(place) {
                supplied.insert(place);
                missing -= 1;
            }
            if steps > met[&place].1 || steps == self.rules.range {
                continue;
            }
            for next in self.world.board().neighbours(place) {
                let (passage, fewest) = met.entry(next).or_insert_with(|| (self.passage(next), u32::MAX));
                let steps = if *passage == Passage::Protected { 0 } else { steps + 1 };
                if *passage != Passage::Cut && steps < *fewest {
                    *fewest = steps;
                    queue.push(Reverse((steps, next)));
                }
            }
        }
        supplied
    }

    fn passage(&self, place: Place) -> Passage {
        let (world, lens) = (self.world, Lens::truth(self.world));
        let (terrain, owner) = (world.board().terrain(place), lens.tenure(self.faction, place));
        let friends =
            lens.standing(place).any(|(_, unit)| world.relation(self.faction, Some(unit.faction)).is_friendly());
        let depot = terrain.meets(self.rules.depots) && owner != Relation::Nobody;
        let raids = |at: Place| {
            lens.enemies_at(self.faction, at).next().is_some()
                || world.board().terrain(at).meets(self.rules.posts) && lens.tenure(self.faction, at) == Relation::Enemy
        };
        if friends || depot && owner.is_friendly() && !raids(place) {
            Passage::Protected
        } else if depot || terrain.meets(self.rules.closed) || world.board().neighbours(place).chain([place]).any(raids)
        {
            Passage::Cut
        } else {
            Passage::Open
        }
    }
}
