//! The parameters of how units move, and what hinders them.

use crate::rules::{PaceId, Points, Relation, RuleId, Tags, ValueId, When, Words};

/// Paying for steps. A unit has the points of its slowest troop.
#[derive(Clone, Debug, Default)]
pub struct Movement {
    /// Cited when a step costs more than is left.
    pub rule: RuleId,
    /// A value, in percent, that the allowance is multiplied by.
    pub scaled_by: Option<ValueId>,
    /// Whether orders may be written as turncard lines.
    pub turncards: bool,
    pub shortfall: Shortfall,
    /// What ending a move costs, in percent of the allowance. With any, units can be steered.
    pub stopping: u32,
    /// Whether units cannot split or merge.
    pub indivisible: bool,
    /// Who moves in the `sail` phase, where the turn has one.
    pub fleets: Option<When>,
}

/// What happens when a step costs more than the unit has left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shortfall {
    #[default]
    Halt,
    EnterIfAnyLeft,
    EnterIfUnmoved,
}

/// An allowance that is worked out from the slowest troop's figure, in whole points, rounding down.
#[derive(Clone, Debug)]
pub struct Formula {
    pub when: When,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub enum Term {
    TimesValue(ValueId),
    TimesFactionValue(ValueId),
    /// The figure of whichever of these traits the unit has.
    TimesTrait(Vec<(Tags, u64)>),
    Over(u64),
    AtLeast(u64),
}

/// Vehicles that carry a unit's own slower troops.
#[derive(Clone, Debug)]
pub struct Towing {
    pub vehicles: Tags,
    /// The classes to be carried, each whole or not at all, the most pressing first.
    pub loads: Vec<Tags>,
    /// The tag of a unit that has vehicles, and nobody left to walk.
    pub tag: Tags,
}

/// Foreign units that close the place where they stand.
#[derive(Clone, Debug)]
pub struct Occupancy {
    pub rule: RuleId,
    pub closed_by: Vec<Relation>,
    /// Who may cross such a place, though not stay there.
    pub crossed_by: Option<When>,
}

#[derive(Clone, Debug)]
pub struct Stacking {
    pub rule: RuleId,
    pub limit: usize,
    /// Who may cross a full place, though not stay there.
    pub crossed_by: Option<When>,
}

/// A march ends beside an enemy, and short of a place that an enemy also makes for.
#[derive(Clone, Debug)]
pub struct Contact {
    pub rule: RuleId,
}

#[derive(Clone, Debug)]
pub struct Pursuit {
    /// Cited when a target is refused.
    pub rule: RuleId,
    /// Cited when the chase ends early.
    pub chase_rule: RuleId,
    pub pace: PaceId,
    pub range: u32,
    /// The chance, in percent, that a fleeing enemy who saw the pursuer throws it off.
    pub evasion: u32,
}

/// Commanders' reluctance to march between two foreign forces. Chances are in percent.
#[derive(Clone, Debug)]
pub struct Flanking {
    pub rule: RuleId,
    /// The settlements that count as a force.
    pub posts: Words,
    pub post_strength: u64,
    pub chance: u32,
    /// How many times the rivals' strength makes an army huge.
    pub huge: u64,
    pub huge_chance: u32,
}

/// Every move costs its faction an order, and gives the unit its whole allowance anew.
#[derive(Clone, Debug)]
pub struct OrderPool {
    pub rule: RuleId,
    /// The faction's value that is its orders for each turn.
    pub orders: ValueId,
    pub fatigue_rule: RuleId,
    pub forced_rule: RuleId,
    /// The faction's value that a force march is paid from, and how much.
    pub stock: ValueId,
    pub forced_price: i32,
    /// What a move past the unit's stamina costs.
    pub forced_orders: u32,
}

/// Zones of control, which reach across neither a river nor a shoreline.
#[derive(Clone, Debug)]
pub struct Zones {
    pub rule: RuleId,
    /// Cited when a step is barred only because it crosses a river.
    pub river_rule: RuleId,
    pub exerted_by: When,
    pub ignored_by: Option<When>,
    pub water: Words,
}

/// An anchored ship makes the connected water within its allowance count as its faction's own.
#[derive(Clone, Debug)]
pub struct Anchorage {
    pub rule: RuleId,
    pub ships: When,
    pub tag: Tags,
    pub water: Words,
}

/// What changing a chosen trait costs, in percent of the allowance. The share that is left is kept.
#[derive(Clone, Debug)]
pub struct Changes {
    pub rule: RuleId,
    pub cost: u32,
    /// The traits that dig a unit in: they cost more, and take it out of its group.
    pub fixed: Tags,
    pub fixed_cost: u32,
}

/// Units that move when their leader does.
#[derive(Clone, Debug)]
pub struct Groups {
    pub rule: RuleId,
    pub leaders: When,
    pub members: When,
    /// What a member gains by being led.
    pub bonus: Points,
}

/// Walls and garrisons, which stop whoever enters. Strength is the sum of the troops' attack.
#[derive(Clone, Debug)]
pub struct Blockade {
    pub rule: RuleId,
    /// Cited when a garrison of half the mover's strength keeps it from going on.
    pub pin_rule: RuleId,
    pub stops: When,
    pub walls: Words,
    pub garrison: Tags,
    pub strength: u64,
    /// What a unit's attack is divided by, rounding down, to give its strength.
    pub per: u64,
}

/// Enemies that make for each other's place do not pass: a die picks the one where they meet.
#[derive(Clone, Debug)]
pub struct Swaps {
    pub rule: RuleId,
}
