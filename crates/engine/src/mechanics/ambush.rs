//! A modifier: a force that comes upon an enemy unseen fights with an advantage.

use super::prelude::*;
use super::rout::Rout;
use super::scouting::Scouting;

/// Figures are in percent.
pub struct Ambush {
    pub rule: RuleId,
    /// The least strength, against the enemy's, with which an unseen side springs one.
    pub strength: u32,
    /// The part of its first round's losses that the attacker takes.
    pub losses: u32,
    /// What the shock takes off the defender's breaking point, or where it has none, off its strength.
    pub shock: u32,
}

impl Mechanic for Ambush {
    const KEY: &str = "ambush";
    const RULEBOOK: &[(&str, &str)] = &[
        ("strength", "strength needed: {}% of the enemy's"),
        ("losses", "the ambusher takes {}% of its first round's losses"),
        ("shock", "the enemy's breaking point, or if it has none its strength, falls by {} in 100"),
    ];
    const NEEDS: &[Need] = &[Need::Mechanic(Scouting::KEY)];
    const KEY_NEEDS: &[(&str, Need)] = &[
        ("", BATTLES),
        (
            "losses",
            Need::That(
                |rules| rules.settles_any(&BattleKind::STARTED, |terms| !terms.spares_attackers),
                "a resolver under which attackers take losses",
            ),
        ),
    ];
    const HOOKS: &[Hook<Self>] = hooks![BattleRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            strength: params.number("strength", 0, 1000),
            losses: params.maybe_number("losses", 0, 100).unwrap_or(100),
            shock: params.percent("shock"),
        }
    }
}

impl Ambush {
    /// Whether one force is unseen by the first unit of another, and fit and large enough to make use of it.
    pub(super) fn is_sprung(&self, world: &World, dice: Dice, ours: &[UnitId], theirs: &[UnitId]) -> bool {
        let [our_strength, their_strength] =
            [ours, theirs].map(|units| units.iter().map(|unit| might(world, *unit)).sum::<u128>());
        our_strength * 100 >= their_strength * u128::from(self.strength)
            && !world.rules().get::<Rout>().is_some_and(|rout| rout.has_all(world, ours))
            && world
                .rules()
                .get::<Scouting>()
                .is_some_and(|scouting| !scouting.raises_alarm(world, dice, theirs[0], ours[0]))
    }
}

impl BattleRule for Ambush {
    /// In an encounter it has decided who attacks, and so is known already.
    fn modify(&self, world: &World, engagement: &Engagement, dice: Option<Dice>, forces: &mut [Force<'_>; 2]) {
        let is_sprung = match engagement.kind {
            BattleKind::Ambush => true,
            BattleKind::Encounter => false,
            _ => dice.is_some_and(|dice| self.is_sprung(world, dice, &engagement.attackers, &engagement.defenders)),
        };
        if is_sprung {
            let [attackers, defenders] = forces;
            (attackers.first_losses, defenders.shock) = (self.losses, self.shock);
            attackers.members.iter_mut().for_each(|member| member.note(ModifierKind::Ambush, &self.rule, self.losses));
            defenders
                .members
                .iter_mut()
                .for_each(|member| member.note(ModifierKind::Shock, &self.rule, 100 - self.shock));
        }
    }
}
