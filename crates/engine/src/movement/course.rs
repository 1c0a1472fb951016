//! Turning a marching order into the course that the unit will try to follow.

use smallvec::{SmallVec, smallvec};

use super::pursuit::Chase;
use super::search::{Bounds, route_within};
use super::{Mover, Waypoint, route};
use crate::board::Direction;
use crate::order::{Action, Ref};
use crate::rules::{PaceId, Vocabulary};
use crate::{Id, Lens, Place, Reason, Refusal, UnitId, did_you_mean};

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

/// The pace that an order names, or the normal one.
pub fn find_pace(vocabulary: &Vocabulary, word: Option<&str>) -> Result<Option<PaceId>, Refusal> {
    let Some(word) = word else { return Ok(vocabulary.normal_pace()) };
    vocabulary.find_pace(word).map(Some).ok_or_else(|| {
        let paces: Vec<_> = vocabulary.paces.iter().map(|pace| pace.word.as_str()).collect();
        let hint = match did_you_mean(word, &paces) {
            none if none.is_empty() && !paces.is_empty() => format!(" It has {}.", paces.join(", ")),
            hint => hint,
        };
        Refusal::general(Reason::UnknownWord, format!("This game has no pace `{word}`.{hint}"))
    })
}

/// Plots the order on the faction's own map.
pub(super) fn plot(
    lens: Lens<'_>,
    unit: UnitId,
    action: &Action,
    reckless: bool,
) -> Result<(Option<PaceId>, Course), Refusal> {
    let vocabulary = &lens.rules().vocabulary;
    let is_direction = |word: &Id| lens.board().grid().is_some() && Direction::from_word(word.as_str()).is_some();
    match action {
        Action::Move { to: step @ Ref::Id(word), pace } if is_direction(word) => {
            Ok((find_pace(vocabulary, pace.as_deref())?, Course::Legs(smallvec![leg(lens, step)?])))
        }
        Action::Move { to, pace } => {
            let (pace, goal) = (find_pace(vocabulary, pace.as_deref())?, lens.find_place(to)?);
            let mut mover = Mover::new(lens.world(), unit, pace);
            mover.reckless = reckless;
            // In a sealed turn whoever is in the way may have left by the time the unit gets there, and in any
            // turn a unit can march up to the garrison that will pin it.
            let may_press_on = !lens.rules().turn.mode.is_live() || lens.rules().mechanics.blockade.is_some();
            let way = route(lens, &mover, goal).or_else(|refusal| match may_press_on {
                true => route_within(lens, &mover, goal, Bounds { heeds_units: false, ..Bounds::ANYWHERE }),
                false => Err(refusal),
            });
            Ok((pace, Course::along(way)))
        }
        Action::Go { steps, pace } => {
            let legs = steps.iter().map(|step| leg(lens, step)).collect::<Result<_, _>>()?;
            Ok((find_pace(vocabulary, pace.as_deref())?, Course::Legs(legs)))
        }
        Action::Steer { .. } | Action::Stop if lens.rules().mechanics.movement.stopping == 0 => {
            Err(Refusal::not_in_ruleset("steering"))
        }
        Action::Steer { step } => Ok((vocabulary.normal_pace(), Course::Legs(smallvec![leg(lens, step)?]))),
        Action::Turncard { pace, steps } => {
            if !lens.rules().mechanics.movement.turncards {
                return Err(Refusal::not_in_ruleset("turncards: write `go` and directions, or `move` and a place"));
            }
            let pace = pace.map(|digit| turncard_pace(vocabulary, digit)).transpose()?;
            Ok((pace.or(vocabulary.normal_pace()), Course::Legs(steps.iter().copied().map(Leg::Toward).collect())))
        }
        Action::Pursue { target } => {
            let (pace, chase) = Chase::begin(lens, unit, target)?;
            Ok((Some(pace), Course::Pursuit(Box::new(chase))))
        }
        _ => Ok((vocabulary.normal_pace(), Course::hold())),
    }
}

fn turncard_pace(vocabulary: &Vocabulary, digit: u8) -> Result<PaceId, Refusal> {
    let position = vocabulary.paces.iter().position(|pace| pace.turncard == Some(digit));
    position.map(|at| PaceId(at as u8)).ok_or_else(|| Refusal::not_in_ruleset(&format!("march number {digit}")))
}

fn leg(lens: Lens<'_>, step: &Ref) -> Result<Leg, Refusal> {
    let directions = lens.board().directions();
    match step {
        Ref::Id(word) if !directions.is_empty() && !word.as_str().contains(',') => {
            let direction = Direction::from_word(word.as_str()).filter(|direction| directions.contains(direction));
            direction.map(Leg::Toward).ok_or_else(|| {
                let words: Vec<_> = directions.iter().map(|direction| direction.word()).collect();
                let message = format!("`{word}` is no direction on this map, which has {}.", words.join(" "));
                Refusal::general(Reason::UnknownWord, message)
            })
        }
        place => lens.find_place(place).map(Leg::To),
    }
}
