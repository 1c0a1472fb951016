//! The orders that could be given now. Each mechanic proposes a few candidates, and those that a check refuses are
//! dropped.

use super::price::{Payment, Price};
use crate::model::{FactionId, Order, Outcome, Place, Ref, Ruling, UnitId};
use crate::state::Lens;

/// What stands for the place in a [template](Choice::template).
pub const PLACE: &str = "{place}";

/// The farthest from a unit that the targets of a strike or a spell are looked for.
pub(crate) const FARTHEST: u32 = 64;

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
    /// As far as it is the same for every place and amount.
    pub price: Price,
    /// The goods that it gets for that.
    pub gain: Option<Payment>,
    /// In percent, if it can fail by chance. An attack has its odds instead.
    pub chance: Option<u32>,
}

/// How many of some troops or goods an order may name, if it names no others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    pub word: String,
    pub least: i32,
    pub most: i32,
}

impl Choice {
    pub(crate) fn of(example: Order) -> Self {
        let (places, anywhere, limits, price, gain, chance) = Default::default();
        Self { template: example.to_string(), example, places, anywhere, limits, price, gain, chance }
    }
}

/// The choices of one unit, or of a faction. The orders that it is given need not name the unit.
pub(crate) struct Menu<'w> {
    pub lens: Lens<'w>,
    pub faction: FactionId,
    pub unit: Option<UnitId>,
    /// Whether the world has had the income that comes before the turn's builds.
    pub has_income: bool,
    /// What a check would say of an order, and what the order would cost.
    pub check: &'w dyn Fn(Order) -> Option<(Ruling, Price)>,
    pub choices: Vec<Choice>,
}

impl Menu<'_> {
    /// What the mechanics propose, as far as it passes the check.
    pub fn filled(mut self) -> Vec<Choice> {
        self.lens.rules().mechanics().for_each(|mechanic| mechanic.fill(&mut self));
        self.choices
    }

    pub fn name(&self, place: Place) -> Ref {
        Ref::id(&self.lens.board().name(place))
    }

    pub fn id(&self, unit: UnitId) -> Ref {
        Ref::Id(self.lens.id(unit).clone())
    }

    pub fn within(&self, unit: UnitId, radius: u32) -> impl Iterator<Item = Place> + use<> {
        self.lens.board().disc(self.lens.world().unit(unit).at, radius).into_iter().map(|(place, _)| place)
    }

    /// The faction's units in a unit's place, itself among them.
    pub fn companions(&self, unit: UnitId) -> Vec<UnitId> {
        let world = self.lens.world();
        world.by_id(world.standing(world.unit(unit).at).filter(|other| world.unit(*other).faction == self.faction))
    }

    fn addressed(&self, order: Order) -> Order {
        Order { unit: self.unit.map(|unit| self.id(unit)), ..order }
    }

    /// What a check would say of the order, unless it would refuse it.
    pub fn ruling(&self, order: Order) -> Option<Ruling> {
        self.allowed(order).map(|(ruling, _)| ruling)
    }

    fn allowed(&self, order: Order) -> Option<(Ruling, Price)> {
        (self.check)(self.addressed(order)).filter(|(ruling, _)| ruling.outcome != Outcome::Refused)
    }

    pub fn offer(&mut self, order: Order) -> Option<&mut Choice> {
        let (_, price) = self.allowed(order.clone())?;
        self.choices.push(Choice { price, ..Choice::of(self.addressed(order)) });
        self.choices.last_mut()
    }

    /// Offers an order for places that are known to suit it, if it can be given at all.
    pub fn offer_at(&mut self, places: Vec<Place>, order: impl Fn(Ref) -> Order) -> Option<&mut Choice> {
        let template = self.addressed(order(Ref::id(PLACE))).to_string();
        let choice = self.offer(order(self.name(*places.first()?)))?;
        (choice.template, choice.places) = (template, places);
        if !choice.price.exhausts {
            choice.price.movement = 0;
        }
        Some(choice)
    }

    /// Offers an order for those of some places where it is not expected to fall short.
    pub fn try_at(
        &mut self,
        places: impl IntoIterator<Item = Place>,
        order: impl Fn(Ref) -> Order,
    ) -> Option<&mut Choice> {
        let suits = |place: &Place| self.ruling(order(self.name(*place))).is_some_and(|ruling| ruling.reason.is_none());
        self.offer_at(places.into_iter().filter(suits).collect(), order)
    }

    /// The largest amount for which an order is allowed, where every smaller one is too.
    pub fn most(&self, order: impl Fn(i32) -> Order) -> i32 {
        let bits = (0..i32::BITS - 1).rev();
        bits.fold(0, |most, bit| if self.ruling(order(most | 1 << bit)).is_some() { most | 1 << bit } else { most })
    }
}
