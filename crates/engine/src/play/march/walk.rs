//! Live moves: a unit goes as far as it can, at once.

use super::arrival::{come_to_rest, peril};
use super::hooks::Intent;
use super::marcher::{Marcher, Stride};
use super::standing;
use super::verbs::{GO, HOLD, STOP};
use crate::model::{Command, Link, Place, Points, Reason, Refusal, Ruling, Tally, UnitId};
use crate::play::sight::refresh_sight;
use crate::play::stage::{PlayMode, Stage};
use crate::play::step::{Mover, Obstacle};
use crate::state::{Lens, causes};

causes! {
    enum Why {
        CannotStop { unit: UnitId } = "{unit} would not survive here. Write `stop anyway` if that is meant.",
        Closed { place: Place } = "{place} cannot be entered",
    }
}

/// Carries out any marching order.
pub(crate) fn walk(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (unit, order) = (stage.subject(command)?, &command.order);
    // A locked unit has got this far only with `hold`.
    if !stage.world.is_steered(unit) && !stage.world.is_locked(unit) {
        stage.at_rest(unit)?;
    }
    let marcher = Marcher::new(&stage.world, unit, order)?;

    // What is refused is judged on the faction's own map; what happens, on the true one.
    let mut rehearsal = Stage::new(stage.world.clone(), PlayMode::Preview(marcher.mover.faction));
    let mut expected = follow(&mut rehearsal, marcher.clone());
    let is_last = order.verb == GO && !order.anyway || expected.steering && expected.is_spent();
    if let Some(doom) = expected.doom(&stage.world).filter(|_| is_last) {
        return Err(doom);
    }
    expected.settle();
    if let Some(refusal) = expected.hopeless(&stage.world) {
        return Err(refusal);
    }
    let stops = !order.anyway && (order.verb == STOP || order.verb == HOLD) && stage.world.is_steered(unit);
    if let Some(rule) = stops.then(|| peril(stage, unit)).flatten() {
        return stage.lens().refuse(Reason::Fatal, &rule, Why::CannotStop { unit });
    }
    drop(rehearsal);

    let mut marcher = follow(stage, marcher);
    marcher.settle();
    let (moved, steering) = (marcher.has_moved(), marcher.steering);
    let binding = marcher.binding(stage.lens());
    let ruling = marcher.finish(stage, binding);
    marcher.captures().for_each(|(_, fact, rule)| stage.record(fact, rule, Reason::Entered));
    let stays_open = steering && Mover::new(&stage.world, unit, None).profile.left > Points::ZERO;
    if stays_open && moved && !stage.world.is_steered(unit) {
        stage.tally(unit, Tally::Steering, 1, &stage.world.rules().movement.rule.clone());
    } else if !stays_open && (moved || stage.world.is_steered(unit)) {
        come_to_rest(stage, unit);
    }
    Ok(ruling)
}

fn follow(stage: &mut Stage, mut marcher: Marcher) -> Marcher {
    let world = stage.world.clone();
    let lens = stage.mode.on(&world);
    let mut first = true;
    while marcher.halt.is_none() {
        match marcher.intend(stage, lens, std::mem::take(&mut first)) {
            Intent::Step(step) if marcher.dares(stage, lens, step.to) => marcher.take(Stride::new(lens, step)),
            Intent::Step(_) | Intent::Wait => break,
            Intent::Halt(why) => marcher.halt = Some(why),
        }
    }
    marcher.end_pursuit(lens);
    marcher
}

/// As a live turn ends, units go on with the orders that they were given in earlier turns.
pub(crate) fn resume_standing(stage: &mut Stage, given: &[Command]) {
    for command in given.iter().chain(&standing::due(stage)) {
        let Some(unit) = standing::holder(&stage.world, command) else { continue };
        if stage.world.tally(unit, Tally::Standing) > 0 {
            continue;
        }
        let walked = match standing::is_threatened(&stage.world, unit) {
            true => Err(standing::stays(&stage.world, unit, Reason::EnemyNear)),
            false => walk(stage, command),
        };
        let ruling = walked.unwrap_or_else(|refusal| standing::lapse(stage, unit, refusal));
        stage.rule_on(command, Ok(ruling));
        refresh_sight(stage);
    }
}

/// One way out of a unit's place: what it would cost now, or why it is closed.
pub struct Heading {
    pub link: Link,
    pub cost: Result<Points, Refusal>,
}

pub fn headings(lens: Lens<'_>, mover: &Mover) -> Vec<Heading> {
    let headings = lens.board().links(lens.world().unit(mover.unit).at).into_iter().map(|link| {
        if let Err(locked) = lens.unlocked(mover.unit) {
            return Heading { link, cost: Err(locked) };
        }
        let step = mover.step(lens, link).and_then(|step| {
            match mover.affords(lens, mover.profile.left, Points::ZERO, &step) {
                true => Ok(if step.strands() { mover.profile.left } else { step.cost }),
                false => Err(Obstacle { reason: Reason::OutOfPoints, rule: &lens.rules().movement.rule }),
            }
        });
        Heading { link, cost: step.map_err(|why| why.explain(lens, Why::Closed { place: link.to })) }
    });
    headings.collect()
}
