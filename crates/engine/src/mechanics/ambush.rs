//! A force that comes upon an enemy unseen fights with an advantage.

use super::combat::Modifiers;
use super::prelude::*;
use super::scouting::Scouting;

/// Figures are in percent.
pub struct Ambush {
    pub rule: RuleId,
    /// The least strength, against the enemy's, with which an unseen side springs one.
    pub strength: u32,
    /// The part of its first round's losses that the attacker takes.
    pub losses: u32,
    /// What the shock takes off the defender's breaking point.
    pub shock: u32,
}

impl Mechanic for Ambush {
    const KEY: &str = "ambush";
    const RULEBOOK: &[(&str, &str)] = &[
        ("strength", "strength needed: {}% of the enemy's"),
        ("losses", "the ambusher takes {}% of its first round's losses"),
        ("shock", "the enemy's breaking point falls by {} in 100"),
    ];
    const NEEDS: &[Need] = &[Need::Mechanic(Scouting::KEY)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            strength: params.number("strength", 0, 1000),
            losses: params.percent("losses"),
            shock: params.percent("shock"),
        }
    }
}

impl Ambush {
    /// Whether one force, given as its first unit and its strength, is unseen by another, and large enough to make use
    /// of it.
    pub(super) fn is_sprung(&self, world: &World, dice: Dice, ours: (UnitId, u128), theirs: (UnitId, u128)) -> bool {
        let ((ours, our_strength), (theirs, their_strength)) = (ours, theirs);
        our_strength * 100 >= their_strength * u128::from(self.strength)
            && world.rules().get::<Scouting>().is_some_and(|scouting| !scouting.raises_alarm(world, dice, theirs, ours))
    }

    pub(super) fn modifiers(&self) -> Modifiers {
        Modifiers { first_losses: self.losses, shock: self.shock, ..Modifiers::NONE }
    }
}
