//! Carrying armies that would get to their front sooner by sea.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use daymarch_engine::mechanics::carriage::{Carriage, LOAD, UNLOAD};
use daymarch_engine::play::{capacity, cargo_weight};
use daymarch_engine::{Place, UnitId};

use crate::attacks::fights_next_door;
use crate::draft::Draft;
use crate::field::Field;
use crate::kind::{Kind, Role, TURN, Time};
use crate::marches::follow;
use crate::regrouping::{detach, that_fit};
use crate::routes::Routes;

/// An army that is this far from its front waits for a ship, if one can help.
const FAR: Time = 5 * TURN;
/// What a voyage must save. It also keeps the landed from boarding again.
const WORTHWHILE: Time = 2 * TURN;
/// The attack that a landing needs, as a percentage of the shore's defence.
const MARGIN: u64 = 140;

/// Whether a unit is an army that is far from its front, or cut off from it.
pub fn is_waiting(draft: &Draft, routes: &Routes<'_>, unit: UnitId) -> bool {
    let (kind, carriage) = (draft.kind(unit), draft.world().rules().get::<Carriage>());
    kind.role == Role::Army
        && carriage.is_some_and(|carriage| kind.is(&carriage.passengers))
        && routes.front(&kind).time(draft.at(unit)).is_none_or(|time| time >= FAR)
}

/// Whether a ship that sets out from some water would bring an army at a place to its front sooner than a march.
pub fn helps(routes: &Routes<'_>, (ship, water): (&Kind, Place), (army, at): (&Kind, Place), against: u64) -> bool {
    let by_land = routes.front(army).time(at).unwrap_or(Time::MAX);
    routes.landing(ship, army, against).time(water).is_some_and(|time| time.saturating_add(WORTHWHILE) < by_land)
}

/// The defence that some troops can expect to overcome on a shore.
fn overcomes(draft: &Draft, kind: &Kind) -> u64 {
    let rules = draft.world().rules();
    let Some(carriage) = rules.get::<Carriage>() else { return 0 };
    let percent = carriage.assault.unwrap_or(if fights_next_door(rules) { 0 } else { 100 });
    let wave = kind.troops.first(carriage.limit.as_ref().map_or(u64::MAX, |(limit, _)| (*limit).into()));
    wave.total(&rules.vocabulary, |troop| troop.attack).saturating_mul(percent.into()) / MARGIN
}

pub fn embark(draft: &mut Draft, routes: &Routes<'_>) {
    draft.free(Role::Transport).into_iter().for_each(|ship| load(draft, routes, ship));
}

/// Takes aboard those who wait beside a ship, if there is a shore that they could take. If there is none, the ship
/// stays empty, so that others can join it and carry a greater force.
fn load(draft: &mut Draft, routes: &Routes<'_>, ship: UnitId) {
    let (fleet, water) = (draft.kind(ship), draft.at(ship));
    let mut armies: Vec<_> = routes.within_lift(water).flat_map(|place| draft.free_at(place)).collect();
    armies.retain(|army| is_waiting(draft, routes, *army));
    armies.sort_by_key(|army| Reverse(draft.attack(*army)));
    for army in armies {
        let room = capacity(draft.world(), ship).saturating_sub(cargo_weight(draft.world(), ship));
        let troops = that_fit(draft, army, room);
        if troops.is_empty() {
            continue;
        }
        draft.attempt(|draft| {
            let part = detach(draft, army, &troops)?;
            let strength = overcomes(draft, &draft.kind(vanguard(draft, ship).unwrap_or(part)));
            let gains = helps(routes, (&fleet, water), (&draft.kind(part), draft.at(part)), strength);
            (gains && draft.command(ship, LOAD.with("passenger", draft.unit_ref(part)))).then_some(())
        });
    }
}

/// A ship's strongest passenger.
fn vanguard(draft: &Draft, ship: UnitId) -> Option<UnitId> {
    let cargo = draft.world().by_id(draft.world().cargo(ship));
    cargo.into_iter().max_by_key(|unit| draft.attack(*unit))
}

/// Brings full ships to their shores, and empty ones and waiting armies together.
pub fn sail(draft: &mut Draft, routes: &Routes<'_>) {
    let (survey, ships) = (routes.survey, draft.free(Role::Transport));
    let Some(first) = ships.first().map(|ship| draft.kind(*ship)) else { return };
    let seas = Field::new(survey, &first, ships.iter().map(|ship| (draft.at(*ship), 0)));
    let (mut ports, mut boarders) = (BTreeMap::new(), Vec::new());
    let mut waiting = draft.free_units();
    waiting.retain(|unit| is_waiting(draft, routes, *unit));
    for army in waiting {
        let kind = draft.kind(army);
        let port = ports.entry(kind.key()).or_insert_with(|| {
            let landing = routes.landing(&first, &kind, u64::MAX);
            let waters = seas.iter().filter_map(|(water, _)| Some((water, landing.time(water)?)));
            let quays = waters.flat_map(|(water, time)| routes.within_lift(water).map(move |quay| (quay, time)));
            Field::new(survey, &kind, quays.filter(|(quay, _)| kind.can_stay(survey.lens, *quay)))
        });
        let by_land = routes.front(&kind).time(draft.at(army)).unwrap_or(Time::MAX);
        if port.time(draft.at(army)).is_some_and(|by_sea| by_sea.saturating_add(WORTHWHILE) < by_land) {
            follow(draft, survey, army, port);
            boarders.push(army);
        }
    }

    let piers = boarders.iter().flat_map(|army| routes.within_lift(draft.at(*army)));
    let piers =
        Field::new(survey, &first, piers.filter(|pier| first.can_stay(survey.lens, *pier)).map(|pier| (pier, 0)));
    for ship in ships {
        match vanguard(draft, ship) {
            Some(passenger) => deliver(draft, routes, ship, passenger),
            None => _ = follow(draft, survey, ship, &piers),
        }
    }
}

/// A ship with no shore that it could take waits off the nearest, and so keeps it in sight for the next.
fn deliver(draft: &mut Draft, routes: &Routes<'_>, ship: UnitId, vanguard: UnitId) {
    let (survey, fleet, kind) = (routes.survey, draft.kind(ship), draft.kind(vanguard));
    let mut landing = routes.landing(&fleet, &kind, overcomes(draft, &kind));
    if landing.time(draft.at(ship)).is_none() {
        landing = routes.landing(&fleet, &kind, u64::MAX);
    }
    if !follow(draft, survey, ship, &landing) {
        return;
    }
    let (front, by_sea) = (routes.front(&kind), landing.time(draft.at(ship)).unwrap_or(Time::MAX));
    for passenger in draft.world().by_id(draft.world().cargo(ship)) {
        let beaches = routes
            .within_lift(draft.at(ship))
            .filter(|beach| survey.lens.sees(*beach) && !survey.foes.contains_key(beach));
        let mut beaches: Vec<_> = beaches.filter_map(|beach| Some((front.time(beach)?, beach))).collect();
        beaches.retain(|(by_land, _)| *by_land <= by_sea.saturating_add(TURN));
        beaches.sort_unstable();
        let unload = UNLOAD.with("passenger", draft.unit_ref(passenger));
        if beaches.into_iter().any(|(_, beach)| draft.command(ship, unload.clone().with("to", draft.place_ref(beach))))
        {
            draft.reserve(passenger);
        }
    }
}
