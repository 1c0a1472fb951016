//! Whether a battle is worth fighting, going by the engine's odds.

use daymarch_engine::mechanics::odds::{Matchup, odds};
use daymarch_engine::model::{Side, Troops};
use daymarch_engine::play::Odds;
use daymarch_engine::{Lens, Place, UnitId};

use super::kind::worth;

/// How often a battle with dice is tried. One with more than `LARGE` troops varies less, and takes longer.
const TRIALS: u32 = 24;
const LARGE: u64 = 100;
const TRIALS_IF_LARGE: u32 = 4;

/// The percent chances of winning at which an attack is good, and at which it needs nobody else.
const GOOD: u64 = 60;
const AMPLE: u64 = 90;

pub(super) struct Prospect {
    /// In percent.
    chance: u64,
    is_certain: bool,
    /// By [`Side`]: the worth of the expected losses, and the expected wounds, in hundredths.
    losses: [u128; 2],
    wounds: [u128; 2],
}

impl Prospect {
    /// Of some units against a foe's `troops`, from where they now stand. Nothing, if there could be no battle.
    pub fn of(lens: Lens<'_>, attackers: &[UnitId], at: Place, troops: &Troops) -> Option<Self> {
        let own: Troops = attackers.iter().flat_map(|unit| lens.world().unit(*unit).troops.iter()).collect();
        let trials = if own.size() + troops.size() > LARGE { TRIALS_IF_LARGE } else { TRIALS };
        let matchup = Matchup { attackers: attackers.to_vec(), at, break_off: None };
        let Odds { wins, weight, is_exact, losses, damage, .. } = odds(lens, &matchup, trials).ok()?;
        let expected = |total: u128| total * 100 / u128::from(weight.max(1));
        Some(Self {
            chance: wins * 100 / weight.max(1),
            is_certain: is_exact && wins == weight,
            losses: Side::BOTH
                .map(|side| cheapest(lens, [&own, troops][side as usize], expected(losses[side as usize]))),
            wounds: damage.map(expected),
        })
    }

    /// `prize` is what a win is worth besides the enemy's losses. An attack that seldom wins may still wear a foe down.
    pub fn is_good(&self, prize: u64) -> bool {
        let [ours, theirs] = self.losses;
        self.is_ample()
            || self.is_likely() && theirs + u128::from(prize) * u128::from(self.chance) >= ours
            || theirs > 2 * ours
            || ours == 0 && self.wounds[1] > self.wounds[0]
    }

    pub fn is_likely(&self) -> bool {
        self.chance >= GOOD
    }

    pub fn is_ample(&self) -> bool {
        self.chance >= AMPLE
    }

    pub fn is_certain(&self) -> bool {
        self.is_certain
    }
}

/// The worth of so many hundredths of troops, if the cheapest are lost first.
fn cheapest(lens: Lens<'_>, troops: &Troops, mut lost: u128) -> u128 {
    let vocabulary = &lens.rules().vocabulary;
    let mut lines: Vec<_> = troops.iter().map(|(troop, count)| (worth(vocabulary.troop(troop)), count)).collect();
    lines.sort_unstable();
    let worths = lines.into_iter().map(|(each, count)| {
        let taken = lost.min(u128::from(count) * 100);
        lost -= taken;
        taken * u128::from(each)
    });
    worths.sum()
}
