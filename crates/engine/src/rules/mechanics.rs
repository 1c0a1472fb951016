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
    /// For each of the vocabulary's links, what both places of a step must be. Here `edge` asks
    /// about any border of the place.
    pub links: Vec<When>,
    pub formulas: Vec<Formula>,
    pub order_pool: Option<OrderPool>,
    pub zones: Option<Zones>,
    pub anchorage: Option<Anchorage>,
    pub duel: Option<Duel>,
    pub changes: Option<Changes>,
    pub groups: Option<Groups>,
    pub blockade: Option<Blockade>,
    pub flight: Option<Flight>,
    pub teleport: Option<Teleport>,
    pub stowage: Option<Stowage>,
    pub migration: Option<Migration>,
    pub occupation: Option<Occupation>,
    pub building: Option<Building>,
    pub swaps: Option<Swaps>,
    pub retreat: Option<Retreat>,
    pub neutrals: Option<Neutrals>,
    pub pitched: Option<Pitched>,
    pub siege: Option<Siege>,
    pub holding: Option<Holding>,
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

/// Carriers that keep their passengers from turn to turn.
#[derive(Clone, Debug)]
pub struct Carriage {
    pub rule: RuleId,
    pub landing_rule: RuleId,
    pub carriers: When,
    pub passengers: When,
    /// What boarding costs the passenger.
    pub cost: Points,
    /// A passenger's strength, in percent, when it storms a shore. With none it lands among enemies.
    pub assault: Option<u32>,
    /// How far from the carrier a passenger may board or land: 0 or 1.
    pub range: u32,
    /// The places where the carrier must be to load or unload.
    pub quays: When,
    /// Whether both are left with the lower share of their points. If not, landing takes them all.
    pub shares: bool,
    /// Who may land, unled, on ground that is not the faction's own, and the clause that says so.
    pub beachhead: Option<(When, RuleId)>,
    /// The most troops that a faction lands in one place in a turn, and the clause that says so.
    pub limit: Option<(u32, RuleId)>,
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

/// An attack that wounds one adjacent enemy, and is not answered.
#[derive(Clone, Debug)]
pub struct Duel {
    pub rule: RuleId,
    pub health: ValueId,
    /// The damage between equals.
    pub damage: u32,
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
}

/// What any spell needs.
#[derive(Clone, Debug)]
pub struct Spell {
    pub rule: RuleId,
    pub casters: When,
    pub targets: When,
    /// The caster's value that pays, a point for so many troops.
    pub power: ValueId,
    pub troops_a_point: u64,
    /// In percent.
    pub chance: u32,
}

/// A spell that gives a trait until the unit's next move ends.
#[derive(Clone, Debug)]
pub struct Flight {
    pub spell: Spell,
    pub tag: Tags,
    /// Who flies with no spell.
    pub fliers: When,
}

/// A spell that moves a unit at once, for its price times the distance.
#[derive(Clone, Debug)]
pub struct Teleport {
    pub spell: Spell,
    pub closed: Vec<When>,
}

/// Goods that pass between a unit and the place where it is, which its faction must own.
#[derive(Clone, Debug)]
pub struct Stowage {
    pub rule: RuleId,
    pub goods: Vec<Goods>,
}

#[derive(Clone, Debug)]
pub struct Goods {
    pub carried: ValueId,
    pub stored: ValueId,
    /// How much each troop holds.
    pub holds: Vec<(TroopId, u64)>,
    /// Who cannot transfer them where, and the clause that says so.
    pub barred: Option<(When, RuleId)>,
}

/// Moving a place's value to another of the faction's places.
#[derive(Clone, Debug)]
pub struct Migration {
    pub rule: RuleId,
    pub value: ValueId,
    pub range: u32,
    /// The ground that cannot be crossed.
    pub closed: Vec<When>,
}

/// An unopposed force takes the unowned or enemy place where it ends the turn.
#[derive(Clone, Debug)]
pub struct Occupation {
    pub rule: RuleId,
    pub takes: When,
    pub strength: u64,
}

/// A faction gains the value of its territories each turn, and buys troops at their price.
#[derive(Clone, Debug)]
pub struct Building {
    pub rule: RuleId,
    pub treasury: ValueId,
}

/// Enemies that make for each other's place do not pass: a die picks the one where they meet.
#[derive(Clone, Debug)]
pub struct Swaps {
    pub rule: RuleId,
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

/// A place belongs to the one faction that has units there, and to nobody if there are none.
#[derive(Clone, Debug)]
pub struct Holding {
    pub rule: RuleId,
    pub loss_rule: RuleId,
    pub land: Words,
}
