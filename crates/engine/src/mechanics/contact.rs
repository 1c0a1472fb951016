//! A march ends beside an enemy, and short of a place that an enemy also makes for.

use super::prelude::*;

pub struct Contact {
    pub rule: RuleId,
}

causes! {
    enum Why {
        Contested { place: Place } = "an enemy made for {place} too",
    }
}

impl Mechanic for Contact {
    const KEY: &str = "contact";
    const TITLE: &str = "Contact with the enemy";
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self { rule: params.rule("rule") }
    }
}

impl StepRule for Contact {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        (mover.scope.neighbours, mover.scope.stops) = (true, true);
    }

    fn arrive(&self, lens: Lens<'_>, mover: &Mover, at: Place) -> Option<Obstacle<'_>> {
        let met = lens.board().around(at).iter().chain([&at]).any(|place| lens.sees_enemy(mover.faction, *place));
        met.then_some(Obstacle { reason: Reason::EnemyContact, rule: &self.rule })
    }
}

impl MarchRule for Contact {
    fn clashes(&self, stage: &mut Stage, _: &World, step: Advance, is_contested: bool) -> Option<Refusal> {
        is_contested.then(|| {
            stage.record(Fact::Met { unit: step.unit, at: step.to }, &self.rule, Reason::Contested);
            stage.lens().refusal(Reason::Contested, &self.rule, Why::Contested { place: step.to })
        })
    }
}
