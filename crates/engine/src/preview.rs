//! Checking orders: playing them on what their faction knows, with no dice.

use std::collections::{BTreeMap, BTreeSet};

use crate::job::Resolution;
use crate::movement::standing;
use crate::stage::Light;
use crate::verdict::Ruling;
use crate::{Command, FactionId, Job, Lens, Outcome, Phase, Reason, Refusal, Verdict, World};

/// What each order is expected to do. Every faction's orders are judged by themselves.
pub fn check(world: &World, commands: Vec<Command>) -> Vec<Verdict> {
    let mut by_faction = BTreeMap::<FactionId, Vec<Command>>::new();
    let mut verdicts = Vec::new();
    for command in commands {
        let needed = || Refusal::general(Reason::FactionNeeded, "Put a `faction` line before the order.");
        match command.faction.as_ref().ok_or_else(needed).and_then(|id| Lens::truth(world).find_faction(id)) {
            Ok(faction) => by_faction.entry(faction).or_default().push(command),
            Err(refusal) => verdicts.push(Verdict::on(&command, refusal.into())),
        }
    }
    for (faction, commands) in by_faction {
        // Live orders come before the standing ones, and so cannot depend on them.
        let is_sealed = !world.rules().turn.mode.is_live();
        let standing = if is_sealed { standing::commands(world, world.units_of(faction)) } else { Vec::new() };
        let job = Job::whole_turn(&world.rules().turn, commands.clone()).with_standing(&world.rules().turn, &standing);
        let mut resolution = job.orders_only().run(world.clone(), Light::Preview(faction));
        if !world.rules().turn.mode.is_live() {
            suspend_judgement(Lens::of(&resolution.world, faction), &commands, &mut resolution.verdicts);
        }
        verdicts.extend(resolution.verdicts.into_iter().filter(|verdict| !verdict.origin.is_standing()));
    }
    if !world.rules().turn.mode.is_live() {
        for Verdict { ruling, .. } in verdicts.iter_mut().filter(|verdict| verdict.ruling.outcome != Outcome::Refused) {
            ruling.outcome = Outcome::Accepted;
        }
    }
    verdicts.sort_by_key(|verdict| verdict.origin.ordinal);
    verdicts
}

/// A sealed order is not refused for where its unit stands after a march into the unknown.
fn suspend_judgement(lens: Lens<'_>, commands: &[Command], verdicts: &mut [Verdict]) {
    let phases = &lens.rules().turn.phases;
    let later: Vec<_> =
        phases.iter().skip_while(|phase| !matches!(phase, Phase::March | Phase::Sail)).skip(1).collect();
    if !commands.iter().any(|command| later.contains(&&command.order.phase())) {
        return;
    }
    let orders: BTreeMap<_, _> = commands.iter().map(|command| (command.origin.ordinal, &command.order)).collect();
    let about = |verdict: &Verdict| {
        let order = orders.get(&verdict.origin.ordinal)?;
        Some((lens.ever_unit(order.subject()?)?, order.phase()))
    };
    let unforeseen = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Accepted);
    let unforeseen: BTreeSet<_> = unforeseen.filter_map(about).collect();
    for verdict in verdicts {
        if matches!(verdict.ruling.cause, Some((Reason::NotAdjacent | Reason::OutOfRange, _)))
            && about(verdict)
                .is_some_and(|(unit, phase)| later.contains(&&phase) && unforeseen.contains(&(unit, Phase::March)))
        {
            verdict.ruling = Ruling::accepted("This depends on where the unit's march ends.");
        }
    }
}

/// The world that a faction expects after its orders. Read it only through that faction's lens.
pub(crate) fn rehearse(world: World, faction: FactionId, commands: Vec<Command>) -> Resolution {
    Job::whole_turn(&world.rules().turn, commands).orders_only().run(world, Light::Preview(faction))
}
