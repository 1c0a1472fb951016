//! A whole plan for games in which enemies meet within one place, and ground is held by standing on it:
//! building, shipping, leaving garrisons, and marching on whatever can be beaten.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use daymarch_engine::mechanics::building::{BUILD, Building};
use daymarch_engine::mechanics::carriage::{Carriage, LOAD, UNLOAD};
use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::mechanics::neutrals::Neutrals;
use daymarch_engine::mechanics::regrouping::{MERGE, SPLIT};
use daymarch_engine::mechanics::retreat::Retreat;
use daymarch_engine::model::{Ref, Relation, Situation, Troop, TroopId, Troops, Words};
use daymarch_engine::play::{MOVE, Mover, Profile, capacity, cargo_weight};
use daymarch_engine::{FactionId, Id, Lens, Order, Place, UnitId};

use super::recruiting::Budget;

/// Troops that are this many steps from any objective would sooner go by sea.
const FAR: u32 = 4;
/// How many troops are raised for each one of cavalry.
const TO_A_HORSE: u64 = 8;

/// How many steps each place is from the nearest of some goals.
type Steps = BTreeMap<Place, u32>;

/// The faction's troops in one place, as the orders so far leave them.
struct Camp {
    /// One of them, to judge the ways out by.
    scout: UnitId,
    forces: Vec<(Id, Troops)>,
}

struct Plan<'w> {
    lens: Lens<'w>,
    faction: FactionId,
    sea: Words,
    camps: BTreeMap<Place, Camp>,
    /// The way to the objectives, over friendly land.
    front: Steps,
    /// How many troops have been sent against each place.
    sent: BTreeMap<Place, u64>,
    orders: Vec<Order>,
}

pub(super) fn plan(lens: Lens<'_>, faction: FactionId, sea: Words) -> Vec<Order> {
    let (camps, front, sent, orders) = Default::default();
    let (world, mut plan) = (lens.world(), Plan { lens, faction, sea, camps, front, sent, orders });
    let mut fleets = Vec::new();
    let is_free = |unit: &UnitId| world.unit(*unit).carrier.is_none() && !world.sparse().standing.contains_key(unit);
    for id in world.by_id(world.units_of(faction).filter(is_free)) {
        let unit = world.unit(id);
        if plan.is_sea(unit.at) {
            fleets.push(id);
        } else {
            let camp = plan.camps.entry(unit.at).or_insert(Camp { scout: id, forces: Vec::new() });
            camp.forces.push((unit.id.clone(), unit.troops.clone()));
        }
    }
    let objectives: Vec<_> = lens.known_places().filter(|place| plan.is_objective(*place)).collect();
    plan.front = plan.steps(objectives.iter().copied(), |place| plan.is_friendly(place));

    plan.build(&fleets);
    plan.sail(&fleets, &objectives);
    let mut camps: Vec<_> = plan.camps.keys().copied().collect();
    camps.sort_by_key(|at| Reverse(plan.spare(*at)));
    camps.into_iter().for_each(|at| plan.march(at));
    plan.orders
}

/// What the faction knows.
impl Plan<'_> {
    fn is_sea(&self, place: Place) -> bool {
        self.lens.knows(place) && self.lens.board().terrain(place).meets(self.sea)
    }

    fn is_friendly(&self, place: Place) -> bool {
        self.lens.tenure(self.faction, place).is_friendly()
    }

    /// Land that an enemy holds or stands on, or that nobody has.
    fn is_objective(&self, place: Place) -> bool {
        let is_free = || self.lens.standing(place).all(|(_, unit)| unit.faction == self.faction);
        self.lens.knows(place)
            && !self.is_sea(place)
            && match self.lens.tenure(self.faction, place) {
                Relation::Enemy => true,
                Relation::Nobody => is_free() || self.enemies(place) > 0,
                _ => false,
            }
    }

    fn worth(&self, place: Place) -> u64 {
        match self.lens.board().territory(place) {
            Some(territory) => territory.value.into(),
            None => self.lens.rules().get::<Building>().map_or(0, |rules| rules.revenue(self.lens.board(), place)),
        }
    }

    fn enemies(&self, place: Place) -> u64 {
        self.lens.enemies_at(self.faction, place).map(|unit| self.lens.world().unit(unit).troops.size()).sum()
    }

    /// The troops that an invader would meet. Neutrals that are out of sight are taken to be all there.
    fn resistance(&self, place: Place) -> u64 {
        let neutrals = self.lens.rules().get::<Neutrals>().filter(|_| self.lens.owner(place).is_none());
        let neutrals = neutrals.map_or(0, |rules| match self.lens.sees(place) {
            true => self.lens.world().stock(place, rules.value).unsigned_abs().into(),
            false => self.worth(place),
        });
        self.enemies(place) + neutrals
    }

    /// The troops at a place, less the one that must stay to keep it.
    fn spare(&self, at: Place) -> u64 {
        let all: u64 = self.camps.get(&at).iter().flat_map(|camp| &camp.forces).map(|(_, troops)| troops.size()).sum();
        all.saturating_sub(self.needs_garrison(at).into())
    }

    fn needs_garrison(&self, at: Place) -> bool {
        self.lens.rules().get::<Holding>().is_some() && self.lens.owner(at) == Some(self.faction)
    }

    fn is_idle(&self, at: Place) -> bool {
        self.front.get(&at).is_none_or(|steps| *steps >= FAR)
    }

    fn steps(&self, goals: impl Iterator<Item = Place>, is_open: impl Fn(Place) -> bool) -> Steps {
        let mut steps: Steps = goals.map(|goal| (goal, 0)).collect();
        let mut queue: VecDeque<_> = steps.keys().copied().collect();
        while let Some(from) = queue.pop_front() {
            for next in self.lens.board().neighbours(from) {
                if is_open(next) && !steps.contains_key(&next) {
                    steps.insert(next, steps[&from] + 1);
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    fn exits(&self, unit: UnitId) -> Vec<Place> {
        let (world, mover) = (self.lens.world(), Mover::new(self.lens.world(), unit, None));
        let links = self.lens.board().links(world.unit(unit).at).into_iter();
        links
            .filter(|link| self.lens.knows(link.to) && mover.step(self.lens, *link).is_ok())
            .map(|link| link.to)
            .collect()
    }
}

/// The place, of those given, that is most nearer to the goals than `at` is.
fn nearer(steps: &Steps, at: Place, places: impl Iterator<Item = Place>) -> Option<Place> {
    let now = steps.get(&at)?;
    places
        .filter_map(|place| Some((steps.get(&place).filter(|then| *then < now)?, place)))
        .min()
        .map(|(_, place)| place)
}

/// What it orders.
impl Plan<'_> {
    fn give(&mut self, unit: &Id, order: Order) {
        self.orders.push(order.by(Ref::Id(unit.clone())));
    }

    fn place(&self, place: Place) -> Ref {
        Ref::id(&self.lens.board().name(place))
    }

    fn named(&self, troops: &Troops) -> Vec<(String, u32)> {
        troops.named(&self.lens.rules().vocabulary)
    }

    /// Spends the treasury where the enemy presses hardest, and on a transport if troops wait for one.
    fn build(&mut self, fleets: &[UnitId]) {
        let (lens, world, vocabulary) = (self.lens, self.lens.world(), &self.lens.rules().vocabulary);
        let Some(building) = lens.rules().get::<Building>() else { return };
        let own = building.sites(lens, self.faction);
        let mut money = Budget::of(lens, building, self.faction).spendable() as u32;
        let cheapest = |fits: &dyn Fn(&Troop) -> bool| {
            let priced = (0..).map(TroopId).zip(&vocabulary.troops).filter(|(_, troop)| troop.price > 0 && fits(troop));
            priced.min_by_key(|(_, troop)| troop.price)
        };

        let is_safe = |place: &Place| self.camps.contains_key(place) && self.enemies(*place) == 0;
        let sites = || own.iter().copied().filter(is_safe);
        let is_port = |place: Place| lens.board().neighbours(place).any(|next| self.is_sea(next));
        let port =
            sites().filter(|place| is_port(*place) && self.is_idle(*place)).max_by_key(|place| self.spare(*place));
        let room = fleets.iter().map(|fleet| capacity(world, *fleet)).fold(0, u64::saturating_add);
        let port = port.filter(|port| self.spare(*port) > room.saturating_add(1).saturating_mul(2));
        let site = sites().min_by_key(|place| {
            let threat: u64 = lens.board().neighbours(*place).map(|next| self.enemies(next)).sum();
            let steps = self.front.get(place).copied().unwrap_or(u32::MAX);
            (steps, Reverse(threat), !is_port(*place), Reverse(self.spare(*place)))
        });

        if let Some((port, (ship, troop))) = port.zip(cheapest(&|troop| troop.carries > 0))
            && troop.price <= money
        {
            money -= troop.price;
            self.orders
                .push(BUILD.with("at", self.place(port)).with("troops", self.named(&Troops::from_iter([(ship, 1)]))));
        }
        let marches = |id: TroopId| {
            let tags = Profile::composition(lens.rules(), &Troops::from_iter([(id, 1)])).0;
            let fleets = lens.rules().movement.fleets.as_ref();
            fleets.is_none_or(|fleets| !fleets.holds(&Situation::of(tags)))
        };
        let foot = cheapest(&|troop| troop.attack > 0 && vocabulary.find_troop(&troop.word).is_some_and(marches));
        let Some((site, (foot, line))) = site.zip(foot) else { return };
        let class = lens.rules().get::<Retreat>().map(|rules| rules.cavalry).unwrap_or_default();
        let horse = cheapest(&|troop| troop.class.meets(class) && troop.element == line.element).map(|(id, troop)| {
            let count = (u64::from(money) / (TO_A_HORSE * u64::from(line.price)).max(troop.price.into())) as u32;
            money -= count * troop.price;
            (id, count)
        });
        let troops: Troops = horse.into_iter().chain([(foot, (money / line.price).min(Troops::MAX))]).collect();
        if !troops.is_empty() {
            self.orders.push(BUILD.with("at", self.place(site)).with("troops", self.named(&troops)));
        }
    }

    /// Transports fetch idle troops and land them on weak shores. Other ships attack weaker ones.
    fn sail(&mut self, fleets: &[UnitId], objectives: &[Place]) {
        let (world, board) = (self.lens.world(), self.lens.board());
        let limit = self.lens.rules().get::<Carriage>().and_then(|rules| rules.limit.as_ref());
        let wave = limit.map_or(u64::MAX, |(limit, _)| (*limit).into());
        let is_weak = |plan: &Self, place: Place| plan.is_objective(place) && plan.resistance(place) < wave;
        // Where no weak shore is known, one may lie in the unknown; or a friendly one leads to the front.
        let beaches: BTreeSet<_> = objectives.iter().copied().filter(|place| is_weak(self, *place)).collect();
        let bases = self.front.iter().filter(|(_, steps)| (1..FAR - 1).contains(*steps)).map(|(place, _)| *place);
        let bases: BTreeSet<_> = bases.collect();
        let unknown =
            self.lens.known_places().filter(|place| self.is_sea(*place)).flat_map(|sea| board.neighbours(sea));
        let unknown = unknown.filter(|place| !self.lens.knows(*place));
        let outward = self.steps(beaches.iter().chain(&bases).copied().chain(unknown), |place| self.is_sea(place));
        let waiting = self.camps.keys().copied().filter(|at| self.is_idle(*at) && self.spare(*at) > 0);
        let homeward = self.steps(waiting, |place| self.is_sea(place));

        for &fleet in fleets {
            let (ship, cargo) = (world.unit(fleet), world.by_id(world.cargo(fleet)));
            let guns = ship.troops.total(&world.rules().vocabulary, |troop| troop.attack);
            let exits: Vec<_> = self.exits(fleet).into_iter().filter(|sea| self.enemies(*sea) <= guns).collect();
            let room = capacity(world, fleet).saturating_sub(cargo_weight(world, fleet)).min(wave);
            let shores = || board.neighbours(ship.at);
            let course = if let Some(passenger) = cargo.first().map(|unit| world.unit(*unit)) {
                let is_open = |place: &Place| !self.sent.contains_key(place);
                let beach = shores().filter(|place| beaches.contains(place)).filter(is_open);
                let beach = beach.max_by_key(|place| (self.resistance(*place) == 0, self.worth(*place)));
                if let Some(to) = beach.or_else(|| shores().find(|place| bases.contains(place))) {
                    *self.sent.entry(to).or_default() += passenger.troops.size();
                    let passenger = Ref::Id(passenger.id.clone());
                    self.give(&ship.id, UNLOAD.with("passenger", passenger).with("to", self.place(to)));
                    continue;
                }
                nearer(&outward, ship.at, exits.into_iter())
            } else if room == 0 {
                exits.into_iter().find(|sea| (1..guns).contains(&self.enemies(*sea)))
            } else {
                let quay =
                    shores().filter(|at| self.is_idle(*at) && self.spare(*at) > 0).max_by_key(|at| self.spare(*at));
                match quay.and_then(|quay| self.detach(quay, room.min(self.spare(quay)))) {
                    Some(passenger) => {
                        self.give(&ship.id, LOAD.with("passenger", Ref::Id(passenger)));
                        nearer(&outward, ship.at, exits.into_iter())
                    }
                    None => nearer(&homeward, ship.at, exits.into_iter()),
                }
            };
            if let Some(to) = course {
                self.give(&ship.id, MOVE.with("to", self.place(to)));
            }
        }
    }

    /// Takes a force of at most `size` out of a camp, splitting one off if none is of just that size.
    fn detach(&mut self, at: Place, size: u64) -> Option<Id> {
        let (world, forces) = (self.lens.world(), &mut self.camps.get_mut(&at)?.forces);
        // Short ids stay with the main body, so that the ids of its parts do not grow without end.
        forces.sort_by_key(|(id, _)| id.as_str().len());
        let whole = forces.iter().rposition(|(_, troops)| troops.size() == size);
        let Some((parent, troops)) = forces.iter_mut().find(|(_, troops)| troops.size() > size && whole.is_none())
        else {
            return Some(forces.remove(whole.or(forces.len().checked_sub(1))?).0);
        };
        let suffix = format!("t{}n{}", world.turn(), self.orders.len());
        let id = Id::new(&format!("{parent}-{suffix}"));
        if !id.is_well_formed() || world.is_taken(self.faction, &id) {
            return None;
        }
        let (parent, part) = (parent.clone(), troops.first(size));
        *troops = troops.minus(&part);
        self.give(&parent, SPLIT.with("suffix", suffix).with("troops", self.named(&part)));
        Some(id)
    }

    /// Joins a camp's forces, and sends all but a garrison against the best objective, or toward the front.
    fn march(&mut self, at: Place) {
        let to = self.destination(at).filter(|_| !self.needs_garrison(at) || self.detach(at, 1).is_some());
        let Some(Camp { mut forces, .. }) = self.camps.remove(&at) else { return };
        forces.sort_by_key(|(id, _)| id.as_str().len());
        let Some(((host, _), guests)) = forces.split_first() else { return };
        guests.iter().for_each(|(guest, _)| self.give(host, MERGE.with("other", Ref::Id(guest.clone()))));
        if let Some(to) = to {
            *self.sent.entry(to).or_default() += forces.iter().map(|(_, troops)| troops.size()).sum::<u64>();
            self.give(host, MOVE.with("to", self.place(to)));
        }
    }

    fn destination(&self, at: Place) -> Option<Place> {
        let (spare, exits) = (self.spare(at), self.exits(self.camps.get(&at)?.scout));
        // A siege, or a quarrel with neutrals, is seen through.
        if spare == 0 || self.is_objective(at) {
            return None;
        }
        let can_take = |place: &Place| {
            let (resistance, sent) = (self.resistance(*place), self.sent.get(place).copied().unwrap_or(0));
            self.is_objective(*place) && sent + spare > resistance && sent <= 2 * resistance
        };
        let prize =
            exits.iter().copied().filter(can_take).max_by_key(|place| (self.enemies(*place), self.worth(*place)));
        prize.or_else(|| nearer(&self.front, at, exits.into_iter().filter(|place| self.is_friendly(*place))))
    }
}
