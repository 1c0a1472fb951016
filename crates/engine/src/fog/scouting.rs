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

    /// Rolls whether this unit sees another.
    pub fn spots(&self, target: &Self, distance: u32, purpose: &str, world: &World, dice: Dice) -> bool {
        let Some(rules) = world.rules().mechanics.scouting.as_ref() else { return true };
        let roll = || dice.roll(Throw { object: &target.id, ..self.throw(purpose) }, 100);
        self.cannot_miss(target, world) || self.makes_out(target, distance, rules, roll())
    }

    /// Allies do not hide from each other.
    fn cannot_miss(&self, target: &Self, world: &World) -> bool {
        !world.has_fog() || world.relation(self.faction, Some(target.faction)).is_friendly()
    }

    fn makes_out(&self, target: &Self, distance: u32, rules: &Scouting, roll: u32) -> bool {
        let base = rules.by_distance[distance.min(rules.range()) as usize];
        roll.cast_signed() < (base + self.sees - target.hides).clamp(rules.least, rules.most)
    }

    fn throw<'t>(&'t self, purpose: &'t str) -> Throw<'t> {
        Throw { turn: self.turn, purpose, subject: &self.id, object: "", attempt: 0 }
    }
}

/// Replaces every faction's sightings with what its scouts see now.
pub(super) fn report(stage: &mut Stage) {
    let world = stage.world.clone();
    if let (Some(rules), Some(dice)) = (&world.rules().mechanics.scouting, stage.dice()) {
        file(stage, roll(&world, rules, dice, world.turn()));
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
            let afresh = roll(&world, rules, dice, world.turn().saturating_sub(1));
            seen = afresh.iter().map(|sightings| sightings.to_vec()).collect();
        }
        for (faction, sightings) in world.factions().zip(&mut seen) {
            let kept = world.knowledge(faction).sightings().iter().filter(|seen| !is_changed(seen));
            sightings.retain(is_changed);
            sightings.extend(kept);
            sightings.sort_unstable();
        }
    }
    let answered = |&Sighting { observer, target, .. }: &Sighting| {
        let theirs = &seen[world.unit(target).faction.index()];
        let seen_back = theirs.binary_search_by_key(&(target, observer), |seen| (seen.observer, seen.target)).is_ok();
        Sighting { observer, target, seen_back }
    };
    file(stage, seen.iter().map(|sightings| sightings.iter().map(answered).collect()).collect());
}

/// What each faction's scouts see, sorted.
fn roll(world: &World, rules: &Scouting, dice: Dice, turn: u32) -> Vec<Arc<[Sighting]>> {
    let census = Census::new(world, rules, |id| Lookout { turn, ..Lookout::of(world, rules, id) });
    let entries = &census.entries;
    // Units of one faction in one place roll for the same targets, which are found once.
    let mut observers: Vec<_> =
        entries.iter().zip(0u32..).map(|(own, index)| (own.at, own.lookout.faction, index)).collect();
    observers.sort();

    // The entries that each one has spotted. All goes place by place, so what is read together lies together.
    let (mut spotted, mut shares) = (Vec::<u32>::new(), vec![0..0; entries.len()]);
    let (mut disc, mut targets, mut ids, mut sure, mut rolls) = <(Vec<_>, Vec<_>, Vec<_>, Vec<_>, _)>::default();
    for stack in observers.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (at, faction, first) = stack[0];
        census.nearest(faction, at, &mut disc, &mut targets);
        if targets.is_empty() {
            continue;
        }
        targets.sort_unstable_by_key(|(_, target)| entries[*target].unit);
        let lookouts = || targets.iter().map(|(_, target)| &entries[*target].lookout);
        ids.splice(.., lookouts().map(|target| target.id.as_str()));
        sure.splice(.., lookouts().map(|target| entries[first as usize].lookout.cannot_miss(target, world)));
        for &(.., observer) in stack {
            let (ours, start) = (&entries[observer as usize].lookout, spotted.len());
            dice.roll_each(ours.throw("scout"), &ids, 100, &mut rolls);
            for ((&(distance, target), roll), is_sure) in targets.iter().zip(&rolls).zip(&sure) {
                // A branch on a die would be mispredicted half the time.
                let is_seen = is_sure | ours.makes_out(&entries[target].lookout, distance, rules, *roll);
                spotted.push(target as u32);
                spotted.truncate(spotted.len() - usize::from(!is_seen));
            }
            shares[observer as usize] = start..spotted.len();
        }
    }

    let mut answered = vec![(UnitId(0), false); spotted.len()];
    let mut by_slot = vec![0..0; world.next_slot().index()];
    for ((observer, entry), share) in (0..).zip(entries).zip(&shares) {
        for at in share.clone() {
            let target = spotted[at] as usize;
            let returned =
                spotted[shares[target].clone()].iter().fold(false, |found, theirs| found | (*theirs == observer));
            answered[at] = (entries[target].unit, returned);
        }
        by_slot[entry.unit.index()] = share.clone();
    }
    let mut sightings = Vec::new();
    let report = |faction| {
        sightings.clear();
        for observer in world.units_of(faction) {
            let targets = answered[by_slot[observer.index()].clone()].iter();
            sightings.extend(targets.map(|&(target, seen_back)| Sighting { observer, target, seen_back }));
        }
        sightings[..].into()
    };
    world.factions().map(report).collect()
}

fn file(stage: &mut Stage, reports: Vec<Arc<[Sighting]>>) {
    let world = stage.world.clone();
    for (faction, sightings) in world.factions().zip(reports) {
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
