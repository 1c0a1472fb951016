//! Settlements other than the capitals.

use daymarch_engine::Place;
use daymarch_engine::model::Grid;

use super::noise::Noise;
use crate::draft::Landscape::{self, *};
use crate::draft::neighbours;

const INLAND: [Landscape; 8] = [Village, Village, Village, Village, Keep, Shrine, Mine, Tower];

/// Where each settlement is, and what. Most parishes that have a coast get a port.
///
/// A parish is a square of this side, and has one settlement at most.
pub(super) fn found(
    grid: &Grid,
    ground: &[Landscape],
    capitals: &[Place],
    side: u32,
    noise: Noise,
) -> Vec<(Place, Landscape)> {
    let mut free: Vec<_> = ground.iter().map(|kind| matches!(kind, Open | Forest | Hills | Desert)).collect();
    let clear =
        |free: &mut [bool], around| grid.disc(around, side / 2).iter().for_each(|(at, _)| free[at.index()] = false);
    capitals.iter().for_each(|capital| clear(&mut free, *capital));
    let is_coast = |place| neighbours(grid, place).any(|beside| ground[beside.index()] == Sea);
    let (appeal, kinds) = (noise.fork("appeal"), noise.fork("kinds"));

    let mut towns = Vec::new();
    for top in (0..grid.height).step_by(side as usize) {
        for left in (0..grid.width).step_by(side as usize) {
            let parish = (0..side * side).filter_map(|at| grid.at(left + at % side, top + at / side));
            let merit = |place: &Place| appeal.roll(place.0, 100) + 15 * u32::from(is_coast(*place));
            let Some(site) = parish.filter(|place| free[place.index()]).max_by_key(merit) else { continue };
            let kind = if is_coast(site) { Port } else { INLAND[kinds.roll(site.0, INLAND.len() as u32) as usize] };
            towns.push((site, kind));
            clear(&mut free, site);
        }
    }
    towns
}
