//! The order to move into a place that an attack has cleared.

use super::{ADVANCE, Attack};
use crate::mechanics::prelude::*;

causes! {
    enum Why {
        HasNotAttacked { unit: UnitId } = "{unit} has no attack to follow up.",
        Unfit { unit: UnitId } = "{unit} cannot advance after a battle.",
        NotCleared { unit: UnitId, at: Place } = "{unit} has not cleared {at}.",
        CannotAdvance { unit: UnitId, at: Place } = "{unit} cannot advance to {at}",
        WillAdvance { unit: UnitId, at: Place } = "{unit} will advance to {at}, if the attack clears it.",
        Advances { unit: UnitId, at: Place } = "{unit} advances to {at}.",
    }
}

impl Attack {
    pub(super) fn advance(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, world, rule) = (stage.subject(command)?, &stage.world, &self.aftermath.advance_rule);
        let known = if world.rules().turn.mode.is_live() { stage.known(unit) } else { stage.lens() };
        let own = world.unit(unit);
        if !self.advances_by_order() {
            return Err(known.lacks(ADVANCE));
        }
        let Some(at) = world.attacked_by(unit).filter(|at| *at != own.at) else {
            return known.refuse(Reason::NotCleared, rule, Why::HasNotAttacked { unit });
        };
        if !self.aftermath.may_advance(known, unit) || self.strikes(world.rules(), &Profile::of(world, unit)) {
            return known.refuse(Reason::Unfit, rule, Why::Unfit { unit });
        }
        if known.sees_enemy(own.faction, at) || !known.knows(at) {
            // A check fights no battles, so it cannot tell.
            return match stage.dice().is_none() && !world.this_turn.battles.contains_key(&at) {
                true => Ok(known.accepted(Why::WillAdvance { unit, at })),
                false => known.refuse(Reason::NotCleared, rule, Why::NotCleared { unit, at }),
            };
        }
        Aftermath::entry(known, unit, at).map_err(|why| why.explain(known, Why::CannotAdvance { unit, at }))?;
        Ok(match self.aftermath.advance(stage, unit, at) {
            Ok(()) => stage.done(Why::Advances { unit, at }).ending_at(stage.world.board().name(at)),
            Err((reason, rule)) => {
                Ruling::partial(Obstacle { reason, rule: &rule }.explain(stage.lens(), Why::CannotAdvance { unit, at }))
            }
        })
    }
}
