//! Whether a battle is worth fighting, going by the engine's odds.

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::odds::{Matchup, odds};
use daymarch_engine::mechanics::siege::Siege;
use daymarch_engine::model::{Side, Troops};
use daymarch_engine::play::Odds;
use daymarch_engine::{Lens, Place, UnitId};

use crate::kind::worth;
use crate::survey::Mood;

/// How often a battle with dice is tried. One with more than `LARGE` troops varies less, and takes longer.
const TRIALS: u32 = 24;
const LARGE: u64 = 100;
const TRIALS_IF_LARGE: u32 = 4;

/// The percent chances of winning at which an attack is even, at which it is good, and at which it needs nobody else.
const EVEN: u64 = 50;
const GOOD: u64 = 60;
const AMPLE: u64 = 90;

/// Besiegers with this chance in a battle are taken to be too strong for a sally, and so win by waiting.
const OUTLASTS: u64 = 40;

/// How many times over a loss counts in a game with no new troops.
const IRREPLACEABLE: u128 = 2;

pub struct Prospect {
    /// In percent.
    chance: u64,
    is_certain: bool,
    /// By [`Side`]: the worth of the expected losses, and the expected wounds, in hundredths.
    losses: [u128; 2],
    wounds: [u128; 2],
    /// How many times over its own losses count.
    thrift: u128,
}

impl Prospect {
    /// Of some units against a foe's `troops`, from where they now stand. Nothing, if there could be no battle.
    pub fn of(lens: Lens<'_>, attackers: &[UnitId], at: Place, troops: &Troops) -> Option<Self> {
        let own: Troops = attackers.iter().flat_map(|unit| lens.world().unit(*unit).troops.iter()).collect();
        let trials = if own.size() + troops.size() > LARGE { TRIALS_IF_LARGE } else { TRIALS };
        let matchup = Matchup { attackers: attackers.to_vec(), at, break_off: None };
        let Odds { wins, weight, is_exact, losses, damage, .. } = odds(lens, &matchup, trials).ok()?;
        let expected = |total: u128| total * 100 / u128::from(weight.max(1));
        let (chance, terrain) = (wins * 100 / weight.max(1), lens.board().terrain(at));
        let is_own = lens.owner(at) == lens.faction();
        let is_siege = !is_own && lens.rules().get::<Siege>().is_some_and(|siege| terrain.meets(siege.fortress));
        Some(Self {
            chance: if is_siege && chance >= OUTLASTS { 100 } else { chance },
            is_certain: is_exact && wins == weight,
            losses: Side::BOTH
                .map(|side| cheapest(lens, [&own, troops][side as usize], expected(losses[side as usize]))),
            wounds: damage.map(expected),
            thrift: if lens.rules().get::<Building>().is_some() { 1 } else { IRREPLACEABLE },
        })
    }

    /// The same battle, if the beaten enemy would have nowhere to go.
    pub fn with_no_retreat(mut self, lens: Lens<'_>, troops: &Troops) -> Self {
        let all = u128::from(troops.total(&lens.rules().vocabulary, worth));
        self.losses[1] = self.losses[1].max(all * u128::from(self.chance));
        self
    }

    /// `prize` is what a win is worth besides the enemy's losses. An attack that seldom wins may still wear a foe down.
    pub fn is_good(&self, prize: u64, mood: Mood) -> bool {
        let [ours, theirs] = self.losses;
        self.is_ample()
            || self.chance >= GOOD && theirs + u128::from(prize) * u128::from(self.chance) >= ours * self.thrift
            || theirs > 2 * ours * self.thrift
            || ours == 0 && self.wounds[1] > self.wounds[0]
            || matches!(mood, Mood::Bold | Mood::Rash) && theirs >= ours.max(1)
            || mood == Mood::Rash && self.chance >= EVEN
    }

    /// Whether it needs nobody else.
    pub fn is_ample(&self) -> bool {
        self.chance >= AMPLE && (self.thrift == 1 || self.losses[0] == 0)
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
