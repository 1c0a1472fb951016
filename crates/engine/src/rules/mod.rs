//! A game as data: the words that it declares, its rules, and the mechanics that it picks.

pub mod mechanics;
mod points;
mod rule;
mod tariff;
mod vocabulary;

pub use self::mechanics::Mechanics;
pub use self::points::Points;
pub use self::rule::{Condition, Effect, Relation, Rule, RuleId, Situation, When};
pub use self::tariff::{Ban, Footing, Tariff, Toll};
pub use self::vocabulary::{
    Pace, PaceId, Shore, Tag, TagKind, Tags, Terrain, TerrainGroup, TraitGroup, Troop, TroopId, Value, ValueId,
    Vocabulary, Words,
};
pub(crate) use self::vocabulary::{bitmap, ones};
use crate::Phase;
use crate::board::{Shape, Tiling};

/// A ruleset whose every reference has been checked.
#[derive(Clone, Debug)]
pub struct Ruleset {
    pub id: String,
    pub name: String,
    /// The text that it was read from, of which each campaign keeps its own copy.
    pub source: String,
    pub boards: Vec<BoardKind>,
    /// How many of [`Points`] make one of the game's own points.
    pub scale: u32,
    pub turn: TurnRules,
    pub clauses: Vec<Clause>,
    pub vocabulary: Vocabulary,
    pub rules: Vec<Rule>,
    pub mechanics: Mechanics,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnRules {
    pub mode: Mode,
    /// What runs when the turn ends.
    pub phases: Vec<Phase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Orders run at once, one faction after another.
    InSequence,
    /// Orders run at once, whoever gives them.
    Together,
    /// Orders wait for the end of the turn.
    Sealed,
}

impl Mode {
    pub const WORDS: [(&str, Self); 3] =
        [("in-sequence", Self::InSequence), ("together", Self::Together), ("sealed", Self::Sealed)];

    pub fn is_live(self) -> bool {
        self != Self::Sealed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    FlatHex,
    PointyHex,
    Square,
    Territories,
}

impl BoardKind {
    pub const WORDS: [(&str, Self); 4] = [
        ("flat-hex", Self::FlatHex),
        ("pointy-hex", Self::PointyHex),
        ("square", Self::Square),
        ("territories", Self::Territories),
    ];

    pub fn of(shape: &Shape) -> Self {
        match shape {
            Shape::Territories(_) => Self::Territories,
            Shape::Grid(grid) => match grid.tiling {
                Tiling::OddQ | Tiling::EvenQ => Self::FlatHex,
                Tiling::OddR | Tiling::EvenR => Self::PointyHex,
                Tiling::Square => Self::Square,
            },
        }
    }

    pub const fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

/// A clause of the rulebook, in words.
#[derive(Clone, Debug)]
pub struct Clause {
    pub id: RuleId,
    /// Whether it is Daymarch's own, where the game's text and the original are silent.
    pub house: bool,
    pub says: String,
    /// The part of the clause that is a house rule, if only a part is.
    pub house_part: String,
}

impl Ruleset {
    /// The clause of the rule at this position, or the general one on orders.
    pub fn clause_of(&self, rule: Option<u16>) -> &RuleId {
        static ORDERS: RuleId = RuleId::ORDERS;
        rule.map_or(&ORDERS, |index| &self.rules[usize::from(index)].id)
    }

    /// The [kinds](crate::Order::kind) of order that the game has.
    pub fn orders(&self) -> Vec<&'static str> {
        let (mechanics, movement) = (&self.mechanics, &self.mechanics.movement);
        let kinds: [(&[_], bool); 19] = [
            (&["move", "go", "hold", "standing move", "standing pursue", "stance", "share", "unshare"], true),
            (&["turncard"], movement.turncards),
            (&["pursue"], mechanics.pursuit.is_some()),
            (&["steer", "stop"], movement.stopping > 0),
            (&["force-march"], mechanics.order_pool.is_some()),
            (&["anchor"], mechanics.anchorage.is_some()),
            (&["attack"], mechanics.attack.is_some() || mechanics.duel.is_some()),
            (&["retreat"], mechanics.retreat.is_some()),
            (&["load", "unload"], mechanics.carriage.is_some()),
            (&["airlift"], mechanics.airlift.is_some()),
            (&["airdrop"], mechanics.airlift.as_ref().is_some_and(|rules| !rules.droppable.is_empty())),
            (&["cast flight"], mechanics.flight.is_some()),
            (&["cast teleport"], mechanics.teleport.is_some()),
            (&["split", "merge"], !movement.indivisible),
            (&["group"], mechanics.groups.is_some()),
            (&["set"], self.vocabulary.trait_groups.iter().any(|group| group.chosen)),
            (&["transfer"], mechanics.stowage.is_some()),
            (&["move-people"], mechanics.migration.is_some()),
            (&["build"], mechanics.building.is_some()),
        ];
        kinds.into_iter().filter(|(_, has)| *has).flat_map(|(kinds, _)| kinds).copied().collect()
    }

    /// The farthest that any unit sees.
    pub fn longest_sight(&self) -> u32 {
        let sights = self.rules.iter().filter_map(|rule| match rule.effect {
            Effect::Sight(radius) => Some(radius),
            _ => None,
        });
        sights.max().unwrap_or(0)
    }

    pub fn show(&self, points: Points) -> String {
        points.show(self.scale)
    }
}
