//! A resolver: one die, with which the attacker wins at the chance A ÷ (A + D).

use crate::mechanics::prelude::*;

pub(super) struct OneDie {
    pub terms: Terms,
    /// The part of its troops, in percent and rounding up, that the loser loses.
    pub losses: u32,
}

/// In millionths.
fn chance(clash: &Clash<'_>) -> u32 {
    let [attack, defence] = clash.forces.each_ref().map(|force| force.strength().min(u128::MAX >> 32));
    (attack * u128::from(MILLION)).checked_div(attack + defence).map_or(MILLION / 2, |chance| chance as u32)
}

impl Resolver for OneDie {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn faces(&self, clash: &Clash<'_>) -> Option<Vec<(u32, u32)>> {
        let chance = chance(clash);
        Some(vec![(0, chance), (MILLION - 1, MILLION - chance)])
    }

    fn resolve(&self, clash: &Clash<'_>, luck: Luck<'_>, decision: &mut Decision) {
        let (chance, roll) = (chance(clash), luck.die(MILLION));
        let won = roll < chance;
        let losers = &clash.forces[usize::from(won)];
        let part = u64::from(self.losses) * u64::from(losers.exposure()) * u64::from(losers.first_losses) / 100;
        decision.lose(losers.side, losers.take_part(part));
        decision.battle.victor = Victor::attacker_if(won);
        let (needed, faces) = (Some(u64::from(chance) * 100), vec![roll + 1]);
        decision.account().dice.push(Cast {
            round: 1,
            by: None,
            count: 1,
            sides: MILLION,
            needed,
            faces,
            hits: won.into(),
        });
    }
}
