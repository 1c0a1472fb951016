//! Moving the units that do not fight this turn: onto ground that is there for the taking, and toward the front.

use std::cmp::Reverse;

use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::{Relation, Trigger, Words};
use daymarch_engine::{Place, Points, UnitId};
use rustc_hash::FxHashSet;

use crate::draft::Draft;
use crate::field::Field;
use crate::ground::{can_take, resistance, revenue, settlements};
use crate::kind::{Kind, Role, TURN, Time};
use crate::reach::{Haste, Stop};
use crate::regrouping::at_least;
use crate::routes::Routes;
use crate::survey::Survey;
use crate::vicinity::Vicinity;

/// A place is dangerous if its threat is more than this percentage of the defence that would be there. Where an attack
/// takes no order, a unit cannot afford even odds.
const DANGEROUS: u64 = 150;
const DANGEROUS_TO_TOUCH: u64 = 100;
/// How much time it is worth to end a march on ground that pays, and to save one of a pool's orders.
const FORAGE: Time = TURN / 3;
const ORDER: Time = TURN / 3;
/// For each order in a pool, so many armies are considered.
const ACTIVE: u32 = 2;
/// A goal that is this far is worth some haste.
const FAR: Time = 2 * TURN;

/// A pool of orders moves few units. This sets aside all the units but those that are nearest their goals, so that a
/// plan does not take longer than its orders are worth.
pub fn choose_the_active(draft: &mut Draft, routes: &Routes<'_>) {
    if draft.world().rules().get::<OrderPool>().is_none() {
        return;
    }
    let mut units = draft.free_units();
    units.sort_by_cached_key(|&unit| routes.front(&draft.kind(unit)).time_or_never(draft.at(unit)));
    let active = units.first().map_or(0, |unit| draft.spare_orders(*unit).saturating_mul(ACTIVE) as usize);
    let (armies, others): (Vec<_>, Vec<_>) = units.into_iter().partition(|unit| draft.kind(*unit).role == Role::Army);
    armies.into_iter().skip(active).chain(others.into_iter().skip(active / 2)).for_each(|unit| draft.reserve(unit));
}

/// Sends the least that will do to each undefended place that is worth a march, the best first.
pub fn seize(draft: &mut Draft, survey: &Survey<'_>) {
    let is_open = |place: &Place| survey.is_rich(*place) && !survey.foes.contains_key(place);
    let settlements = settlements(survey.lens.rules());
    let mut open: FxHashSet<_> = survey.prizes.iter().copied().filter(is_open).collect();
    let mut armies = draft.free(Role::Army);
    armies.sort_by_cached_key(|army| draft.attack(*army));
    let mut prizes = Vicinity::new(survey, open.iter().copied());
    for army in armies {
        let (lens, kind) = (survey.lens, draft.kind(army));
        if open.is_empty() {
            return;
        }
        let is_shut = |place: &Place| lens.board().terrain(*place).meets(settlements) && !kind.can_enter(lens, *place);
        let taken_from = |stop: Stop| {
            let beside =
                (settlements != Words::NONE).then(|| lens.board().neighbours(stop.place)).into_iter().flatten();
            let prizes = beside.filter(is_shut).chain([stop.place]).filter(|place| open.contains(place));
            prizes.map(move |prize| (prize, stop))
        };
        let is_clear = |stop: &Stop| !means_battle(survey, stop.place) && !is_blind(survey, stop.place);
        let mut chances: Vec<_> =
            draft.reach_near(army, Haste::IfFresh, &mut prizes).into_iter().flat_map(taken_from).collect();
        chances.retain(|(prize, stop)| is_clear(stop) && can_take(lens, &kind, *prize));
        chances.sort_by_key(|(prize, stop)| (Reverse(survey.worth(*prize)), stop.orders, stop.cost));
        for (prize, Stop { place, .. }) in chances {
            let (needed, is_taken) = (resistance(lens, prize), draft.lens().owner(prize) == Some(draft.faction));
            if is_taken || !draft.is_free(army) || draft.attack(army) < needed || !open.contains(&prize) {
                continue;
            }
            let sent = draft.attempt(|draft| {
                let part = at_least(draft, army, needed.max(1), |troop| troop.attack);
                draft.arrive(part, place, false).then_some(part)
            });
            if let Some(part) = sent {
                draft.reserve(part);
                open.remove(&prize);
            }
        }
    }
}

/// Moves the free units of one role toward their goals. Those that are nearest go first, to make room for the others,
/// but a pool of orders is spent on the strongest.
pub fn advance(draft: &mut Draft, routes: &Routes<'_>, role: Role) {
    let (mut units, has_pool) = (draft.free(role), draft.world().rules().get::<OrderPool>().is_some());
    // A unit that the rules slow to a single step, such as a headquarters, is not meant for the field.
    let is_fixed =
        |kind: Kind| kind.tariff.allowance.is_some_and(|points| points <= Points(draft.world().rules().scale));
    let all = units.len();
    units.retain(|unit| all == 1 || !is_fixed(draft.kind(*unit)));
    let goals = |draft: &Draft, unit| {
        let kind = draft.kind(unit);
        let field = if role == Role::Caster { routes.home(&kind) } else { routes.front(&kind) };
        if field.time(draft.at(unit)).is_some() { field } else { routes.search(&kind) }
    };
    units.sort_by_cached_key(|&unit| {
        (Reverse(has_pool.then(|| draft.attack(unit))), goals(draft, unit).time(draft.at(unit)))
    });
    for unit in units {
        follow(draft, routes.survey, unit, &goals(draft, unit));
    }
}

/// Whether the enemy could do a unit serious harm at a place, with the others that are there.
pub fn is_dangerous(draft: &Draft, survey: &Survey<'_>, (unit, kind): (UnitId, &Kind), place: Place) -> bool {
    let threat = survey.threats.at(place);
    threat > 0 && {
        let brought = if place == draft.at(unit) { 0 } else { draft.defence(unit) };
        let defence =
            draft.defence_at(place).saturating_add(brought).saturating_mul(kind.cover(survey.lens, place).into());
        let bearable = if survey.lens.rules().get::<Attack>().is_some() { DANGEROUS } else { DANGEROUS_TO_TOUCH };
        threat > (defence / 100).saturating_mul(bearable) / 100
    }
}

/// Whether a unit that ends its march at a place has to fight whoever is at some other place that passes a test.
fn touches(survey: &Survey<'_>, place: Place, test: impl Fn(Place) -> bool) -> bool {
    match survey.lens.rules().features.battles {
        Trigger::Order => false,
        Trigger::Contact { range: 1.. } => test(place) || survey.lens.board().neighbours(place).any(test),
        Trigger::Contact { .. } | Trigger::SharedPlace { .. } => test(place),
    }
}

fn means_battle(survey: &Survey<'_>, place: Place) -> bool {
    touches(survey, place, |near| survey.has_foe(near))
}

/// Whether it would come upon the garrison of an enemy's base before it has seen if there is one.
fn is_blind(survey: &Survey<'_>, place: Place) -> bool {
    let lens = survey.lens;
    touches(survey, place, |near| {
        !lens.sees(near) && lens.tenure(survey.faction, near) == Relation::Enemy && survey.is_base(near)
    })
}

/// Marches a unit to the place within reach that is best for nearness to a field's goals, safety and cover. Says
/// whether it is sure to arrive.
pub fn follow(draft: &mut Draft, survey: &Survey<'_>, unit: UnitId, field: &Field) -> bool {
    let (lens, kind, here) = (draft.lens(), draft.kind(unit), draft.at(unit));
    // How much time safety is worth. A transport that always kept out of danger would never land anybody.
    let caution = match kind.role {
        Role::Transport => TURN / 3,
        Role::Army | Role::Warship => 2 * TURN,
        Role::Wing | Role::Lifter | Role::Caster | Role::Scout => 4 * TURN,
    };
    let pays = |place| {
        survey.is_prize(place)
            && revenue(lens, place) > 0
            && can_take(lens, &kind, place)
            && draft.attack(unit) >= resistance(lens, place)
            && draft.own_at(place).all(|other| other == unit)
    };
    let least = |stop: &Stop| field.time_or_never(stop.place) + stop.orders * ORDER;
    let rank = |stop: &Stop| {
        let (place, time) = (stop.place, least(stop));
        if !lens.knows(place) {
            return (false, time + FORAGE, Reverse(0));
        }
        let is_on_deck = kind.flies() && !kind.can_stay(lens, place);
        let cover = if survey.threats.at(place) > 0 { kind.cover(lens, place) } else { 0 };
        let is_risky = is_dangerous(draft, survey, (unit, &kind), place);
        let risk = if is_risky || is_blind(survey, place) { caution } else { 0 };
        let is_doomed = is_risky && means_battle(survey, place);
        (is_on_deck || is_doomed, time + risk + if pays(place) { 0 } else { FORAGE }, Reverse(cover))
    };

    let has_pool = lens.rules().get::<OrderPool>().is_some();
    let is_far = field.time(here).is_some_and(|time| time >= FAR) && survey.threats.from(here, |_| true) == 0;
    let mut stops = draft.reach(unit, if is_far && !has_pool { Haste::IfFresh } else { Haste::None });
    // A unit that sees no farther than its own place explores by walking in.
    let unexplored = lens.board().neighbours(here).filter(|next| !kind.flies() && !lens.knows(*next));
    stops.extend(unexplored.map(|place| Stop { place, ..stops[0] }).collect::<Vec<_>>());
    // Nothing makes a place better than its time, so most need no closer look than that.
    if let Some((false, nearest, _)) = stops.iter().min_by_key(|stop| least(stop)).map(rank) {
        stops.retain(|stop| least(stop) <= nearest);
    }
    let best = stops.into_iter().min_by_key(rank).map_or(here, |stop| stop.place);
    draft.reserve(unit);
    draft.march(unit, best)
}
