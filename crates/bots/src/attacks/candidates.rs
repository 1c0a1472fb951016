//! Who could fight each foe this turn, and from where.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::Trigger;
use daymarch_engine::play::Profile;
use daymarch_engine::{Place, Points, Ruleset, UnitId};

use super::bearer;
use crate::draft::Draft;
use crate::kind::Role;
use crate::reach::{Haste, Stop};
use crate::survey::{Foe, Survey};
use crate::vicinity::Vicinity;

pub struct Candidate {
    pub unit: UnitId,
    /// Where it, or its carrier, could attack from.
    pub posts: Vec<Stop>,
}

impl Candidate {
    /// The fewest of a pool's orders that bring it there.
    pub fn orders(&self) -> u32 {
        self.posts.iter().map(|post| post.orders).min().unwrap_or(0)
    }
}

/// Whether enemies fight across a border, and not only within one place.
pub fn fights_next_door(rules: &Ruleset) -> bool {
    rules.get::<Attack>().is_some() || matches!(rules.features.battles, Trigger::Contact { range: 1.. })
}

/// For each foe: troops on the ground, then aircraft, then passengers.
pub fn candidates(draft: &Draft, survey: &Survey<'_>) -> BTreeMap<Place, Vec<Candidate>> {
    let (lens, world, rules) = (draft.lens(), draft.world(), draft.world().rules());
    let (attack, carriage) = (rules.get::<Attack>(), rules.get::<Carriage>());
    let storms = carriage.is_some_and(|carriage| carriage.assault.is_some() || !fights_next_door(rules));
    let mut found = BTreeMap::<_, Vec<Candidate>>::new();
    let mut front = Vicinity::new(survey, survey.foes.keys().copied());
    for mover in draft.free_units().into_iter().filter(|_| !survey.foes.is_empty()) {
        let (profile, cargo) = (Profile::of(world, mover), world.by_id(world.cargo(mover)));
        if matches!(draft.kind(mover).role, Role::Lifter | Role::Caster | Role::Scout) {
            continue;
        }
        let chances: Vec<_> = if let Some(attack) = attack.filter(|attack| attack.strikes(rules, &profile)) {
            let here = Stop { place: draft.at(mover), cost: Points::ZERO, orders: 0 };
            let in_range = lens.board().disc(here.place, attack.farthest_strike(rules, &profile)).into_iter();
            in_range.map(|(at, _)| (at, here)).filter(|(at, _)| survey.has_foe(*at)).collect()
        } else {
            let needs_points = attack.is_some_and(|attack| attack.needs_points) && rules.get::<OrderPool>().is_none();
            let keeps_points = |post: &Stop| post.cost < profile.left || !needs_points || !cargo.is_empty();
            let is_ranged =
                if cargo.is_empty() { fights_next_door(rules) } else { carriage.is_some_and(|own| own.range > 0) };
            let targets = |post: Stop| {
                let around = lens.board().neighbours(post.place).filter(|_| is_ranged).chain([post.place]);
                around.filter(|at| survey.has_foe(*at)).map(move |at| (at, post))
            };
            let posts = draft.reach_near(mover, Haste::IfFresh, &mut front);
            posts.into_iter().filter(keeps_points).flat_map(targets).collect()
        };
        if chances.is_empty() {
            continue;
        }
        // A ship is not risked in battle with troops aboard.
        for unit in if cargo.is_empty() { vec![mover] } else { cargo.into_iter().filter(|_| storms).collect() } {
            let (kind, must_enter) = (draft.kind(unit), attack.is_some_and(|attack| attack.enters) || unit != mover);
            let is_target = |at: Place, foe: &Foe| {
                let has_way_in =
                    if must_enter { kind.can_enter(lens, at) } else { attack.is_some() || kind.can_touch(lens, at) };
                kind.can_hit(rules, &foe.troops) && has_way_in
            };
            // A pool's orders are too few to march the feeble up with.
            let is_worth_it = |post: &Stop, foe: &Foe| post.orders == 0 || draft.attack(unit) * 2 >= foe.defence;
            for &(at, post) in &chances {
                if is_target(at, &survey.foes[&at]) && is_worth_it(&post, &survey.foes[&at]) {
                    let units = found.entry(at).or_default();
                    match units.last_mut().filter(|last| last.unit == unit) {
                        Some(candidate) => candidate.posts.push(post),
                        None => units.push(Candidate { unit, posts: vec![post] }),
                    }
                }
            }
        }
    }
    for units in found.values_mut() {
        units.sort_by_cached_key(|candidate @ &Candidate { unit, ref posts }| {
            let (is_cargo, flies) = (bearer(draft, unit) != unit, draft.kind(unit).flies());
            let must_march = posts.iter().all(|post| post.place != draft.at(unit));
            (is_cargo, flies, candidate.orders(), must_march, Reverse(draft.attack(unit)))
        });
    }
    found
}
