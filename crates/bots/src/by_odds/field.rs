//! How long it takes one kind of unit to get from every known place to the nearest of some goals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use daymarch_engine::mechanics::zones::Zones;
use daymarch_engine::{Lens, Place};
use rustc_hash::FxHashMap;

use super::kind::{Kind, TURN, Time};

/// What a step into the unexplored is taken to cost.
const GUESS: Time = TURN / 2;
/// What it is worth to go round an enemy that is in the way, or its zone.
const DETOUR: Time = 3 * TURN;

#[derive(Default)]
pub(super) struct Field(FxHashMap<Place, Time>);

impl Field {
    /// Each goal has a handicap, which counts as time. A goal may be unexplored, but no way leads on through it.
    pub fn new(lens: Lens<'_>, kind: &Kind, goals: impl Iterator<Item = (Place, Time)>) -> Self {
        let mut queue: BinaryHeap<_> = goals.map(|(place, handicap)| Reverse((handicap, place, true))).collect();
        let (mut field, mut best) = (Self::default(), FxHashMap::<Place, Time>::default());
        let is_held = |place| lens.faction().is_some_and(|own| lens.sees_enemy(own, place));
        let has_zones = lens.rules().get::<Zones>().is_some();
        while let Some(Reverse((time, to, is_goal))) = queue.pop() {
            if field.0.contains_key(&to) {
                continue;
            }
            field.0.insert(to, time);
            let is_blocked = !is_goal && (is_held(to) || has_zones && lens.board().neighbours(to).any(is_held));
            let time = time.saturating_add(if is_blocked { DETOUR } else { 0 });
            for link in lens.board().links(to).into_iter().filter(|link| lens.knows(link.to)) {
                let step = if lens.knows(to) { kind.step(lens, to, link.edge) } else { Some(GUESS) };
                let Some(time) = step.map(|step| time.saturating_add(step)) else { continue };
                // A bridge opens ground that is closed from any other side.
                let is_open = || kind.can_enter(lens, link.to) || lens.knows(to) && link.edge.road;
                if best.get(&link.to).is_none_or(|known| time < *known) && is_open() {
                    best.insert(link.to, time);
                    queue.push(Reverse((time, link.to, false)));
                }
            }
        }
        field
    }

    /// Nothing, if no known way leads to a goal.
    pub fn time(&self, from: Place) -> Option<Time> {
        self.0.get(&from).copied()
    }

    /// In no certain sequence.
    pub fn iter(&self) -> impl Iterator<Item = (Place, Time)> {
        self.0.iter().map(|(place, time)| (*place, *time))
    }
}
