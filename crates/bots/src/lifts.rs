//! Sending armies forward through the air: by airlift, airdrop and spell.

use daymarch_engine::mechanics::airlift::{AIRDROP, AIRLIFT};

use daymarch_engine::mechanics::flight::{CAST_FLIGHT, Flight};

use daymarch_engine::mechanics::teleport::CAST_TELEPORT;

use daymarch_engine::play::{capacity, weight};
use daymarch_engine::turn::unit_choices_of;
use daymarch_engine::{Points, UnitId};

use crate::draft::Draft;
use crate::field::Field;
use crate::kind::{Role, TURN, Time};
use crate::magic::spells;
use crate::marches::{follow, is_dangerous};
use crate::routes::Routes;

/// How much nearer its front a flight must bring an army.
const WORTHWHILE: Time = TURN / 2;
/// An army that is this far from its front is worth fetching.
const FAR: Time = 2 * TURN;

/// Each aircraft flies the army at its base that gains most by it.
pub fn fly_forward(draft: &mut Draft, routes: &Routes<'_>) {
    for lifter in draft.free(Role::Lifter) {
        if let Some(passenger) = send(draft, routes, lifter, Draft::is_free) {
            draft.reserve(lifter);
            draft.reserve(passenger);
        }
    }
}

/// The idle ones make for the armies that they could fly next turn, or else for home.
pub fn fetch(draft: &mut Draft, routes: &Routes<'_>) {
    let (lifters, units) = (draft.free(Role::Lifter), draft.units());
    let Some(first) = lifters.first() else { return };
    let (kind, room) = (draft.kind(*first), capacity(draft.world(), *first));
    let waits = |unit: &UnitId| {
        let (army, at) = (draft.kind(*unit), draft.at(*unit));
        army.role == Role::Army && weight(draft.world(), *unit) <= room && routes.front(&army).time_or_never(at) >= FAR
    };
    let bases = units.into_iter().filter(waits).map(|army| (draft.at(army), 0));
    let (waiting, home) = (Field::new(routes.survey, &kind, bases), routes.home(&kind));
    for lifter in lifters {
        follow(draft, routes.survey, lifter, if waiting.time(draft.at(lifter)).is_some() { &waiting } else { &home });
    }
}

/// A spell may fail, so it is cast when nothing more is to be ordered: an army that is given wings uses them next turn.
pub fn cast(draft: &mut Draft, routes: &Routes<'_>) {
    let rules = routes.survey.lens.rules();
    let has_power = |draft: &Draft, unit| spells(rules).any(|spell| draft.world().unit(unit).value(spell.power) > 0);
    if spells(rules).next().is_none() {
        return;
    }
    let is_unbound = |draft: &Draft, unit| !draft.world().sparse().standing.contains_key(&unit);
    for caster in draft.units() {
        let is_needed_here = routes.survey.threats.at(draft.at(caster)) > 0;
        let is_able = has_power(draft, caster) && is_unbound(draft, caster);
        if !is_able || is_needed_here || send(draft, routes, caster, is_unbound).is_some() {
            continue;
        }
        let (Some(flight), at) = (rules.get::<Flight>(), draft.at(caster)) else { continue };
        for army in draft.world().by_id(draft.own_at(at).filter(|army| is_unbound(draft, *army))) {
            let kind = draft.kind(army);
            let by_air = || routes.front(&kind.with(draft.world(), flight.tag)).time_or_never(at);
            if kind.role == Role::Army && by_air() + WORTHWHILE <= routes.front(&kind).time_or_never(at) {
                draft.command(caster, CAST_FLIGHT.with("passenger", draft.unit_ref(army)));
            }
        }
    }
}

/// Gives the best of a unit's orders that put an army somewhere at once, if any is worth it, and says whom it sends.
fn send(draft: &mut Draft, routes: &Routes<'_>, by: UnitId, may_go: fn(&Draft, UnitId) -> bool) -> Option<UnitId> {
    let (survey, at) = (routes.survey, draft.at(by));
    draft.own_at(at).find(|unit| may_go(draft, *unit) && draft.kind(*unit).role == Role::Army)?;
    let flights = unit_choices_of(draft.world(), by, &[AIRLIFT, AIRDROP, CAST_TELEPORT]).into_iter();
    let gains = flights.filter_map(|choice| {
        let army = draft.lens().own_unit(choice.example.reference("passenger")).ok()?;
        let kind = Some(draft.kind(army))
            .filter(|kind| kind.role == Role::Army && kind.allowance > Points::ZERO && may_go(draft, army))?;
        let front = routes.front(&kind);
        let safe = choice.places.into_iter().filter(|to| !is_dangerous(draft, survey, (army, &kind), *to));
        let to = safe.min_by_key(|to| front.time_or_never(*to))?;
        let gain = front.time_or_never(at).saturating_sub(front.time_or_never(to));
        Some((gain, army, choice.example.with("to", draft.place_ref(to))))
    });
    let (_, army, order) = gains.filter(|(gain, ..)| *gain >= WORTHWHILE).max_by_key(|(gain, ..)| *gain)?;
    draft.give(order).then_some(army)
}
