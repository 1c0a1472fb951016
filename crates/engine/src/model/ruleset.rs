//! A game as data: the words that it declares, its rules, and the mechanics that it picks.

use std::sync::Arc;

use super::battle::BattleKind;
use super::board::{Shape, Tiling};
use super::clause::RuleId;
use super::hooks::Hooks;
use super::phase::Phase;
use super::points::Points;
use super::rule::{Rule, USUAL_SIGHT, When};
use super::vocabulary::{Tags, ValueId, Vocabulary, Words};
use super::worded::worded;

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
    /// For each of the vocabulary's links, what both places of a step must be. Here `edge` asks about any border of
    /// the place.
    pub links: Vec<When>,
    pub movement: Movement,
    pub features: Features,
    pub hooks: Hooks,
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

/// What a game's mechanics provide that the rest of the engine, and the bots, have to allow for.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// Whether a foreign unit is known only by reports of it, and not by its place's being in sight.
    pub reported_units: bool,
    /// The traits of a foreign unit that show.
    pub shown_traits: Tags,
    /// The traits whose holders the world keeps a list of.
    pub indexed_traits: Tags,
    /// Whether the world notes where each unit began the turn.
    pub origins: bool,
    /// Whether a unit can follow a leader.
    pub leaders: bool,
    pub battles: Trigger,
    /// The kinds of battle that something starts.
    pub started: Vec<BattleKind>,
    /// The values that count as morale and as fatigue in battle, each with its clause.
    pub morale: Option<(ValueId, RuleId)>,
    pub fatigue: Option<(ValueId, RuleId)>,
    /// The value that wounds come off.
    pub health: Option<ValueId>,
    /// The terrain that is a refuge to anyone, and whose battles are naval.
    pub sea: Words,
    /// The clause by which a faction's first attack ends its movement for the turn.
    pub attacks_end_moves: Option<RuleId>,
}

/// What starts most of a game's battles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trigger {
    /// Only an order does.
    #[default]
    Order,
    /// Enemies end their marches within so many steps of each other, and each stays where it is.
    Contact { range: u32 },
    /// Enemies share a place, which the loser must leave. Those at sea fight first.
    SharedPlace { sea: Words },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnRules {
    pub mode: Mode,
    /// What runs when the turn ends. A phase may come more than once.
    pub phases: Vec<Phase>,
}

impl TurnRules {
    /// Whether a unit that has marched may be given another march in the same turn.
    pub fn marches_again(&self) -> bool {
        self.mode.is_live() || self.phases.iter().filter(|phase| **phase == Phase::March).count() > 1
    }
}

worded! {
    pub enum Mode {
        /// Orders run at once, one faction after another.
        InSequence = "in-sequence",
        /// Orders run at once, whoever gives them.
        Together = "together",
        /// Orders wait for the end of the turn.
        Sealed = "sealed",
    }
}

impl Mode {
    pub fn is_live(self) -> bool {
        self != Self::Sealed
    }
}

worded! {
    pub enum BoardKind {
        FlatHex = "flat-hex",
        PointyHex = "pointy-hex",
        Square = "square",
        Territories = "territories",
    }
}

impl BoardKind {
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
    /// A mechanic that the game has, or the first to implement a hook.
    #[inline]
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&T> {
        self.all().first().map(|first| &**first)
    }

    /// All that implement a hook, in the sequence of the registry.
    #[inline]
    pub fn all<T: ?Sized + 'static>(&self) -> &[Arc<T>] {
        self.hooks.all()
    }

    /// The clause of the rule at this position, or the general one on orders.
    pub fn clause_of(&self, rule: Option<u16>) -> &RuleId {
        static ORDERS: RuleId = RuleId::ORDERS;
        rule.map_or(&ORDERS, |index| &self.rules[usize::from(index)].id)
    }

    /// The health of an unhurt unit, to set beside what one has `left`: the default, or with none the most.
    pub fn full_health(&self, left: u32) -> u32 {
        let declared = self.features.health.map(|health| &self.vocabulary.unit_values[health.index()]);
        let full = declared.map_or(0, |health| if health.default > 0 { health.default } else { health.max });
        full.max(0).cast_unsigned().max(left)
    }

    /// No unit sees farther.
    pub fn longest_sight(&self) -> u32 {
        self.rules.iter().filter_map(|rule| rule.effect.sight()).fold(USUAL_SIGHT, u32::max)
    }

    pub fn show(&self, points: Points) -> String {
        points.show(self.scale)
    }
}
