//! The upkeep: what marching, resting and routing do to an army.

use crate::rules::mechanics::{Fatigue, Rout};
use crate::stage::Stage;
use crate::{Fact, Points, Reason, Unit, UnitId};

pub(super) fn upkeep(stage: &mut Stage) {
    let ruleset = stage.world.shared_rules();
    let mechanics = &ruleset.mechanics;
    let is_hungry = |unit: &Unit| mechanics.supply.as_ref().is_some_and(|supply| unit.value(supply.hunger) > 0);
    let units: Vec<_> = stage.world.units().map(|(id, unit)| (id, unit.traits, unit.spent, is_hungry(unit))).collect();
    for (id, traits, spent, hungry) in units {
        let rout = mechanics.rout.as_ref().filter(|rules| traits.meets(rules.tag));
        if let Some(rules) = &mechanics.fatigue {
            if spent == Points::ZERO {
                rest(stage, rules, id, !hungry && rout.is_none());
            } else {
                tire(stage, rules, id);
            }
        }
        // A rout that began in this turn's battles is served from the next turn on.
        if let Some(rules) = rout.filter(|_| !stage.world.traces.beaten.contains(&id)) {
            flee(stage, rules, id);
        }
    }
}

fn rest(stage: &mut Stage, rules: &Fatigue, unit: UnitId, recovers: bool) {
    stage.add_value(unit, rules.value, -rules.rest, &rules.rule, Reason::Rested);
    stage.set_value(unit, rules.strain, 0, &rules.rule, Reason::Rested);
    if let Some((value, gain)) = rules.restores.filter(|_| recovers) {
        let lack =
            stage.world.rules().vocabulary.unit_values[value.index()].default - stage.world.unit(unit).value(value);
        stage.add_value(unit, value, lack.clamp(0, gain), &rules.rule, Reason::Rested);
    }
}

fn tire(stage: &mut Stage, rules: &Fatigue, unit: UnitId) {
    let Some(pace) = stage.world.unit(unit).pace else { return };
    let pace = &stage.world.rules().vocabulary.paces[pace.index()];
    let strain = if pace.hard { stage.world.unit(unit).value(rules.strain) + 1 } else { 0 };
    let (fatigue, rule) = (pace.fatigue.saturating_mul(strain.max(1)), pace.rule.clone());
    stage.add_value(unit, rules.value, fatigue, &rule, Reason::Marched);
    stage.set_value(unit, rules.strain, strain, &rule, Reason::Marched);
}

fn flee(stage: &mut Stage, rules: &Rout, unit: UnitId) {
    stage.desert(unit, rules.desertion, &rules.rule, Reason::Routing);
    stage.add_value(unit, rules.turns, -1, &rules.rule, Reason::Routing);
    if stage.world.unit(unit).value(rules.turns) <= 0 {
        let traits = stage.world.unit(unit).traits.without(rules.tag);
        stage.record(Fact::TraitsSet { unit, traits }, &rules.rule, Reason::Rallied);
    }
}
