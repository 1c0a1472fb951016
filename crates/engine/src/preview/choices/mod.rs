//! The orders that could be given now. Each is found among a few candidates by rehearsing it.

mod faction;
mod unit;

pub use self::faction::for_faction;
pub use self::unit::for_unit;
use super::{after_marches, expect};
use crate::movement::standing;
use crate::order::{Origin, Ref};
use crate::verdict::Ruling;
use crate::{Command, FactionId, Lens, Order, Outcome, Place, UnitId, World};

/// What stands for the place in a [template](Choice::template).
pub const PLACE: &str = "{place}";

/// An order that could be given, and how it may be varied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// It is aimed at the first of the places.
    pub example: Order,
    /// Its text, with [`PLACE`] where any of the places can go.
    pub template: String,
    pub places: Vec<Place>,
    /// Whether other places than these, even unexplored ones, may be tried.
    pub anywhere: bool,
    pub limits: Vec<Limit>,
}

/// How many of some troops or goods an order may name, if it names no others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    pub word: String,
    pub least: i32,
    pub most: i32,
}

impl Choice {
    fn of(example: Order) -> Self {
        Self { template: example.to_string(), example, places: Vec::new(), anywhere: false, limits: Vec::new() }
    }
}

struct Menu<'w> {
    world: &'w World,
    faction: FactionId,
    /// The standing orders that a sealed order has to reckon with, if it comes after the marches.
    standing: Vec<Command>,
    choices: Vec<Choice>,
}

impl<'w> Menu<'w> {
    fn new(world: &'w World, faction: FactionId, unit: Option<UnitId>) -> Self {
        let standing = match &world.rules().mechanics.stacking {
            _ if world.rules().turn.mode.is_live() => Vec::new(),
            // Any of them may fill a place.
            Some(_) => standing::commands(world, world.units_of(faction)),
            None => standing::commands(world, unit.into_iter()),
        };
        Self { world, faction, standing, choices: Vec::new() }
    }

    fn lens(&self) -> Lens<'w> {
        Lens::of(self.world, self.faction)
    }

    fn name(&self, place: Place) -> Ref {
        Ref::id(&self.world.board().name(place))
    }

    /// What a check would say of the order, unless it would refuse it.
    fn ruling(&self, order: Order) -> Option<Ruling> {
        let faction = Some(self.world.faction(self.faction).id.clone());
        let is_late = after_marches(self.world.rules()).any(|phase| phase == order.phase());
        let standing = if is_late { &self.standing[..] } else { &[] };
        let command = Command { faction, order, origin: Origin::default() };
        let verdict = expect(self.world, self.faction, &[command], standing).verdicts.into_iter().next()?;
        Some(verdict.ruling).filter(|ruling| ruling.outcome != Outcome::Refused)
    }

    fn allows(&self, order: Order) -> bool {
        self.ruling(order).is_some()
    }

    fn add(&mut self, choice: Choice) -> Option<&mut Choice> {
        self.allows(choice.example.clone()).then(|| self.choices.push(choice))?;
        self.choices.last_mut()
    }

    fn offer(&mut self, order: Order) -> Option<&mut Choice> {
        self.add(Choice::of(order))
    }

    /// Offers an order for places that are known to suit it, if it can be given at all.
    fn offer_at(&mut self, places: Vec<Place>, order: impl Fn(Ref) -> Order) -> Option<&mut Choice> {
        let (example, template) = (order(self.name(*places.first()?)), order(Ref::id(PLACE)).to_string());
        self.add(Choice { template, places, ..Choice::of(example) })
    }

    /// Offers an order for those of some places where it is not expected to fall short.
    fn try_at(&mut self, places: impl IntoIterator<Item = Place>, order: impl Fn(Ref) -> Order) -> Option<&mut Choice> {
        let suits = |place: &Place| self.ruling(order(self.name(*place))).is_some_and(|ruling| ruling.cause.is_none());
        self.offer_at(places.into_iter().filter(suits).collect(), order)
    }

    /// The largest amount for which an order is allowed, where every smaller one is too.
    fn most(&self, order: impl Fn(i32) -> Order) -> i32 {
        let bits = (0..i32::BITS - 1).rev();
        bits.fold(0, |most, bit| if self.allows(order(most | 1 << bit)) { most | 1 << bit } else { most })
    }
}
