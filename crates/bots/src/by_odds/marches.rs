//! Moving the units that do not fight this turn: onto ground that is there for the taking, and toward the front.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use daymarch_engine::{Place, UnitId};

use super::draft::Draft;
use super::field::Field;
use super::kind::{Role, TURN, Time};
use super::regrouping::at_least;
use super::routes::Routes;
use super::survey::Survey;

/// A place is dangerous if its threat is more than this percentage of the defence that would be there.
const DANGEROUS: u64 = 150;

/// Sends the least that will do to each undefended place that pays, the richest first.
pub(super) fn seize(draft: &mut Draft, routes: &Routes<'_>) {
    let (survey, mut taken) = (routes.survey, BTreeSet::new());
    let is_open = |place: &Place| {
        survey.revenue(*place) > 0 && survey.prizes.binary_search(place).is_ok() && !survey.foes.contains_key(place)
    };
    if !survey.prizes.iter().any(is_open) {
        return;
    }
    for army in draft.free_units() {
        let kind = draft.kind(army);
        let mut prizes = if kind.role == Role::Army { draft.reach(army) } else { continue };
        prizes.retain(|(place, _)| is_open(place) && routes.can_take(&kind, *place));
        prizes.sort_by_key(|(place, cost)| (Reverse(survey.revenue(*place)), *cost));
        for (prize, _) in prizes {
            if draft.is_free(army) && draft.lens().owner(prize) != Some(draft.faction) && taken.insert(prize) {
                let part = at_least(draft, army, 1, |_| 1);
                draft.march(part, prize);
                draft.reserve(part);
            }
        }
    }
}

/// Moves the free units of one role toward their front. Those that are nearest go first, to make room for the others.
pub(super) fn advance(draft: &mut Draft, routes: &Routes<'_>, role: Role) {
    let mut units = draft.free_units();
    units.retain(|unit| draft.kind(*unit).role == role);
    units.sort_by_cached_key(|unit| routes.front(&draft.kind(*unit)).time(draft.at(*unit)));
    for unit in units {
        let kind = draft.kind(unit);
        let front = routes.front(&kind);
        let field = if front.time(draft.at(unit)).is_some() { front } else { routes.search(&kind) };
        follow(draft, routes.survey, unit, &field);
    }
}

/// Marches a unit to the place within reach that is best for nearness to a field's goals, safety and cover. Says
/// whether it is sure to arrive.
pub(super) fn follow(draft: &mut Draft, survey: &Survey<'_>, unit: UnitId, field: &Field) -> bool {
    let (lens, kind, here) = (draft.lens(), draft.kind(unit), draft.at(unit));
    // How much time safety is worth. A transport that always kept out of danger would never land anybody.
    let caution = match kind.role {
        Role::Transport => TURN / 3,
        Role::Army | Role::Warship => 2 * TURN,
        Role::Wing => 4 * TURN,
    };
    let is_dangerous = |place: Place| {
        let threat = survey.threat(place);
        threat > 0 && {
            let brought = if place == here { 0 } else { draft.total(unit, |troop| troop.defence) };
            let defence = draft.defence_at(place).saturating_add(brought);
            threat > (defence.saturating_mul(kind.cover(lens, place).into()) / 100).saturating_mul(DANGEROUS) / 100
        }
    };
    let rank = |place: Place| {
        let time = field.time(place).unwrap_or(Time::MAX / 2);
        if !lens.knows(place) {
            return (false, time, Reverse(0));
        }
        let is_on_deck = kind.role == Role::Wing && !kind.can_stay(lens, place);
        let cover = if survey.threat(place) > 0 { kind.cover(lens, place) } else { 0 };
        (is_on_deck, time.saturating_add(if is_dangerous(place) { caution } else { 0 }), Reverse(cover))
    };
    // A unit that sees no farther than its own place explores by walking in.
    let unexplored = lens.board().neighbours(here).filter(|next| kind.role != Role::Wing && !lens.knows(*next));
    let places = draft.reach(unit).into_iter().map(|(place, _)| place).chain(unexplored);
    let best = places.min_by_key(|place| rank(*place)).unwrap_or(here);
    draft.reserve(unit);
    draft.march(unit, best)
}
