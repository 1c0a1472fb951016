//! A march ends beside an enemy, and short of a place that an enemy also makes for.

use super::prelude::*;

pub struct Contact {
    pub rule: RuleId,
    /// Whether any two enemies are in touch, which spares looking at their troops.
    is_uniform: bool,
}

causes! {
    enum Why {
        Contested { place: Place } = "another force made for {place} too",
    }
}

impl Mechanic for Contact {
    const KEY: &str = "contact";
    const TITLE: &str = "Contact with the enemy";
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self { rule: params.rule("rule"), is_uniform: all_touch(params.vocabulary) }
    }
}

impl StepRule for Contact {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        (mover.scope.neighbours, mover.scope.stops) = (true, true);
    }

    fn arrive(&self, lens: Lens<'_>, mover: &Mover, at: Place) -> Option<Obstacle<'_>> {
        let (world, troops) = (lens.world(), &lens.world().unit(mover.unit).troops);
        let touches = |place: Place| {
            lens.enemies_at(mover.faction, place)
                .any(|enemy| are_in_touch(lens, (troops, at), (&world.unit(enemy).troops, place)))
        };
        let is_met = |place: &Place| lens.sees_enemy(mover.faction, *place) && (self.is_uniform || touches(*place));
        let met = lens.board().around(at).iter().chain([&at]).any(is_met);
        met.then_some(Obstacle { reason: Reason::EnemyContact, rule: &self.rule })
    }
}

impl MarchRule for Contact {
    fn clashes(&self, stage: &mut Stage, field: &World, step: Advance, crowd: &Crowd) -> Option<Refusal> {
        let is_contested = crowd.entering.iter().any(|other| field.are_enemies(step.faction, *other));
        is_contested.then(|| contested(stage, step, &self.rule))
    }
}

/// Stops a unit short of a place that others make for too.
pub(super) fn contested(stage: &mut Stage, step: Advance, rule: &RuleId) -> Refusal {
    stage.record(Fact::Met { unit: step.unit, at: step.to }, rule, Reason::Contested);
    stage.lens().refusal(Reason::Contested, rule, Why::Contested { place: step.to })
}
