//! Sealed marches: all units step together, a place a round.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::course::Course;
use super::marcher::{Intent, Marcher, Stride};
use super::{Mover, standing};
use crate::stage::Stage;
use crate::{Command, Fact, FactionId, Place, Reason, Refusal, RuleId, UnitId, World};

/// Marches every unit that has an order. `commands` are in the sequence in which they were given,
/// with standing orders last.
pub(crate) fn march_together(stage: &mut Stage, commands: &[&Command]) {
    let mut marchers = line_up(stage, commands);
    settle_mutual_pursuits(&mut marchers);

    // Positions change here round by round; the stage gets one event for each whole march.
    let mut field = stage.world.clone();
    let routing = field.rules().mechanics.rout.as_ref().map(|rout| rout.tag).unwrap_or_default();
    for head_start in [true, false] {
        let in_wave = |marcher: &&mut Marcher| marcher.mover.profile.tags.meets(routing) == head_start;
        let mut wave: Vec<_> = marchers.iter_mut().map(|(_, marcher)| marcher).filter(in_wave).collect();
        let mut first = true;
        while round(stage, &mut field, &mut wave, std::mem::take(&mut first)) {
            wave.retain(|marcher| !marcher.is_done());
        }
    }

    for (_, marcher) in &mut marchers {
        marcher.settle();
        if let Course::Pursuit(chase) = &marcher.course
            && chase.has_caught_up(stage.light.on(&field), &marcher.mover, marcher.at())
        {
            marcher.halt = None;
        }
    }
    drop(field);
    stage.events.reserve(2 * marchers.len());
    stage.verdicts.reserve(marchers.len());
    for (command, marcher) in &mut marchers {
        let ruling = marcher.finish(stage);
        stage.rule_on(command, Ok(ruling));
    }
}

/// Each unit's last valid order, by the unit's id. All others get their verdicts here.
fn line_up<'c>(stage: &mut Stage, commands: &[&'c Command]) -> Vec<(&'c Command, Marcher)> {
    let mut marchers = Vec::<(&Command, Marcher)>::with_capacity(commands.len());
    let mut latest = FxHashMap::<UnitId, usize>::with_capacity_and_hasher(commands.len(), Default::default());
    for &command in commands {
        let holder = command.origin.is_standing().then(|| standing::holder(&stage.world, command)).flatten();
        if command.origin.is_standing() && holder.is_none_or(|unit| latest.contains_key(&unit)) {
            continue;
        }
        let plotted = stage.subject(command).and_then(|(unit, action)| Marcher::new(&stage.world, unit, action));
        let mut marcher = match plotted {
            Ok(marcher) => marcher,
            Err(refusal) => {
                let ruling = match holder {
                    Some(unit) => Ok(standing::lapse(stage, unit, refusal)),
                    None => Err(refusal),
                };
                stage.rule_on(command, ruling);
                continue;
            }
        };
        let position = *latest.entry(marcher.mover.unit).or_insert(marchers.len());
        if let Some((earlier, _)) = marchers.get(position) {
            marcher.warnings.push(format!(
                "This replaces the earlier march `{}` ({}).",
                earlier.order,
                RuleId::SEQUENCE
            ));
            let message = format!("The later march `{}` replaces this one.", command.order);
            stage.rule_on(earlier, Err(Refusal::new(Reason::Superseded, &RuleId::SEQUENCE, message)));
            marchers[position] = (command, marcher);
        } else {
            marchers.push((command, marcher));
        }
    }
    marchers.sort_by_cached_key(|(_, marcher)| stage.world.unit(marcher.mover.unit).id.sort_key());
    marchers
}

fn settle_mutual_pursuits(marchers: &mut [(&Command, Marcher)]) {
    let mut later_pursuers = BTreeMap::new();
    for (_, marcher) in marchers.iter_mut().rev() {
        if let Course::Pursuit(chase) = &mut marcher.course {
            chase.gives_way = later_pursuers.get(&chase.target) == Some(&marcher.mover.unit);
            later_pursuers.insert(marcher.mover.unit, chase.target);
        }
    }
}

/// A step that a marcher tries in a round.
struct Attempt {
    /// The marcher's, in the wave.
    index: usize,
    unit: UnitId,
    faction: FactionId,
    stride: Stride,
    is_taken: bool,
}

impl Attempt {
    /// Until it can stop again a unit keeps its last place, to which it may have to fall back.
    fn advance(&self, field: &mut World) {
        if self.stride.no_stop().is_none() {
            field.relocate(self.unit, self.stride.to);
        }
    }
}

/// Plays one round, judged on the positions at its start, and says whether anyone tried to step.
fn round(stage: &mut Stage, field: &mut World, wave: &mut [&mut Marcher], first: bool) -> bool {
    let lens = stage.light.on(field);
    let (mut steps, mut waiting) = (Vec::with_capacity(wave.len()), Vec::new());
    for (index, marcher) in wave.iter_mut().enumerate() {
        // The stage still has everyone where the turn began, before any head start.
        let breaks_away = first && marcher.mover.arrival(stage.lens(), marcher.at()).is_some();
        match marcher.intend(stage, lens, breaks_away) {
            Intent::Step(step) if marcher.dares(stage, lens, step.to) => {
                let Mover { unit, faction, .. } = marcher.mover;
                steps.push(Attempt { index, unit, faction, stride: Stride::new(lens, step), is_taken: false });
            }
            Intent::Step(_) => {}
            Intent::Wait => waiting.push(index),
            Intent::Halt(why) => marcher.halt = Some(why),
        }
    }
    // A pursuer that gave way to a friend who then did not come must go to it after all.
    let mut resumed = false;
    for index in waiting.into_iter().filter(|_| steps.is_empty()) {
        if let Course::Pursuit(chase) = &mut wave[index].course {
            resumed |= std::mem::take(&mut chase.gives_way);
        }
    }

    if let Some(swaps) = &field.rules().mechanics.swaps {
        let marches: Vec<_> = steps.iter().map(|step| (wave[step.index].at(), step.stride.to, step.faction)).collect();
        let held = crate::theatre::held_by_swaps(stage, &marches);
        let (held, passing): (Vec<_>, Vec<_>) = steps.into_iter().zip(held).partition(|(_, held)| *held);
        steps = passing.into_iter().map(|(step, _)| step).collect();
        for (Attempt { index, stride, .. }, _) in held {
            let clause = format!("an enemy came the other way from {}", field.board().name(stride.to));
            wave[index].halt = Some(Refusal::new(Reason::Contested, &swaps.rule, clause));
        }
    }

    let mut sequence: Vec<_> = steps.iter().zip(0u32..).map(|(step, at)| (step.stride.to, at)).collect();
    sequence.sort_unstable_by_key(|(to, at)| u64::from(to.0) << 32 | u64::from(*at));
    // Only a limit on stacks needs units moved place by place, which reads them all out of sequence.
    let (counts_stacks, mut factions) = (field.rules().mechanics.stacking.is_some(), Vec::new());
    for arrivals in sequence.chunk_by(|(a, _), (b, _)| a == b) {
        factions.clear();
        factions.extend(arrivals.iter().map(|(_, at)| steps[*at as usize].faction));
        factions.sort_unstable();
        factions.dedup();
        for &(to, at) in arrivals {
            let step = &mut steps[at as usize];
            let contested = factions.iter().any(|other| field.are_enemies(step.faction, *other));
            let stays = step.stride.no_stop().is_none();
            if let Some(why) = clash(stage, field, step.unit, to, contested, stays) {
                wave[step.index].halt = Some(why);
                continue;
            }
            step.is_taken = true;
            if counts_stacks {
                step.advance(field);
            }
        }
    }
    let has_tried = resumed || !steps.is_empty();
    for step in steps.into_iter().filter(|step| step.is_taken) {
        if !counts_stacks {
            step.advance(field);
        }
        wave[step.index].take(step.stride);
    }
    has_tried
}

/// What keeps a unit out of a place that was open when the round began.
fn clash(stage: &mut Stage, field: &World, unit: UnitId, to: Place, contested: bool, stays: bool) -> Option<Refusal> {
    let mechanics = &field.rules().mechanics;
    if let Some(contact) = mechanics.contact.as_ref().filter(|_| contested) {
        stage.record(Fact::Met { unit, at: to }, &contact.rule, Reason::Contested);
        let clause = format!("an enemy made for {} too", field.board().name(to));
        return Some(Refusal::new(Reason::Contested, &contact.rule, clause));
    }
    let full = |limit| stays && stage.light.on(field).standing(to).take(limit).count() >= limit;
    let stacking = mechanics.stacking.as_ref().filter(|stacking| full(stacking.limit))?;
    Some(Refusal::new(Reason::StackFull, &stacking.rule, format!("{} filled up first", field.board().name(to))))
}
