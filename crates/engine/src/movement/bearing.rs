//! The course of a standing order, plotted afresh each turn on what the faction has learnt.

use super::Mover;
use super::course::{Course, find_pace};
use super::pursuit::Chase;
use super::search::{Bounds, route_within, venture};
use crate::order::{Action, Ref};
use crate::rules::PaceId;
use crate::world::Standing;
use crate::{Lens, Place, Reason, Refusal, RuleId, UnitId};

/// `action` is the `move` or `pursue` that is to stand.
pub(super) fn plot(
    lens: Lens<'_>,
    unit: UnitId,
    action: &Action,
) -> Result<(Standing, Option<PaceId>, Course), Refusal> {
    let vocabulary = &lens.rules().vocabulary;
    match action {
        Action::Move { to, pace: word } => {
            let (pace, to) = (find_pace(vocabulary, word.as_deref())?, lens.find_place(to)?);
            let order = Standing::Move { to, pace: pace.filter(|pace| Some(*pace) != vocabulary.normal_pace()) };
            Ok((order, pace, head_for(lens, &Mover::new(lens.world(), unit, pace), to)))
        }
        Action::Pursue { target } if lens.rules().mechanics.pursuit.is_some() => {
            let (pace, chase) = Chase::begin(lens, unit, target)?;
            Ok((Standing::Pursue { target: chase.target }, Some(pace), Course::Pursuit(Box::new(chase))))
        }
        Action::Pursue { target } => {
            let (target, pace) = (quarry(lens, unit, target)?, vocabulary.normal_pace());
            Ok((Standing::Pursue { target }, pace, follow(lens, &Mover::new(lens.world(), unit, pace), target)))
        }
        _ => Err(Refusal::not_in_ruleset("such standing order")),
    }
}

/// The unit to be pursued, if the pursuer knows where it is.
pub(super) fn quarry(lens: Lens<'_>, unit: UnitId, target: &Ref) -> Result<UnitId, Refusal> {
    if lens.rules().mechanics.pursuit.is_some() {
        return Chase::begin(lens, unit, target).map(|(_, chase)| chase.target);
    }
    lens.ever_unit(target).filter(|found| *found != unit && lens.sees_unit(*found)).ok_or_else(|| {
        let message = format!("{} can pursue only another unit that is in sight.", lens.world().unit(unit).id);
        Refusal::new(Reason::NoTarget, &RuleId::STANDING, message)
    })
}

/// Whether the unit is with another, or beside it where the two cannot share a place.
pub(super) fn has_caught_up(lens: Lens<'_>, mover: &Mover, target: UnitId) -> bool {
    let (at, there) = (lens.world().unit(mover.unit).at, lens.world().unit(target).at);
    at == there || lens.board().link(at, there).is_some() && mover.alight(lens, there).is_err()
}

/// To where the target stands now, or to the nearest place beside it.
fn follow(lens: Lens<'_>, mover: &Mover, target: UnitId) -> Course {
    if has_caught_up(lens, mover, target) {
        return Course::hold();
    }
    let (board, at, there) = (lens.board(), lens.world().unit(mover.unit).at, lens.world().unit(target).at);
    let is_open = |place: &Place| mover.alight(lens, *place).is_ok();
    let beside = || board.neighbours(there).filter(is_open).min_by_key(|place| (board.distance(at, *place), *place));
    head_for(lens, mover, Some(there).filter(is_open).or_else(beside).unwrap_or(there))
}

/// By a known way if there is one, and else through the unknown. Units that are in the way may yet leave.
fn head_for(lens: Lens<'_>, mover: &Mover, goal: Place) -> Course {
    let [heeding, heedless] = [true, false].map(|heeds_units| Bounds { heeds_units, ..Bounds::ANYWHERE });
    let known = route_within(lens, mover, goal, heeding).or_else(|_| route_within(lens, mover, goal, heedless));
    let way = known.or_else(|refusal| match refusal.reason {
        Reason::Unexplored | Reason::NoRoute if lens.world().has_fog() => {
            let way = venture(lens, mover, goal, heeding).or_else(|_| venture(lens, mover, goal, heedless));
            way.map_err(|reason| Refusal { reason, message: no_way(lens, mover, goal, reason), ..refusal })
        }
        _ => Err(refusal),
    });
    Course::along(way)
}

fn no_way(lens: Lens<'_>, mover: &Mover, goal: Place, reason: Reason) -> String {
    let (id, goal) = (&lens.world().unit(mover.unit).id, lens.board().name(goal));
    match reason {
        Reason::NoRoute => format!("{id} cannot get to {goal}, even if all that is unexplored is open."),
        _ => format!("{id} cannot get to {goal}: {}.", reason.meaning()),
    }
}
