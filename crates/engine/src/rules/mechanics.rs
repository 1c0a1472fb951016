//! The parameters of the mechanics that need an algorithm. A game has those that its file names.

use super::{PaceId, Points, Relation, RuleId, Tags, TroopId, ValueId, When, Words};

#[derive(Clone, Debug, Default)]
pub struct Mechanics {
    pub movement: Movement,
    pub towing: Option<Towing>,
    pub occupancy: Option<Occupancy>,
    pub stacking: Option<Stacking>,
    pub contact: Option<Contact>,
    pub pursuit: Option<Pursuit>,
    pub flanking: Option<Flanking>,
    pub carriage: Option<Carriage>,
    pub airlift: Option<Airlift>,
    pub combat: Option<Combat>,
    pub attack: Option<Attack>,
    pub encounters: Option<Encounters>,
    pub ambush: Option<Ambush>,
    pub rout: Option<Rout>,
    pub conquest: Option<Conquest>,
    pub supply: Option<Supply>,
    pub fatigue: Option<Fatigue>,
    pub scouting: Option<Scouting>,
}

/// Paying for steps. A unit has the points of its slowest troop.
#[derive(Clone, Debug, Default)]
pub struct Movement {
    /// Cited when a step costs more than is left.
    pub rule: RuleId,
    /// A value, in percent, that the allowance is multiplied by.
    pub scaled_by: Option<ValueId>,
    /// Whether orders may be written as turncard lines.
    pub turncards: bool,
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

/// Carriers that keep their passengers from turn to turn.
#[derive(Clone, Debug)]
pub struct Carriage {
    pub rule: RuleId,
    pub landing_rule: RuleId,
    pub carriers: When,
    pub passengers: When,
    /// What boarding costs the passenger.
    pub cost: Points,
    /// A passenger's strength, in percent, when it lands against an enemy.
    pub assault: u32,
}

/// Carriers that set their passenger down at once.
#[derive(Clone, Debug)]
pub struct Airlift {
    pub rule: RuleId,
    pub carriers: When,
    pub passengers: When,
    /// What the passenger must have left.
    pub needs: Points,
    pub landing_rule: RuleId,
    pub lands: When,
    pub drop_rule: RuleId,
    pub droppable: Vec<TroopId>,
}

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

/// Settlements change hands: an enemy's to a victor beside it, an unowned one to whoever holds it.
#[derive(Clone, Debug)]
pub struct Conquest {
    pub rule: RuleId,
    pub settlements: Words,
}

#[derive(Clone, Debug)]
pub struct Supply {
    pub rule: RuleId,
    pub hunger_rule: RuleId,
    pub sources: Words,
    /// The settlements that protect a line, if friendly, and close their place if not.
    pub depots: Words,
    /// The settlements from which an enemy raids the places around.
    pub posts: Words,
    pub closed: Words,
    /// The most steps between two protected points.
    pub range: u32,
    /// The most troops that can live off the land.
    pub forage: u64,
    pub stores: ValueId,
    /// The value that counts turns without stores.
    pub hunger: ValueId,
    pub morale: ValueId,
    pub morale_loss: i32,
    /// The part, in percent, that deserts from the second hungry turn on.
    pub desertion: u32,
}

#[derive(Clone, Debug)]
pub struct Fatigue {
    pub rule: RuleId,
    pub value: ValueId,
    /// The value that counts successive hard marches.
    pub strain: ValueId,
    /// What a turn of rest takes off fatigue.
    pub rest: i32,
    /// A value that a turn of rest raises toward its default, and by how much.
    pub restores: Option<(ValueId, i32)>,
}

/// Foreign units are seen by chance. Figures are percentage points.
#[derive(Clone, Debug)]
pub struct Scouting {
    pub rule: RuleId,
    /// The chance at each distance from 0; its length sets the range.
    pub by_distance: Vec<i32>,
    pub limit: usize,
    /// For each doubling of the observer's size, and of the target's.
    pub per_observer_size: i32,
    pub per_target_size: i32,
    /// For each point by which the observer's ground is cheaper to it than the target's is to that.
    pub per_skill: i32,
    /// A value, and the bonus for each point by which the observer's exceeds the target's.
    pub commander: Option<(ValueId, i32)>,
    pub least: i32,
    pub most: i32,
}

impl Scouting {
    pub fn range(&self) -> u32 {
        self.by_distance.len().saturating_sub(1) as u32
    }
}
