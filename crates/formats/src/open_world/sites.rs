//! Where a newcomer starts, and which land is far enough from everyone to be held back.

use std::cmp::Reverse;
use std::collections::VecDeque;

use daymarch_engine::model::Throw;
use daymarch_engine::{Board, Dice, FactionId, Place, World};
use rustc_hash::FxHashSet;

use crate::draft::Setup;

/// A faction is strong if it has this many times the troops that a newcomer gets.
const STRONG: u64 = 3;
/// Even in a full world, nobody starts nearer than this to another's unit or place.
const NEAREST: u32 = 2;
/// So many sites are looked at closely.
const MOST_TRIED: usize = 20_000;

/// Distances in steps.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// A newcomer's land lies within this of its capital, and its units within half of it.
    home: u32,
    /// The fewest places of a home that is large enough.
    least_land: usize,
    /// A fair start is this far from every faction, and `remote` from the strong.
    clear: u32,
    /// Land that is farther than this from every faction is held back.
    remote: u32,
}

impl Spacing {
    pub fn of(board: &Board) -> Self {
        match board.grid() {
            Some(_) => Self { home: 7, least_land: 110, clear: 9, remote: 13 },
            None => Self { home: 2, least_land: 8, clear: 3, remote: 4 },
        }
    }
}

pub(super) struct Site {
    pub capital: Place,
    /// The free land that can be reached from it, the nearest first.
    pub home: Vec<Place>,
    /// The part of that on which its units stand.
    pub camp: Vec<Place>,
    /// What is no longer to be held back. It reaches the nearest faction, so that the newcomer is not shut in.
    pub opened: Vec<Place>,
}

/// A fair site if there is one, or else the nearest thing to it.
///
/// Land that is open already goes first, and then what is nearest to the others, so that the world stays in one piece.
pub(super) fn choose(world: &World, setup: &Setup, dice: Dice) -> Option<Site> {
    let (board, held) = (world.board(), &world.sparse().held_back);
    let spacing @ Spacing { clear, remote, .. } = Spacing::of(board);
    let kit: u64 = Vec::from_iter(setup.detachments.iter().flat_map(|detachment| &detachment.ashore))
        .iter()
        .cycle()
        .take(setup.starting_units)
        .map(|recruit| recruit.troops.size())
        .sum();
    let troops = |faction| world.units_of(faction).map(|unit| world.unit(unit).troops.size()).sum::<u64>();
    let is_strong: Vec<_> = world.factions().map(|faction| troops(faction) >= STRONG * kit).collect();
    let (from_all, from_strong) = (distances(world, |_| true), distances(world, |faction| is_strong[faction.index()]));
    let is_free = |place: Place| from_all[place.index()] >= NEAREST && !board.terrain(place).meets(setup.unfit);

    // The dice are secret, so a start tells its owner nothing of the sites that were passed over.
    let throw =
        Throw { turn: world.turn(), purpose: "site", subject: "", object: "", attempt: world.factions().len() as u32 };
    let shuffle = dice.roll(throw, u32::MAX);
    let mut sites: Vec<_> = board.places().filter(|place| is_free(*place)).collect();
    sites.sort_by_cached_key(|place| {
        let ease = from_all[place.index()].saturating_add(remote - clear).min(from_strong[place.index()]);
        (Reverse(ease.min(remote)), held.contains(*place), ease, (place.0 ^ shuffle).wrapping_mul(0x9e37_79b9))
    });
    let mut best: Vec<(Place, u32)> = Vec::new();
    for capital in sites.into_iter().take(MOST_TRIED) {
        let home = flood(board, [capital], |place, steps| steps <= spacing.home && is_free(place));
        if home.len() > best.len() {
            best = home;
        }
        if best.len() >= spacing.least_land {
            break;
        }
    }
    let (capital, _) = *best.first()?;
    let around = board.disc(capital, from_all[capital.index()].clamp(clear, 2 * remote));
    Some(Site {
        capital,
        camp: best.iter().filter(|(_, steps)| *steps <= spacing.home / 2).map(|(place, _)| *place).collect(),
        home: best.into_iter().map(|(place, _)| place).collect(),
        opened: around.into_iter().map(|(place, _)| place).filter(|place| held.contains(*place)).collect(),
    })
}

/// The places that are far from every faction. The margin widens until the rest is in one piece.
pub(super) fn remote(world: &World, spacing: Spacing) -> Vec<Place> {
    let (board, distances) = (world.board(), distances(world, |_| true));
    let is_connected = |margin: &u32| {
        let is_near = |place: Place| distances[place.index()] <= *margin;
        let near = || board.places().filter(|place| is_near(*place));
        flood(board, near().take(1), |place, _| is_near(place)).len() == near().count()
    };
    let Some(margin) = (0..8).map(|doublings| spacing.remote << doublings).find(is_connected) else {
        return Vec::new();
    };
    board.places().filter(|place| (margin + 1..u32::MAX).contains(&distances[place.index()])).collect()
}

/// By place: the steps to the nearest unit or place of some factions, over any terrain.
fn distances(world: &World, counts: impl Fn(FactionId) -> bool) -> Vec<u32> {
    let board = world.board();
    let units = world.units().map(|(_, unit)| unit).chain(world.sparse().due.values().map(|due| &due.unit));
    let posts = units.filter(|unit| counts(unit.faction)).map(|unit| unit.at);
    let mut queue: VecDeque<_> =
        posts.chain(board.places().filter(|place| world.owner(*place).is_some_and(&counts))).collect();
    let mut distances = vec![u32::MAX; board.slots()];
    queue.iter().for_each(|place| distances[place.index()] = 0);
    while let Some(place) = queue.pop_front() {
        for next in board.neighbours(place) {
            if distances[next.index()] == u32::MAX {
                distances[next.index()] = distances[place.index()] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}

/// The places that can be reached through those that are admitted, each with its steps, the nearest first.
fn flood(
    board: &Board,
    from: impl IntoIterator<Item = Place>,
    admits: impl Fn(Place, u32) -> bool,
) -> Vec<(Place, u32)> {
    let mut reached: Vec<_> = from.into_iter().map(|place| (place, 0)).collect();
    let (mut seen, mut next): (FxHashSet<_>, _) = (reached.iter().map(|(place, _)| *place).collect(), 0);
    while let Some(&(place, steps)) = reached.get(next) {
        let onward = board.neighbours(place).filter(|to| admits(*to, steps + 1) && seen.insert(*to));
        reached.extend(onward.map(|to| (to, steps + 1)));
        next += 1;
    }
    reached
}
