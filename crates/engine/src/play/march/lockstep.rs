//! Sealed marches: all units step together, a place a round.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::course::Course;
use super::hooks::MarchRule;
use super::marcher::Marcher;
use super::round::{Ledger, Pacing, round};
use super::standing;
use crate::model::{Command, Order, Reason, RuleId, Tally, UnitId};
use crate::play::move_price::MovePrice;
use crate::play::stage::Stage;
use crate::state::{Explain, causes};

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
    if marchers.is_empty() {
        return;
    }
    settle_mutual_pursuits(&mut marchers);

    // Positions change here round by round; the stage gets one event for each whole march.
    let mut field = stage.world.clone();
    let rules = field.shared_rules();
    let (hooks, mut ledger) = (rules.all::<dyn MarchRule>(), rules.get::<dyn MovePrice>().map(|_| Ledger::default()));
    for head_start in [true, false] {
        let in_wave =
            |marcher: &&mut Marcher| hooks.iter().any(|hook| hook.starts_early(&marcher.mover.profile)) == head_start;
        let mut wave: Vec<_> = marchers.iter_mut().map(|(_, marcher)| marcher).filter(in_wave).collect();
        let mut pacing = Pacing::default();
        while round(stage, hooks, &mut field, &mut wave, ledger.as_mut(), &mut pacing) {
            wave.retain(|marcher| !marcher.is_done());
        }
    }

    for (_, marcher) in &mut marchers {
        marcher.settle();
        marcher.end_pursuit(stage.mode.on(&field));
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
