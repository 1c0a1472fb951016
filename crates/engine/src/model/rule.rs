//! A rule: a clause, a flat list of conditions, and one effect.

use super::board::Edge;
use super::clause::RuleId;
use super::points::Points;
use super::reason::Reason;
use super::vocabulary::{Tags, Words};
use super::worded::worded;

worded! {
    /// What the owner of a place or a unit is to the faction that asks.
    pub enum Relation {
        Own = "own",
        Nobody = "nobody",
        Ally = "ally",
        Neutral = "neutral",
        Enemy = "enemy",
    }
}

impl Relation {
    pub fn is_friendly(self) -> bool {
        matches!(self, Self::Own | Self::Ally)
    }
}

/// All that a condition may ask about: who goes where, over what.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub tags: Tags,
    pub terrain: Words,
    pub edge: Edge,
    /// A bit for each of the ruleset's kinds of link that the step is, and above those one for each end that is in a zone.
    pub links: u8,
    pub owner: Relation,
    /// In a battle, the elements and classes of the other side.
    pub foes: Tags,
}

impl Situation {
    /// A unit by itself, for conditions that do not ask about the ground.
    pub fn of(tags: Tags) -> Self {
        Self { tags, terrain: Words::NONE, edge: Edge::default(), links: 0, owner: Relation::Nobody, foes: Tags::NONE }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The unit has any of these tags.
    Tagged(Tags),
    /// The unit has the tag that is paired with one of the place's words.
    TaggedFor(Vec<(Words, Tags)>),
    /// The place has any of these words.
    Terrain(Words),
    Road,
    River,
    /// The step is of the kind of link with this bit.
    Link(u8),
    /// An end of the step is in an enemy's zone. The bit is one of [`Situation::links`].
    Zone(u8),
    Owner(Vec<Relation>),
    /// The other side in a battle has any of these tags.
    Against(Tags),
    Not(Box<Condition>),
}

impl Condition {
    fn holds(&self, situation: &Situation) -> bool {
        match self {
            Self::Tagged(tags) => situation.tags.meets(*tags),
            Self::TaggedFor(pairs) => {
                pairs.iter().any(|(word, tag)| situation.terrain.meets(*word) && situation.tags.meets(*tag))
            }
            Self::Terrain(words) => situation.terrain.meets(*words),
            Self::Road => situation.edge.road,
            Self::River => situation.edge.river,
            Self::Link(bit) | Self::Zone(bit) => situation.links & bit != 0,
            Self::Owner(relations) => relations.contains(&situation.owner),
            Self::Against(tags) => situation.foes.meets(*tags),
            Self::Not(condition) => !condition.holds(situation),
        }
    }

    /// What is inside any `not`s, and whether that is to hold.
    pub fn bare(&self) -> (&Self, bool) {
        let Self::Not(inner) = self else { return (self, true) };
        let (bare, is_wanted) = inner.bare();
        (bare, !is_wanted)
    }

    /// Whether it asks about the unit alone.
    pub fn is_about_unit(&self) -> bool {
        match self {
            Self::Tagged(_) => true,
            Self::Not(condition) => condition.is_about_unit(),
            _ => false,
        }
    }
}

/// Conditions that must all hold.
#[derive(Clone, Debug, Default)]
pub struct When(pub Vec<Condition>);

impl When {
    pub fn holds(&self, situation: &Situation) -> bool {
        self.0.iter().all(|condition| condition.holds(situation))
    }

    /// Whether it holds for a unit with these tags on some ground or other.
    pub fn admits(&self, tags: Tags) -> bool {
        self.0.iter().all(|condition| !condition.is_about_unit() || condition.holds(&Situation::of(tags)))
    }

    /// Whether it holds wherever some other conditions do, because it asks no more than they.
    pub fn follows_from(&self, other: &Self) -> bool {
        self.0.iter().all(|condition| other.0.contains(condition))
    }

    /// Whether it might hold on this terrain.
    pub fn admits_terrain(&self, terrain: Words) -> bool {
        self.0.iter().all(|condition| !matches!(condition, Condition::Terrain(words) if !terrain.meets(*words)))
    }

    pub fn is_about_unit(&self) -> bool {
        self.0.iter().all(Condition::is_about_unit)
    }

    /// Whether any condition, with or without a `not`, passes a test.
    pub fn asks(&self, test: impl Fn(&Condition) -> bool) -> bool {
        self.0.iter().any(|condition| test(condition.bare().0))
    }

    /// Whether it asks about any of these tags.
    pub fn asks_of(&self, tags: Tags) -> bool {
        self.asks(|condition| match condition {
            Condition::Tagged(own) => own.meets(tags),
            Condition::TaggedFor(pairs) => pairs.iter().any(|(_, own)| own.meets(tags)),
            _ => false,
        })
    }
}

/// Those up to `Surcharge` are the layers of a step's cost, in the sequence in which they apply.
#[derive(Clone, Debug)]
pub enum Effect {
    /// Adds the figure of each listed word that the place has.
    Base(Vec<(Words, Points)>),
    /// Adds a figure to the base, whatever the terrain.
    Extra(Points),
    /// Adds to the base the figure of each listed word that the place has.
    Extras(Vec<(Words, Points)>),
    /// Replaces the base and extras; the lowest override wins.
    Override(Points),
    /// An override of this part of the points of the unit's slowest troop.
    Share {
        times: u32,
        over: u32,
    },
    /// Multiplies, rounding up to whole points, to no less than `floor`.
    Scale {
        times: u32,
        over: u32,
        floor: Points,
    },
    Surcharge(Points),
    /// The place cannot be entered.
    Forbid(Reason),
    /// The place can be crossed, but a move cannot end there.
    NoStop(Reason),
    /// Entering needs some points, takes them all, and leaves only the way back open.
    Strands,
    /// Entering ends the unit's movement for the turn.
    Halts,
    /// The unit takes control of the place as it enters.
    Captures,
    /// Replaces the unit's allowance.
    Allowance(Points),
    /// How far the unit sees.
    Sight(u32),
    /// Percentage points on its scouts' chance to see.
    Sees(i32),
    /// Percentage points off the chance that it is seen.
    Hides(i32),
    /// Its strength in an attack, in percent.
    Attack(u32),
    /// Its strength in defence, in percent.
    Defence(u32),
    /// The losses that it takes, in percent.
    Exposure(u32),
    /// Its commander's readiness to be flanked, in percent.
    Daring(u32),
}

/// How far a unit sees if no rule says.
pub const USUAL_SIGHT: u32 = 1;

impl Effect {
    pub fn sight(&self) -> Option<u32> {
        if let Self::Sight(radius) = self { Some(*radius) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub id: RuleId,
    pub when: When,
    pub effect: Effect,
    /// The clauses whose bans do not apply while this rule does.
    pub lifts: Vec<RuleId>,
}
