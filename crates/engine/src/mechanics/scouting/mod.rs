//! Scouts, who see foreign units only by chance.

mod index;
mod live;
mod lookout;

use std::collections::BTreeSet;

use self::index::LookoutIndex;
use self::lookout::Lookout;
use super::prelude::*;

/// Figures are percentage points.
pub struct Scouting {
    pub rule: RuleId,
    /// The chance at each distance from 0; its length sets the range.
    pub by_distance: Vec<i32>,
    pub limit: usize,
    /// For each doubling of the observer's size, and of the target's.
    pub per_observer_size: i32,
    pub per_target_size: i32,
    /// For each point by which the observer's ground is cheaper to it than the target's is to that.
    pub per_skill: i32,
    /// A value, and the bonus for each point by which the observer's exceeds the target's.
    pub commander: Option<(ValueId, i32)>,
    pub least: i32,
    pub most: i32,
}

impl Mechanic for Scouting {
    const KEY: &str = "scouting";
    const RULEBOOK: &[(&str, &str)] = &[
        ("by-distance", "chance in 100 of seeing a unit, from distance 0: {}"),
        ("limit", "units looked for: the nearest {}"),
        ("per-observer-size", "for each doubling of the observer's troops: {}"),
        ("per-target-size", "for each doubling of the target's troops: {}"),
        ("per-skill", "for each point that a unit's own place costs it, against that unit: {}"),
        ("commander", "a commander's skill is the value `{}`"),
        ("per-commander", "for each point of it: {}"),
        ("least", "the chance is never under {}"),
        ("most", "the chance is never over {}"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Scouting)];
    const KEY_NEEDS: &[(&str, Need)] = &[("per-commander", Need::Key("commander"))];
    const READS: &[&str] = &["rule.sees", "rule.hides"];
    const HOOKS: &[Hook<Self>] = hooks![Scouts];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Scouting, Self::report)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            by_distance: params.need("by-distance").map(chances).unwrap_or_default(),
            limit: params.number("limit", 1, 1000),
            per_observer_size: params.number("per-observer-size", -100, 100),
            per_target_size: params.number("per-target-size", -100, 100),
            per_skill: params.number("per-skill", -100, 100),
            commander: params.maybe_value("commander").map(|value| (value, params.number("per-commander", -100, 100))),
            least: params.number("least", 0, 50),
            most: params.number("most", 50, 100),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.reported_units = true;
    }

    /// Makes the last report again for the units that have changed, with its own dice, so that an
    /// edit gives nobody a second chance at any other.
    fn after_edits(&self, stage: &mut Stage, changed: &BTreeSet<UnitId>) {
        let (world, Some(dice)) = (stage.world.clone(), stage.dice()) else { return };
        let is_changed = |seen: &Sighting| changed.contains(&seen.observer) || changed.contains(&seen.target);
        let mut seen = vec![Vec::new(); world.factions().len()];
        if !changed.is_empty() {
            seen =
                self.roll(&world, dice, world.turn().saturating_sub(1)).iter().map(|afresh| afresh.to_vec()).collect();
        }
        for (faction, sightings) in world.factions().zip(&mut seen) {
            sightings.retain(is_changed);
            sightings.extend(world.knowledge(faction).sightings().iter().filter(|seen| !is_changed(seen)));
            sightings.sort_unstable();
        }
        let answered = |&Sighting { observer, target, .. }: &Sighting| {
            let theirs = &seen[world.unit(target).faction.index()];
            let seen_back =
                theirs.binary_search_by_key(&(target, observer), |seen| (seen.observer, seen.target)).is_ok();
            Sighting { observer, target, seen_back }
        };
        self.file(stage, seen.iter().map(|sightings| sightings.iter().map(answered).collect()).collect());
    }
}

fn chances(list: &dyn Field) -> Vec<i32> {
    if !(1..=17).contains(&list.items().len()) {
        list.note_defect(&format!("`{}` must have from 1 to 17 figures.", list.key()));
    }
    list.list(|chance| chance.number(0, 200))
}

impl Scouting {
    pub fn range(&self) -> u32 {
        self.by_distance.len().saturating_sub(1) as u32
    }

    /// Whether a unit knows of an enemy that falls on it: from its last report, or by one more roll.
    pub(super) fn raises_alarm(&self, world: &World, dice: Dice, unit: UnitId, enemy: UnitId) -> bool {
        let [ours, theirs] = [unit, enemy].map(|unit| Lookout::of(world, self, unit, world.turn()));
        let distance = world.board().distance(world.unit(enemy).at, world.unit(unit).at);
        let roll = || dice.roll(Throw { object: &theirs.id, ..ours.throw("alarm") }, 100);
        ours.cannot_miss(&theirs, world)
            || ours.makes_out(&theirs, distance, self, roll())
            || world.knowledge(ours.faction).saw(unit, enemy)
    }

    /// Replaces every faction's sightings with what its scouts see now.
    fn report(&self, stage: &mut Stage, _: &[Command]) {
        if let Some(dice) = stage.dice() {
            self.file(stage, self.roll(&stage.world, dice, stage.world.turn()));
        }
    }

    /// What each faction's scouts see, sorted.
    fn roll(&self, world: &World, dice: Dice, turn: u32) -> Vec<Arc<[Sighting]>> {
        let index = LookoutIndex::new(world, self, |id| Lookout::of(world, self, id, turn));
        let entries = &index.entries;
        // Units of one faction in one place roll for the same targets, which are found once.
        let mut observers: Vec<_> =
            entries.iter().zip(0u32..).map(|(own, index)| (own.at, own.lookout.faction, index)).collect();
        observers.sort();

        // The entries that each one has spotted. All goes place by place, so what is read together lies together.
        let (mut spotted, mut shares) = (Vec::<u32>::new(), vec![0..0; entries.len()]);
        let (mut disc, mut targets, mut ids, mut sure, mut rolls) = <(Vec<_>, Vec<_>, Vec<_>, Vec<_>, _)>::default();
        for stack in observers.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (at, faction, first) = stack[0];
            index.nearest(faction, at, &mut disc, &mut targets);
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
                    let is_seen = is_sure | ours.makes_out(&entries[target].lookout, distance, self, *roll);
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

    fn file(&self, stage: &mut Stage, reports: Vec<Arc<[Sighting]>>) {
        for (faction, sightings) in stage.world.factions().zip(reports) {
            if *sightings != *stage.world.knowledge(faction).sightings() {
                stage.record(Fact::Scouted { faction, sightings }, &self.rule, Reason::Watch);
            }
        }
        stage.world.factions().for_each(|faction| self.brief(stage, faction));
    }

    /// Passes on to a faction where the units of its allies are, and what their own scouts have seen.
    fn brief(&self, stage: &mut Stage, faction: FactionId) {
        let world = &stage.world;
        let known_to = |ally| world.units_of(ally).chain(world.knowledge(ally).spotted().iter().copied());
        let told = world.sight_givers(faction).filter(|_| world.has_fog()).flat_map(known_to);
        let is_news = |unit: &UnitId| world.unit(*unit).faction != faction && world.unit(*unit).carrier.is_none();
        let units = Vec::from_iter(told.filter(is_news).collect::<BTreeSet<_>>());
        if *units != *world.knowledge(faction).briefed {
            stage.record(Fact::Briefed { faction, units: units.into() }, &self.rule, Reason::Watch);
        }
    }
}
