//! How long it takes one kind of unit to get from every known place to the nearest of some goals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use daymarch_engine::mechanics::zones::Zones;
use daymarch_engine::model::Edge;
use daymarch_engine::{Lens, Place};
use rustc_hash::FxHashMap;

use crate::kind::{Kind, TURN, Time};

/// What a step into the unexplored is taken to cost.
const GUESS: Time = TURN / 2;
/// What it is worth to go round an enemy that is in the way, or its zone.
const DETOUR: Time = 3 * TURN;

#[derive(Default)]
pub struct Field(FxHashMap<Place, Time>);

impl Field {
    /// Each goal has a handicap, which counts as time. A goal may be unexplored, or closed by its owner, but no way leads
    /// on through it.
    pub fn new(lens: Lens<'_>, kind: &Kind, goals: impl Iterator<Item = (Place, Time)>) -> Self {
        // With each place goes the time from it to the next where the unit can stop, or nothing for a goal.
        let mut queue: BinaryHeap<_> = goals.map(|(place, handicap)| Reverse((handicap, place, None))).collect();
        let (mut field, mut best) = (Self::default(), FxHashMap::<Place, Time>::default());
        let is_held = |place| lens.faction().is_some_and(|own| lens.sees_enemy(own, place));
        let (rules, has_zones) = (lens.rules(), lens.rules().get::<Zones>().is_some());
        while let Some(Reverse((time, to, stretch))) = queue.pop() {
            if field.0.contains_key(&to) {
                continue;
            }
            field.0.insert(to, time);
            let is_goal = stretch.is_none();
            let ground = lens.knows(to).then(|| kind.toll(lens, to, Edge::default()));
            if !is_goal && ground.is_some_and(|toll| toll.strands.is_some()) {
                continue;
            }
            let is_crossed = !is_goal && !kind.flies() && ground.is_some_and(|toll| toll.no_stop.is_some());
            let is_blocked = !is_goal && (is_held(to) || has_zones && lens.board().neighbours(to).any(is_held));
            let time = time.saturating_add(if is_blocked { DETOUR } else { 0 });
            for link in lens.board().links(to).into_iter().filter(|link| lens.knows(link.to)) {
                let step = match ground.and_then(|_| kind.time(rules, kind.toll(lens, to, link.edge))) {
                    None if ground.is_none() => Some(GUESS),
                    None if is_goal => kind.time(rules, kind.toll_at_home(lens, to, link.edge)),
                    step => step,
                };
                let Some(step) = step else { continue };
                let (time, stretch) =
                    (time.saturating_add(step), if is_crossed { stretch.unwrap_or(0) + step } else { 0 });
                // A bridge opens ground that is closed from any other side.
                let is_open = || kind.can_enter(lens, link.to) || ground.is_some() && link.edge.road;
                if stretch < TURN && best.get(&link.to).is_none_or(|known| time < *known) && is_open() {
                    best.insert(link.to, time);
                    queue.push(Reverse((time, link.to, Some(stretch))));
                }
            }
        }
        field
    }

    /// Nothing, if no known way leads to a goal.
    pub fn time(&self, from: Place) -> Option<Time> {
        self.0.get(&from).copied()
    }

    /// The same, with no way counting as the longest.
    pub fn time_or_never(&self, from: Place) -> Time {
        self.time(from).unwrap_or(Time::MAX / 2)
    }

    /// The places on a way to a goal.
    pub fn way(&self, lens: Lens<'_>, from: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(from), move |at| {
            let next = lens.board().neighbours(*at).min_by_key(|next| self.time_or_never(*next));
            next.filter(|next| self.time_or_never(*next) < self.time_or_never(*at))
        })
    }

    /// In no certain sequence.
    pub fn iter(&self) -> impl Iterator<Item = (Place, Time)> {
        self.0.iter().map(|(place, time)| (*place, *time))
    }
}
