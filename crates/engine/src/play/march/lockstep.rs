//! Sealed marches: all units step together, a place a round.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::course::Course;
use super::hooks::{Advance, Crowd, Intent, MarchRule};
use super::marcher::{Marcher, Stride};
use super::standing;
use crate::model::{Command, Fact, FactionId, Order, Reason, RuleId, Tally, UnitId};
use crate::play::move_price::MovePrice;
use crate::play::stage::Stage;
use crate::play::step::Mover;
use crate::state::Lens;
use crate::state::{Explain, World, causes};

causes! {
    enum Why<'a> {
        Replaces { earlier: &'a Order, rule: &'a RuleId } = "This replaces the earlier march `{earlier}` ({rule}).",
        Replaced { later: &'a Order } = "The later march `{later}` replaces this one.",
    }
}

/// Marches every unit that has an order. `commands` are in the sequence in which they were given,
/// with standing orders last.
pub(super) fn march_together(stage: &mut Stage, commands: &[&Command]) {
    let mut marchers = line_up(stage, commands);
    settle_mutual_pursuits(&mut marchers);

    // Positions change here round by round; the stage gets one event for each whole march.
    let mut field = stage.world.clone();
    let rules = field.shared_rules();
    let (hooks, mut ledger) = (rules.all::<dyn MarchRule>(), rules.get::<dyn MovePrice>().map(|_| Ledger::default()));
    for head_start in [true, false] {
        let in_wave =
            |marcher: &&mut Marcher| hooks.iter().any(|hook| hook.starts_early(&marcher.mover.profile)) == head_start;
        let mut wave: Vec<_> = marchers.iter_mut().map(|(_, marcher)| marcher).filter(in_wave).collect();
        let mut first = true;
        while round(stage, hooks, &mut field, &mut wave, ledger.as_mut(), std::mem::take(&mut first)) {
            wave.retain(|marcher| !marcher.is_done());
        }
    }

    for (_, marcher) in &mut marchers {
        marcher.settle();
        if let Course::Pursuit(chase) = &marcher.course
            && chase.has_caught_up(stage.mode.on(&field), &marcher.mover, marcher.at())
        {
            marcher.halt = None;
        }
    }
    let bindings: Vec<_> = marchers.iter().map(|(_, marcher)| marcher.binding(stage.mode.on(&field))).collect();
    drop(field);
    stage.events.reserve(2 * marchers.len());
    stage.verdicts.reserve(marchers.len());
    for ((command, marcher), binding) in marchers.iter_mut().zip(bindings) {
        let ruling = marcher.finish(stage, binding);
        stage.rule_on(command, Ok(ruling));
    }
    // A place that several have passed through goes to the last of them.
    let mut captures: Vec<_> = marchers.iter().flat_map(|(_, marcher)| marcher.captures()).collect();
    captures.sort_by_key(|(nth, ..)| *nth);
    captures.into_iter().for_each(|(_, fact, rule)| stage.record(fact, rule, Reason::Entered));
}

/// The orders that the moves begun so far will cost, in a game that pays for moves. They are paid when all are over.
#[derive(Default)]
struct Ledger {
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

/// Each unit's last valid order, by the unit's id. All others get their verdicts here.
fn line_up<'c>(stage: &mut Stage, commands: &[&'c Command]) -> Vec<(&'c Command, Marcher)> {
    let mut marchers = Vec::<(&Command, Marcher)>::with_capacity(commands.len());
    let mut latest = FxHashMap::<UnitId, usize>::with_capacity_and_hasher(commands.len(), Default::default());
    for &command in commands {
        let holder = command.origin.is_standing().then(|| standing::holder(&stage.world, command)).flatten();
        if command.origin.is_standing()
            && holder.is_none_or(|unit| latest.contains_key(&unit) || stage.world.tally(unit, Tally::Standing) > 0)
        {
            continue;
        }
        let plotted = stage.subject(command).and_then(|unit| Marcher::new(&stage.world, unit, &command.order));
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
            let (lens, rule) = (stage.lens(), &RuleId::SEQUENCE);
            marcher.warnings.push(Why::Replaces { earlier: &earlier.order, rule }.explain(lens));
            stage.rule_on(earlier, lens.refuse(Reason::Superseded, rule, Why::Replaced { later: &command.order }));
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
fn round(
    stage: &mut Stage,
    hooks: &[Arc<dyn MarchRule>],
    field: &mut World,
    wave: &mut [&mut Marcher],
    mut ledger: Option<&mut Ledger>,
    first: bool,
) -> bool {
    let lens = stage.mode.on(field);
    let (mut steps, mut waiting) = (Vec::with_capacity(wave.len()), Vec::new());
    for (index, marcher) in wave.iter_mut().enumerate() {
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
    // Only a rule on a faction's own units needs them moved place by place, which reads them all out of sequence.
    let (counts_stacks, mut crowd) =
        (wave.first().is_some_and(|marcher| marcher.mover.scope.own_units), Crowd::default());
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
    let has_tried = resumed || !steps.is_empty();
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
