//! Campaigning where enemies fight only within one place, and ships must run ashore to load.

use super::army::way_forward;
use super::force::Force;
use super::planner::Planner;

use daymarch_engine::mechanics::carriage::{Carriage, LOAD, UNLOAD};
use daymarch_engine::mechanics::changes::fixed_traits;
use daymarch_engine::mechanics::encounters::Encounters;
use daymarch_engine::mechanics::traits::SET;
use daymarch_engine::model::{Relation, Situation, TagKind};
use daymarch_engine::play::{MOVE, Mover, Profile, capacity, cargo_weight, reach, situation, weight};
use daymarch_engine::{Lens, Place, Points, UnitId};

pub(super) fn ships_beach(lens: Lens<'_>) -> bool {
    lens.rules().get::<Carriage>().is_some_and(|rules| rules.range == 0)
}

/// Falls on an enemy that the army can beat, or else moves up. Garrisons and followers stay put.
pub(super) fn close_in(planner: &mut Planner<'_>, unit: UnitId) {
    let (lens, at) = (planner.lens(), planner.at(unit));
    let (world, mover) = (lens.world(), Mover::new(lens.world(), unit, None));
    let is_fixed = mover.profile.tags.meets(fixed_traits(lens.rules()));
    if is_fixed || world.leader_of(unit).is_some() {
        return;
    }
    let party = world.by_id(world.members(unit).chain([unit]));
    let force: Force = party.iter().map(|unit| Force::of(lens, *unit)).sum();
    let prey = |place| planner.overview.foe(place).filter(|foe| foe.is_beaten_by(force));
    let places = reach(lens, &mover).into_iter().map(|stop| (stop.cost, stop.place)).chain([(Points::ZERO, at)]);
    match places.filter(|(_, place)| prey(*place).is_some()).min() {
        Some((_, place)) => {
            if place == at || go_to(planner, unit, place) {
                take_the_offensive(planner, unit);
            }
        }
        None => {
            let way = if party.len() == 1 {
                way_forward(planner, unit)
            } else {
                let mut finder = planner.pathfinder(unit);
                finder.force = force;
                finder.approach(planner.goal(unit))
            };
            planner.march(unit, &way, None);
        }
    }
}

fn go_to(planner: &mut Planner<'_>, unit: UnitId, place: Place) -> bool {
    planner.give(unit, MOVE.with("to", planner.place_ref(place))) && planner.at(unit) == place
}

/// Takes the trait that makes a unit start battles, if it needs one and may choose it.
fn take_the_offensive(planner: &mut Planner<'_>, unit: UnitId) {
    let (rules, tags) = (planner.lens().rules(), Profile::of(planner.lens().world(), unit).tags);
    let Some(starters) = rules.get::<Encounters>().and_then(|rules| rules.started_by.as_ref()) else {
        return;
    };
    let starts = |tags| starters.holds(&Situation::of(tags));
    let vocabulary = &rules.vocabulary;
    let words: Vec<_> = vocabulary.tag_words(vocabulary.chosen_traits()).map(ToString::to_string).collect();
    let serves = |word: &String| vocabulary.tag(TagKind::UnitTrait, word).is_some_and(|tag| starts(tags | tag));
    if let Some(word) = words.into_iter().find(serves).filter(|_| !starts(tags)) {
        planner.give(unit, SET.with("word", word));
    }
}

/// Carries troops that can storm a beach from the faction's own shores to foreign ones.
pub(super) fn raid(planner: &mut Planner<'_>, ship: UnitId) {
    planner.reserve(ship);
    if planner.lens().world().cargo(ship).next().is_none() && !embark(planner, ship) {
        return;
    }
    let (lens, world) = (planner.lens(), planner.lens().world());
    let cargo = world.by_id(world.cargo(ship));
    let Some(&first) = cargo.first() else { return };
    let (goal, troops, force) = (planner.goal(first), Mover::new(world, first, None), Force::of(lens, first));
    let is_target = |place: &Place| {
        matches!(lens.tenure(planner.faction, *place), Relation::Enemy | Relation::Nobody)
            && is_quay(lens, ship, *place)
            && troops.alight(lens, *place).is_ok()
            && planner.overview.foe(*place).is_none_or(|foe| foe.is_beaten_by(force))
    };
    let nearness = |place: &Place| (planner.distance(*place, goal), *place);
    let (here, stops) = (planner.at(ship), reach(lens, &Mover::new(world, ship, None)));
    let places = || stops.iter().map(|stop| stop.place).chain([here]);
    let beach = places().filter(is_target).min_by_key(nearness);
    let water = places().filter(|place| !is_quay(lens, ship, *place)).min_by_key(nearness);
    // It sails on for as long as that brings it nearer than any beach.
    let onward =
        water.filter(|water| *water != here && beach.is_none_or(|beach| nearness(water).0 < nearness(&beach).0));
    let onward = onward.filter(|water| beach.is_none() || nearness(water).0 < nearness(&here).0);
    match (onward, beach) {
        (Some(water), _) => _ = go_to(planner, ship, water),
        (None, Some(beach)) if beach == here || go_to(planner, ship, beach) => {
            for passenger in cargo {
                planner.give(ship, UNLOAD.with("passenger", planner.unit_ref(passenger)));
            }
        }
        _ => {}
    }
}

fn is_quay(lens: Lens<'_>, ship: UnitId, place: Place) -> bool {
    lens.rules().get::<Carriage>().is_some_and(|rules| rules.quays.holds(&situation(lens, ship, place)))
}

/// Fetches the nearest such troops that have nothing to do where they are, and says whether it has.
fn embark(planner: &mut Planner<'_>, ship: UnitId) -> bool {
    let (lens, world, here) = (planner.lens(), planner.lens().world(), planner.at(ship));
    let Some(rules) = lens.rules().get::<Carriage>().filter(|_| capacity(world, ship) > 0) else {
        return false;
    };
    let is_raider = |unit: &UnitId| {
        let profile = Profile::of(world, *unit);
        world.unit(*unit).faction == planner.faction
            && planner.is_free(*unit)
            && profile.is(&rules.passengers)
            && rules.beachhead.as_ref().is_none_or(|(able, _)| profile.is(able))
            && weight(world, *unit) + cargo_weight(world, ship) <= capacity(world, ship)
    };
    let places =
        [here].into_iter().chain(reach(lens, &Mover::new(world, ship, None)).into_iter().map(|stop| stop.place));
    let mut quays = places.filter(|place| {
        lens.tenure(planner.faction, *place) == Relation::Own
            && is_quay(lens, ship, *place)
            && planner.overview.foe(*place).is_none()
    });
    let raider =
        quays.find_map(|place| world.by_id(lens.standing(place).map(|(id, _)| id)).into_iter().find(is_raider));
    let Some(raider) = raider else { return false };
    let quay = planner.at(raider);
    (quay == here || go_to(planner, ship, quay)) && planner.give(ship, LOAD.with("passenger", planner.unit_ref(raider)))
}
