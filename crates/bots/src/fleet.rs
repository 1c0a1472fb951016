//! Fleets: fetching troops, carrying them toward the enemy, and fighting at sea.

use std::collections::BTreeSet;

use super::army;
use super::force::Force;
use super::pathfinder::Stop;
use super::planner::Planner;

use daymarch_engine::mechanics::carriage::{Carriage, LOAD, UNLOAD};
use daymarch_engine::model::Link;
use daymarch_engine::play::{Mover, Profile, capacity, cargo_weight, weight};
use daymarch_engine::{Place, Points, UnitId};

/// Journeys are compared in steps at sea, of which one on land is worth this many.
const OVERLAND: u32 = 3;
/// What a voyage must save to be worth boarding for. It also keeps the landed from boarding again.
const WORTHWHILE: u32 = 5;
/// How far from the water a passenger is sent for.
const PICKUP_RANGE: u32 = 3;
/// How many passengers an empty fleet considers.
const CANDIDATES: usize = 4;

/// The best way that a fleet has to bring a passenger nearer its goal.
struct Voyage {
    way: Vec<Stop>,
    /// Nothing, if the way leads into the unexplored.
    beach: Option<Place>,
    /// The sailing, and the march that would remain.
    effort: u32,
}

pub(super) fn ferry(planner: &mut Planner<'_>, ship: UnitId) {
    if capacity(planner.lens().world(), ship) == 0 {
        return;
    }
    embark(planner, ship);
    let world = planner.lens().world();
    match world.by_id(world.cargo(ship))[..] {
        [] => fetch(planner, ship),
        ref cargo => deliver(planner, ship, cargo),
    }
}

/// Warships seek battle, and transports with nobody to carry go home for more.
pub(super) fn patrol(planner: &mut Planner<'_>, ship: UnitId) {
    if army::attack(planner, ship) {
        return;
    }
    let finder = planner.pathfinder(ship);
    let goal = match finder.force.attack {
        0 => planner.overview.homes.nearest(planner.lens(), finder.start),
        _ => Some(planner.goal(ship)),
    };
    let way = goal.map(|goal| finder.approach(goal)).unwrap_or_default();
    planner.march(ship, &way, None);
}

fn embark(planner: &mut Planner<'_>, ship: UnitId) {
    for passenger in passengers(planner, ship, planner.at(ship), 1) {
        if fits(planner, ship, passenger) && gains(planner, ship, passenger, planner.at(ship)) {
            load(planner, ship, passenger);
        }
    }
}

fn load(planner: &mut Planner<'_>, ship: UnitId, passenger: UnitId) {
    planner.give(ship, LOAD.with("passenger", planner.unit_ref(passenger)));
}

/// Brings an empty fleet and the nearest passenger that needs it together.
fn fetch(planner: &mut Planner<'_>, ship: UnitId) {
    let (ways, mut met) = (planner.pathfinder(ship).around(Points::ALL), BTreeSet::new());
    let waiting = ways.stops().flat_map(|stop| passengers(planner, ship, stop.place, PICKUP_RANGE));
    let mut meetings = waiting.filter(|unit| met.insert(*unit)).take(CANDIDATES).filter_map(|passenger| {
        let pier = ways.stops().min_by_key(|stop| planner.distance(stop.place, planner.at(passenger)).max(1))?;
        gains(planner, ship, passenger, pier.place).then_some((passenger, pier))
    });
    let Some((passenger, pier)) = meetings.next() else { return };

    let mut walk = planner.pathfinder(passenger).approach(pier.place);
    if planner.distance(planner.at(passenger), pier.place) <= 1 {
        walk.clear();
    }
    let arrivals = [planner.march(ship, &ways.to(pier), None), planner.march(passenger, &walk, None)];
    if arrivals == [true, true] {
        load(planner, ship, passenger);
    }
    planner.reserve(ship);
    planner.reserve(passenger);
}

fn deliver(planner: &mut Planner<'_>, ship: UnitId, cargo: &[UnitId]) {
    planner.reserve(ship);
    let Some(voyage) = cargo.first().and_then(|first| voyage(planner, ship, *first, planner.at(ship))) else { return };
    if !planner.march(ship, &voyage.way, None) || voyage.beach.is_none() {
        return;
    }
    for &passenger in cargo {
        let (lens, goal) = (planner.lens(), planner.goal(passenger));
        let (mover, force) = (Mover::new(lens.world(), passenger, None), Force::landing(lens, passenger));
        let beaches = beaches(planner, &mover, force, planner.at(ship));
        let Some(beach) = beaches.min_by_key(|beach| (planner.distance(*beach, goal), *beach)) else { continue };
        let order = UNLOAD.with("passenger", planner.unit_ref(passenger)).with("to", planner.place_ref(beach));
        if planner.overview.foe(beach).is_some() {
            planner.engage(ship, order, beach);
        } else {
            planner.give(ship, order);
        }
        planner.reserve(passenger);
    }
}

/// The faction's idle units near a place that the fleet could take aboard, by id.
fn passengers(planner: &Planner<'_>, ship: UnitId, near: Place, radius: u32) -> Vec<UnitId> {
    let lens = planner.lens();
    let units = lens.board().disc(near, radius).into_iter().flat_map(|(place, _)| lens.standing(place));
    let own = units.filter(|(_, unit)| unit.faction == planner.faction).map(|(id, _)| id);
    lens.world().by_id(own.filter(|unit| planner.is_free(*unit) && fits(planner, ship, *unit)))
}

fn fits(planner: &Planner<'_>, ship: UnitId, passenger: UnitId) -> bool {
    let world = planner.lens().world();
    let rules = world.rules().get::<Carriage>();
    weight(world, passenger) + cargo_weight(world, ship) <= capacity(world, ship)
        && rules.is_some_and(|rules| Profile::of(world, passenger).is(&rules.passengers))
}

/// Whether a passenger does better to board at a pier than to go as the crow flies.
fn gains(planner: &Planner<'_>, ship: UnitId, passenger: UnitId, pier: Place) -> bool {
    let at = planner.at(passenger);
    let saved =
        planner.distance(at, planner.goal(passenger)).saturating_sub(planner.distance(at, pier).saturating_sub(1));
    let is_better = |voyage: Voyage| voyage.effort.saturating_add(WORTHWHILE) <= saved * OVERLAND;
    saved * OVERLAND > WORTHWHILE && voyage(planner, ship, passenger, pier).is_some_and(is_better)
}

fn voyage(planner: &Planner<'_>, ship: UnitId, passenger: UnitId, from: Place) -> Option<Voyage> {
    let (lens, goal) = (planner.lens(), planner.goal(passenger));
    let (mover, force) = (Mover::new(lens.world(), passenger, None), Force::landing(lens, passenger));
    let finder = planner.pathfinder(ship).starting_at(from);
    let ways = finder.toward(goal);
    let ends = ways.stops().flat_map(|stop| {
        let beaches = lens.knows(stop.place).then(|| beaches(planner, &mover, force, stop.place).map(Some));
        let unexplored = beaches.is_none().then_some(None);
        beaches.into_iter().flatten().chain(unexplored).map(move |beach| (stop, beach))
    });
    let efforts = ends.map(|(stop, beach)| {
        let sailing = stop.cost.0 / finder.mover.profile.tariff.cheapest.0;
        (sailing.saturating_add(planner.distance(beach.unwrap_or(stop.place), goal) * OVERLAND), stop, beach)
    });
    let (effort, stop, beach) = efforts.min_by_key(|(effort, ..)| *effort)?;
    Some(Voyage { way: ways.to(stop), beach, effort })
}

/// Where a passenger could land from a place: on open ground, or against a foe that it can beat.
fn beaches<'a>(planner: &'a Planner<'_>, mover: &'a Mover, force: Force, from: Place) -> impl Iterator<Item = Place> {
    let lens = planner.lens();
    lens.board().neighbours(from).chain([from]).filter(move |&to| match planner.overview.foe(to) {
        Some(_) => {
            let (shore, owner) = (Link::onto(to), lens.tenure(planner.faction, to));
            planner.may_attack(to, force) && mover.over_ground(lens, shore, owner).is_ok()
        }
        None => mover.alight(lens, to).is_ok(),
    })
}
