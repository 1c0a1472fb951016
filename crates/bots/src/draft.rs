//! The orders so far, and the world as they are expected to leave it.

use std::cell::RefCell;

use daymarch_engine::model::{Ref, Tags, Troop, Troops};
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Fact, FactionId, Lens, Order, Place, Unit, UnitId, World};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::kind::{Kind, Role};
use crate::rehearsal::{stands, try_out};
use crate::timeline::Timeline;

pub struct Draft {
    pub faction: FactionId,
    /// Of a pool of orders, those that are kept back for what is to be ordered later.
    pub kept: u32,
    timeline: Timeline,
    orders: Vec<Order>,
    /// Units whose turn is taken up.
    busy: FxHashSet<UnitId>,
    /// What each unit was when it was last asked about, and the traits that it had.
    kinds: RefCell<FxHashMap<UnitId, (Tags, Kind)>>,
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
        let (kept, orders, kinds, absorbed) = Default::default();
        Self { faction, kept, timeline: Timeline::new(world), orders, busy, kinds, absorbed }
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }

    pub fn lens(&self) -> Lens<'_> {
        Lens::of(self.world(), self.faction)
    }

    pub fn world(&self) -> &World {
        self.timeline.now()
    }

    pub fn at(&self, unit: UnitId) -> Place {
        self.world().unit(unit).at
    }

    pub fn kind(&self, unit: UnitId) -> Kind {
        self.with_kind(unit, Kind::clone)
    }

    fn role(&self, unit: UnitId) -> Role {
        self.with_kind(unit, |kind| kind.role)
    }

    fn with_kind<T>(&self, unit: UnitId, read: impl FnOnce(&Kind) -> T) -> T {
        let (Unit { traits, troops, .. }, mut kinds) = (self.world().unit(unit), self.kinds.borrow_mut());
        let afresh = || (*traits, Kind::of_unit(self.world(), unit));
        let known = kinds.entry(unit).or_insert_with(afresh);
        if known.0 != *traits || known.1.troops != *troops {
            *known = afresh();
        }
        read(&known.1)
    }

    /// The sum of one figure over a unit's troops.
    pub fn total(&self, unit: UnitId, figure: impl Fn(&Troop) -> u32) -> u64 {
        self.world().unit(unit).troops.total(&self.world().rules().vocabulary, figure)
    }

    pub fn attack(&self, unit: UnitId) -> u64 {
        self.total(unit, |troop| troop.attack)
    }

    pub fn defence(&self, unit: UnitId) -> u64 {
        self.total(unit, |troop| troop.defence)
    }

    pub fn unit_ref(&self, unit: UnitId) -> Ref {
        Ref::Id(self.world().unit(unit).id.clone())
    }

    pub fn place_ref(&self, place: Place) -> Ref {
        Ref::id(&self.world().board().name(place))
    }

    pub fn is_free(&self, unit: UnitId) -> bool {
        !self.busy.contains(&unit) && !self.world().unit(unit).is_gone()
    }

    /// Keeps a unit from every later task.
    pub fn reserve(&mut self, unit: UnitId) {
        self.busy.insert(unit);
    }

    /// The units that are not cargo, by id.
    pub fn units(&self) -> Vec<UnitId> {
        self.world()
            .by_id(self.world().units_of(self.faction).filter(|unit| self.world().unit(*unit).carrier.is_none()))
    }

    /// The free ones.
    pub fn free_units(&self) -> Vec<UnitId> {
        self.free_where(|_| true)
    }

    /// Those of the free ones that have a role.
    pub fn free(&self, role: Role) -> Vec<UnitId> {
        self.free_where(|unit| self.role(unit) == role)
    }

    fn free_where(&self, test: impl Fn(UnitId) -> bool) -> Vec<UnitId> {
        let ashore = self.world().units_of(self.faction).filter(|unit| self.world().unit(*unit).carrier.is_none());
        self.world().by_id(ashore.filter(|unit| self.is_free(*unit) && test(*unit)))
    }

    /// The faction's units that stand at a place, free or not, in no certain sequence.
    pub fn own_at(&self, place: Place) -> impl Iterator<Item = UnitId> {
        self.world().standing(place).filter(|unit| self.world().unit(*unit).faction == self.faction)
    }

    /// Their defence, before any cover.
    pub fn defence_at(&self, place: Place) -> u64 {
        self.own_at(place).map(|unit| self.defence(unit)).fold(0, u64::saturating_add)
    }

    /// The free ones, by id.
    pub fn free_at(&self, place: Place) -> Vec<UnitId> {
        self.world().by_id(self.own_at(place).filter(|unit| self.is_free(*unit)))
    }

    /// Whether an order would stand, with no warning.
    pub fn is_sound(&self, order: &Order) -> bool {
        let Resolution { verdicts, .. } = try_out(self.world().clone(), self.faction, order.clone());
        verdicts.iter().all(|verdict| stands(verdict) && verdict.ruling.warnings.is_empty())
    }

    /// The world after an order of a unit's, unless that would be refused. It is not given.
    pub fn after(&self, unit: UnitId, order: Order) -> Option<World> {
        let expected = try_out(self.world().clone(), self.faction, order.by(self.unit_ref(unit)));
        expected.verdicts.iter().all(stands).then_some(expected.world)
    }

    /// Gives an order, unless it would be refused. Says whether it has.
    pub fn give(&mut self, order: Order) -> bool {
        let given = self.attempt(|draft| {
            let verdicts = draft.timeline.play(|world| try_out(world, draft.faction, order.clone()));
            verdicts.iter().all(stands).then(|| draft.orders.push(order))
        });
        given.is_some()
    }

    pub fn command(&mut self, unit: UnitId, order: Order) -> bool {
        self.give(order.by(self.unit_ref(unit)))
    }

    /// Plans on as if the enemies at a place were gone. A rehearsal fights no battles.
    pub fn assume_cleared(&mut self, place: Place) {
        for unit in Vec::from_iter(self.lens().enemies_at(self.faction, place)) {
            self.timeline.apply(Fact::Lost { unit, troops: self.world().unit(unit).troops.clone() });
        }
    }

    /// Gives some orders, and takes them back if nothing comes of them. Reservations are not taken back.
    pub fn attempt<T>(&mut self, orders: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (length, kept) = (self.orders.len(), self.kept);
        self.timeline.mark();
        let outcome = orders(self);
        if outcome.is_some() {
            self.timeline.keep();
        } else {
            self.timeline.undo();
            self.orders.truncate(length);
            self.kept = kept;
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
