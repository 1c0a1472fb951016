//! Reach and route: best-first searches over the step function, which allocate nothing but their answers.

mod best_first;
mod cutoff;
mod flood;
mod frontier;
mod relay;
mod scratch;

use super::move_price::MovePrice;
use super::step::{Mover, Obstacle, Step};
use crate::model::{Link, Place, Points, Reason, Refusal, UnitId};
use crate::state::{Lens, PlaceSet, causes};

pub(crate) use self::best_first::Search;

causes! {
    enum Why {
        CannotGetTo { unit: UnitId, goal: Place } = "{unit} cannot get to {goal}",
    }
}

/// The most places that the search for one route settles.
pub const MOST_SETTLED: usize = 4_000_000;

/// A place on a route or within reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waypoint {
    pub place: Place,
    /// The total from the start.
    pub cost: Points,
    /// Whether the way there passes between foreign forces, which the commander may refuse.
    pub flanked: bool,
    /// How many orders it takes to get there, where moves are paid for in orders; else 0.
    pub orders: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The most that the whole way may cost.
    pub budget: Points,
    /// Whether the way must be one move, so that it ends wherever a march would be stopped.
    pub one_move: bool,
    /// Whether the units that stand in the way now are taken to stay there.
    pub heeds_units: bool,
    pub goal: Option<Place>,
    /// With a cost, unexplored ground is taken to be open at that cost.
    pub guess: Option<Points>,
    /// The most places that the search settles before it gives up.
    pub most_settled: usize,
}

impl Bounds {
    pub const ANYWHERE: Self = Self {
        budget: Points::ALL,
        one_move: false,
        heeds_units: true,
        goal: None,
        guess: None,
        most_settled: MOST_SETTLED,
    };

    pub fn this_move(mover: &Mover) -> Self {
        Self { budget: mover.profile.left, one_move: true, ..Self::ANYWHERE }
    }

    /// A step that the unit could pay for in some turn.
    fn step<'w>(&self, lens: Lens<'w>, mover: &Mover, link: Link) -> Result<Step<'w>, Obstacle<'w>> {
        let is_bare = self.guess.is_some() && !lens.knows(link.from);
        let link = if is_bare { Link { edge: Default::default(), ..link } } else { link };
        if let Some(guessed) = self.guessed(lens, link.to) {
            return Ok(guessed);
        }
        let ground = mover.over_ground(lens, link, lens.tenure(mover.faction, link.to))?;
        affordable(lens, mover, if self.heeds_units { mover.among_units(lens, link, ground)? } else { ground })
    }

    /// The same for a plain step: one over a bare border, from any place that is not [restricted](Mover::is_restricted).
    #[inline(always)]
    fn plain_step<'w>(&self, lens: Lens<'w>, mover: &Mover, to: Place) -> Result<Step<'w>, Obstacle<'w>> {
        if let Some(guessed) = self.guessed(lens, to) {
            return Ok(guessed);
        }
        let ground = mover.over_ground(lens, Link::onto(to), lens.tenure(mover.faction, to))?;
        affordable(lens, mover, if self.heeds_units { mover.among_units_at(lens, ground)? } else { ground })
    }

    #[inline(always)]
    fn guessed<'w>(&self, lens: Lens<'w>, to: Place) -> Option<Step<'w>> {
        let cost = self.guess.filter(|_| !lens.knows(to))?;
        Some(Step::plain(to, cost))
    }
}

#[inline(always)]
fn affordable<'w>(lens: Lens<'w>, mover: &Mover, step: Step<'w>) -> Result<Step<'w>, Obstacle<'w>> {
    match mover.affords(lens, mover.profile.allowance, Points::ZERO, &step) {
        true => Ok(step),
        false => Err(Obstacle { reason: Reason::OutOfPoints, rule: &lens.rules().movement.rule }),
    }
}

/// Where one move could end now, cheapest first, the start left out.
pub fn reach(lens: Lens<'_>, mover: &Mover) -> Vec<Waypoint> {
    reach_within(lens, mover, usize::MAX).unwrap_or_default()
}

/// The same, unless that takes a look at `most` places or more.
pub fn reach_within(lens: Lens<'_>, mover: &Mover, most: usize) -> Option<Vec<Waypoint>> {
    let unit = lens.world().unit(mover.unit);
    if unit.carrier.is_some() {
        return Some(Vec::new());
    }

    let mut search = Search::blank(lens);
    let ended = search.run(lens, mover, unit.at, Bounds { most_settled: most, ..Bounds::this_move(mover) });
    (ended != Err(Reason::SearchGaveUp)).then(|| search.waypoints(lens, mover, one_move_price(lens, mover)))
}

/// Where moves are paid for in orders: where so many could end, by the fewest first. No further move is tried once `most`
/// places are found.
pub fn reach_in_moves(lens: Lens<'_>, mover: &Mover, moves: u32, most: usize) -> Vec<Waypoint> {
    let (world, start) = (lens.world(), lens.world().unit(mover.unit));
    let Some(price) = lens.rules().get::<dyn MovePrice>().filter(|_| start.carrier.is_none()) else {
        return Vec::new();
    };
    let (mut search, mut seen) = (Search::blank(lens), PlaceSet::default());
    seen.insert(start.at);
    let (mut found, mut bases) = (Vec::<Waypoint>::new(), vec![(start.at, Points::ZERO)]);
    for made in 1..=moves {
        let (first, orders) = (found.len(), price.price(world, mover.unit, made));
        for (base, before) in bases {
            if found.len() < most {
                // Whatever lies beyond a place that an earlier base got to as cheaply has been found.
                _ = search.run_on(lens, mover, base, Bounds { most_settled: most, ..Bounds::this_move(mover) });
                for end in search.waypoints(lens, mover, orders) {
                    if !seen.contains(end.place) {
                        seen.insert(end.place);
                        found.push(Waypoint { cost: before + end.cost, ..end });
                    }
                }
            }
        }
        // From the midst of the places that are found, no move gets farther than one from their edge.
        let is_on_edge = |place| lens.board().neighbours(place).any(|next| !seen.contains(next));
        let goes_on = |end: &&Waypoint| is_on_edge(end.place) && mover.arrival(lens, end.place).is_none();
        bases = found[first..].iter().filter(goes_on).map(|end| (end.place, end.cost)).collect();
    }
    found
}

fn one_move_price(lens: Lens<'_>, mover: &Mover) -> u32 {
    lens.rules().get::<dyn MovePrice>().map_or(0, |moves| moves.price(lens.world(), mover.unit, 1))
}

/// The cheapest known way, over several turns if need be, the start left out.
pub fn route(lens: Lens<'_>, mover: &Mover, goal: Place) -> Result<Vec<Waypoint>, Refusal> {
    route_within(lens, mover, goal, Bounds::ANYWHERE)
}

/// A way that may lead over unexplored ground. The search makes straight for the goal, since its costs are guesses.
pub(crate) fn venture(lens: Lens<'_>, mover: &Mover, goal: Place, bounds: Bounds) -> Result<Vec<Waypoint>, Reason> {
    let guess = mover.profile.tariff.cheapest.max(Points(lens.rules().scale));
    let bounds = Bounds { goal: Some(goal), guess: Some(guess), ..bounds };
    let mut search = Search::blank(lens);
    search.run(lens, mover, lens.world().unit(mover.unit).at, bounds)?;
    Ok(search.way(lens, mover, goal))
}

pub(crate) fn route_within(
    lens: Lens<'_>,
    mover: &Mover,
    goal: Place,
    bounds: Bounds,
) -> Result<Vec<Waypoint>, Refusal> {
    lens.ashore(mover.unit)?;
    let (unit, board) = (lens.world().unit(mover.unit), lens.board());
    let refuse = |obstacle: Obstacle<'_>| obstacle.explain(lens, Why::CannotGetTo { unit: mover.unit, goal });
    if goal == unit.at {
        return Ok(Vec::new());
    }

    // A goal that cannot be entered from any side needs no search, and deserves a better reason.
    let entrances = board.links(goal).into_iter().map(|out| {
        let edge = if lens.knows(out.to) { out.edge } else { Default::default() };
        let from = if lens.knows(out.to) { out.to } else { goal };
        let step = bounds.step(lens, mover, Link { from, to: goal, direction: None, edge })?;
        step.no_stop.map_or(Ok(()), Err)
    });
    entrances.reduce(Result::or).unwrap_or(Err(Obstacle::general(Reason::NoRoute))).map_err(refuse)?;

    // The cheapest way may be stopped by an enemy where a dearer one arrives this turn.
    let bounds = Bounds { goal: Some(goal), ..bounds };
    let may_be_stopped = bounds.heeds_units && mover.scope.stops;
    let before_last_step = board.grid().map_or(0, |grid| grid.distance(unit.at, goal) - 1);
    let is_near = before_last_step.saturating_mul(mover.profile.tariff.cheapest.0) < mover.profile.left.0;
    let at_once = (may_be_stopped && is_near).then(|| Bounds { goal: Some(goal), ..Bounds::this_move(mover) });
    let mut search = Search::blank(lens);
    if at_once.is_some_and(|bounds| search.run(lens, mover, unit.at, bounds).is_ok() && search.can_stop(goal)) {
        search.trace_back(lens, mover, goal, Points::ZERO, one_move_price(lens, mover));
        return Ok(search.traced());
    }
    let way = search.run(lens, mover, unit.at, bounds).and_then(|()| match search.can_stop(goal) {
        false => Err(Reason::NoRoute),
        true if lens.rules().get::<dyn MovePrice>().is_none()
            && search.longest_stretch(goal) <= mover.profile.allowance =>
        {
            Ok(search.way(lens, mover, goal))
        }
        true => search.relay(lens, mover, goal, bounds),
    });
    way.map_err(|reason| refuse(Obstacle::general(reason)))
}
