//! Scouts, who see foreign units only by chance.

use std::collections::BTreeSet;
use std::sync::Arc;

use smol_str::SmolStr;

use super::Sighting;
use super::census::Census;
use crate::board::Edge;
use crate::dice::Throw;
use crate::movement::Profile;
use crate::rules::Relation;
use crate::rules::mechanics::Scouting;
use crate::stage::Stage;
use crate::{Dice, Fact, FactionId, Reason, RuleId, UnitId, World};

/// A unit's two sides of the scouting formula, in percentage points.
pub(crate) struct Lookout {
    id: SmolStr,
    pub(super) faction: FactionId,
    sees: i32,
    hides: i32,
    /// The turn whose dice it rolls.
    turn: u32,
}

impl Lookout {
    pub fn of(world: &World, rules: &Scouting, id: UnitId) -> Self {
        let unit = world.unit(id);
        let (tariff, kind) = (Profile::of(world, id).tariff, world.board().kind(unit.at));
        let footing = tariff.footing(kind);
        let ground = tariff.toll(kind, Edge::default(), Relation::Own).cost.unwrap_or(tariff.cheapest);
        let clumsiness = (ground.0 / world.rules().scale).min(1000).cast_signed() * rules.per_skill;
        let command =
            rules.commander.map_or(0, |(value, bonus)| unit.value(value).clamp(-1_000_000, 1_000_000) * bonus);
        let doublings = unit.troops.size().max(1).ilog2().cast_signed();
        Self {
            id: unit.id.folded(),
            faction: unit.faction,
            turn: world.turn(),
            sees: footing.sees + command - clumsiness + doublings * rules.per_observer_size,
            hides: footing.hides + command - clumsiness - doublings * rules.per_target_size,
        }
    }

    /// Rolls whether this unit sees another. Allies do not hide from each other.
    pub fn spots(&self, target: &Self, distance: u32, purpose: &str, world: &World, dice: Dice) -> bool {
        let Some(rules) = world.rules().mechanics.scouting.as_ref().filter(|_| world.has_fog()) else { return true };
        if world.relation(self.faction, Some(target.faction)).is_friendly() {
            return true;
        }
        let base = rules.by_distance[distance.min(rules.range()) as usize];
        let chance = (base + self.sees - target.hides).clamp(rules.least, rules.most);
        let throw = Throw { turn: self.turn, purpose, subject: &self.id, object: &target.id, attempt: 0 };
        dice.roll(throw, 100).cast_signed() < chance
    }
}

/// Replaces every faction's sightings with what its scouts see now.
pub(super) fn report(stage: &mut Stage) {
    let world = stage.world.clone();
    if let (Some(rules), Some(dice)) = (&world.rules().mechanics.scouting, stage.dice()) {
        file(stage, &roll(&world, rules, dice, world.turn()));
    }
}

/// Makes the last report again for the units that have changed, with its own dice, so that an
/// edit gives nobody a second chance at any other.
pub(super) fn amend(stage: &mut Stage, changed: &BTreeSet<UnitId>) {
    let world = stage.world.clone();
    let mut seen = vec![Vec::new(); world.factions().len()];
    if let (Some(rules), Some(dice)) = (&world.rules().mechanics.scouting, stage.dice()) {
        let is_changed = |seen: &Sighting| changed.contains(&seen.observer) || changed.contains(&seen.target);
        if !changed.is_empty() {
            seen = roll(&world, rules, dice, world.turn().saturating_sub(1));
        }
        for (faction, sightings) in world.factions().zip(&mut seen) {
            let kept = world.knowledge(faction).sightings().iter().filter(|seen| !is_changed(seen));
            sightings.retain(is_changed);
            sightings.extend(kept.map(|seen| Sighting { seen_back: false, ..*seen }));
            sightings.sort_unstable();
        }
    }
    file(stage, &seen);
}

/// What each faction's scouts see, sorted, with no word yet of being seen in return.
fn roll(world: &World, rules: &Scouting, dice: Dice, turn: u32) -> Vec<Vec<Sighting>> {
    let mut census = Census::new(world, rules, |id| Lookout { turn, ..Lookout::of(world, rules, id) });
    // Units of one faction in one place roll for the same targets, which are found once.
    let mut observers: Vec<_> =
        census.entries.iter().zip(0..).map(|(entry, index)| (entry.at, entry.lookout.faction, index)).collect();
    observers.sort();
    let (mut targets, mut spotted) = (Vec::new(), Vec::new());
    let mut shares = vec![0..0; world.next_slot().index()];
    for stack in observers.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        census.nearest(stack[0].1, stack[0].0, &mut targets);
        targets.sort_unstable_by_key(|(_, target)| census.entries[*target].unit);
        for observer in stack.iter().map(|(.., index): &(_, _, usize)| &census.entries[*index]) {
            let first = spotted.len();
            for (distance, target) in targets.iter().map(|(distance, index)| (*distance, &census.entries[*index])) {
                // Without a branch on the die, the next one is under way before this one has fallen.
                spotted.push(target.unit);
                let is_missed = !observer.lookout.spots(&target.lookout, distance, "scout", world, dice);
                spotted.truncate(spotted.len() - usize::from(is_missed));
            }
            shares[observer.unit.index()] = first..spotted.len();
        }
    }
    let report = |faction| {
        let mut sightings = Vec::new();
        for observer in world.units_of(faction) {
            let targets = spotted[shares[observer.index()].clone()].iter();
            sightings.extend(targets.map(|&target| Sighting { observer, target, seen_back: false }));
        }
        sightings
    };
    world.factions().map(report).collect()
}

fn file(stage: &mut Stage, seen: &[Vec<Sighting>]) {
    let world = stage.world.clone();
    let mut by_observer = vec![&[][..]; world.next_slot().index()];
    for (faction, sightings) in world.factions().zip(seen) {
        let reports = sightings.chunk_by(|a, b| a.observer == b.observer);
        for report in reports.filter(|report| world.unit(report[0].observer).faction == faction) {
            by_observer[report[0].observer.index()] = report;
        }
    }
    for faction in world.factions() {
        let answered = seen[faction.index()].iter().map(|&Sighting { observer, target, .. }| {
            let seen_back = by_observer[target.index()].binary_search_by_key(&observer, |seen| seen.target).is_ok();
            Sighting { observer, target, seen_back }
        });
        let sightings: Arc<[_]> = answered.collect();
        if *sightings != *world.knowledge(faction).sightings() {
            stage.record(Fact::Scouted { faction, sightings }, &clause(&world), Reason::Watch);
        }
    }
    world.factions().for_each(|faction| brief(stage, faction));
}

/// Passes on to a faction where its informants' units are, and what their own scouts have seen.
pub(super) fn brief(stage: &mut Stage, faction: FactionId) {
    let world = &stage.world;
    let needs_scouts = world.has_fog() && world.rules().mechanics.scouting.is_some();
    let known_to = |ally| world.units_of(ally).chain(world.knowledge(ally).spotted().iter().copied());
    let told = world.informants(faction).filter(|_| needs_scouts).flat_map(known_to);
    let is_news = |unit: &UnitId| world.unit(*unit).faction != faction && world.unit(*unit).carrier.is_none();
    let units = Vec::from_iter(told.filter(is_news).collect::<BTreeSet<_>>());
    if *units != *world.knowledge(faction).briefed {
        stage.record(Fact::Briefed { faction, units: units.into() }, &clause(world), Reason::Watch);
    }
}

fn clause(world: &World) -> RuleId {
    world.rules().mechanics.scouting.as_ref().map_or(RuleId::ORDERS, |rules| rules.rule.clone())
}
