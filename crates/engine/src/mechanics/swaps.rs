//! Enemies that make for each other's place do not pass: a die picks the one where they meet.

use std::collections::BTreeSet;

use super::occupancy::ENEMIES_MEET;
use super::prelude::*;

pub struct Swaps {
    pub rule: RuleId,
}

causes! {
    enum Why {
        Oncoming { place: Place } = "an enemy came the other way from {place}",
    }
}

impl Mechanic for Swaps {
    const KEY: &str = "swaps";
    const NEEDS: &[Need] = &[Need::SealedTurns];
    const KEY_NEEDS: &[(&str, Need)] = &[("", ENEMIES_MEET)];
    const HOOKS: &[Hook<Self>] = hooks![MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self { rule: params.rule("rule") }
    }
}

impl MarchRule for Swaps {
    fn holds_back(&self, stage: &mut Stage, steps: &mut dyn Iterator<Item = Advance>) -> Vec<(usize, Refusal)> {
        let steps: Vec<_> = steps.map(|step| (step.from, step.to, step.faction)).collect();
        let all: BTreeSet<_> = steps.iter().copied().collect();
        let held = steps.into_iter().enumerate().filter_map(|(at, (from, to, faction))| {
            let mut oncoming = all.range((to, from, FactionId(0))..=(to, from, FactionId(u16::MAX)));
            // One die serves all who cross this border, keyed by its two places.
            let ends = [from.min(to), from.max(to)];
            let is_held = oncoming.any(|(_, _, other)| stage.world.are_enemies(faction, *other))
                && stage.die(Purpose::Swap, ends[0], ends[1].0, 2).is_some_and(|die| ends[die as usize] == from);
            is_held.then(|| (at, stage.lens().refusal(Reason::Contested, &self.rule, Why::Oncoming { place: to })))
        });
        held.collect()
    }
}
