//! Putting a game's units on the map: its buildings into the terrain, and its troops into units.

use std::collections::BTreeMap;

use daymarch_engine::Place;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::occupancy::Occupancy;
use daymarch_engine::model::{Relation, Tags, Troops, Words};

use super::counterparts::Counterparts;
use super::kept;
use super::omissions::{Omissions, Omitted};
use super::placements::Placed;
use crate::draft::{Counterpart, Force, Landscape, Mobility, Power, Recruit, Setup, TerritoryMap};
use crate::scenario::soundness;

/// In a game of one troop to a unit and no stacking limit, a number in the file must not cost a unit each.
const MOST_IN_A_PLACE: usize = 200;

pub(super) fn place(
    setup: &Setup,
    placed: &[Placed<'_>],
    counterparts: &Counterparts<'_>,
    map: &mut TerritoryMap,
    powers: &mut [Power],
    omissions: &mut Omissions,
) {
    let by_name: BTreeMap<_, _> =
        powers.iter().enumerate().filter_map(|(at, power)| Some((power.name.clone()?, at))).collect();
    let mut present = BTreeMap::<Place, BTreeMap<usize, Troops>>::new();
    for &Placed { unit_type, owner, at, count } in placed {
        let terrain = &mut map.territories[at.index()].terrain;
        match (counterparts.types[unit_type].counterpart, by_name.get(&kept(owner))) {
            (Counterpart::Building(words), _) => match built(setup, *terrain, words) {
                Some(built) => *terrain = built,
                None => omissions.add(Omitted::Terrain, unit_type, count.into()),
            },
            (_, None) => omissions.add(Omitted::Neutral, unit_type, count.into()),
            (Counterpart::Nothing, _) => omissions.add(Omitted::NoCounterpart, unit_type, count.into()),
            (Counterpart::Troop(troop), Some(power)) => {
                let troops = present.entry(at).or_default().entry(*power).or_default();
                let taken = count.min(Troops::MAX - troops.count(troop));
                omissions.add(Omitted::Crowded, unit_type, (count - taken).into());
                *troops = troops.plus(&Troops::from_iter([(troop, taken)]));
            }
        }
    }

    let owners: BTreeMap<_, _> =
        powers.iter().enumerate().flat_map(|(at, power)| power.holds.iter().map(move |place| (*place, at))).collect();
    let mut muster = Muster { setup, mobility: setup.mobility(), omissions, room: 0 };
    for (at, present) in present {
        let owner = owners.get(&at).copied();
        // An owner that gets the game's own units, or a garrison, will stand there too.
        let mut standing = Vec::from_iter(owner.filter(|owner| setup.garrisoned || powers[*owner].forces.is_none()));
        let mut present = Vec::from_iter(present);
        present.sort_by_key(|(power, _)| Some(*power) != owner);
        muster.room = setup.stack().min(MOST_IN_A_PLACE);
        for (index, troops) in present {
            let is_shut_out = standing.iter().any(|other| *other != index && excludes(setup, &powers[index], *other));
            if is_shut_out {
                muster.omit(Omitted::Contested, &troops);
                continue;
            }
            let relation = owner.map_or(Relation::Nobody, |owner| {
                if owner == index { Relation::Own } else { relation(&powers[index], owner) }
            });
            let units = muster.units(&troops, map.at(at).terrain, relation);
            if !units.is_empty() {
                let forces = powers[index].forces.get_or_insert_default();
                let first = forces.len();
                forces.extend(units.into_iter().map(|(recruit, aboard)| Force {
                    at,
                    recruit,
                    aboard: aboard.map(|ship| first + ship),
                }));
                standing.push(index);
            }
        }
    }
}

/// The terrain with a building on it, unless one of the two is closed.
fn built(setup: &Setup, terrain: Words, building: Words) -> Option<Words> {
    Some(setup.overlay(terrain, building)).filter(|built| !(terrain | *built).meets(setup.closed))
}

fn relation(power: &Power, other: usize) -> Relation {
    match (power.enemies.contains(&other), power.allies.contains(&other)) {
        (true, _) => Relation::Enemy,
        (_, true) => Relation::Ally,
        _ => Relation::Neutral,
    }
}

/// Whether another power's units close a place to this one's.
fn excludes(setup: &Setup, power: &Power, other: usize) -> bool {
    setup.rules.get::<Occupancy>().is_some_and(|occupancy| occupancy.closed_by.contains(&relation(power, other)))
}

/// Forms the units of one place after another.
struct Muster<'a> {
    setup: &'a Setup,
    mobility: Mobility,
    omissions: &'a mut Omissions,
    /// How many more units can stand in the place.
    room: usize,
}

impl Muster<'_> {
    /// One faction's units, each with the position of its carrier. Troops of one element make one unit. At sea,
    /// passengers go aboard, and what is neither ship nor passenger, such as aircraft, joins the fleet if it may.
    fn units(&mut self, troops: &Troops, terrain: Words, owner: Relation) -> Vec<(Recruit, Option<usize>)> {
        let (setup, vocabulary) = (self.setup, &self.setup.rules.vocabulary);
        let (carriage, is_at_sea) = (setup.rules.get::<Carriage>(), terrain.meets(setup.navigable));
        let (mut bodies, mut escorts, mut passengers) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (troop, count) in troops.iter() {
            let alone = Recruit::of(troop, count);
            let is_passenger = carriage.is_some_and(|carriage| self.mobility.is(&alone, &carriage.passengers));
            let enters = self.mobility.enters(&alone, terrain, if is_at_sea { owner } else { Relation::Own });
            let group: &mut BTreeMap<Tags, Troops> = match (is_at_sea, enters) {
                (true, _) if is_passenger => &mut passengers,
                (true, true) if self.mobility.stands(&alone, setup.words(Landscape::Open)) => &mut escorts,
                (_, true) => &mut bodies,
                (_, false) => {
                    self.omit(Omitted::Terrain, &alone.troops);
                    continue;
                }
            };
            let body = group.entry(vocabulary.troop(troop).element).or_default();
            *body = body.plus(&alone.troops);
        }

        let mut bodies = Vec::from_iter(bodies.into_values());
        for escort in escorts.into_values() {
            match bodies.iter_mut().find(|fleet| soundness::troops(vocabulary, &fleet.plus(&escort)).is_ok()) {
                Some(fleet) => *fleet = fleet.plus(&escort),
                None => bodies.push(escort),
            }
        }
        let mut units = Vec::new();
        for body in bodies {
            let (formed, left) = self.form(body, self.room);
            self.room -= formed.len();
            self.omit(Omitted::Crowded, &left);
            units.extend(formed.into_iter().map(|recruit| (recruit, None)));
        }
        self.embark(&mut units, passengers.into_values().collect());
        units
    }

    /// Fills each carrier in turn.
    fn embark(&mut self, units: &mut Vec<(Recruit, Option<usize>)>, mut passengers: Vec<Troops>) {
        let (rules, vocabulary) = (&self.setup.rules, &self.setup.rules.vocabulary);
        for ship in 0..units.len() {
            if !rules.get::<Carriage>().is_some_and(|carriage| self.mobility.is(&units[ship].0, &carriage.carriers)) {
                continue;
            }
            let mut room = units[ship].0.troops.total(vocabulary, |troop| troop.carries);
            for waiting in &mut passengers {
                let fitting = |(troop, count): (_, u32)| {
                    let weight = u64::from(vocabulary.troop(troop).weight);
                    let taken = room.checked_div(weight).map_or(count, |most| most.min(count.into()) as u32);
                    room -= u64::from(taken) * weight;
                    (troop, taken)
                };
                let boarding: Troops = waiting.iter().map(fitting).collect();
                let (formed, left) = self.form(boarding.clone(), MOST_IN_A_PLACE.saturating_sub(units.len()));
                *waiting = waiting.minus(&boarding).plus(&left);
                units.extend(formed.into_iter().map(|recruit| (recruit, Some(ship))));
            }
        }
        passengers.iter().for_each(|waiting| self.omit(Omitted::NoRoomAboard, waiting));
    }

    /// Up to so many units, and the troops that are left. Where units cannot split, each troop is one.
    fn form(&self, mut troops: Troops, most: usize) -> (Vec<Recruit>, Troops) {
        let size = if self.setup.rules.movement.indivisible { 1 } else { u64::MAX };
        let mut units = Vec::new();
        while !troops.is_empty() && units.len() < most {
            let unit = troops.first(size);
            troops = troops.minus(&unit);
            units.push(Recruit { troops: unit, traits: Tags::NONE });
        }
        (units, troops)
    }

    fn omit(&mut self, why: Omitted, troops: &Troops) {
        for (troop, count) in troops.iter() {
            self.omissions.add(why, &self.setup.rules.vocabulary.troop(troop).word, count.into());
        }
    }
}
