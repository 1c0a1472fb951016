//! The course of a standing order, plotted afresh each turn on what the faction has learnt.

use super::course::Course;
use super::hooks::Pursuer;
use crate::model::{Order, PaceId, Place, Reason, Ref, Refusal, RuleId, Standing, UnitId};
use crate::play::search::{Bounds, route_within, venture};
use crate::play::step::Mover;
use crate::state::{Lens, causes};

causes! {
    enum Why {
        OutOfSight { unit: UnitId } = "{unit} can pursue only another unit that is in sight.",
        CutOff { unit: UnitId, goal: Place } = "{unit} cannot get to {goal}, even if all that is unexplored is open.",
        NoWay { unit: UnitId, goal: Place, reason: Reason } = "{unit} cannot get to {goal}: {reason}.",
    }
}

pub(super) fn plot_standing(
    lens: Lens<'_>,
    unit: UnitId,
    order: &Order,
) -> Result<(Standing, Option<PaceId>, Course), Refusal> {
    let (normal, pace) = (lens.rules().vocabulary.normal_pace(), lens.find_pace(order.maybe_word("pace"))?);
    let mover = || Mover::new(lens.world(), unit, pace);
    match (order.target(), lens.rules().get::<dyn Pursuer>()) {
        (None, _) => {
            let to = lens.find_place(order.reference("to"))?;
            Ok((Standing::Move { to, pace: pace.filter(|_| pace != normal) }, pace, head_for(lens, &mover(), to)))
        }
        (Some(target), Some(pursuer)) => {
            let (pace, chase) = pursuer.begin(lens, unit, target)?;
            Ok((Standing::Pursue { target: chase.target }, Some(pace), Course::Pursuit(Box::new(chase))))
        }
        (Some(target), None) => {
            let target = quarry(lens, unit, target)?;
            Ok((Standing::Pursue { target }, pace, follow(lens, &mover(), target)))
        }
    }
}

/// The unit to be pursued, if the pursuer knows where it is.
pub(super) fn quarry(lens: Lens<'_>, unit: UnitId, target: &Ref) -> Result<UnitId, Refusal> {
    if let Some(pursuer) = lens.rules().get::<dyn Pursuer>() {
        return pursuer.begin(lens, unit, target).map(|(_, chase)| chase.target);
    }
    let seen = lens.ever_unit(target).filter(|found| *found != unit && lens.sees_unit(*found));
    seen.ok_or_else(|| lens.refusal(Reason::NoTarget, &RuleId::STANDING, Why::OutOfSight { unit }))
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
            let unit = mover.unit;
            way.map_err(|reason| match reason {
                Reason::NoRoute => lens.refusal(reason, &refusal.rule, Why::CutOff { unit, goal }),
                _ => lens.refusal(reason, &refusal.rule, Why::NoWay { unit, goal, reason }),
            })
        }
        _ => Err(refusal),
    });
    Course::along(way)
}
