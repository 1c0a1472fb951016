//! Feeding armies, and what hunger does to one that has no line of supply.

use super::lines::Lines;
use crate::rules::mechanics::Supply;
use crate::stage::Stage;
use crate::{Fact, Reason, UnitId};

pub(super) fn supply(stage: &mut Stage) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.supply else { return };
    let mut lines = Lines::new(&world, rules);
    for faction in world.factions() {
        for unit in world.units_of(faction) {
            if world.unit(unit).troops.size() <= rules.forage || lines.reach(faction, world.unit(unit).at) {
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
