//! Checking orders: playing them on what their faction knows, with no dice.

use std::collections::BTreeMap;

use crate::job::Resolution;
use crate::stage::Light;
use crate::{Command, FactionId, Job, Lens, Outcome, Reason, Refusal, Verdict, World};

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
        verdicts.extend(rehearse(world.clone(), faction, commands).verdicts);
    }
    if !world.rules().turn.mode.is_live() {
        for Verdict { ruling, .. } in verdicts.iter_mut().filter(|verdict| verdict.ruling.outcome != Outcome::Refused) {
            ruling.outcome = Outcome::Accepted;
        }
    }
    verdicts.sort_by_key(|verdict| verdict.origin.ordinal);
    verdicts
}

/// The world that a faction expects after its orders. Read it only through that faction's lens.
pub(crate) fn rehearse(world: World, faction: FactionId, commands: Vec<Command>) -> Resolution {
    Job::whole_turn(&world.rules().turn, commands).orders_only().run(world, Light::Preview(faction))
}
