//! A live move: one unit goes as far as it can, at once.

use super::Mover;
use super::arrival::{at_rest, come_to_rest, is_steered, peril};
use super::marcher::{Intent, Marcher, Stride};
use crate::board::Link;
use crate::event::Tally;
use crate::order::Action;
use crate::stage::{Light, Stage};
use crate::verdict::Ruling;
use crate::{Command, Lens, Points, Reason, Refusal};

pub(crate) fn walk(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (unit, action) = stage.subject(command)?;
    if !is_steered(&stage.world, unit) {
        at_rest(stage, unit)?;
    }
    let marcher = Marcher::new(&stage.world, unit, action)?;

    // What is refused is judged on the faction's own map; what happens, on the true one.
    let mut rehearsal = Stage::new(stage.world.clone(), Light::Preview(marcher.mover.faction));
    let mut expected = follow(&mut rehearsal, marcher.clone());
    let is_last = matches!(action, Action::Go { .. }) || expected.steering && expected.is_spent();
    if let Some(doom) = expected.doom(&stage.world).filter(|_| is_last) {
        return Err(doom);
    }
    expected.settle();
    if let Some(refusal) = expected.hopeless(&stage.world) {
        return Err(refusal);
    }
    if let Some(rule) =
        peril(stage, unit).filter(|_| matches!(action, Action::Stop | Action::Hold) && is_steered(&stage.world, unit))
    {
        let message =
            format!("{} would not survive here. Write `stop anyway` if that is meant.", stage.world.unit(unit).id);
        return Err(Refusal::new(Reason::Fatal, &rule, message));
    }
    drop(rehearsal);

    let mut marcher = follow(stage, marcher);
    marcher.settle();
    let (moved, steering) = (marcher.has_moved(), marcher.steering);
    let ruling = marcher.finish(stage);
    let stays_open = steering && Mover::new(&stage.world, unit, None).profile.left > Points::ZERO;
    if stays_open && moved && !is_steered(&stage.world, unit) {
        stage.tally(unit, Tally::Steering, 1, &stage.world.rules().mechanics.movement.rule.clone());
    } else if !stays_open && (moved || is_steered(&stage.world, unit)) {
        come_to_rest(stage, unit);
    }
    Ok(ruling)
}

fn follow(stage: &mut Stage, mut marcher: Marcher) -> Marcher {
    let world = stage.world.clone();
    let lens = stage.light.on(&world);
    let mut first = true;
    while marcher.halt.is_none() {
        match marcher.intend(stage, lens, std::mem::take(&mut first)) {
            Intent::Step(step) if marcher.dares(stage, lens, step.to) => marcher.take(Stride::new(lens, step)),
            Intent::Step(_) | Intent::Wait => break,
            Intent::Halt(why) => marcher.halt = Some(why),
        }
    }
    marcher
}

/// One way out of a unit's place: what it would cost now, or why it is closed.
pub struct Heading {
    pub link: Link,
    pub cost: Result<Points, Refusal>,
}

pub fn headings(lens: Lens<'_>, mover: &Mover) -> Vec<Heading> {
    let headings = lens.board().links(lens.world().unit(mover.unit).at).into_iter().map(|link| {
        let step = mover.step(lens, link).and_then(|step| {
            match mover.affords(lens, mover.profile.left, Points::ZERO, &step) {
                true => Ok(if step.strands() { mover.profile.left } else { step.cost }),
                false => {
                    Err(super::Obstacle { reason: Reason::OutOfPoints, rule: &lens.rules().mechanics.movement.rule })
                }
            }
        });
        Heading {
            link,
            cost: step.map_err(|why| why.explain(format_args!("{} cannot be entered", lens.board().name(link.to)))),
        }
    });
    headings.collect()
}
