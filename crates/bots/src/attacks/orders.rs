//! The orders that begin a battle, once the attackers are in place.

use daymarch_engine::mechanics::attack::{ADVANCE, ATTACK, Attack};
use daymarch_engine::mechanics::carriage::UNLOAD;
use daymarch_engine::{Order, Place, UnitId};

use super::bearer;
use crate::draft::Draft;
use crate::ground::revenue;
use crate::kind::Role;
use crate::postures::take_the_offensive;
use crate::prospect::Prospect;
use crate::survey::Survey;

/// Whether a unit that is in place can fight beside a party.
pub fn can_join(draft: &Draft, at: Place, party: &[UnitId], unit: UnitId) -> bool {
    match draft.world().rules().get::<Attack>() {
        Some(_) => draft.is_sound(&attack(draft, at, &[party, &[unit]].concat())),
        None => bearer(draft, unit) == unit || draft.is_sound(&landing(draft, at, unit)),
    }
}

/// Says whether there will be a battle.
pub fn engage(draft: &mut Draft, survey: &Survey<'_>, at: Place, mut party: Vec<UnitId>) -> bool {
    if survey.lens.rules().get::<Attack>().is_none() {
        for unit in party {
            if bearer(draft, unit) == unit || draft.give(landing(draft, at, unit)) {
                take_the_offensive(draft, unit);
            }
        }
        return true;
    }
    // Ships have moved since, and an aircraft may have lost its deck.
    if !draft.is_sound(&attack(draft, at, &party)) {
        party.retain(|unit| !draft.kind(*unit).flies() || draft.is_sound(&attack(draft, at, &[*unit])));
    }
    if party.is_empty() || party.iter().all(|unit| draft.kind(*unit).flies()) && !stays_in_sight(draft, at) {
        return false;
    }
    let Some(prospect) = Prospect::of(draft.lens(), &party, at, &survey.foes[&at].troops) else { return false };
    let is_ordered = draft.give(attack(draft, at, &party));
    // `advance` is refused after a failure, and the plan is made before any die falls or sealed order shows.
    if is_ordered && prospect.is_certain() && survey.lens.rules().turn.mode.is_live() {
        advance(draft, survey, at, &party);
    }
    is_ordered
}

/// Whether a place will still be seen when all have moved. A rehearsal does not show what goes out of sight.
fn stays_in_sight(draft: &Draft, place: Place) -> bool {
    let (world, rules) = (draft.world(), draft.world().rules());
    let is_watched = |(at, distance)| draft.own_at(at).any(|unit| distance <= draft.kind(unit).tariff.sight);
    !world.has_fog()
        || rules.features.reported_units
        || world.board().disc(place, rules.longest_sight()).into_iter().any(is_watched)
}

fn landing(draft: &Draft, at: Place, passenger: UnitId) -> Order {
    let order = UNLOAD.with("passenger", draft.unit_ref(passenger)).with("to", draft.place_ref(at));
    order.by(draft.unit_ref(bearer(draft, passenger)))
}

/// There is one attacker at least.
fn attack(draft: &Draft, at: Place, party: &[UnitId]) -> Order {
    let leader = party.iter().copied().find(|unit| bearer(draft, *unit) == *unit).unwrap_or(party[0]);
    if party.len() == 1 && bearer(draft, leader) != leader {
        return landing(draft, at, leader);
    }
    let others: Vec<_> = party.iter().filter(|unit| **unit != leader).map(|unit| draft.unit_ref(*unit)).collect();
    let others = Some(others).filter(|others| !others.is_empty());
    ATTACK.with("at", draft.place_ref(at)).with("with", others).by(draft.unit_ref(leader))
}

/// Advances with the unit that is last to be lost, if the place pays, or is no more dangerous than its own.
fn advance(draft: &mut Draft, survey: &Survey<'_>, at: Place, party: &[UnitId]) {
    let armies = party.iter().filter(|unit| draft.kind(**unit).role == Role::Army && bearer(draft, **unit) == **unit);
    let Some(&unit) = armies.max_by_key(|unit| draft.attack(**unit)) else { return };
    let kind = draft.kind(unit);
    let danger = |place| {
        let threat = survey.threats.from(place, |foe| foe != at && survey.lens.board().link(foe, place).is_some());
        threat.saturating_mul(100) / u64::from(kind.cover(survey.lens, place).max(1))
    };
    if revenue(survey.lens, at) > 0 || danger(at) <= danger(draft.at(unit)) {
        draft.command(unit, ADVANCE.order());
    }
}
