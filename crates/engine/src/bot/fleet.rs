//! Fleets: fetching troops, carrying them toward the enemy, and fighting at sea.

use std::collections::BTreeSet;

use super::army;
use super::force::Force;
use super::staff::Staff;
use super::ways::Stop;
use crate::board::Link;
use crate::movement::{Mover, Profile};
use crate::order::Action;
use crate::transport::{burden, capacity, weight};
use crate::{Place, Points, UnitId};

/// Journeys are compared in steps at sea, of which one on land is worth this many.
const OVERLAND: u32 = 3;
/// What a voyage must save to be worth boarding for. It also keeps the landed from boarding again.
const WORTHWHILE: u32 = 5;
/// How far from the water a passenger is sent for.
const HAIL: u32 = 3;
/// How many passengers an empty fleet considers.
const CANDIDATES: usize = 4;

/// The best way that a fleet has to bring a passenger nearer its bearing.
struct Voyage {
    way: Vec<Stop>,
    /// Nothing, if the way leads into the unexplored.
    beach: Option<Place>,
    /// The sailing, and the march that would remain.
    effort: u32,
}

pub(super) fn ferry(staff: &mut Staff<'_>, ship: UnitId) {
    if capacity(staff.lens().world(), ship) == 0 {
        return;
    }
    embark(staff, ship);
    let world = staff.lens().world();
    match world.by_id(world.cargo(ship))[..] {
        [] => fetch(staff, ship),
        ref cargo => deliver(staff, ship, cargo),
    }
}

/// Warships seek battle, and transports with nobody to carry go home for more.
pub(super) fn patrol(staff: &mut Staff<'_>, ship: UnitId) {
    if army::attack(staff, ship) {
        return;
    }
    let finder = staff.pathfinder(ship);
    let goal = match finder.force.attack {
        0 => staff.chart.homes.nearest(staff.lens(), finder.start),
        _ => Some(staff.bearing(ship)),
    };
    let way = goal.map(|goal| finder.approach(goal)).unwrap_or_default();
    staff.march(ship, &way, None);
}

fn embark(staff: &mut Staff<'_>, ship: UnitId) {
    for passenger in passengers(staff, ship, staff.at(ship), 1) {
        if fits(staff, ship, passenger) && gains(staff, ship, passenger, staff.at(ship)) {
            load(staff, ship, passenger);
        }
    }
}

fn load(staff: &mut Staff<'_>, ship: UnitId, passenger: UnitId) {
    staff.give(ship, Action::Load { passenger: staff.unit_ref(passenger) });
}

/// Brings an empty fleet and the nearest passenger that needs it together.
fn fetch(staff: &mut Staff<'_>, ship: UnitId) {
    let (ways, mut met) = (staff.pathfinder(ship).around(Points::ALL), BTreeSet::new());
    let waiting = ways.stops().flat_map(|stop| passengers(staff, ship, stop.place, HAIL));
    let mut meetings = waiting.filter(|unit| met.insert(*unit)).take(CANDIDATES).filter_map(|passenger| {
        let pier = ways.stops().min_by_key(|stop| staff.distance(stop.place, staff.at(passenger)).max(1))?;
        gains(staff, ship, passenger, pier.place).then_some((passenger, pier))
    });
    let Some((passenger, pier)) = meetings.next() else { return };

    let mut walk = staff.pathfinder(passenger).approach(pier.place);
    if staff.distance(staff.at(passenger), pier.place) <= 1 {
        walk.clear();
    }
    let arrivals = [staff.march(ship, &ways.to(pier), None), staff.march(passenger, &walk, None)];
    if arrivals == [true, true] {
        load(staff, ship, passenger);
    }
    staff.book(ship);
    staff.book(passenger);
}

fn deliver(staff: &mut Staff<'_>, ship: UnitId, cargo: &[UnitId]) {
    staff.book(ship);
    let Some(voyage) = cargo.first().and_then(|first| voyage(staff, ship, *first, staff.at(ship))) else { return };
    if !staff.march(ship, &voyage.way, None) || voyage.beach.is_none() {
        return;
    }
    for &passenger in cargo {
        let (lens, bearing) = (staff.lens(), staff.bearing(passenger));
        let (mover, force) = (Mover::new(lens.world(), passenger, None), Force::landing(lens, passenger));
        let beaches = beaches(staff, &mover, force, staff.at(ship));
        let Some(beach) = beaches.min_by_key(|beach| (staff.distance(*beach, bearing), *beach)) else { continue };
        let action = Action::Unload { passenger: staff.unit_ref(passenger), to: Some(staff.place_ref(beach)) };
        if staff.chart.foe(beach).is_some() {
            staff.engage(ship, action, beach);
        } else {
            staff.give(ship, action);
        }
        staff.book(passenger);
    }
}

/// The faction's idle units near a place that the fleet could take aboard, by id.
fn passengers(staff: &Staff<'_>, ship: UnitId, near: Place, radius: u32) -> Vec<UnitId> {
    let lens = staff.lens();
    let units = lens.board().disc(near, radius).into_iter().flat_map(|(place, _)| lens.standing(place));
    let own = units.filter(|(_, unit)| unit.faction == staff.faction).map(|(id, _)| id);
    lens.world().by_id(own.filter(|unit| staff.is_free(*unit) && fits(staff, ship, *unit)))
}

fn fits(staff: &Staff<'_>, ship: UnitId, passenger: UnitId) -> bool {
    let world = staff.lens().world();
    let rules = world.rules().mechanics.carriage.as_ref();
    weight(world, passenger) + burden(world, ship) <= capacity(world, ship)
        && rules.is_some_and(|rules| Profile::of(world, passenger).is(&rules.passengers))
}

/// Whether a passenger does better to board at a pier than to go as the crow flies.
fn gains(staff: &Staff<'_>, ship: UnitId, passenger: UnitId, pier: Place) -> bool {
    let at = staff.at(passenger);
    let saved = staff.distance(at, staff.bearing(passenger)).saturating_sub(staff.distance(at, pier).saturating_sub(1));
    let is_better = |voyage: Voyage| voyage.effort.saturating_add(WORTHWHILE) <= saved * OVERLAND;
    saved * OVERLAND > WORTHWHILE && voyage(staff, ship, passenger, pier).is_some_and(is_better)
}

fn voyage(staff: &Staff<'_>, ship: UnitId, passenger: UnitId, from: Place) -> Option<Voyage> {
    let (lens, bearing) = (staff.lens(), staff.bearing(passenger));
    let (mover, force) = (Mover::new(lens.world(), passenger, None), Force::landing(lens, passenger));
    let finder = staff.pathfinder(ship).starting_at(from);
    let ways = finder.toward(bearing);
    let ends = ways.stops().flat_map(|stop| {
        let beaches = lens.knows(stop.place).then(|| beaches(staff, &mover, force, stop.place).map(Some));
        let unexplored = beaches.is_none().then_some(None);
        beaches.into_iter().flatten().chain(unexplored).map(move |beach| (stop, beach))
    });
    let efforts = ends.map(|(stop, beach)| {
        let sailing = stop.cost.0 / finder.mover.profile.tariff.cheapest.0;
        (sailing.saturating_add(staff.distance(beach.unwrap_or(stop.place), bearing) * OVERLAND), stop, beach)
    });
    let (effort, stop, beach) = efforts.min_by_key(|(effort, ..)| *effort)?;
    Some(Voyage { way: ways.to(stop), beach, effort })
}

/// Where a passenger could land from a place: on open ground, or against a foe that it can beat.
fn beaches<'a>(staff: &'a Staff<'_>, mover: &'a Mover, force: Force, from: Place) -> impl Iterator<Item = Place> {
    let lens = staff.lens();
    lens.board().neighbours(from).chain([from]).filter(move |&to| match staff.chart.foe(to) {
        Some(_) => {
            let (shore, owner) = (Link::onto(to), lens.tenure(staff.faction, to));
            staff.may_attack(to, force) && mover.over_ground(lens, shore, owner).is_ok()
        }
        None => mover.alight(lens, to).is_ok(),
    })
}
