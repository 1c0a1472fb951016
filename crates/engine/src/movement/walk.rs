//! A live move: one unit goes as far as it can, at once.

use super::marcher::{Intent, Marcher};
use crate::stage::{Light, Stage};
use crate::verdict::Ruling;
use crate::{Command, Refusal};

pub(crate) fn walk(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (unit, action) = stage.subject(command)?;
    let marcher = Marcher::new(&stage.world, unit, action)?;

    // What is refused is judged on the faction's own map; what happens, on the true one.
    let mut rehearsal = Stage::new(stage.world.clone(), Light::Preview(marcher.mover.faction));
    if let Some(refusal) = follow(&mut rehearsal, marcher.clone()).hopeless(&stage.world) {
        return Err(refusal);
    }
    drop(rehearsal);
    Ok(follow(stage, marcher).finish(stage))
}

fn follow(stage: &mut Stage, mut marcher: Marcher) -> Marcher {
    let world = stage.world.clone();
    let lens = stage.light.on(&world);
    let mut first = true;
    while marcher.halt.is_none() {
        match marcher.intend(stage, lens, std::mem::take(&mut first)) {
            Intent::Step(step) if marcher.dares(stage, lens, step.to) => marcher.take(lens, step),
            Intent::Step(_) | Intent::Wait => break,
            Intent::Halt(why) => marcher.halt = Some(why),
        }
    }
    marcher.settle();
    marcher
}
