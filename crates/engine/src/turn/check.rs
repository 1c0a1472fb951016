//! Checking orders: playing them on what their faction knows, with no dice.

use std::collections::{BTreeMap, BTreeSet};

use super::job::{Job, Resolution};
use crate::model::{Command, FactionId, Outcome, Phase, Reason, Ref, RuleId, Ruleset, Verdict};
use crate::play::{PlayMode, standing};
use crate::state::{Lens, World, causes};

causes! {
    enum Why {
        NoFactionLine = "Put a `faction` line before the order.",
        Unforeseen = "This depends on where the unit's march ends.",
    }
}

/// What each order is expected to do: one verdict for each. Every faction's orders are judged by themselves.
pub fn check(world: &World, commands: Vec<Command>) -> Vec<Verdict> {
    let (by_faction, mut verdicts) = sort_out(world, commands);
    for (faction, commands) in by_faction {
        // Live orders come before the standing ones, and so cannot depend on them.
        let is_live = world.rules().turn.mode.is_live();
        let standing = if is_live { Vec::new() } else { standing::commands(world, world.units_of(faction)) };
        let expected = expect(world, faction, &commands, &standing);
        verdicts.extend(expected.verdicts.into_iter().filter(|verdict| !verdict.origin.is_standing()));
    }
    verdicts.sort_by_cached_key(|verdict| verdict.origin.ordinal);
    verdicts
}

/// Each faction's orders, and the verdicts on those that are no faction's.
pub(super) fn sort_out(world: &World, commands: Vec<Command>) -> (BTreeMap<FactionId, Vec<Command>>, Vec<Verdict>) {
    let (mut by_faction, mut verdicts) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for command in commands {
        let needed = || Lens::truth(world).refusal(Reason::FactionNeeded, &RuleId::ORDERS, Why::NoFactionLine);
        match command.faction.as_ref().ok_or_else(needed).and_then(|id| Lens::truth(world).find_faction(id)) {
            Ok(faction) => by_faction.entry(faction).or_default().push(command),
            Err(refusal) => verdicts.push(Verdict::on(&command, refusal.into())),
        }
    }
    (by_faction, verdicts)
}

/// A [rehearsal](rehearse) with some standing orders, whose verdicts are as a player is to be told them.
pub(super) fn expect(world: &World, faction: FactionId, commands: &[Command], standing: &[Command]) -> Resolution {
    let rules = &world.rules().turn;
    let job = Job::whole_turn(rules, commands.to_vec()).with_standing(rules, standing);
    let mut expected = job.orders_only().run(world.clone(), PlayMode::Preview(faction));
    if !rules.mode.is_live() {
        suspend_judgement(Lens::of(&expected.world, faction), commands, &mut expected.verdicts);
        let waiting = expected.verdicts.iter_mut().filter(|verdict| verdict.ruling.outcome != Outcome::Refused);
        waiting.for_each(|verdict| verdict.ruling.outcome = Outcome::Accepted);
    }
    expected
}

/// The phases of a sealed turn in which some units have marched already.
pub(super) fn after_marches(rules: &Ruleset) -> impl Iterator<Item = Phase> {
    let from_first = rules.turn.phases.iter().copied().skip_while(|phase| !matches!(phase, Phase::March | Phase::Sail));
    from_first.skip(1)
}

/// A sealed order is not refused for where its unit stands after a march into the unknown.
fn suspend_judgement(lens: Lens<'_>, commands: &[Command], verdicts: &mut [Verdict]) {
    let later: Vec<_> = after_marches(lens.rules()).collect();
    if !commands.iter().any(|command| later.contains(&command.order.verb.phase)) {
        return;
    }
    let orders: BTreeMap<_, _> = commands.iter().map(|command| (command.origin.ordinal, &command.order)).collect();
    let about = |verdict: &Verdict| {
        let order = orders.get(&verdict.origin.ordinal)?;
        Some((lens.ever_unit(order.unit.as_ref()?)?, order.verb.phase))
    };
    let unforeseen = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Accepted);
    let marcher = |verdict: &Verdict| match verdict.origin.is_standing() {
        true => Some((lens.ever_unit(&Ref::id(verdict.text.split(' ').next()?))?, Phase::March)),
        false => about(verdict),
    };
    let unforeseen: BTreeSet<_> = unforeseen.filter_map(marcher).collect();
    for verdict in verdicts {
        if matches!(verdict.ruling.reason, Some((Reason::NotAdjacent | Reason::OutOfRange, _)))
            && about(verdict)
                .is_some_and(|(unit, phase)| later.contains(&phase) && unforeseen.contains(&(unit, Phase::March)))
        {
            verdict.ruling = lens.accepted(Why::Unforeseen);
        }
    }
}

/// The world that a faction expects after its orders. Read it only through that faction's lens.
pub fn rehearse(world: World, faction: FactionId, commands: Vec<Command>) -> Resolution {
    Job::whole_turn(&world.rules().turn, commands).orders_only().run(world, PlayMode::Preview(faction))
}
