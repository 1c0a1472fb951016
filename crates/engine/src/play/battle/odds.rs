//! How a battle is likely to go, from what its attacker knows.

use std::sync::LazyLock;

use super::resolver::{Clash, Luck, Resolver};
use crate::model::{Battle, Dice, Engagement, Fact, Id, Side, Tags, Throw, Unit, UnitId, ValueId, Victor};
use crate::state::{Lens, World};

/// Trials stop once there have been this many, and they have come to so many dice and fighters.
const FEWEST_TRIALS: u32 = 200;
const MOST_WORK: u64 = 4_000_000;

/// The results of a battle, each counted as often as it is likely.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The sides, with their strengths and modifiers, before any losses.
    pub sheet: Battle,
    /// Whether every result was counted by its true chance. If not, they come of trials with other dice than the
    /// campaign's.
    pub is_exact: bool,
    /// How many times the battle was fought out.
    pub trials: u32,
    /// What the other figures are divided by.
    pub weight: u64,
    pub wins: u64,
    pub draws: u64,
    /// By [`Side`]: the troops lost, and the wounds taken. Those who then find no retreat are not among them.
    pub losses: [u128; 2],
    pub damage: [u128; 2],
}

impl Odds {
    pub(crate) fn of(lens: Lens<'_>, engagement: &Engagement, resolver: &dyn Resolver, most_trials: u32) -> Self {
        let world = as_they_look(lens, &engagement.defenders);
        let clash = Clash::new(Lens::new(&world, lens.faction()), engagement, resolver, None);
        let (sheet, faces) = (clash.sheet(engagement), resolver.faces(&clash));
        let place = Id::new(&world.board().name(engagement.at)).folded();
        let throw = Throw { turn: world.turn(), purpose: "", subject: &place, object: "", attempt: 0 };
        let trial =
            |number, face| clash.decide(resolver, Luck { dice: trial_dice(number), throw, face }, sheet.clone()).battle;

        let (trials, weight, wins, draws, losses, damage) = Default::default();
        let is_exact = faces.is_some();
        let mut odds = Self { sheet: sheet.battle.clone(), is_exact, trials, weight, wins, draws, losses, damage };
        odds.sheet.account.resolver = resolver.terms().key.into();
        for (face, weight) in faces.into_iter().flatten().filter(|(_, weight)| *weight > 0) {
            let battle = trial(0, Some(face));
            odds.count(&battle, weight.into());
            odds.sheet.account.column = battle.account.column;
        }
        let mut work = 0;
        while !is_exact && odds.trials < most_trials.max(1) && (odds.trials < FEWEST_TRIALS || work < MOST_WORK) {
            let battle = trial(odds.trials, None);
            odds.count(&battle, 1);
            work += effort(&battle);
        }
        odds
    }

    fn count(&mut self, battle: &Battle, weight: u64) {
        self.trials += 1;
        self.weight += weight;
        self.wins += weight * u64::from(battle.victor == Victor::Attacker);
        self.draws += weight * u64::from(battle.victor == Victor::Neither);
        for side in Side::BOTH {
            for fighter in battle.side(side) {
                self.losses[side as usize] += u128::from(fighter.lost.size()) * u128::from(weight);
                self.damage[side as usize] +=
                    u128::from(fighter.wound.map_or(0, |wound| wound.damage)) * u128::from(weight);
            }
        }
    }
}

/// They are keyed apart from every seed, so that no trial is the roll that the campaign will make.
fn trial_dice(number: u32) -> Dice {
    static FIRST: LazyLock<[Dice; 32]> = LazyLock::new(|| std::array::from_fn(|number| derive(number as u32)));
    fn derive(number: u32) -> Dice {
        Dice::from_key(blake3::derive_key("daymarch odds v1", &number.to_le_bytes()))
    }
    FIRST.get(number as usize).copied().unwrap_or_else(|| derive(number))
}

/// About how long a battle took, in dice from a stream. Anything else counts as dozens of them.
fn effort(battle: &Battle) -> u64 {
    let casts = battle.account.dice.iter().map(|cast| cast.count.min(Dice::MOST_THROWN) + 16).sum::<u64>();
    casts + 64 * (battle.fighters().count() + battle.account.rounds.len()) as u64
}

/// The world with the defaults in place of all that does not show of some units, such as their morale.
fn as_they_look(lens: Lens<'_>, units: &[UnitId]) -> World {
    let mut world = lens.world().clone();
    for &unit in units {
        let seen = lens.world().unit(unit);
        if lens.is_privy_to(seen.faction) {
            continue;
        }
        let plain = Unit::new(lens.rules(), seen.id.clone(), seen.faction, seen.at, seen.troops.clone());
        // A unit's losses are rolled by its id, which the means of known dice would give away.
        if world.has_alias(unit) {
            world.apply(&Fact::Renamed { unit, id: Id::default() });
        }
        world.apply(&Fact::FactionTraitsSet { faction: seen.faction, traits: Tags::NONE });
        world.apply(&Fact::TraitsSet { unit, traits: plain.traits | lens.traits(seen) });
        world.apply(&Fact::LossesChosen { unit, troops: Vec::new() });
        if let Some(pace) = lens.rules().vocabulary.normal_pace() {
            world.apply(&Fact::Paced { unit, pace });
        }
        for (value, to) in (0..=u8::MAX).map(ValueId).zip(plain.values) {
            world.apply(&Fact::ValueSet { unit, value, to });
        }
    }
    world
}
