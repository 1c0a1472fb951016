//! One round of a sealed march, in which every unit tries its next step.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::course::Course;
use super::hooks::{Advance, Crowd, Intent, MarchRule};
use super::marcher::{Marcher, Stride};
use crate::model::{Fact, FactionId, UnitId};
use crate::play::stage::Stage;
use crate::play::step::Mover;
use crate::state::{Lens, World};

/// The orders that the moves begun so far will cost, in a game that pays for moves. They are paid when all are over.
#[derive(Default)]
pub(super) struct Ledger {
    by_faction: FxHashMap<FactionId, u32>,
    by_unit: FxHashMap<UnitId, u32>,
}

impl Ledger {
    /// Lets a marcher intend its next step with the orders that the others have left.
    fn intend<'w>(
        &mut self,
        marcher: &mut Marcher,
        stage: &mut Stage,
        lens: Lens<'w>,
        breaks_away: bool,
    ) -> Intent<'w> {
        let (all, own) = (
            self.by_faction.entry(marcher.mover.faction).or_default(),
            self.by_unit.entry(marcher.mover.unit).or_default(),
        );
        marcher.promised = *all - *own;
        let intent = marcher.intend(stage, lens, breaks_away);
        if let Intent::Step(_) = intent {
            *own = marcher.owed(lens.world());
            *all = marcher.promised + *own;
        }
        intent
    }
}

/// What one round leaves for the next.
#[derive(Default)]
pub(super) struct Pacing {
    has_begun: bool,
    /// Whether the last round moved nobody, so that waiting is of no use.
    is_stuck: bool,
    /// Those that have not set out yet because a place was full.
    queuing: FxHashSet<UnitId>,
}

/// A step that a marcher tries in a round.
struct Attempt {
    /// The marcher's, in the wave.
    index: usize,
    advance: Advance,
    stride: Stride,
    is_taken: bool,
}

impl Attempt {
    /// Until it can stop again a unit keeps its last place, to which it may have to fall back.
    fn relocate(&self, field: &mut World) {
        if self.advance.can_stop {
            field.relocate(self.advance.unit, self.advance.to);
        }
    }
}

/// Plays one round, judged on the positions at its start, and says whether anyone tried to step.
pub(super) fn round(
    stage: &mut Stage,
    hooks: &[Arc<dyn MarchRule>],
    field: &mut World,
    wave: &mut [&mut Marcher],
    mut ledger: Option<&mut Ledger>,
    pacing: &mut Pacing,
) -> bool {
    let lens = stage.mode.on(field);
    let (mut steps, mut waiting) = (Vec::with_capacity(wave.len()), Vec::new());
    // Only a rule on a faction's own units needs them moved place by place, which reads them all out of sequence.
    let counts_stacks = wave.first().is_some_and(|marcher| marcher.mover.scope.own_units);
    let leaving = wave.iter().filter(|marcher| counts_stacks && !pacing.is_stuck && !marcher.is_done());
    let leaving: FxHashSet<_> = leaving.map(|marcher| field.unit(marcher.mover.unit).at).collect();
    let (is_first, mut has_queued) = (!std::mem::replace(&mut pacing.has_begun, true), false);
    for (index, marcher) in wave.iter_mut().enumerate() {
        let first = is_first || !pacing.queuing.is_empty() && pacing.queuing.remove(&marcher.mover.unit);
        // In a column, each waits for the one in front to make room.
        if !leaving.is_empty() && marcher.blocked_at(lens).is_some_and(|place| leaving.contains(&place)) {
            pacing.queuing.extend(first.then_some(marcher.mover.unit));
            has_queued = true;
            continue;
        }
        // The stage still has everyone where the turn began, before any head start.
        let breaks_away = first && marcher.mover.arrival(stage.lens(), marcher.at()).is_some();
        let intent = match &mut ledger {
            Some(ledger) => ledger.intend(marcher, stage, lens, breaks_away),
            None => marcher.intend(stage, lens, breaks_away),
        };
        match intent {
            Intent::Step(step) if marcher.dares(stage, lens, step.to) => {
                let Mover { unit, faction, .. } = marcher.mover;
                let advance =
                    Advance { unit, faction, from: marcher.at(), to: step.to, can_stop: step.no_stop.is_none() };
                steps.push(Attempt { index, advance, stride: Stride::new(lens, step), is_taken: false });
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

    for hook in hooks {
        let held = hook.holds_back(stage, &mut steps.iter().map(|step| step.advance));
        if !held.is_empty() {
            held.into_iter().for_each(|(at, why)| wave[steps[at].index].halt = Some(why));
            steps.retain(|step| wave[step.index].halt.is_none());
        }
    }
    let mut sequence: Vec<_> = steps.iter().zip(0u32..).map(|(step, at)| (step.stride.to, at)).collect();
    sequence.sort_unstable_by_key(|(to, at)| u64::from(to.0) << 32 | u64::from(*at));
    let mut crowd = Crowd::default();
    for arrivals in sequence.chunk_by(|(a, _), (b, _)| a == b) {
        let advances = || arrivals.iter().map(|(_, at)| steps[*at as usize].advance);
        for (factions, needs_stop) in [(&mut crowd.entering, false), (&mut crowd.stopping, true)] {
            factions.clear();
            factions.extend(advances().filter(|step| step.can_stop || !needs_stop).map(|step| step.faction));
            factions.sort_unstable();
            factions.dedup();
        }
        for &(_, at) in arrivals {
            let step = &mut steps[at as usize];

            if let Some(why) = hooks.iter().find_map(|hook| hook.clashes(stage, field, step.advance, &crowd)) {
                wave[step.index].halt = Some(why);
                continue;
            }
            step.is_taken = true;
            if counts_stacks {
                step.relocate(field);
            }
        }
    }
    let has_tried = resumed || has_queued || !steps.is_empty();
    pacing.is_stuck = steps.is_empty();
    for step in steps.into_iter().filter(|step| step.is_taken) {
        if !counts_stacks {
            step.relocate(field);
        }
        if step.stride.captures().is_some() {
            field.apply(&Fact::Captured { place: step.advance.to, faction: step.advance.faction });
        }
        wave[step.index].take(step.stride);
    }
    has_tried
}
