//! The combat model: rounds of mutual losses, until a side breaks or the rounds run out.

use smol_str::format_smolstr;

use super::{Battle, BattleKind, Fighter, Round, Victor};
use crate::dice::Throw;
use crate::movement::Profile;
use crate::rules::Troop;
use crate::rules::mechanics::Combat;
use crate::world::Troops;
use crate::{Dice, Id, Place, UnitId, World};

/// Shares of a side are counted in millionths.
const WHOLE: u128 = 1_000_000;
const PERCENT: u128 = WHOLE / 100;

/// A battle that is about to be fought.
pub(super) struct Engagement {
    pub at: Place,
    pub kind: BattleKind,
    pub attackers: Vec<UnitId>,
    pub defenders: Vec<UnitId>,
}

struct Side {
    /// In hundredths.
    strength: u128,
    toughness: u128,
    breaks_at: u128,
    lost: u128,
}

/// What a unit is worth in battle, in hundredths, on open ground.
pub(super) fn strength(world: &World, id: UnitId, figure: fn(&Troop) -> u32) -> u128 {
    let (unit, Some(rules)) = (world.unit(id), &world.rules().mechanics.combat) else { return 0 };
    let fatigue = rules.fatigue.map_or(0, |value| unit.value(value).clamp(0, 150).cast_unsigned());
    let fresh = u128::from(unit.troops.total(&world.rules().vocabulary, figure)) * morale(world, rules, id);
    fresh * u128::from(200 - fatigue) / 200
}

fn morale(world: &World, rules: &Combat, unit: UnitId) -> u128 {
    rules.morale.map_or(100, |value| world.unit(unit).value(value).max(1).cast_unsigned().into())
}

impl Side {
    fn new(world: &World, rules: &Combat, units: &[UnitId], strength: impl Fn(UnitId) -> u128) -> Self {
        let toughness = |unit| u128::from(world.unit(unit).troops.total(&world.rules().vocabulary, |t| t.toughness));
        let total = units.iter().copied().map(toughness).sum::<u128>().max(1);
        let spirit = units.iter().map(|unit| toughness(*unit) * morale(world, rules, *unit)).sum::<u128>() / total;
        let breaks_at = (u128::from(rules.breaks_at) * PERCENT * spirit / 100).clamp(1, WHOLE);
        let exposure =
            |unit: UnitId| Profile::of(world, unit).tariff.footing(world.board().kind(world.unit(unit).at)).exposure;
        let total =
            units.iter().map(|unit| toughness(*unit) * 100 / u128::from(exposure(*unit).max(1))).sum::<u128>().max(1);
        let strength = units.iter().copied().map(strength).fold(0, u128::saturating_add);
        Self { strength, toughness: total, breaks_at, lost: 0 }
    }

    /// The share of the other side that this one destroys with a roll.
    fn blow(&self, other: &Self, rules: &Combat, roll: u32) -> u128 {
        let damage = self.strength.saturating_mul((WHOLE - self.lost) * u128::from(rules.lethality * roll));
        damage.div_ceil(other.toughness * 100 * 100 * 100)
    }

    fn suffer(&mut self, share: u128) {
        self.lost = (self.lost + share).min(WHOLE);
    }

    fn is_broken(&self) -> bool {
        self.lost >= self.breaks_at
    }
}

impl Engagement {
    /// Fights the battle out, and changes nothing. `attempt` counts the earlier battles at the place.
    pub fn fight(&self, world: &World, rules: &Combat, dice: Dice, attempt: u32) -> Battle {
        let mechanics = &world.rules().mechanics;
        let ambush = mechanics.ambush.as_ref().filter(|_| self.kind == BattleKind::Ambush);
        let landing = mechanics.carriage.as_ref().filter(|_| self.kind == BattleKind::Assault);
        let mut attackers = Side::new(world, rules, &self.attackers, |unit| {
            strength(world, unit, |troop| troop.attack)
                * u128::from(landing.and_then(|rules| rules.assault).unwrap_or(100))
                / 100
        });
        let mut defenders = Side::new(world, rules, &self.defenders, |unit| {
            let footing = Profile::of(world, unit).tariff.footing(world.board().kind(self.at));
            strength(world, unit, |troop| troop.defence) * u128::from(footing.defence) / 100
        });
        let shock = ambush.map_or(0, |ambush| u128::from(ambush.shock) * PERCENT);
        defenders.breaks_at = defenders.breaks_at.saturating_sub(shock).max(1);

        let place = Id::new(&world.board().name(self.at)).folded();
        let throw = Throw { turn: world.turn(), purpose: "", subject: &place, object: "", attempt };
        let mut rounds = Vec::new();
        while rounds.len() < rules.rounds as usize && !attackers.is_broken() && !defenders.is_broken() {
            let number = format_smolstr!("{}", rounds.len() + 1);
            let roll = |purpose| 50 + dice.roll(Throw { purpose, object: &number, ..throw }, 101);
            let round = Round { attacker: roll("attack"), defender: roll("defend") };
            let exposed = ambush.filter(|_| rounds.is_empty()).map_or(100, |ambush| ambush.losses);
            let blow = attackers.blow(&defenders, rules, round.attacker);
            attackers.suffer(defenders.blow(&attackers, rules, round.defender) * u128::from(exposed) / 100);
            defenders.suffer(blow);
            rounds.push(round);
        }

        let fighters = |units: &[UnitId], side: &Side| {
            let fighters = units.iter().map(|&unit| {
                let (troops, id) = (&world.unit(unit).troops, world.unit(unit).id.folded());
                let luck = dice.roll(Throw { purpose: "losses", object: &id, ..throw }, WHOLE as u32);
                let spared = side.lost < u128::from(rules.annihilation) * PERCENT;
                Fighter { unit, troops: troops.clone(), lost: share_of(troops, side.lost as u32, luck, spared) }
            });
            fighters.collect()
        };
        Battle {
            at: self.at,
            kind: self.kind,
            attackers: fighters(&self.attackers, &attackers),
            defenders: fighters(&self.defenders, &defenders),
            rounds,
            // The side that is further toward breaking loses; the defender wins a tie.
            victor: Victor::attacker_if(
                attackers.lost < WHOLE
                    && (defenders.lost == WHOLE
                        || defenders.lost * attackers.breaks_at > attackers.lost * defenders.breaks_at),
            ),
        }
    }
}

/// So many millionths of each troop. `luck`, also in millionths, decides which way fractions go.
/// If `spared`, one troop is always left.
pub(super) fn share_of(troops: &Troops, millionths: u32, luck: u32, spared: bool) -> Troops {
    let part = |count: u32| ((u128::from(count) * u128::from(millionths) + u128::from(luck)) / WHOLE) as u32;
    let lost: Troops = troops.iter().map(|(troop, count)| (troop, part(count))).collect();
    if !spared || lost != *troops {
        return lost;
    }
    lost.minus(&troops.iter().take(1).map(|(troop, _)| (troop, 1)).collect())
}
