//! A resolver with no dice: one blow that wounds one enemy. A game that has no `[attack]` gets a plain one with it.

use super::attack::Attack;
use super::prelude::*;

pub struct Duel {
    terms: Terms,
    pub health: ValueId,
    /// The damage between equals.
    damage: u32,
    /// The blow with which a defender that survives answers, in percent of one that it would strike itself.
    answer: u32,
}

impl Mechanic for Duel {
    const KEY: &str = "duel";
    const TITLE: &str = "Wounds";
    const RULEBOOK: &[(&str, &str)] = &[
        ("", "The attackers wound one defender, by their strength against its own. There are no dice."),
        ("health", "wounds come off the value `{}`"),
        ("damage", "damage between equals: {}"),
        ("answer", "a defender that survives strikes back at {}%"),
    ];
    const NEEDS: &[Need] = &[Need::That(
        |rules| !rules.has(Attack::KEY) || Need::Phase(Phase::Attack).is_met(rules),
        "the phase `attack` in `turn.phases`",
    )];
    const KEY_NEEDS: &[(&str, Need)] = &resolver_needs::<Self>();
    const HOOKS: &[Hook<Self>] = hooks![Resolver];

    fn read(params: &Params<'_>) -> Self {
        let (terms, health) = (Terms::read(params, Self::KEY), params.value("health"));
        let answer = params.maybe_number("answer", 0, 1000).unwrap_or(0);
        Self {
            terms: Terms {
                always_wipes_out: [true; 2],
                spares_attackers: answer == 0,
                made_for: Some(BattleKind::Attack),
                health: Some(health),
                has_one_target: true,
                ..terms
            },
            health,
            damage: params.number("damage", 1, 1000),
            answer,
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        self.terms.provide(rules);
        let settles = &self.terms.settles;
        if !rules.has(Attack::KEY) && (settles.is_empty() || settles.contains(&BattleKind::Attack)) {
            install(Attack::plain(&self.terms.rule), rules);
        }
    }
}

impl Resolver for Duel {
    fn terms(&self) -> &Terms {
        &self.terms
    }

    fn faces(&self, _: &Clash<'_>) -> Option<Vec<(u32, u32)>> {
        Some(vec![(0, 1)])
    }

    fn resolve(&self, clash: &Clash<'_>, _: Luck<'_>, decision: &mut Decision) {
        let [attackers, defenders] = &clash.forces;
        if !self.strike(clash.world, attackers, defenders, 100, &mut decision.battle) {
            self.strike(clash.world, defenders, attackers, self.answer, &mut decision.battle);
        }
    }
}

impl Duel {
    /// Wounds the first of a force that can be hit, by 1 at least, and says whether that destroys it.
    fn strike(&self, world: &World, by: &Force<'_>, at: &Force<'_>, percent: u32, battle: &mut Battle) -> bool {
        let strength = by.strength();
        let Some(Line { member, .. }) = at.targets().next().filter(|_| percent > 0 && strength > 0) else {
            return false;
        };
        let target = &at.members[member];
        let shares = u128::from(percent) * u128::from(target.exposure) * u128::from(at.first_losses);
        let damage = strength.saturating_mul(u128::from(self.damage) * shares) / at.strength().max(100) / 1_000_000;
        let (damage, health) = (damage.clamp(1, 1_000_000) as u32, world.unit(target.unit).value(self.health));
        let left = health.saturating_sub_unsigned(damage).max(0).cast_unsigned();
        let fighter = &mut battle.side_mut(at.side)[member];
        fighter.wound = Some(Wound { damage, left });
        if left == 0 {
            fighter.lost = fighter.troops.clone();
        }
        left == 0
    }
}
