//! The parameters of how units and goods are carried.

use crate::rules::{Points, RuleId, Tags, TroopId, ValueId, When};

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
