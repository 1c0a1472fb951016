//! Telling, with no search of its own, that a unit is too far from some places to march up to any.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use daymarch_engine::model::{Edge, Tariff};
use daymarch_engine::play::Profile;
use daymarch_engine::{Place, Points};

use crate::survey::Survey;

pub struct Vicinity<'s> {
    survey: &'s Survey<'s>,
    /// The places from which one more step could lead to a target or beside one, by the atlas's numbers.
    last_steps: Vec<u32>,
    approaches: Vec<Approach>,
}

/// The least that it could cost to get to a last step from each place, as far as some `points` go.
struct Approach {
    /// Those that have these `steps`.
    tariffs: Vec<Arc<Tariff>>,
    /// The least that a step costs, by the atlas's ground and by edge.
    steps: Vec<[Option<Points>; 4]>,
    points: Points,
    costs: Vec<Points>,
}

impl<'s> Vicinity<'s> {
    pub fn new(survey: &'s Survey<'s>, targets: impl Iterator<Item = Place>) -> Self {
        let atlas = &survey.atlas;
        let mut last_steps: Vec<_> = targets.filter_map(|place| Some(atlas.number(place)? as u32)).collect();
        for _ in 0..2 {
            let beside = last_steps.iter().flat_map(|number| atlas.links(&atlas.nodes[*number as usize]));
            last_steps.extend(Vec::from_iter(beside.map(|(next, _)| *next)));
            last_steps.sort_unstable();
            last_steps.dedup();
        }
        Self { survey, last_steps, approaches: Vec::new() }
    }

    /// Whether one move might end at a target or beside one. If not, it is certain that none does.
    pub fn may_reach(&mut self, Profile { tariff, left, .. }: &Profile, from: Place) -> bool {
        // A unit that needs no map may cross the unexplored.
        let Some(from) = self.survey.atlas.number(from).filter(|_| tariff.blind.is_none()) else { return true };
        let nth = self.approach(tariff);
        if self.approaches[nth].points <= *left {
            self.spread(nth, *left + Points(left.0 / 2 + 1));
        }
        self.approaches[nth].costs[from] <= *left
    }

    fn approach(&mut self, tariff: &Arc<Tariff>) -> usize {
        let is_for_it = |approach: &Approach| approach.tariffs.iter().any(|other| Arc::ptr_eq(other, tariff));
        self.approaches.iter().position(is_for_it).unwrap_or_else(|| {
            let least = |place: &Place| Edge::ALL.map(|edge| tariff.least(self.survey.lens.board().kind(*place), edge));
            let steps: Vec<_> = self.survey.atlas.samples.iter().map(least).collect();
            let nth = self.approaches.iter().position(|approach| approach.steps == steps).unwrap_or_else(|| {
                self.approaches.push(Approach { tariffs: Vec::new(), steps, points: Points::ZERO, costs: Vec::new() });
                self.approaches.len() - 1
            });
            self.approaches[nth].tariffs.push(tariff.clone());
            nth
        })
    }

    fn spread(&mut self, nth: usize, most: Points) {
        let (atlas, Approach { steps, points, costs, .. }) = (&self.survey.atlas, &mut self.approaches[nth]);
        (*points, *costs) = (most, vec![Points::ALL; atlas.nodes.len()]);
        self.last_steps.iter().for_each(|number| costs[*number as usize] = Points::ZERO);
        let (mut first, mut queue) = (self.last_steps.iter().map(|number| (Points::ZERO, *number)), BinaryHeap::new());
        while let Some((cost, to)) = first.next().or_else(|| queue.pop().map(|Reverse(next)| next)) {
            let node = &atlas.nodes[to as usize];
            let Some(ground) = node.ground.filter(|_| cost == costs[to as usize]) else { continue };
            for &(from, edge) in atlas.links(node) {
                let total = steps[usize::from(ground)][edge.number()].map_or(Points::ALL, |step| cost + step);
                if total < most.min(costs[from as usize]) {
                    costs[from as usize] = total;
                    queue.push(Reverse((total, from)));
                }
            }
        }
    }
}
