//! The parameters of battles and what follows them.

use crate::rules::{RuleId, Tags, TroopId, ValueId, When, Words};

/// Battles as rounds of mutual losses. Figures are in percent.
#[derive(Clone, Debug)]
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

/// Battles by order. Beaten defenders retreat, or are destroyed.
#[derive(Clone, Debug)]
pub struct Attack {
    pub rule: RuleId,
    /// Who attacks as far as it could move, and stays where it is.
    pub strikers: Option<When>,
    pub strike_rule: RuleId,
}

/// Battles between all enemies that end their marches in touch.
#[derive(Clone, Debug)]
pub struct Encounters {
    pub rule: RuleId,
    /// How far apart enemies still fight: 0 or 1.
    pub range: u32,
    /// Who starts a battle, if not everyone.
    pub started_by: Option<When>,
}

/// Figures are in percent.
#[derive(Clone, Debug)]
pub struct Ambush {
    pub rule: RuleId,
    /// The least strength, against the enemy's, with which an unseen side springs one.
    pub strength: u32,
    /// The part of its first round's losses that the attacker takes.
    pub losses: u32,
    /// What the shock takes off the defender's breaking point.
    pub shock: u32,
}

#[derive(Clone, Debug)]
pub struct Rout {
    pub rule: RuleId,
    /// The trait of a routing unit, which marches before all others.
    pub tag: Tags,
    /// The value that counts its remaining turns.
    pub turns: ValueId,
    /// The losses, in percent, that add a turn.
    pub heavy: u32,
    /// The morale below which a turn is added.
    pub low_morale: i32,
    pub morale_loss: i32,
    /// The part, in percent, that deserts each turn.
    pub desertion: u32,
    /// The chance, in percent, that it starts a battle.
    pub attacks: u32,
}

/// An attack that wounds one adjacent enemy, and is not answered.
#[derive(Clone, Debug)]
pub struct Duel {
    pub rule: RuleId,
    pub health: ValueId,
    /// The damage between equals.
    pub damage: u32,
}

/// Forces that are met by an enemy may retreat before the battle, by order or when asked.
#[derive(Clone, Debug)]
pub struct Retreat {
    pub rule: RuleId,
    /// Cited for where a retreat may go.
    pub refuge_rule: RuleId,
    pub harry_rule: RuleId,
    pub cavalry: Tags,
    /// The chance of a loss, in percent, for each of the cavalry that the enemy has more.
    pub harry: u32,
}

/// Each unowned territory starts with as many neutral troops as its value.
#[derive(Clone, Debug)]
pub struct Neutrals {
    pub rule: RuleId,
    /// Cited when two enemies meet where there are neutrals.
    pub meeting_rule: RuleId,
    pub value: ValueId,
    /// What they are when they join a side.
    pub troop: TroopId,
}

/// Battles between enemies in one place, settled by one die or on the table.
#[derive(Clone, Debug)]
pub struct Pitched {
    pub rule: RuleId,
    pub table_rule: RuleId,
    /// The most troops, both sides together, for which the game master is not asked.
    pub table_above: u64,
    /// The part of its troops, in percent and rounding up, that the loser of a die loses.
    pub losses: u32,
    pub landing_rule: RuleId,
    /// A defender's strength against a landing, in percent.
    pub against_landing: u32,
    /// Where battles are naval, and nobody owns anything.
    pub sea: Words,
}

#[derive(Clone, Debug)]
pub struct Siege {
    pub rule: RuleId,
    pub fortress: Words,
    /// The place's value that counts the turns.
    pub value: ValueId,
    pub turns: i32,
}
