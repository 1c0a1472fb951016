//! Rivers, which run along the edges of hexes from high ground to water.

use std::collections::VecDeque;
use std::ops::Range;

use daymarch_engine::Place;
use daymarch_engine::model::Grid;

use super::noise::Noise;
use crate::draft::{Edges, Landscape, neighbours, places};

/// One in so many cells of high ground has a spring.
const SPRINGS: u32 = 14;
/// In edges. A shorter course is no river, and a longer one has lost its way.
const LENGTHS: Range<usize> = 6..60;

pub(super) fn trace(grid: &Grid, ground: &[Landscape], heights: &[f32], noise: Noise) -> Edges {
    let is_water = |place: Place| ground[place.index()].is_water();
    let inland = distances(grid, is_water);
    // Height alone would trap a river in the first hollow.
    let level = |place: Place| f32::from(inland[place.index()]) + heights[place.index()] * 8.0;
    let lower = |a: &Place, b: &Place| level(*a).total_cmp(&level(*b));
    let touching = |a, b| neighbours(grid, a).filter(move |third| grid.distance(*third, b) == 1);

    let mut rivers = Edges::default();
    let is_high = |place: &Place| matches!(ground[place.index()], Landscape::Mountain | Landscape::Hills);
    for spring in places(grid).filter(is_high).filter(|place| noise.roll(place.0, SPRINGS) == 0) {
        // A river flows between two banks, toward the hex that touches both.
        let course = || {
            let mut banks = (spring, neighbours(grid, spring).filter(|bank| !is_water(*bank)).min_by(lower)?);
            let mut ahead = touching(banks.0, banks.1).min_by(lower)?;
            let mut course = vec![banks];
            while !is_water(ahead) && !rivers.contains(banks.0, ahead) && !rivers.contains(banks.1, ahead) {
                let fork = |(kept, left)| Some((kept, touching(kept, ahead).find(|next| *next != left)?));
                let forks = [banks, (banks.1, banks.0)].into_iter().filter_map(fork);
                let (kept, next) = forks.min_by(|a, b| lower(&a.1, &b.1))?;
                (banks, ahead) = ((kept, ahead), next);
                if course.len() == LENGTHS.end || course.contains(&banks) || course.contains(&(banks.1, banks.0)) {
                    return None;
                }
                course.push(banks);
            }
            LENGTHS.contains(&course.len()).then_some(course)
        };
        for (a, b) in course().unwrap_or_default() {
            rivers.insert(a, b);
        }
    }
    rivers
}

/// How many steps each cell is from the nearest goal.
fn distances(grid: &Grid, is_goal: impl Fn(Place) -> bool) -> Vec<u16> {
    let mut steps: Vec<_> = places(grid).map(|place| if is_goal(place) { 0 } else { u16::MAX }).collect();
    let mut frontier: VecDeque<_> = places(grid).filter(|place| is_goal(*place)).collect();
    while let Some(place) = frontier.pop_front() {
        let further = steps[place.index()].saturating_add(1);
        for beside in neighbours(grid, place) {
            if further < steps[beside.index()] {
                steps[beside.index()] = further;
                frontier.push_back(beside);
            }
        }
    }
    steps
}
