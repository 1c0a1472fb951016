//! Sealed marches: all units step together, a place a round.

use std::collections::BTreeMap;

use super::course::Course;
use super::marcher::{Intent, Marcher};
use super::standing;
use crate::stage::Stage;
use crate::{Command, Fact, Place, Reason, Refusal, RuleId, UnitId, World};

/// Marches every unit that has an order. `commands` are in the sequence in which they were given,
/// with standing orders last.
pub(crate) fn march_together(stage: &mut Stage, commands: &[&Command]) {
    let (orders, mut marchers): (Vec<_>, Vec<_>) = line_up(stage, commands).into_iter().unzip();
    settle_mutual_pursuits(&mut marchers);

    // Positions change here round by round; the stage gets one event for each whole march.
    let mut field = stage.world.clone();
    let routing = field.rules().mechanics.rout.as_ref().map(|rout| rout.tag).unwrap_or_default();
    for head_start in [true, false] {
        let in_wave = |marcher: &&mut Marcher| marcher.mover.profile.tags.meets(routing) == head_start;
        let mut wave: Vec<_> = marchers.iter_mut().filter(in_wave).collect();
        let mut first = true;
        while round(stage, &mut field, &mut wave, std::mem::take(&mut first)) {
            wave.retain(|marcher| marcher.halt.is_none());
        }
    }

    for (command, mut marcher) in orders.into_iter().zip(marchers) {
        marcher.settle();
        if let Course::Pursuit(chase) = &marcher.course
            && chase.has_caught_up(stage.light.on(&field), &marcher.mover, marcher.at())
        {
            marcher.halt = None;
        }
        let ruling = marcher.finish(stage);
        stage.rule_on(command, Ok(ruling));
    }
}

/// Each unit's last valid order, by the unit's id. All others get their verdicts here.
fn line_up<'c>(stage: &mut Stage, commands: &[&'c Command]) -> Vec<(&'c Command, Marcher)> {
    let mut latest = BTreeMap::<UnitId, (&Command, Marcher)>::new();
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
        if let Some((earlier, _)) = latest.get(&marcher.mover.unit) {
            marcher.warnings.push(format!(
                "This replaces the earlier march `{}` ({}).",
                earlier.order,
                RuleId::SEQUENCE
            ));
            let message = format!("The later march `{}` replaces this one.", command.order);
            stage.rule_on(earlier, Err(Refusal::new(Reason::Superseded, &RuleId::SEQUENCE, message)));
        }
        latest.insert(marcher.mover.unit, (command, marcher));
    }
    let mut marchers: Vec<_> = latest.into_values().collect();
    marchers.sort_by_key(|(_, marcher)| &stage.world.unit(marcher.mover.unit).id);
    marchers
}

fn settle_mutual_pursuits(marchers: &mut [Marcher]) {
    let mut later_pursuers = BTreeMap::new();
    for marcher in marchers.iter_mut().rev() {
        if let Course::Pursuit(chase) = &mut marcher.course {
            chase.gives_way = later_pursuers.get(&chase.target) == Some(&marcher.mover.unit);
            later_pursuers.insert(marcher.mover.unit, chase.target);
        }
    }
}

/// Plays one round, judged on the positions at its start, and says whether anyone tried to step.
fn round(stage: &mut Stage, field: &mut World, wave: &mut [&mut Marcher], first: bool) -> bool {
    let start = field.clone();
    let lens = stage.light.on(&start);
    let (mut steps, mut waiting) = (Vec::new(), Vec::new());
    for (index, marcher) in wave.iter_mut().enumerate() {
        // The stage still has everyone where the turn began, before any head start.
        let breaks_away = first && marcher.mover.arrival(stage.lens(), marcher.at()).is_some();
        match marcher.intend(stage, lens, breaks_away) {
            Intent::Step(step) if marcher.dares(stage, lens, step.to) => steps.push((step, index)),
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

    if let Some(swaps) = &start.rules().mechanics.swaps {
        let marches: Vec<_> =
            steps.iter().map(|(step, index)| (wave[*index].at(), step.to, wave[*index].mover.faction)).collect();
        let held = crate::theatre::held_by_swaps(stage, &marches);
        let (held, passing): (Vec<_>, Vec<_>) = steps.into_iter().zip(held).partition(|(_, held)| *held);
        steps = passing.into_iter().map(|(step, _)| step).collect();
        for ((step, index), _) in held {
            let clause = format!("an enemy came the other way from {}", start.board().name(step.to));
            wave[index].halt = Some(Refusal::new(Reason::Contested, &swaps.rule, clause));
        }
    }

    steps.sort_by_key(|(step, index)| (step.to, *index));
    for arrivals in steps.chunk_by(|(a, _), (b, _)| a.to == b.to) {
        let mut factions: Vec<_> = arrivals.iter().map(|(_, index)| wave[*index].mover.faction).collect();
        factions.sort_unstable();
        factions.dedup();
        for &(step, index) in arrivals {
            let marcher = &mut *wave[index];
            let contested = factions.iter().any(|other| start.are_enemies(marcher.mover.faction, *other));
            marcher.halt = clash(stage, field, marcher.mover.unit, step.to, contested, step.no_stop.is_none());
            if marcher.halt.is_none() {
                marcher.take(lens, step);
                // Until it can stop again a unit keeps its last place, to which it may have to fall back.
                if step.no_stop.is_none() {
                    field.relocate(marcher.mover.unit, step.to);
                }
            }
        }
    }
    resumed || !steps.is_empty()
}

/// What keeps a unit out of a place that was open when the round began.
fn clash(stage: &mut Stage, field: &World, unit: UnitId, to: Place, contested: bool, stays: bool) -> Option<Refusal> {
    let mechanics = &field.rules().mechanics;
    if let Some(contact) = mechanics.contact.as_ref().filter(|_| contested) {
        stage.record(Fact::Met { unit, at: to }, &contact.rule, Reason::Contested);
        let clause = format!("an enemy made for {} too", field.board().name(to));
        return Some(Refusal::new(Reason::Contested, &contact.rule, clause));
    }
    let full = |limit| stays && stage.light.on(field).standing(to).count() >= limit;
    let stacking = mechanics.stacking.as_ref().filter(|stacking| full(stacking.limit))?;
    Some(Refusal::new(Reason::StackFull, &stacking.rule, format!("{} filled up first", field.board().name(to))))
}
