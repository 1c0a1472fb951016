//! What marching and resting do to an army.

use super::prelude::*;
use super::rout::Rout;
use super::supply::Supply;

pub struct Fatigue {
    pub rule: RuleId,
    pub value: ValueId,
    /// The value that counts successive hard marches.
    pub strain: ValueId,
    /// What a turn of rest takes off fatigue.
    pub rest: i32,
    /// A value that a turn of rest raises toward its default, and by how much.
    pub restores: Option<(ValueId, i32)>,
}

impl Mechanic for Fatigue {
    const KEY: &str = "fatigue";
    const RULEBOOK: &[(&str, &str)] = &[
        ("value", "fatigue is the value `{}`"),
        ("strain", "hard marches in a row are the value `{}`"),
        ("rest", "a still turn takes off {}"),
        ("restores", "rest restores `{}`"),
        ("restores-by", "it restores {} a turn"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Upkeep)];
    const READS: &[&str] = &["pace.fatigue", "pace.hard"];
    const KEY_NEEDS: &[(&str, Need)] = &[("restores-by", Need::Key("restores"))];
    const SEQUENCE: &[(Phase, Phase)] = &[(Phase::March, Phase::Upkeep)];
    const HOOKS: &[Hook<Self>] = hooks![Upkeep];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            value: params.value("value"),
            strain: params.value("strain"),
            rest: params.number("rest", 0, 1000),
            restores: params.maybe_value("restores").map(|value| (value, params.number("restores-by", 0, 1000))),
        }
    }
}

impl Upkeep for Fatigue {
    fn upkeep(&self, stage: &mut Stage, unit: UnitId) {
        if stage.world.unit(unit).spent == Points::ZERO { self.rest(stage, unit) } else { self.tire(stage, unit) }
    }
}

impl Fatigue {
    fn rest(&self, stage: &mut Stage, unit: UnitId) {
        let (rules, army) = (stage.world.rules(), stage.world.unit(unit));
        let is_hungry = rules.get::<Supply>().is_some_and(|supply| army.value(supply.hunger) > 0);
        let is_routing = rules.get::<Rout>().is_some_and(|rout| army.traits.meets(rout.tag));
        stage.add_value(unit, self.value, -self.rest, &self.rule, Reason::Rested);
        stage.set_value(unit, self.strain, 0, &self.rule, Reason::Rested);
        if let Some((value, gain)) = self.restores.filter(|_| !is_hungry && !is_routing) {
            let usual = stage.world.rules().vocabulary.unit_values[value.index()].default;
            let lack = usual - stage.world.unit(unit).value(value);
            stage.add_value(unit, value, lack.clamp(0, gain), &self.rule, Reason::Rested);
        }
    }

    fn tire(&self, stage: &mut Stage, unit: UnitId) {
        let Some(pace) = stage.world.unit(unit).pace else { return };
        let pace = &stage.world.rules().vocabulary.paces[pace.index()];
        let strain = if pace.hard { stage.world.unit(unit).value(self.strain) + 1 } else { 0 };
        let (fatigue, rule) = (pace.fatigue.saturating_mul(strain.max(1)), pace.rule.clone());
        stage.add_value(unit, self.value, fatigue, &rule, Reason::Marched);
        stage.set_value(unit, self.strain, strain, &rule, Reason::Marched);
    }
}
