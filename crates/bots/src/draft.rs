//! The orders so far, and the world as they are expected to leave it.

use daymarch_engine::model::{Ref, Troop, Troops};
use daymarch_engine::{Fact, FactionId, Lens, Order, Place, UnitId, World};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::kind::{Kind, Role};
use crate::rehearsal::try_out;

pub struct Draft {
    pub faction: FactionId,
    /// Of a pool of orders, those that are kept back for what is to be ordered later.
    pub kept: u32,
    world: World,
    orders: Vec<Order>,
    /// Units whose turn is taken up.
    busy: FxHashSet<UnitId>,
    /// What has joined each unit in a sealed turn. It cannot be split off again, since splits come before merges.
    pub absorbed: FxHashMap<UnitId, Troops>,
}

impl Draft {
    /// It leaves alone the units that have standing orders or are locked, and the leaders that would drag a group along.
    pub fn new(world: &World, faction: FactionId) -> Self {
        let is_busy = |unit: &UnitId| {
            world.sparse().standing.contains_key(unit)
                || world.is_locked(*unit)
                || world.members(*unit).next().is_some()
        };
        let busy = world.units_of(faction).filter(is_busy).collect();
        Self { faction, kept: 0, world: world.clone(), orders: Vec::new(), busy, absorbed: FxHashMap::default() }
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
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

    pub fn attack(&self, unit: UnitId) -> u64 {
        self.total(unit, |troop| troop.attack)
    }

    pub fn defence(&self, unit: UnitId) -> u64 {
        self.total(unit, |troop| troop.defence)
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

    /// The units that are not cargo, by id.
    pub fn units(&self) -> Vec<UnitId> {
        self.world.by_id(self.world.units_of(self.faction).filter(|unit| self.world.unit(*unit).carrier.is_none()))
    }

    /// The free ones.
    pub fn free_units(&self) -> Vec<UnitId> {
        self.units().into_iter().filter(|unit| self.is_free(*unit)).collect()
    }

    /// Those of the free ones that have a role.
    pub fn free(&self, role: Role) -> Vec<UnitId> {
        self.free_units().into_iter().filter(|unit| self.kind(*unit).role == role).collect()
    }

    /// The faction's units that stand at a place, free or not, in no certain sequence.
    pub fn own_at(&self, place: Place) -> impl Iterator<Item = UnitId> {
        self.world.standing(place).filter(|unit| self.world.unit(*unit).faction == self.faction)
    }

    /// Their defence, before any cover.
    pub fn defence_at(&self, place: Place) -> u64 {
        self.own_at(place).map(|unit| self.defence(unit)).fold(0, u64::saturating_add)
    }

    /// The free ones, by id.
    pub fn free_at(&self, place: Place) -> Vec<UnitId> {
        self.world.by_id(self.own_at(place).filter(|unit| self.is_free(*unit)))
    }

    /// Whether an order would stand, with no warning.
    pub fn is_sound(&self, order: &Order) -> bool {
        try_out(&self.world, self.faction, order)
            .is_some_and(|expected| expected.verdicts.iter().all(|verdict| verdict.ruling.warnings.is_empty()))
    }

    /// The world after an order of a unit's, unless that would be refused. It is not given.
    pub fn after(&self, unit: UnitId, order: Order) -> Option<World> {
        Some(try_out(&self.world, self.faction, &order.by(self.unit_ref(unit)))?.world)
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

    /// Plans on as if the enemies at a place were gone. A rehearsal fights no battles.
    pub fn assume_cleared(&mut self, place: Place) {
        for unit in Vec::from_iter(self.lens().enemies_at(self.faction, place)) {
            self.world.apply(&Fact::Lost { unit, troops: self.world.unit(unit).troops.clone() });
        }
    }

    /// Gives some orders, and takes them back if nothing comes of them. Reservations are not taken back.
    pub fn attempt<T>(&mut self, orders: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (world, length, kept) = (self.world.clone(), self.orders.len(), self.kept);
        let outcome = orders(self);
        if outcome.is_none() {
            (self.world, self.kept) = (world, kept);
            self.orders.truncate(length);
        }
        outcome
    }

    /// What would come of some orders, which are then taken back.
    pub fn suppose<T>(&mut self, orders: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut outcome = None;
        self.attempt(|draft| {
            outcome = orders(draft);
            None::<()>
        });
        outcome
    }
}
