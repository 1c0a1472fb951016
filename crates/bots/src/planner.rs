//! The plan as it is being written. Each order is rehearsed, and dropped if it would be refused.

use std::collections::BTreeSet;

use daymarch_engine::mechanics::attack::ATTACK;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::model::{PaceId, Ref, Trigger};
use daymarch_engine::play::{GO, Profile};
use daymarch_engine::{FactionId, Lens, Order, Place, Ruleset, UnitId, World};

use super::force::Force;
use super::overview::Overview;
use super::pathfinder::{Pathfinder, Stop};
use super::rehearsal::{in_phase, steps, try_out};

pub(super) struct Planner<'c> {
    pub overview: &'c Overview,
    pub faction: FactionId,
    /// The world as the orders so far are expected to leave it, if they [build on each other](orders_interlock).
    world: World,
    start: &'c World,
    orders: Vec<Order>,
    /// Attacks that wait until all have moved, since a retreat could block a later march.
    attacks: Vec<Order>,
    /// Units whose turn is taken up.
    busy: BTreeSet<UnitId>,
    /// Foes that are to be attacked. A second attack might find them gone.
    engaged: BTreeSet<Place>,
    /// Settlements that some unit is already making for.
    pub claimed: BTreeSet<Place>,
}

/// Whether an order may depend on an earlier one. In a sealed game of marches alone, each stands by itself.
pub(super) fn orders_interlock(rules: &Ruleset) -> bool {
    rules.turn.mode.is_live() || rules.features.battles == Trigger::Order || rules.get::<Carriage>().is_some()
}

impl<'c> Planner<'c> {
    pub fn new(world: &'c World, faction: FactionId, overview: &'c Overview) -> Self {
        let (orders, attacks, busy, engaged, claimed) = Default::default();
        Self { overview, faction, world: world.clone(), start: world, orders, attacks, busy, engaged, claimed }
    }

    pub fn into_orders(self) -> Vec<Order> {
        let orders = [self.orders, self.attacks].concat();
        if orders_interlock(self.start.rules()) { in_phase(self.start, self.faction, orders) } else { orders }
    }

    pub fn lens(&self) -> Lens<'_> {
        Lens::of(&self.world, self.faction)
    }

    pub fn pathfinder(&self, unit: UnitId) -> Pathfinder<'_> {
        Pathfinder::new(self.lens(), self.overview, unit)
    }

    pub fn at(&self, unit: UnitId) -> Place {
        self.world.unit(unit).at
    }

    pub fn goal(&self, unit: UnitId) -> Place {
        self.overview.goal(self.lens(), unit)
    }

    /// Places with no way between them are as far apart as the board has places, so that distances can be added.
    pub fn distance(&self, a: Place, b: Place) -> u32 {
        let board = self.world.board();
        board.distance(a, b).min(board.slots() as u32)
    }

    pub fn unit_ref(&self, unit: UnitId) -> Ref {
        Ref::Id(self.world.unit(unit).id.clone())
    }

    pub fn place_ref(&self, place: Place) -> Ref {
        Ref::id(&self.world.board().name(place))
    }

    pub fn is_free(&self, unit: UnitId) -> bool {
        let has_orders = self.busy.contains(&unit) || self.world.sparse().standing.contains_key(&unit);
        !has_orders && self.world.unit(unit).carrier.is_none()
    }

    /// Keeps a unit from every later task.
    pub fn reserve(&mut self, unit: UnitId) {
        self.busy.insert(unit);
    }

    /// Gives an order, and says whether it stands.
    pub fn give(&mut self, unit: UnitId, order: Order) -> bool {
        let order = self.rehearse(unit, order);
        let stands = order.is_some();
        self.orders.extend(order);
        stands
    }

    /// Gives an order to build, and says whether it stands.
    pub fn build(&mut self, order: Order) -> bool {
        let order = self.try_out(order);
        let stands = order.is_some();
        self.orders.extend(order);
        stands
    }

    fn rehearse(&mut self, unit: UnitId, order: Order) -> Option<Order> {
        let order = self.try_out(order.by(self.unit_ref(unit)))?;
        self.reserve(unit);
        Some(order)
    }

    fn try_out(&mut self, order: Order) -> Option<Order> {
        let expected = try_out(&self.world, self.faction, &order)?;
        if orders_interlock(self.world.rules()) {
            self.world = expected.world;
        }
        Some(order)
    }

    /// Follows a way as far as this turn allows. Says whether the unit is sure to get to its end,
    /// so that a further order can count on it.
    pub fn march(&mut self, unit: UnitId, way: &[Stop], pace: Option<PaceId>) -> bool {
        let left = Profile::at_pace(&self.world, unit, pace).left;
        let today = &way[..way.partition_point(|stop| stop.cost <= left)];
        self.follow(unit, today, pace) && today.len() == way.len()
    }

    /// Orders all of a way, and says whether the unit is sure to get to its end.
    pub fn follow(&mut self, unit: UnitId, way: &[Stop], pace: Option<PaceId>) -> bool {
        if way.is_empty() {
            return true;
        }
        let lens = self.lens();
        let sure = way.iter().all(|stop| lens.sees(stop.place));
        let steps = steps(lens, self.at(unit), way.iter().map(|stop| stop.place));
        let pace = pace.map(|pace| lens.rules().vocabulary.paces[pace.index()].word.clone());
        self.give(unit, GO.with("steps", steps).with("pace", pace)) && sure
    }

    pub fn is_engaged(&self, at: Place) -> bool {
        self.engaged.contains(&at)
    }

    /// Whether there is a foe at a place for a force to beat, and nobody else attacks it.
    pub fn may_attack(&self, at: Place, force: Force) -> bool {
        !self.is_engaged(at) && self.overview.foe(at).is_some_and(|foe| foe.is_beaten_by(force))
    }

    /// Orders an attack or an assault for when all have moved.
    pub fn engage(&mut self, unit: UnitId, order: Order, at: Place) {
        if let Some(order) = self.rehearse(unit, order) {
            self.attacks.push(order);
            self.engaged.insert(at);
        }
    }

    pub fn attack(&mut self, unit: UnitId, at: Place) {
        self.engage(unit, ATTACK.with("at", self.place_ref(at)), at);
    }
}
