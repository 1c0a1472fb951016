//! Checking where units are once all the edits are made, so that two can change places.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::{Id, Place, Unit, UnitId, World};

use crate::scenario::soundness;

/// What the edits have touched, with the last line that did.
#[derive(Default)]
pub(super) struct Touched {
    units: BTreeMap<UnitId, u32>,
    places: BTreeMap<Place, u32>,
}

impl Touched {
    pub fn unit(&mut self, world: &World, unit: UnitId, line: u32) {
        self.units.insert(unit, line);
        self.places.insert(world.unit(unit).at, line);
    }

    /// Only a place with units can be unsound.
    pub fn place(&mut self, world: &World, place: Place, line: u32) {
        if world.standing(place).next().is_some() {
            self.places.entry(place).or_insert(line);
        }
    }

    /// A defect for each unit that a waiting battle holds, and that the edits have taken out of it.
    fn deserters(&self, before: &World, after: &World) -> Vec<(u32, String)> {
        let post = |unit: &Unit| (unit.is_gone(), unit.faction, unit.at, unit.carrier);
        let locked = before.waiting_battles().flat_map(|battle| battle.locked.iter().map(move |unit| (battle, *unit)));
        let moved = locked.filter(|(_, unit)| post(before.unit(*unit)) != post(after.unit(*unit)));
        let fault = |id: &Id, question: &str| {
            format!(
                "`{id}` is locked in a battle, so it cannot be moved, removed or handed over. First answer `{question}` \
                 with its result, or call it off with `cancel`."
            )
        };
        let line = |unit| self.units.get(&unit).copied().unwrap_or(0);
        moved.map(|(battle, unit)| (line(unit), fault(&before.unit(unit).id, &battle.question))).collect()
    }

    /// The defects, each with its line, and the warnings. What play had already brought about is neither.
    pub fn inspect(&self, before: &World, after: &World) -> (Vec<(u32, String)>, Vec<String>) {
        let (mut faults, mut warnings) = (self.deserters(before, after), Vec::new());
        for (&place, &last_line) in &self.places {
            let findings =
                |unit| soundness::placement(before, unit).err().into_iter().chain(soundness::oddities(before, unit));
            let old: BTreeSet<_> = everyone_at(before, place).flat_map(findings).collect();
            for unit in everyone_at(after, place) {
                let concerned = after.unit(unit).carrier.into_iter().chain([unit]);
                let line = concerned.filter_map(|unit| self.units.get(&unit).copied()).max().unwrap_or(last_line);
                let fault = soundness::placement(after, unit).err().filter(|fault| !old.contains(fault));
                faults.extend(fault.map(|fault| (line, fault)));
                let oddities = soundness::oddities(after, unit).into_iter().filter(|oddity| !old.contains(oddity));
                warnings.extend(oddities.map(|oddity| format!("Warning: {oddity}")));
            }
        }
        (faults, warnings)
    }
}

fn everyone_at(world: &World, place: Place) -> impl Iterator<Item = UnitId> {
    world.standing(place).flat_map(|unit| world.cargo(unit).chain([unit]))
}
