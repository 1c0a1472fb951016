//! Campaigning where enemies fight only within one place, and ships must run ashore to load.

use super::army::way_forward;
use super::force::Force;
use super::staff::Staff;
use crate::movement::{Mover, Profile, leader_of, reach};
use crate::order::Action;
use crate::rules::{Relation, Situation, TagKind, Tags};
use crate::transport::{burden, capacity, situation, weight};
use crate::{Lens, Place, Points, UnitId};

pub(super) fn is_fought(lens: Lens<'_>) -> bool {
    lens.rules().mechanics.encounters.as_ref().is_some_and(|rules| rules.range == 0)
}

pub(super) fn ships_beach(lens: Lens<'_>) -> bool {
    lens.rules().mechanics.carriage.as_ref().is_some_and(|rules| rules.range == 0)
}

/// Falls on an enemy that the army can beat, or else moves up. Garrisons and followers stay put.
pub(super) fn close_in(staff: &mut Staff<'_>, unit: UnitId) {
    let (lens, at) = (staff.lens(), staff.at(unit));
    let (world, mover) = (lens.world(), Mover::new(lens.world(), unit, None));
    let is_fixed = lens.rules().mechanics.changes.as_ref().is_some_and(|rules| mover.profile.tags.meets(rules.fixed));
    if is_fixed || leader_of(world, unit).is_some() {
        return;
    }
    let party = world.by_id(world.members(unit).chain([unit]));
    let force: Force = party.iter().map(|unit| Force::of(lens, *unit)).sum();
    let prey = |place| staff.chart.foe(place).filter(|foe| foe.is_prey_to(force));
    let places = reach(lens, &mover).into_iter().map(|stop| (stop.cost, stop.place)).chain([(Points::ZERO, at)]);
    match places.filter(|(_, place)| prey(*place).is_some()).min() {
        Some((_, place)) => {
            if place == at || go_to(staff, unit, place) {
                take_the_offensive(staff, unit);
            }
        }
        None => {
            let way = if party.len() == 1 {
                way_forward(staff, unit)
            } else {
                let mut finder = staff.pathfinder(unit);
                finder.force = force;
                finder.approach(staff.bearing(unit))
            };
            staff.march(unit, &way, None);
        }
    }
}

fn go_to(staff: &mut Staff<'_>, unit: UnitId, place: Place) -> bool {
    staff.give(unit, Action::Move { to: staff.place_ref(place), pace: None }) && staff.at(unit) == place
}

/// Takes the trait that makes a unit start battles, if it needs one and may choose it.
fn take_the_offensive(staff: &mut Staff<'_>, unit: UnitId) {
    let (rules, tags) = (staff.lens().rules(), Profile::of(staff.lens().world(), unit).tags);
    let Some(starters) = rules.mechanics.encounters.as_ref().and_then(|rules| rules.started_by.as_ref()) else {
        return;
    };
    let starts = |tags| starters.holds(&Situation::of(tags));
    let vocabulary = &rules.vocabulary;
    let chosen: Tags = vocabulary.trait_groups.iter().filter(|group| group.chosen).map(|group| group.tags).collect();
    let words: Vec<_> = vocabulary.tag_words(chosen).map(ToString::to_string).collect();
    let serves = |word: &String| vocabulary.tag(TagKind::UnitTrait, word).is_some_and(|tag| starts(tags | tag));
    if let Some(word) = words.into_iter().find(serves).filter(|_| !starts(tags)) {
        staff.give(unit, Action::Set { word });
    }
}

/// Carries troops that can storm a beach from the faction's own shores to foreign ones.
pub(super) fn raid(staff: &mut Staff<'_>, ship: UnitId) {
    staff.book(ship);
    if staff.lens().world().cargo(ship).next().is_none() && !embark(staff, ship) {
        return;
    }
    let (lens, world) = (staff.lens(), staff.lens().world());
    let cargo = world.by_id(world.cargo(ship));
    let Some(&first) = cargo.first() else { return };
    let (bearing, troops, force) = (staff.bearing(first), Mover::new(world, first, None), Force::of(lens, first));
    let is_target = |place: &Place| {
        matches!(lens.tenure(staff.faction, *place), Relation::Enemy | Relation::Nobody)
            && is_quay(lens, ship, *place)
            && troops.alight(lens, *place).is_ok()
            && staff.chart.foe(*place).is_none_or(|foe| foe.is_prey_to(force))
    };
    let nearness = |place: &Place| (staff.distance(*place, bearing), *place);
    let (here, stops) = (staff.at(ship), reach(lens, &Mover::new(world, ship, None)));
    let places = || stops.iter().map(|stop| stop.place).chain([here]);
    let beach = places().filter(is_target).min_by_key(nearness);
    let water = places().filter(|place| !is_quay(lens, ship, *place)).min_by_key(nearness);
    // It sails on for as long as that brings it nearer than any beach.
    let onward =
        water.filter(|water| *water != here && beach.is_none_or(|beach| nearness(water).0 < nearness(&beach).0));
    let onward = onward.filter(|water| beach.is_none() || nearness(water).0 < nearness(&here).0);
    match (onward, beach) {
        (Some(water), _) => _ = go_to(staff, ship, water),
        (None, Some(beach)) if beach == here || go_to(staff, ship, beach) => {
            for passenger in cargo {
                staff.give(ship, Action::Unload { passenger: staff.unit_ref(passenger), to: None });
            }
        }
        _ => {}
    }
}

fn is_quay(lens: Lens<'_>, ship: UnitId, place: Place) -> bool {
    lens.rules().mechanics.carriage.as_ref().is_some_and(|rules| rules.quays.holds(&situation(lens, ship, place)))
}

/// Fetches the nearest such troops that have nothing to do where they are, and says whether it has.
fn embark(staff: &mut Staff<'_>, ship: UnitId) -> bool {
    let (lens, world, here) = (staff.lens(), staff.lens().world(), staff.at(ship));
    let Some(rules) = lens.rules().mechanics.carriage.as_ref().filter(|_| capacity(world, ship) > 0) else {
        return false;
    };
    let is_raider = |unit: &UnitId| {
        let profile = Profile::of(world, *unit);
        world.unit(*unit).faction == staff.faction
            && staff.is_free(*unit)
            && profile.is(&rules.passengers)
            && rules.beachhead.as_ref().is_none_or(|(able, _)| profile.is(able))
            && weight(world, *unit) + burden(world, ship) <= capacity(world, ship)
    };
    let places =
        [here].into_iter().chain(reach(lens, &Mover::new(world, ship, None)).into_iter().map(|stop| stop.place));
    let mut quays = places.filter(|place| {
        lens.tenure(staff.faction, *place) == Relation::Own
            && is_quay(lens, ship, *place)
            && staff.chart.foe(*place).is_none()
    });
    let raider =
        quays.find_map(|place| world.by_id(lens.standing(place).map(|(id, _)| id)).into_iter().find(is_raider));
    let Some(raider) = raider else { return false };
    let quay = staff.at(raider);
    (quay == here || go_to(staff, ship, quay)) && staff.give(ship, Action::Load { passenger: staff.unit_ref(raider) })
}
