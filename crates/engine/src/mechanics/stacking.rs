//! A limit on the units in one place.

use super::prelude::*;
use super::regrouping::RegroupRule;

pub struct Stacking {
    pub rule: RuleId,
    pub limit: usize,
    /// Who may cross a full place, though not stay there.
    pub crossed_by: Option<When>,
}

causes! {
    enum Why {
        FilledUp { place: Place } = "{place} filled up first",
        NoRoom { place: Place } = "{place} has no room for another unit.",
    }
}

impl Mechanic for Stacking {
    const KEY: &str = "stacking";
    const RULEBOOK: &[(&str, &str)] = &[("limit", "units in one place: {} at most")];
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule, RegroupRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            limit: params.number("limit", 1, 1_000_000),
            crossed_by: params.maybe_who("crossed-by"),
        }
    }
}

impl Stacking {
    fn is_full(&self, units: impl Iterator) -> bool {
        units.take(self.limit).count() >= self.limit
    }
}

impl StepRule for Stacking {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        mover.scope.own_units = true;
    }

    fn enter<'w>(&'w self, lens: Lens<'w>, mover: &Mover, step: &mut Step<'w>) -> Result<(), Obstacle<'w>> {
        if !self.is_full(lens.standing(step.to).filter(|(id, _)| *id != mover.unit)) {
            return Ok(());
        }
        step.close(Obstacle { reason: Reason::StackFull, rule: &self.rule }, mover, self.crossed_by.as_ref())
    }
}

impl MarchRule for Stacking {
    fn clashes(&self, stage: &mut Stage, field: &World, step: Advance, _: &Crowd) -> Option<Refusal> {
        let lens = stage.mode.on(field);
        let is_full = step.can_stop && self.is_full(lens.standing(step.to));
        is_full.then(|| lens.refusal(Reason::StackFull, &self.rule, Why::FilledUp { place: step.to }))
    }
}

impl RegroupRule for Stacking {
    fn may_split(&self, lens: Lens<'_>, unit: UnitId, _: &Troops) -> Result<(), Refusal> {
        let place = lens.world().unit(unit).at;
        if self.is_full(lens.standing(place)) {
            return lens.refuse(Reason::StackFull, &self.rule, Why::NoRoom { place });
        }
        Ok(())
    }
}
