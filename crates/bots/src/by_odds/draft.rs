//! The orders so far, and the world as they are expected to leave it.

use daymarch_engine::model::{Ref, Troop};
use daymarch_engine::play::{GO, Mover, Waypoint, reach_within, route};
use daymarch_engine::{FactionId, Lens, Order, Place, Points, UnitId, World};
use rustc_hash::FxHashSet;

use super::kind::Kind;
use crate::rehearsal::{steps, try_out};

/// The most places that a unit's reach is searched for. A faster unit uses only some of its points.
const MOST_REACHED: usize = 1200;

pub(super) struct Draft {
    pub faction: FactionId,
    world: World,
    orders: Vec<Order>,
    /// Units whose turn is taken up.
    busy: FxHashSet<UnitId>,
}

impl Draft {
    pub fn new(world: &World, faction: FactionId) -> Self {
        let busy = world.units_of(faction).filter(|unit| world.sparse().standing.contains_key(unit)).collect();
        Self { faction, world: world.clone(), orders: Vec::new(), busy }
    }

    pub fn into_orders(self) -> Vec<Order> {
        self.orders
    }

    /// How many orders there are so far.
    pub fn length(&self) -> usize {
        self.orders.len()
    }

    pub fn lens(&self) -> Lens<'_> {
        Lens::of(&self.world, self.faction)
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn at(&self, unit: UnitId) -> Place {
        self.world.unit(unit).at
    }

    pub fn kind(&self, unit: UnitId) -> Kind {
        Kind::of_unit(&self.world, unit)
    }

    /// The sum of one figure over a unit's troops.
    pub fn total(&self, unit: UnitId, figure: impl Fn(&Troop) -> u32) -> u64 {
        self.world.unit(unit).troops.total(&self.world.rules().vocabulary, figure)
    }

    pub fn unit_ref(&self, unit: UnitId) -> Ref {
        Ref::Id(self.world.unit(unit).id.clone())
    }

    pub fn place_ref(&self, place: Place) -> Ref {
        Ref::id(&self.world.board().name(place))
    }

    pub fn is_free(&self, unit: UnitId) -> bool {
        !self.busy.contains(&unit) && !self.world.unit(unit).is_gone()
    }

    /// Keeps a unit from every later task.
    pub fn reserve(&mut self, unit: UnitId) {
        self.busy.insert(unit);
    }

    /// The free units that are not cargo, by id.
    pub fn free_units(&self) -> Vec<UnitId> {
        let ashore = self.world.units_of(self.faction).filter(|unit| self.world.unit(*unit).carrier.is_none());
        self.world.by_id(ashore.filter(|unit| self.is_free(*unit)))
    }

    /// The faction's units that stand at a place, free or not, in no certain sequence.
    pub fn own_at(&self, place: Place) -> impl Iterator<Item = UnitId> {
        self.world.standing(place).filter(|unit| self.world.unit(*unit).faction == self.faction)
    }

    /// Their defence, before any cover.
    pub fn defence_at(&self, place: Place) -> u64 {
        self.own_at(place).map(|unit| self.total(unit, |troop| troop.defence)).fold(0, u64::saturating_add)
    }

    /// The free ones, by id.
    pub fn free_at(&self, place: Place) -> Vec<UnitId> {
        self.world.by_id(self.own_at(place).filter(|unit| self.is_free(*unit)))
    }

    /// Where a unit could be after a march, with what that costs. Its own place is first.
    pub fn reach(&self, unit: UnitId) -> Vec<(Place, Points)> {
        let mut mover = Mover::new(&self.world, unit, None);
        let ends = loop {
            match reach_within(self.lens(), &mover, MOST_REACHED) {
                None if mover.profile.left > Points::ZERO => mover.profile.left.0 /= 2,
                ends => break ends.unwrap_or_default(),
            }
        };
        [(self.at(unit), Points::ZERO)].into_iter().chain(ends.iter().map(|end| (end.place, end.cost))).collect()
    }

    /// Whether an order would stand, with no warning.
    pub fn is_sound(&self, order: &Order) -> bool {
        try_out(&self.world, self.faction, order)
            .is_some_and(|expected| expected.verdicts.iter().all(|verdict| verdict.ruling.warnings.is_empty()))
    }

    /// Gives an order, unless it would be refused. Says whether it has.
    pub fn give(&mut self, order: Order) -> bool {
        let Some(expected) = try_out(&self.world, self.faction, &order) else { return false };
        self.world = expected.world;
        self.orders.push(order);
        true
    }

    pub fn command(&mut self, unit: UnitId, order: Order) -> bool {
        self.give(order.by(self.unit_ref(unit)))
    }

    /// Marches to a place within reach, or to an unexplored neighbour. Says whether the unit is sure to arrive, so that
    /// a further order can count on it: no unseen enemy can be on its way, or hold a zone over it.
    pub fn march(&mut self, unit: UnitId, to: Place) -> bool {
        let (lens, from) = (self.lens(), self.at(unit));
        if from == to {
            return true;
        }
        let way: Vec<_> = match lens.knows(to).then(|| route(lens, &Mover::new(&self.world, unit, None), to)) {
            Some(Ok(way)) => way.iter().map(|Waypoint { place, .. }| *place).collect(),
            Some(Err(_)) => return false,
            None => vec![to],
        };
        let passed = way.iter().rev().skip(1).flat_map(|place| lens.board().neighbours(*place));
        let is_sure = passed.chain(way.iter().copied()).all(|place| lens.sees(place));
        let order = GO.with("steps", steps(lens, from, way.into_iter()));
        self.command(unit, order) && is_sure && self.at(unit) == to
    }

    /// Marches only if the unit is sure to arrive, and says whether it does.
    pub fn march_surely(&mut self, unit: UnitId, to: Place) -> bool {
        self.attempt(|draft| draft.march(unit, to).then_some(())).is_some()
    }

    /// Gives some orders, and takes them back if nothing comes of them. Reservations are not taken back.
    pub fn attempt<T>(&mut self, orders: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (world, length) = (self.world.clone(), self.length());
        let outcome = orders(self);
        if outcome.is_none() {
            self.world = world;
            self.orders.truncate(length);
        }
        outcome
    }
}
