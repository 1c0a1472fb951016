//! How long it takes one kind of unit to get from every known place to the nearest of some goals.

use std::rc::Rc;

use daymarch_engine::model::Edge;
use daymarch_engine::{Lens, Place};

use crate::atlas::Atlas;
use crate::kind::{Kind, TURN, Time};
use crate::survey::Survey;

/// What a step into the unexplored is taken to cost.
const GUESS: Time = TURN / 2;
/// What it is worth to go round an enemy that is in the way, or its zone.
const DETOUR: Time = 3 * TURN;

const NEVER: Time = Time::MAX;
/// More than any step adds to a way.
const HORIZON: usize = (DETOUR + TURN + 1).next_power_of_two() as usize;

pub struct Field {
    atlas: Rc<Atlas>,
    /// By the atlas's numbers.
    times: Vec<Time>,
}

/// What one sort of ground is to one kind of unit.
struct Going {
    /// By the edge that is crossed: the time that it takes to enter, and to enter it as a goal.
    steps: [[Option<Time>; 4]; 2],
    can_enter: bool,
    strands: bool,
    /// Whether a unit may only pass over it.
    is_crossed: bool,
}

impl Going {
    const UNEXPLORED: Self = Self { steps: [[Some(GUESS); 4]; 2], can_enter: false, strands: false, is_crossed: false };

    fn of(lens: Lens<'_>, kind: &Kind, place: Place) -> Self {
        let step = |edge| kind.time(lens.rules(), kind.toll(lens, place, edge));
        let to_goal = |edge| step(edge).or_else(|| kind.time(lens.rules(), kind.toll_at_home(lens, place, edge)));
        let bare = kind.toll(lens, place, Edge::default());
        Self {
            steps: [Edge::ALL.map(step), Edge::ALL.map(to_goal)],
            can_enter: bare.cost.is_ok(),
            strands: bare.strands.is_some(),
            is_crossed: !kind.flies() && bare.no_stop.is_some(),
        }
    }
}

impl Field {
    /// Each goal has a handicap, which counts as time. A goal may be unexplored, or closed by its owner, but no way leads
    /// on through it.
    pub fn new(
        Survey { lens, atlas, .. }: &Survey<'_>,
        kind: &Kind,
        goals: impl Iterator<Item = (Place, Time)>,
    ) -> Self {
        let mut field = Self { atlas: atlas.clone(), times: vec![NEVER; atlas.nodes.len()] };
        let mut goals: Vec<_> = goals.filter_map(|(place, handicap)| Some((handicap, atlas.number(place)?))).collect();
        goals.retain(|&(handicap, goal)| field.improve(goal, handicap));
        goals.sort_unstable_by_key(|(handicap, _)| *handicap);
        field.spread(&Vec::from_iter(atlas.samples.iter().map(|place| Going::of(*lens, kind, *place))), &goals);
        field
    }

    fn improve(&mut self, number: usize, time: Time) -> bool {
        let is_better = time < self.times[number];
        self.times[number] = self.times[number].min(time);
        is_better
    }

    /// Dijkstra's search. Steps are short, so its queue is a ring with a list for each time.
    fn spread(&mut self, goings: &[Going], mut goals: &[(Time, usize)]) {
        let (atlas, crosses) = (self.atlas.clone(), goings.iter().any(|going| going.is_crossed));
        let going = |number: usize| atlas.nodes[number].ground.map(|ground| &goings[usize::from(ground)]);
        // With each place goes the time from it to the next where the unit can stop, or nothing for a goal.
        let (mut ring, mut waiting, mut now) = (vec![Vec::<(u32, Option<u8>)>::new(); HORIZON], 0, 0);
        loop {
            now = match goals.first() {
                _ if waiting > 0 => now + 1,
                Some((handicap, _)) => *handicap,
                None => return,
            };
            let mut due = std::mem::take(&mut ring[now as usize % HORIZON]);
            waiting -= due.len();
            while let Some((&(_, goal), later)) = goals.split_first().filter(|((handicap, _), _)| *handicap == now) {
                due.push((goal as u32, None));
                goals = later;
            }
            // Of two equal ways the first counts, and with it its stretch.
            if crosses {
                due.sort_unstable_by_key(|(number, _)| atlas.nodes[*number as usize].place);
            }
            for (to, stretch) in due.drain(..) {
                let (node, is_goal) = (&atlas.nodes[to as usize], stretch.is_none());
                let here = going(to as usize).unwrap_or(&Going::UNEXPLORED);
                if self.times[to as usize] < now || !is_goal && here.strands {
                    continue;
                }
                let time = now + if !is_goal && node.is_blocked { DETOUR } else { 0 };
                for &(from, edge) in atlas.links(node) {
                    let Some(step) = here.steps[usize::from(is_goal)][edge.number()] else { continue };
                    if time + step >= self.times[from as usize] {
                        continue;
                    }
                    let stretch = stretch.filter(|_| here.is_crossed).map_or(0, |so_far| Time::from(so_far) + step);
                    // A bridge opens ground that is closed from any other side.
                    let is_open = going(from as usize).is_some_and(|going| going.can_enter);
                    if stretch < TURN && (is_open || node.ground.is_some() && edge.road) {
                        self.times[from as usize] = time + step;
                        ring[(time + step) as usize % HORIZON].push((from, Some(stretch as u8)));
                        waiting += 1;
                    }
                }
            }
            ring[now as usize % HORIZON] = due;
        }
    }

    /// Nothing, if no known way leads to a goal.
    pub fn time(&self, from: Place) -> Option<Time> {
        Some(self.times[self.atlas.number(from)?]).filter(|time| *time != NEVER)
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
        let all = self.atlas.nodes.iter().zip(&self.times).map(|(node, time)| (node.place, *time));
        all.filter(|(_, time)| *time != NEVER)
    }
}
