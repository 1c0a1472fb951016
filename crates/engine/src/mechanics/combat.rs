//! A resolver: rounds of mutual losses, until a side breaks or the rounds run out.

use super::prelude::*;

const PERCENT: u128 = WHOLE / 100;

/// Figures are in percent.
pub struct Combat {
    terms: Terms,
    rounds: u32,
    /// The part of a side's strength that it does as damage in an average round.
    lethality: u32,
    /// The losses at which a side of normal morale breaks.
    breaks_at: u32,
    /// The losses below which every unit keeps at least one troop.
    annihilation: u32,
}

impl Mechanic for Combat {
    const KEY: &str = "combat";
    const RULEBOOK: &[(&str, &str)] = &[
        ("", "Both sides take losses round by round, until one breaks."),
        ("rounds", "rounds: {} at most"),
        ("lethality", "lethality: {}%"),
        ("breaks-at", "a side breaks at losses of {}%"),
        ("annihilation", "every unit keeps a troop at losses below {}%"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &resolver_needs::<Self>();
    const READS: &[&str] = &["troops.toughness"];
    const HOOKS: &[Hook<Self>] = hooks![Resolver];

    fn read(params: &Params<'_>) -> Self {
        Self {
            terms: Terms { has_rounds: true, has_breaking_point: true, ..Terms::read(params, Self::KEY) },
            rounds: params.number("rounds", 1, 100),
            lethality: params.percent("lethality"),
            breaks_at: params.percent("breaks-at"),
            annihilation: params.percent("annihilation"),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        self.terms.provide(rules);
    }
}

/// A force as it is worn down. Shares are in millionths of the troops that can be hit.
struct Body {
    /// In hundredths.
    strength: u128,
    toughness: u128,
    size: u128,
    breaks_at: u128,
    lost: u128,
}

impl Body {
    fn new(rules: &Combat, force: &Force<'_>) -> Self {
        let (mut size, mut plain, mut spirit, mut toughness) = (0, 0, 0, 0);
        for member in &force.members {
            let exposed = force.exposed(member);
            let own = u128::from(exposed.total(force.vocabulary, |troop| troop.toughness));
            size += u128::from(exposed.size());
            plain += own;
            spirit += own * u128::from(member.morale);
            toughness += own * 100 / u128::from(member.exposure.max(1));
        }
        let spirit = spirit.checked_div(plain).unwrap_or(100);
        let breaks_at = (u128::from(rules.breaks_at) * PERCENT * spirit / 100).clamp(1, WHOLE);
        let breaks_at = breaks_at.saturating_sub(u128::from(force.shock) * PERCENT).max(1);
        Self { strength: force.strength(), toughness: toughness.max(1), size, breaks_at, lost: 0 }
    }

    /// The share of the other side that this one destroys with a roll.
    fn blow(&self, other: &Self, rules: &Combat, roll: u32) -> u128 {
        let damage = self.strength.saturating_mul((WHOLE - self.lost) * u128::from(rules.lethality * roll));
        damage.div_ceil(other.toughness * 100 * 100 * 100)
    }

    fn suffer(&mut self, share: u128, percent: u32) {
        if self.size > 0 {
            self.lost = (self.lost + share * u128::from(percent) / 100).min(WHOLE);
        }
    }

    fn is_broken(&self) -> bool {
        self.lost >= self.breaks_at
    }
}

impl Resolver for Combat {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn resolve(&self, clash: &Clash<'_>, luck: Luck<'_>, decision: &mut Decision) {
        let [mut attackers, mut defenders] = clash.forces.each_ref().map(|force| Body::new(self, force));
        let account = decision.account();
        while account.rounds.len() < clash.rounds(self.rounds) as usize
            && !attackers.is_broken()
            && !defenders.is_broken()
        {
            if clash.break_off.is_some_and(|most| attackers.lost * attackers.size >= u128::from(most) * WHOLE) {
                account.broke_off = true;
                break;
            }
            let mut digits = itoa::Buffer::new();
            let number = digits.format(account.rounds.len() + 1);
            let roll = |purpose| 50 + luck.roll(purpose, number, 101);
            let round = Round { attacker: roll("attack"), defender: roll("defend") };
            let taken =
                clash.forces.each_ref().map(|force| if account.rounds.is_empty() { force.first_losses } else { 100 });
            let blow = attackers.blow(&defenders, self, round.attacker);
            attackers.suffer(defenders.blow(&attackers, self, round.defender), taken[0]);
            defenders.suffer(blow, taken[1]);
            account.rounds.push(round);
        }
        // The side that is further toward breaking loses; the defender wins a tie.
        let is_ahead =
            defenders.lost == WHOLE || defenders.lost * attackers.breaks_at > attackers.lost * defenders.breaks_at;
        decision.battle.victor = Victor::attacker_if(!account.broke_off && attackers.lost < WHOLE && is_ahead);
        for (force, body) in clash.forces.iter().zip([attackers, defenders]) {
            decision.lose(force.side, self.losses(clash.world, force, body.lost, luck));
        }
    }
}

impl Combat {
    /// By member: that share of each type, or as much toughness in the force's sequence of losses.
    fn losses(&self, world: &World, force: &Force<'_>, share: u128, luck: Luck<'_>) -> Vec<Troops> {
        let is_spared = share < u128::from(self.annihilation) * PERCENT;
        let own = |member: &Member<'_>| {
            let luck = luck.roll("losses", &world.unit(member.unit).id.folded(), WHOLE as u32);
            share_of(&force.exposed(member), share as u32, luck, is_spared)
        };
        let lost = force.members.iter().map(own);
        if force.sequence.is_empty() {
            return lost.collect();
        }
        let toughness = |troop: &Troop| troop.toughness;
        let owed = lost.map(|lost| lost.total(force.vocabulary, toughness)).fold(0, u64::saturating_add);
        let kept = |(lost, member): (Troops, &Member<'_>)| match is_spared && lost == *member.troops {
            true => {
                let last = force.sequence.iter().rfind(|troop| lost.count(**troop) > 0);
                lost.minus(&last.map(|troop| (*troop, 1)).into_iter().collect())
            }
            false => lost,
        };
        force.take(owed, toughness).into_iter().zip(&force.members).map(kept).collect()
    }
}
