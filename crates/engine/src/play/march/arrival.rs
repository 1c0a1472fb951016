//! Recording a march, for the unit and its group, and ending a live move.

use super::hooks::MarchRule;
use crate::model::{Fact, Movement, Place, Points, Reason, Refusal, RuleId, Tally, UnitId};
use crate::play::move_price::MovePrice;
use crate::play::profile::{Profile, Share};
use crate::play::stage::Stage;
use crate::play::step::Mover;

/// A unit's march, and what it is left with.
pub(super) struct Passage<'m> {
    pub fact: Fact,
    pub left: Points,
    pub allowance: Points,
    /// The only way out of where it has got to, and why.
    pub exit: Option<(Place, &'m Refusal)>,
}

impl Passage<'_> {
    pub fn record(self, stage: &mut Stage, unit: UnitId, rule: &RuleId) {
        let Fact::Moved { from, path, cost, means, .. } = self.fact else { return };
        let (rules, members) = (stage.world.shared_rules(), stage.world.by_id(stage.world.members(unit)));
        let keeps_shares = rules.get::<dyn MovePrice>().is_none()
            && (!members.is_empty() || self.left == Points::ZERO || rules.movement.stopping > 0);
        rules.all::<dyn MarchRule>().iter().for_each(|hook| hook.sets_out(stage, unit));
        let paths = std::iter::repeat_n(path, 1 + members.len());
        for (unit, path) in [unit].into_iter().chain(members).zip(paths) {
            stage.record(Fact::Moved { unit, from, path, cost, means }, rule, Reason::Ordered);
            if keeps_shares {
                // Rounding up here, and down when the group's points are next worked out, loses nothing.
                let share = Share::new(self.left, self.allowance).rounded_up(Profile::of(&stage.world, unit).allowance);
                stage.leave_share(unit, share, rule);
            }
            if let Some((exit, why)) = self.exit {
                stage.record(Fact::Cornered { unit, exit }, &why.rule, why.reason);
            }
        }
    }
}

/// Why the unit cannot survive where it is, if it cannot.
pub(super) fn peril(stage: &Stage, unit: UnitId) -> Option<RuleId> {
    let obstacle = Mover::new(&stage.world, unit, None).alight(stage.lens(), stage.world.unit(unit).at).err()?;
    (obstacle.reason == Reason::Fatal).then(|| obstacle.rule.clone())
}

/// Ends a live move: the unit and its group pay for stopping, or are lost where they cannot survive.
pub(super) fn come_to_rest(stage: &mut Stage, leader: UnitId) {
    let rules = stage.world.shared_rules();
    let (Movement { rule, stopping, .. }, hooks) = (&rules.movement, rules.all::<dyn MarchRule>());
    if stage.world.is_steered(leader) {
        stage.tally(leader, Tally::Steering, 1, rule);
    }
    let is_sheltered = hooks.iter().any(|hook| hook.shelters_followers(&stage.world, leader));
    let fate = |unit| (unit, peril(stage, unit).filter(|_| unit == leader || !is_sheltered));
    for (unit, fate) in stage.world.party(leader).into_iter().map(fate).collect::<Vec<_>>() {
        if let Some(rule) = fate {
            stage.destroy(unit, &rule, Reason::Fatal);
            continue;
        }
        if *stopping > 0 {
            stage.leave_share(unit, Profile::of(&stage.world, unit).share().less_percent(*stopping), rule);
        }
        hooks.iter().for_each(|hook| hook.comes_to_rest(stage, unit));
    }
}

/// At the turn's end every move is over, wherever its unit is.
pub(crate) fn land_the_steered(stage: &mut Stage) {
    let steered =
        stage.world.this_turn.tallies.keys().filter(|(_, tally)| *tally == Tally::Steering).map(|(unit, _)| *unit);
    for unit in stage.world.by_id(steered) {
        if stage.world.is_steered(unit) && !stage.world.unit(unit).is_gone() && !stage.world.is_locked(unit) {
            come_to_rest(stage, unit);
        }
    }
}
