//! Events: the facts that the log holds, each with the rule and the cause behind it.

use std::sync::Arc;

use super::battle::Battle;
use super::board::Edge;
use super::clause::RuleId;
use super::colour::Colour;
use super::engagement::WaitingBattle;
use super::faction::{Faction, Stance};
use super::id::{FactionId, Id, Place, UnitId};
use super::notes::Notes;
use super::points::Points;
use super::reason::Reason;
use super::ruleset::Ruleset;
use super::troops::Troops;
use super::unit::Unit;
use super::vocabulary::{PaceId, Tags, ValueId, Words};
use super::worded::worded;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub fact: Fact,
    pub rule: RuleId,
    pub cause: Reason,
}

/// How a unit got from one place to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    March,
    Retreat,
    Landing,
    Airlift {
        by: UnitId,
    },
    Airdrop {
        by: UnitId,
    },
    Teleport {
        by: UnitId,
    },
    /// Into a place that its attack has cleared.
    Advance,
    /// An aircraft flies to its battle, or to a base.
    Flight,
}

worded! {
    /// Something that is counted for a unit until the turn ends.
    pub enum Tally {
        Moves = "moves",
        /// The orders of its faction's that it has used.
        Orders = "orders",
        ForceMarch = "force-march",
        /// Odd while it is being steered.
        Steering = "steering",
        Spells = "spells",
        /// Whether it has had its move in the `sail` phase.
        Sailed = "sailed",
        /// The troops that it has landed with.
        Landed = "landed",
        /// Whether it has had this turn's part of its standing order.
        Standing = "standing",
        /// Whether this turn has counted toward the siege that it is under.
        Besieged = "besieged",
        /// Whether it is to fight those who besiege its place.
        Sally = "sally",
    }
}

/// A change to one word of a faction's bitmaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    pub word: u32,
    /// Replaces the places that are in sight.
    pub visible: u64,
    /// Places that were looked at, besides those that come into sight.
    pub glimpsed: u64,
}

/// One line of a unit's scouts' report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub observer: UnitId,
    pub target: UnitId,
    /// Whether the target saw the observer too.
    pub seen_back: bool,
}

/// An order that lasts over turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Move { to: Place, pace: Option<PaceId> },
    Pursue { target: UnitId },
}

/// The ruleset that takes over. Two are the same if their texts are.
#[derive(Clone, Debug)]
pub struct Revision(pub Arc<Ruleset>);

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        self.0.source == other.0.source
    }
}

impl Eq for Revision {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// `path` leaves out `from`; `cost` is added to what the unit has spent.
    Moved {
        unit: UnitId,
        from: Place,
        path: Vec<Place>,
        cost: Points,
        means: Means,
    },
    Spent {
        unit: UnitId,
        spent: Points,
    },
    Paced {
        unit: UnitId,
        pace: PaceId,
    },
    Boarded {
        unit: UnitId,
        carrier: UnitId,
    },
    Captured {
        place: Place,
        faction: FactionId,
    },
    /// A unit that loses all its troops is gone.
    Lost {
        unit: UnitId,
        troops: Troops,
    },
    /// The new unit takes the next slot, and its parent's place and values.
    Split {
        unit: UnitId,
        id: Id,
        troops: Troops,
        traits: Tags,
    },
    Merged {
        unit: UnitId,
        into: UnitId,
    },
    ValueSet {
        unit: UnitId,
        value: ValueId,
        to: i32,
    },
    TraitsSet {
        unit: UnitId,
        traits: Tags,
    },
    Declared {
        faction: FactionId,
        toward: FactionId,
        stance: Stance,
    },
    /// The unit stopped short of `at`, which an enemy made for too.
    Met {
        unit: UnitId,
        at: Place,
    },
    /// `order` is the ordinal of the order that awaits the outcome.
    AssaultBegan {
        unit: UnitId,
        at: Place,
        order: u32,
    },
    AssaultEnded {
        unit: UnitId,
    },
    /// The losses follow as events of their own.
    Fought(Box<Battle>),
    /// The battle waits, and its units are locked.
    PutOff(Arc<WaitingBattle>),
    /// The battle that has waited at a place waits no more, and its units are as they were when they met.
    Resumed {
        at: Place,
    },
    /// Ends what `Resumed` began. The battle belongs to an earlier turn, so this one forgets the units' part in it.
    Settled {
        units: Vec<UnitId>,
    },
    Looked {
        faction: FactionId,
        patches: Vec<Patch>,
    },
    /// Replaces the faction's sightings.
    Scouted {
        faction: FactionId,
        sightings: Arc<[Sighting]>,
    },
    Tallied {
        unit: UnitId,
        tally: Tally,
        more: u32,
    },
    Grouped {
        unit: UnitId,
        leader: Option<UnitId>,
    },
    /// The unit may leave its place only for `exit`, for as long as what holds it there lasts.
    Cornered {
        unit: UnitId,
        exit: Place,
    },
    Reinforced {
        unit: UnitId,
        troops: Troops,
    },
    /// The new unit takes the next slot, and the default traits and values.
    Raised {
        id: Id,
        faction: FactionId,
        at: Place,
        troops: Troops,
    },
    Abandoned {
        place: Place,
    },
    FactionValueSet {
        faction: FactionId,
        value: ValueId,
        to: i32,
    },
    /// One faction gives another some of a value. What the other has no room for is lost.
    Paid {
        faction: FactionId,
        to: FactionId,
        value: ValueId,
        amount: i32,
    },
    PlaceValueSet {
        place: Place,
        value: ValueId,
        to: i32,
    },
    /// Gives a unit a standing order, or ends the one that it has.
    StandingSet {
        unit: UnitId,
        order: Option<Standing>,
    },
    /// A faction offers its sight to another, or takes the offer back.
    Shared {
        faction: FactionId,
        with: FactionId,
        shares: bool,
    },
    /// Replaces the units that a faction knows of through its allies, in a game with scouts. Sorted.
    Briefed {
        faction: FactionId,
        units: Arc<[UnitId]>,
    },
    /// The unit takes the next slot. If it was a reinforcement, it is due no longer.
    UnitAdded(Box<Unit>),
    /// The unit is there, with its cargo, and has passed through nothing.
    Placed {
        unit: UnitId,
        at: Place,
        carrier: Option<UnitId>,
    },
    Named {
        unit: UnitId,
        name: Option<Arc<str>>,
    },
    UnitAnnotated {
        unit: UnitId,
        notes: Notes,
    },
    PlaceAnnotated {
        place: Place,
        notes: Notes,
    },
    /// Where a territory is drawn.
    Positioned {
        place: Place,
        position: [i32; 2],
    },
    Coloured {
        faction: FactionId,
        colour: Option<Colour>,
    },
    /// `id` is the unit's new one, if it needs one.
    Reassigned {
        unit: UnitId,
        faction: FactionId,
        id: Option<Id>,
    },
    /// The unit gives up an id that another faction is about to make.
    Renamed {
        unit: UnitId,
        id: Id,
    },
    /// The places have one owner, or none. The derived words, there and around, follow.
    TerrainSet {
        places: Vec<Place>,
        terrain: Words,
    },
    BorderSet {
        between: [Place; 2],
        edge: Edge,
    },
    /// Two territories come to adjoin, or cease to. The derived words around them follow.
    Adjoined {
        between: [Place; 2],
        adjoin: bool,
    },
    /// What a territory pays its owner.
    Valued {
        place: Place,
        value: u32,
    },
    /// The faction comes last, with no stances, and knows nothing yet.
    FactionAdded(Box<Faction>),
    FactionNamed {
        faction: FactionId,
        name: String,
    },
    /// The faction has no unit or place by now. Its reinforcements, and the stances and offers by and toward it, go.
    FactionRemoved {
        faction: FactionId,
    },
    /// With no turn, the protection ends.
    Protected {
        faction: FactionId,
        through: Option<u32>,
    },
    /// Land is closed to every unit, to be kept for newcomers, or is opened.
    HeldBack {
        places: Vec<Place>,
        is_held: bool,
    },
    FactionTraitsSet {
        faction: FactionId,
        traits: Tags,
    },
    /// Later facts count troops, values and words as the new ruleset does.
    Revised(Revision),
    /// The unit moves no more in this turn, though it may have points left for other things.
    Halted {
        unit: UnitId,
        reason: Reason,
        rule: RuleId,
    },
    /// The unit has made its attack of the turn. The battle follows as an event of its own.
    Attacked {
        unit: UnitId,
        at: Place,
    },
    /// The types of troop that its side is to lose first, by their words.
    LossesChosen {
        unit: UnitId,
        troops: Vec<String>,
    },
    /// Replaces those of the faction's sightings in which a unit has either part. Sorted.
    Rescouted {
        unit: UnitId,
        faction: FactionId,
        sightings: Vec<Sighting>,
    },
    /// Changes nothing: the event's cause is the news.
    Noted {
        unit: UnitId,
    },
    TurnEnded,
}

impl Fact {
    /// The unit that the fact is about, if it is about one.
    pub fn subject(&self) -> Option<UnitId> {
        match self {
            Self::Moved { unit, .. }
            | Self::Spent { unit, .. }
            | Self::Paced { unit, .. }
            | Self::Boarded { unit, .. }
            | Self::Lost { unit, .. }
            | Self::Split { unit, .. }
            | Self::Merged { unit, .. }
            | Self::ValueSet { unit, .. }
            | Self::TraitsSet { unit, .. }
            | Self::Met { unit, .. }
            | Self::AssaultBegan { unit, .. }
            | Self::AssaultEnded { unit }
            | Self::Tallied { unit, .. }
            | Self::Grouped { unit, .. }
            | Self::Cornered { unit, .. }
            | Self::Reinforced { unit, .. }
            | Self::StandingSet { unit, .. }
            | Self::Placed { unit, .. }
            | Self::Named { unit, .. }
            | Self::UnitAnnotated { unit, .. }
            | Self::Reassigned { unit, .. }
            | Self::Renamed { unit, .. }
            | Self::Halted { unit, .. }
            | Self::Attacked { unit, .. }
            | Self::LossesChosen { unit, .. }
            | Self::Rescouted { unit, .. }
            | Self::Noted { unit } => Some(*unit),
            Self::Captured { .. }
            | Self::Declared { .. }
            | Self::Fought(_)
            | Self::PutOff(_)
            | Self::Resumed { .. }
            | Self::Settled { .. }
            | Self::Looked { .. }
            | Self::Scouted { .. }
            | Self::PlaceAnnotated { .. }
            | Self::Positioned { .. }
            | Self::Coloured { .. }
            | Self::Raised { .. }
            | Self::Abandoned { .. }
            | Self::FactionValueSet { .. }
            | Self::PlaceValueSet { .. }
            | Self::Shared { .. }
            | Self::Briefed { .. }
            | Self::UnitAdded(_)
            | Self::TerrainSet { .. }
            | Self::BorderSet { .. }
            | Self::Adjoined { .. }
            | Self::Valued { .. }
            | Self::Paid { .. }
            | Self::FactionAdded(_)
            | Self::FactionNamed { .. }
            | Self::FactionRemoved { .. }
            | Self::Protected { .. }
            | Self::HeldBack { .. }
            | Self::FactionTraitsSet { .. }
            | Self::Revised(_)
            | Self::TurnEnded => None,
        }
    }
}
