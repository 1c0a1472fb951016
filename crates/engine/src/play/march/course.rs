//! Turning a marching order into the course that the unit will try to follow.

use smallvec::{SmallVec, smallvec};

use super::hooks::{Chase, Pursuer};
use crate::model::{Arg, Direction, Id, Order, PaceId, Place, Points, Reason, Ref, Refusal, RuleId, UnitId};
use crate::play::search::{Bounds, Waypoint, route, route_within};
use crate::play::step::Mover;
use crate::state::{Lens, causes};

causes! {
    enum Why<'a> {
        NoMarchNumber { digit: i64 } = "This game has no march number {digit}.",
        NoDirection { word: &'a str, directions: &'a str } =
            "`{word}` is no direction on this map, which has {directions}.",
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Leg {
    Toward(Direction),
    To(Place),
}

#[derive(Clone, Debug)]
pub(super) enum Course {
    Legs(SmallVec<[Leg; 4]>),
    Pursuit(Box<Chase>),
    /// A `move` for which no route is known.
    Unknown(Box<Refusal>),
}

impl Course {
    pub fn hold() -> Self {
        Self::Legs(SmallVec::new())
    }

    pub fn along(way: Result<Vec<Waypoint>, Refusal>) -> Self {
        match way {
            Ok(way) => Self::Legs(way.iter().map(|waypoint| Leg::To(waypoint.place)).collect()),
            Err(refusal) => Self::Unknown(Box::new(refusal)),
        }
    }
}

/// Plots an order for this turn on the faction's own map.
pub(super) fn plot(lens: Lens<'_>, unit: UnitId, order: &Order) -> Result<(Option<PaceId>, Course), Refusal> {
    let (rules, pace) = (lens.rules(), || lens.find_pace(order.maybe_word("pace")));
    let is_direction = |word: &Id| lens.board().grid().is_some() && Direction::from_word(word.as_str()).is_some();
    match &order.args[..] {
        _ if !rules.movement.has(order.verb) => Err(lens.lacks(order.verb)),
        _ if let Some(target) = order.target() => {
            let pursuer = rules.get::<dyn Pursuer>().ok_or_else(|| lens.lacks(order.verb))?;
            pursuer.begin(lens, unit, target).map(|(pace, chase)| (Some(pace), Course::Pursuit(Box::new(chase))))
        }
        [Arg::Ref(to), _] if !matches!(to, Ref::Id(word) if is_direction(word)) => {
            let (pace, goal) = (pace()?, lens.find_place(to)?);
            let mut mover = Mover::new(lens.world(), unit, pace);
            mover.reckless = order.anyway;
            // In a sealed turn whoever is in the way may have left by the time the unit gets there, and in any
            // turn a unit can march up to whoever will pin it.
            let may_press_on = !rules.turn.mode.is_live() || mover.scope.pins;
            let way = route(lens, &mover, goal).or_else(|refusal| match may_press_on {
                true => route_within(lens, &mover, goal, Bounds { heeds_units: false, ..Bounds::ANYWHERE }),
                false => Err(refusal),
            });
            Ok((pace, Course::along(way)))
        }
        [Arg::Ref(step), ..] => Ok((pace()?, Course::Legs(smallvec![leg(lens, step)?]))),
        [Arg::Refs(steps), _] => {
            let legs = steps.iter().map(|step| leg(lens, step)).collect::<Result<_, _>>()?;
            Ok((pace()?, Course::Legs(legs)))
        }
        [digit, Arg::Directions(steps)] => {
            let pace = if let Arg::Number(digit) = digit { Some(turncard_pace(lens, *digit)?) } else { pace()? };
            Ok((pace, Course::Legs(steps.iter().copied().map(Leg::Toward).collect())))
        }
        _ if lens.world().unit(unit).spent > Points::ZERO => {
            Ok((lens.world().unit(unit).pace.or(pace()?), Course::hold()))
        }
        _ => Ok((pace()?, Course::hold())),
    }
}

fn turncard_pace(lens: Lens<'_>, digit: i64) -> Result<PaceId, Refusal> {
    match lens.rules().vocabulary.paces.iter().position(|pace| pace.turncard.map(i64::from) == Some(digit)) {
        Some(at) => Ok(PaceId(at as u8)),
        None => lens.refuse(Reason::NotInRuleset, &RuleId::ORDERS, Why::NoMarchNumber { digit }),
    }
}

fn leg(lens: Lens<'_>, step: &Ref) -> Result<Leg, Refusal> {
    let directions = lens.board().directions();
    match step {
        Ref::Id(word) if !directions.is_empty() && !word.as_str().contains(',') => {
            let direction = Direction::from_word(word.as_str()).filter(|direction| directions.contains(direction));
            direction.map(Leg::Toward).ok_or_else(|| {
                let directions = &directions.iter().map(|direction| direction.word()).collect::<Vec<_>>().join(" ");
                lens.refusal(Reason::UnknownWord, &RuleId::ORDERS, Why::NoDirection { word: word.as_str(), directions })
            })
        }
        place => lens.find_place(place).map(Leg::To),
    }
}
