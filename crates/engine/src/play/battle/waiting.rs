//! Battles that have been put off: their closed fields, their questions, and fighting them at last (ALL-10).

use std::sync::Arc;

use super::aftermath::{Aftermath, StartsBattles};
use super::fight::fight;
use super::resolver::{Clash, resolver};
use super::umpire::{Meeting, Umpire};
use crate::model::{BattleKind, CANCEL, Cause, Fact, Phase, Question, Reason, RuleId, Ruleset, Victor, WaitingBattle};
use crate::play::stage::Stage;
use crate::play::step::{Mover, Obstacle, Step, StepRule};
use crate::state::{Lens, World};

static WAITING: RuleId = RuleId::WAITING;

/// What keeps everyone out of a place where a battle waits.
pub(crate) static BATTLEFIELD: Obstacle<'static> = Obstacle { reason: Reason::Battlefield, rule: &WAITING };

/// Closes the fields.
pub(crate) struct Battlefields;

impl StepRule for Battlefields {
    /// A part of a field may hold none but the mover's own units.
    fn prepare(&self, world: &World, mover: &mut Mover) {
        mover.scope.own_units |= world.has_locked_units(mover.faction);
    }

    fn enter<'w>(&'w self, lens: Lens<'w>, _: &Mover, step: &mut Step<'w>) -> Result<(), Obstacle<'w>> {
        if lens.sees_battle(step.to) { Err(BATTLEFIELD) } else { Ok(()) }
    }
}

fn aftermath(rules: &Ruleset, kind: BattleKind) -> Option<Aftermath> {
    rules.all::<dyn StartsBattles>().iter().find_map(|trigger| trigger.aftermath_of(rules, kind))
}

impl Ruleset {
    /// Whether a battle of this kind, which waits, could be fought under these rules.
    pub fn can_resume(&self, kind: BattleKind) -> bool {
        self.get::<dyn Umpire>().is_some() && resolver(self, kind).is_some() && aftermath(self, kind).is_some()
    }
}

/// What the game master is still to answer. The sheet has the forces as they are now.
pub(crate) fn reminder(world: &World, battle: &WaitingBattle) -> Option<Question> {
    let (rules, engagement, mut resumed) = (world.rules(), &battle.engagement, world.clone());
    resumed.apply(&Fact::Resumed { at: engagement.at });
    let clash = Clash::new(Lens::truth(&resumed), engagement, resolver(rules, engagement.kind)?, None);
    let (sheet, aftermath) = (&clash.sheet(engagement).battle, &aftermath(rules, engagement.kind)?);
    let meeting = Meeting { engagement, sheet, aftermath };
    Some(rules.get::<dyn Umpire>()?.remind(&resumed, meeting, battle.question.clone(), battle.turn))
}

/// Fights a battle that has waited, or calls it off, as the answer says. If that will not do, the stage is spoiled.
pub(crate) fn resume(stage: &mut Stage, battle: &Arc<WaitingBattle>, answer: &str) -> Result<(), Cause> {
    let (rules, engagement) = (stage.world.shared_rules(), &battle.engagement);
    let aftermath = aftermath(&rules, engagement.kind).filter(|_| !answer.eq_ignore_ascii_case(CANCEL));
    let cause = if aftermath.is_some() { Reason::Battle } else { Reason::CalledOff };
    stage.record(Fact::Resumed { at: engagement.at }, &WAITING, cause);
    if let Some(aftermath) = aftermath {
        stage.resumed = Some(battle.clone());
        stage.answers.given.insert(battle.question.clone(), answer.into());
        let fought = fight(stage, engagement, &aftermath);
        if let Some(objection) = stage.questions.pop().and_then(|question| question.objection) {
            return Err(objection);
        }
        // No `landing` phase follows, and no `capture` phase.
        if engagement.kind == BattleKind::Assault && fought.is_some_and(|fought| fought.victor == Victor::Attacker) {
            engagement.attackers.iter().for_each(|unit| _ = aftermath.advance(stage, *unit, engagement.at));
        }
        rules.mechanics().for_each(|mechanic| mechanic.act(Phase::Capture, stage, &[]));
    }
    stage.record(Fact::Settled { units: battle.locked.clone() }, &WAITING, cause);
    Ok(())
}
