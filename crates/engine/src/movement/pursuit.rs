//! Pursuit: each round, one step straight toward where the target is now.

use super::marcher::Intent;
use super::{Mover, Obstacle};
use crate::dice::Purpose;
use crate::order::Ref;
use crate::rules::PaceId;
use crate::rules::mechanics::Pursuit;
use crate::stage::Stage;
use crate::{Lens, Place, Reason, Refusal, UnitId};

#[derive(Clone, Debug)]
pub(super) struct Chase {
    pub target: UnitId,
    rules: Pursuit,
    /// Where the target stood at first, until it has had its one chance to throw the pursuer off.
    unevaded_at: Option<Place>,
    /// Whether to wait beside the target for it to come. Of two friends who pursue each other
    /// one must, or they would swap places for ever.
    pub gives_way: bool,
}

impl Chase {
    /// Checks the target against the pursuer's latest report.
    pub fn begin(lens: Lens<'_>, unit: UnitId, target: &Ref) -> Result<(PaceId, Self), Refusal> {
        let rules = lens.rules().mechanics.pursuit.as_ref().ok_or_else(|| Refusal::not_in_ruleset("pursuit"))?;
        let (world, pursuer) = (lens.world(), lens.world().unit(unit));
        let was_reported = |id: &UnitId| {
            let target = world.unit(*id);
            let seen = match world.has_fog() && target.faction != pursuer.faction {
                true if lens.rules().mechanics.scouting.is_some() => world.knowledge(pursuer.faction).saw(unit, *id),
                true => lens.sees(target.at) && target.carrier.is_none(),
                false => true,
            };
            let existed = !target.is_gone() || world.traces.merged.contains_key(id);
            *id != unit && seen && existed && lens.board().distance(pursuer.at, target.at) <= rules.range
        };
        let target = lens.ever_unit(target).filter(was_reported).ok_or_else(|| {
            let (id, range) = (&pursuer.id, rules.range);
            let message =
                format!("{id} can pursue only another army that its own scouts last saw within {range} places.");
            Refusal::new(Reason::TargetNotScouted, &rules.rule, message)
        })?;
        let (quarry, rules) = (world.unit(target), rules.clone());
        let noticed = match lens.rules().mechanics.scouting {
            Some(_) if world.has_fog() => world.knowledge(quarry.faction).saw(target, unit),
            _ => true,
        };
        let unevaded_at = (noticed && world.are_enemies(pursuer.faction, quarry.faction)).then_some(quarry.at);
        Ok((rules.pace, Self { target, rules, unevaded_at, gives_way: false }))
    }

    /// Whether the pursuer is with a friendly target, or beside any other.
    pub fn has_caught_up(&self, lens: Lens<'_>, mover: &Mover, at: Place) -> bool {
        let target = lens.world().unit(self.target);
        let friendly = lens.world().relation(mover.faction, Some(target.faction)).is_friendly();
        !target.is_gone() && lens.board().distance(at, target.at) <= u32::from(!friendly)
    }

    pub fn intend<'w>(&mut self, stage: &mut Stage, lens: Lens<'w>, mover: &Mover, at: Place) -> Intent<'w> {
        let (board, target) = (lens.board(), lens.world().unit(self.target));
        let lost = |reason: Reason| Intent::Halt(Refusal::new(reason, &self.rules.chase_rule, reason.meaning()));
        if target.is_gone() {
            return lost(Reason::TargetGone);
        }
        let distance = board.distance(at, target.at);
        if self.has_caught_up(lens, mover, at) || self.gives_way && distance == 1 {
            return Intent::Wait;
        }
        if self.unevaded_at.take_if(|start| *start != target.at).is_some()
            && stage.test(Purpose::Evade, mover.unit, 0, self.rules.evasion * 10) == Some(true)
        {
            return lost(Reason::ThrownOff);
        }
        let nearer = board.links(at).into_iter().filter(|link| board.distance(link.to, target.at) < distance);
        let (open, closed): (Vec<_>, Vec<_>) = nearer.map(|link| mover.step(lens, link)).partition(Result::is_ok);
        if let Some(step) = open.into_iter().flatten().min_by_key(|step| step.cost) {
            return Intent::Step(step);
        }
        let obstacle = closed.into_iter().find_map(Result::err).unwrap_or(Obstacle::general(Reason::OffMap));
        let message = format!("no step leads straight toward its target, for {}", obstacle.reason.meaning());
        Intent::Halt(Refusal::new(obstacle.reason, &self.rules.chase_rule, message))
    }
}
