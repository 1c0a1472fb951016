//! The combat model: rounds of mutual losses, until a side breaks or the rounds run out.

use smol_str::format_smolstr;

use super::prelude::*;

const PERCENT: u128 = WHOLE / 100;

/// Figures are in percent.
pub struct Combat {
    pub rule: RuleId,
    pub rounds: u32,
    /// The part of a side's strength that it does as damage in an average round.
    pub lethality: u32,
    /// The losses at which a side of normal morale breaks.
    pub breaks_at: u32,
    /// The losses below which every unit keeps at least one troop.
    pub annihilation: u32,
    /// A value, in percent, that strength and the breaking point are multiplied by.
    pub morale: Option<ValueId>,
    /// A value of which each point takes half a percent off strength.
    pub fatigue: Option<ValueId>,
}

impl Mechanic for Combat {
    const KEY: &str = "combat";
    const RULEBOOK: &[(&str, &str)] = &[
        ("rounds", "rounds: {} at most"),
        ("lethality", "lethality: {}%"),
        ("breaks-at", "a side breaks at losses of {}%"),
        ("annihilation", "every unit keeps a troop at losses below {}%"),
        ("fatigue", "fatigue is the value `{}`"),
    ];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            rounds: params.number("rounds", 1, 100),
            lethality: params.percent("lethality"),
            breaks_at: params.percent("breaks-at"),
            annihilation: params.percent("annihilation"),
            morale: params.maybe_value("morale"),
            fatigue: params.maybe_value("fatigue"),
        }
    }
}

/// A battle that is about to be fought.
pub(super) struct Engagement {
    pub at: Place,
    pub kind: BattleKind,
    pub attackers: Vec<UnitId>,
    pub defenders: Vec<UnitId>,
    pub modifiers: Modifiers,
}

/// What the way in which a battle begins does to it, in percent.
#[derive(Clone, Copy)]
pub(super) struct Modifiers {
    pub attack: u32,
    /// The part of their first round's losses that the attackers take.
    pub first_losses: u32,
    /// What comes off the defenders' breaking point.
    pub shock: u32,
}

impl Modifiers {
    pub const NONE: Self = Self { attack: 100, first_losses: 100, shock: 0 };
}

struct Side {
    /// In hundredths.
    strength: u128,
    toughness: u128,
    breaks_at: u128,
    lost: u128,
}

impl Combat {
    /// What a unit is worth in battle, in hundredths, on open ground.
    pub(super) fn strength(&self, world: &World, id: UnitId, figure: fn(&Troop) -> u32) -> u128 {
        let unit = world.unit(id);
        let fatigue = self.fatigue.map_or(0, |value| unit.value(value).clamp(0, 150).cast_unsigned());
        let fresh = u128::from(unit.troops.total(&world.rules().vocabulary, figure)) * self.morale(world, id);
        fresh * u128::from(200 - fatigue) / 200
    }

    fn morale(&self, world: &World, unit: UnitId) -> u128 {
        self.morale.map_or(100, |value| world.unit(unit).value(value).max(1).cast_unsigned().into())
    }

    /// Fights a battle, and records it with its losses. A preview fights none.
    pub(super) fn give_battle(&self, stage: &mut Stage, engagement: &Engagement, rule: &RuleId) -> Option<Battle> {
        let earlier = stage.world.this_turn.battles.get(&engagement.at).copied().unwrap_or(0);
        let battle = engagement.fight(&stage.world, self, stage.dice()?, earlier);
        stage.record(Fact::Fought(Box::new(battle.clone())), rule, Reason::Battle);
        battle
            .fighters()
            .for_each(|fighter| stage.lose(fighter.unit, fighter.lost.clone(), &self.rule, Reason::Battle));
        Some(battle)
    }
}

impl Side {
    fn new(world: &World, rules: &Combat, units: &[UnitId], strength: impl Fn(UnitId) -> u128) -> Self {
        let toughness = |unit| u128::from(world.unit(unit).troops.total(&world.rules().vocabulary, |t| t.toughness));
        let total = units.iter().copied().map(toughness).sum::<u128>().max(1);
        let spirit = units.iter().map(|unit| toughness(*unit) * rules.morale(world, *unit)).sum::<u128>() / total;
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
        let modifiers = self.modifiers;
        let mut attackers = Side::new(world, rules, &self.attackers, |unit| {
            rules.strength(world, unit, |troop| troop.attack) * u128::from(modifiers.attack) / 100
        });
        let mut defenders = Side::new(world, rules, &self.defenders, |unit| {
            let footing = Profile::of(world, unit).tariff.footing(world.board().kind(self.at));
            rules.strength(world, unit, |troop| troop.defence) * u128::from(footing.defence) / 100
        });
        defenders.breaks_at = defenders.breaks_at.saturating_sub(u128::from(modifiers.shock) * PERCENT).max(1);

        let place = Id::new(&world.board().name(self.at)).folded();
        let throw = Throw { turn: world.turn(), purpose: "", subject: &place, object: "", attempt };
        let mut rounds = Vec::new();
        while rounds.len() < rules.rounds as usize && !attackers.is_broken() && !defenders.is_broken() {
            let number = format_smolstr!("{}", rounds.len() + 1);
            let roll = |purpose| 50 + dice.roll(Throw { purpose, object: &number, ..throw }, 101);
            let round = Round { attacker: roll("attack"), defender: roll("defend") };
            let exposed = if rounds.is_empty() { modifiers.first_losses } else { 100 };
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
