//! Where a unit of a [`Draft`] can march, and by what means: its usual points, a faster pace, or a pool of orders.

use daymarch_engine::mechanics::order_pool::{FORCE_MARCH, OrderPool};
use daymarch_engine::model::{PaceId, Ref};
use daymarch_engine::play::{GO, Mover, Profile, Waypoint, reach_in_moves, reach_within, route};
use daymarch_engine::{Lens, Place, Points, UnitId, World};

use crate::draft::Draft;
use crate::fitness::is_fresh;
use crate::vicinity::Vicinity;

/// The most places that a unit's reach is searched for. A faster unit uses only some of its points.
const MOST_REACHED: usize = 1200;
/// The most moves out of a pool that a unit is given in a turn, and the most of them that are forced.
const MOST_MOVES: u32 = 4;
const MOST_FORCED: u32 = 1;

/// Whether a march is worth a hard pace, or the price of a force march.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Haste {
    None,
    IfFresh,
}

/// A place where a march could end.
#[derive(Clone, Copy)]
pub struct Stop {
    pub place: Place,
    pub cost: Points,
    /// What it takes from a pool.
    pub orders: u32,
}

impl Draft {
    /// The orders in the faction's pool that are not spoken for. There is no end to them in a game with no pool.
    pub fn spare_orders(&self, unit: UnitId) -> u32 {
        let pool = self.world().rules().get::<OrderPool>();
        pool.map_or(u32::MAX, |pool| pool.orders_left(self.world(), unit).saturating_sub(self.kept))
    }

    /// Where a unit is sure to be let go, the cheapest first. Its own place is among them.
    pub fn reach(&self, unit: UnitId, haste: Haste) -> Vec<Stop> {
        self.reach_if(unit, haste, |_| true)
    }

    /// The same, unless the unit is too far from some places for any of that to matter.
    pub fn reach_near(&self, unit: UnitId, haste: Haste, places: &mut Vicinity<'_>) -> Vec<Stop> {
        self.reach_if(unit, haste, |mover| places.may_reach(&mover.profile, self.at(unit)))
    }

    fn reach_if(&self, unit: UnitId, haste: Haste, is_worth_a_search: impl FnOnce(&Mover) -> bool) -> Vec<Stop> {
        let (world, spare) = (self.world(), self.spare_orders(unit));
        let ends = match world.rules().get::<OrderPool>() {
            _ if spare == 0 => Vec::new(),
            Some(pool) => {
                let moves = pool.moves_left(world, unit).min(spare).min(MOST_MOVES);
                let is_worth_it = haste == Haste::IfFresh && spare > moves + 1;
                let forced = is_worth_it.then(|| self.after(unit, FORCE_MARCH.order())).flatten();
                let (world, moves) = forced.as_ref().map_or((world, moves), |forced| (forced, moves + MOST_FORCED));
                reach_in_moves(Lens::of(world, self.faction), &Mover::new(world, unit, None), moves, MOST_REACHED)
            }
            None => {
                let pace = fastest_pace(world).filter(|_| haste == Haste::IfFresh && is_fresh(world, unit));
                let mover = Mover::new(world, unit, pace);
                if is_worth_a_search(&mover) { one_move(self.lens(), mover) } else { Vec::new() }
            }
        };
        let ends = ends.into_iter().filter(|end| !end.flanked && end.orders <= spare);
        let here = Stop { place: self.at(unit), cost: Points::ZERO, orders: 0 };
        [here]
            .into_iter()
            .chain(ends.map(|Waypoint { place, cost, orders, .. }| Stop { place, cost, orders }))
            .collect()
    }

    /// Marches to a place within reach, or to an unexplored neighbour, by the easiest means that gets there. Says
    /// whether the unit is sure to arrive, so that a further order can count on it: no unseen enemy can be on its way,
    /// or hold a zone over it.
    pub fn march(&mut self, unit: UnitId, to: Place) -> bool {
        let (lens, world, from) = (self.lens(), self.world(), self.at(unit));
        if from == to {
            return true;
        }
        let way = match lens.knows(to).then(|| route(lens, &Mover::new(world, unit, fastest_pace(world)), to)) {
            Some(Ok(way)) => way,
            Some(Err(_)) => return false,
            None => vec![Waypoint { place: to, cost: Profile::of(world, unit).left, flanked: false, orders: 0 }],
        };
        let (Some(&end), places) = (way.last(), way.iter().map(|step| step.place)) else { return false };
        let passed = places.clone().rev().skip(1).flat_map(|place| lens.board().neighbours(place));
        let is_sure = passed.chain(places.clone()).all(|place| lens.sees(place));
        let pace = easiest_pace(world, unit, end.cost).map(|pace| &lens.rules().vocabulary.paces[pace.index()]);
        let order = GO.with("steps", steps(lens, from, places)).with("pace", pace.map(|pace| pace.word.clone()));
        let pool = world.rules().get::<OrderPool>();
        let is_forced = pool.is_some_and(|pool| end.orders > pool.moves_left(world, unit));

        let marched = self.attempt(|draft| {
            let is_given = (!is_forced || draft.command(unit, FORCE_MARCH.order())) && draft.command(unit, order);
            let left = draft.world().rules().get::<OrderPool>().map(|pool| pool.orders_left(draft.world(), unit));
            (is_given && left.is_none_or(|left| left >= draft.kept)).then_some(())
        });
        marched.is_some() && is_sure && self.at(unit) == to
    }

    /// Marches only if the unit is expected to arrive, and says whether it does.
    pub fn arrive(&mut self, unit: UnitId, to: Place, must_be_sure: bool) -> bool {
        let arrives = |draft: &mut Self| draft.march(unit, to) || !must_be_sure && draft.at(unit) == to;
        self.attempt(|draft| arrives(draft).then_some(())).is_some()
    }
}

fn one_move(lens: Lens<'_>, mut mover: Mover) -> Vec<Waypoint> {
    loop {
        match reach_within(lens, &mover, MOST_REACHED) {
            None if mover.profile.left > Points::ZERO => mover.profile.left.0 /= 2,
            ends => return ends.unwrap_or_default(),
        }
    }
}

fn paces(world: &World) -> impl DoubleEndedIterator<Item = PaceId> {
    (0..world.rules().vocabulary.paces.len()).map(|at| PaceId(at as u8))
}

fn fastest_pace(world: &World) -> Option<PaceId> {
    paces(world).rev().max_by_key(|pace| world.rules().vocabulary.paces[pace.index()].percent)
}

/// The least tiring pace that pays for a way, unless that is the normal one.
fn easiest_pace(world: &World, unit: UnitId, cost: Points) -> Option<PaceId> {
    let vocabulary = &world.rules().vocabulary;
    let enough = paces(world).filter(|pace| Profile::at_pace(world, unit, Some(*pace)).left >= cost);
    let easiest = enough.min_by_key(|pace| vocabulary.paces[pace.index()].fatigue);
    easiest.filter(|pace| Some(*pace) != vocabulary.normal_pace())
}

/// A way as `go` takes it: by directions, where the board has them.
fn steps(lens: Lens<'_>, from: Place, way: impl Iterator<Item = Place> + Clone) -> Vec<Ref> {
    let step = |(from, to)| match lens.board().link(from, to).and_then(|link| link.direction) {
        Some(direction) => Ref::id(direction.word()),
        None => Ref::id(&lens.board().name(to)),
    };
    [from].into_iter().chain(way.clone()).zip(way).map(step).collect()
}
