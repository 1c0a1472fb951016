//! Orders and verdicts as messages.

use std::sync::Arc;

use daymarch_api::v1::order::{self as wire, Kind};
use daymarch_api::{Failure, internal, v1};
use daymarch_engine::board::Direction;
use daymarch_engine::order::{Action, Origin, Ref};
use daymarch_engine::spelling::undoubled;
use daymarch_engine::world::Stance;
use daymarch_engine::{Command, Id, Order, Outcome, Reason, Refusal, Verdict};
use daymarch_formats::composed;
use daymarch_formats::orders::PassedOver;
use tonic::Status;

fn unreadable<T>(message: &str) -> Result<T, Refusal> {
    Err(Refusal::general(Reason::Unreadable, message))
}

/// A unit or place as a message gives it: an id, or a name inside double or single quotes.
pub fn reference(text: &str) -> Result<Ref, Refusal> {
    let text = &*composed(text);
    match ['"', '\''].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)) {
        _ if text.len() > 2050 => unreadable("An id or a name is far too long."),
        Some(name) if let (true, (name, "")) = (text.starts_with('"'), undoubled(name)) => Ok(Ref::Name(name)),
        Some(name) => Ok(Ref::Name(name.to_owned())),
        None if text.split(',').all(|part| Id::new(part.trim()).is_well_formed()) => Ok(Ref::id(text)),
        None => unreadable("Give a unit or a place by its id, or by its name inside double quotes."),
    }
}

fn word(text: String) -> Result<String, Refusal> {
    let text = composed(&text);
    if Id::new(&text).is_well_formed() {
        Ok(text.into())
    } else {
        unreadable(&format!("A word is letters, digits and hyphens, {} at most.", Id::MAX_CHARS))
    }
}

fn optional<T>(text: String, read: impl FnOnce(String) -> Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    (!text.is_empty()).then(|| read(text)).transpose()
}

pub fn write(faction: Option<&Id>, order: &Order) -> v1::Order {
    let faction = faction.map(Id::to_string).unwrap_or_default();
    let anyway = matches!(order, Order::Unit { action: Action::Anyway(_), .. });
    let kind = match order {
        Order::Unit { action, .. } => kind(action),
        Order::Stance { toward, stance } => {
            Kind::Stance(wire::Stance { toward: toward.to_string(), stance: stance.word().to_owned() })
        }
        Order::Share { with, shares: true } => Kind::Share(wire::Sight { with: with.to_string() }),
        Order::Share { with, shares: false } => Kind::Unshare(wire::Sight { with: with.to_string() }),
        Order::Build { at, troops } => Kind::Build(wire::Build { at: at.to_string(), troops: shares(troops) }),
        Order::MovePeople { from, to, count } => {
            Kind::MovePeople(wire::MovePeople { from: from.to_string(), to: to.to_string(), count: *count })
        }
    };
    v1::Order { faction, unit: order.subject().map(Ref::to_string).unwrap_or_default(), kind: Some(kind), anyway }
}

/// Whose order it is, if it says, and the order.
pub fn read(message: v1::Order) -> (Option<Id>, Result<Order, Refusal>) {
    match optional(message.faction, word) {
        Ok(faction) => (faction.as_deref().map(Id::new), order(&message.unit, message.kind, message.anyway)),
        Err(refusal) => (None, Err(refusal)),
    }
}

fn shares(troops: &[(String, u32)]) -> Vec<wire::TroopCount> {
    troops.iter().map(|(troop, count)| wire::TroopCount { troop: troop.clone(), count: *count }).collect()
}

fn troops(shares: Vec<wire::TroopCount>) -> Result<Vec<(String, u32)>, Refusal> {
    shares.into_iter().map(|share| Ok((word(share.troop)?, share.count))).collect()
}

fn kind(action: &Action) -> Kind {
    let carry = |passenger: &Ref, to: Option<&Ref>| wire::Carry {
        passenger: passenger.to_string(),
        to: to.map(Ref::to_string).unwrap_or_default(),
    };
    match action {
        Action::Move { to, pace } => {
            Kind::Move(wire::Move { to: to.to_string(), pace: pace.clone().unwrap_or_default() })
        }
        Action::Go { steps, pace } => Kind::Go(wire::Go {
            steps: steps.iter().map(Ref::to_string).collect(),
            pace: pace.clone().unwrap_or_default(),
        }),
        Action::Turncard { pace, steps } => {
            let digit = |step| (1..).zip(&Direction::FLAT_HEX).find(|(_, side)| *side == step).map(|(digit, _)| digit);
            Kind::Turncard(wire::Turncard {
                pace: pace.unwrap_or(0).into(),
                directions: steps.iter().filter_map(digit).collect(),
            })
        }
        Action::Hold => Kind::Hold(wire::Hold {}),
        Action::Pursue { target } => Kind::Pursue(wire::Pursue { target: target.to_string() }),
        Action::Attack { at } => Kind::Attack(wire::Attack { at: at.to_string() }),
        Action::Load { passenger } => Kind::Load(carry(passenger, None)),
        Action::Unload { passenger, to } => Kind::Unload(carry(passenger, to.as_ref())),
        Action::Airlift { passenger, to } => Kind::Airlift(carry(passenger, Some(to))),
        Action::Airdrop { passenger, to } => Kind::Airdrop(carry(passenger, Some(to))),
        Action::Set { word } => Kind::Set(wire::Set { word: word.clone() }),
        Action::Split { suffix, troops } => Kind::Split(wire::Split { suffix: suffix.clone(), troops: shares(troops) }),
        Action::Anyway(action) => kind(action),
        Action::Standing(action) => match kind(action) {
            Kind::Move(order) => Kind::StandingMove(order),
            Kind::Pursue(order) => Kind::StandingPursue(order),
            other => other,
        },
        Action::Steer { step } => Kind::Steer(wire::Steer { step: step.to_string() }),
        Action::Stop => Kind::Stop(wire::Stop {}),
        Action::ForceMarch => Kind::ForceMarch(wire::ForceMarch {}),
        Action::Anchor => Kind::Anchor(wire::Anchor {}),
        Action::Group { leader } => Kind::Group(wire::Group { leader: leader.to_string() }),
        Action::CastFlight { target } => Kind::CastFlight(carry(target, None)),
        Action::CastTeleport { target, to } => Kind::CastTeleport(carry(target, Some(to))),
        Action::Transfer { goods, amount } => Kind::Transfer(wire::Transfer { goods: goods.clone(), amount: *amount }),
        Action::Retreat { to } => {
            Kind::Retreat(wire::Retreat { to: to.as_ref().map(Ref::to_string).unwrap_or_default() })
        }
        Action::Merge { other } => Kind::Merge(wire::Merge { other: other.to_string() }),
    }
}

fn order(unit: &str, kind: Option<Kind>, anyway: bool) -> Result<Order, Refusal> {
    let action = match kind {
        None => return unreadable("The order has no kind that this server knows."),
        Some(Kind::Stance(wire::Stance { toward, stance })) => {
            let Some((_, stance)) = Stance::SPELLINGS.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(&stance))
            else {
                return unreadable("A stance is allied, neutral or war.");
            };
            return Ok(Order::Stance { toward: Id::new(&word(toward)?), stance });
        }
        Some(Kind::Share(sight)) => return Ok(Order::Share { with: Id::new(&word(sight.with)?), shares: true }),
        Some(Kind::Unshare(sight)) => return Ok(Order::Share { with: Id::new(&word(sight.with)?), shares: false }),
        Some(Kind::Move(wire::Move { to, pace })) => Action::Move { to: reference(&to)?, pace: optional(pace, word)? },
        Some(Kind::Go(wire::Go { steps, pace })) => Action::Go {
            steps: steps.iter().map(|step| reference(step)).collect::<Result<_, _>>()?,
            pace: optional(pace, word)?,
        },
        Some(Kind::Turncard(wire::Turncard { pace, directions })) => {
            let side = |digit: &u32| Direction::FLAT_HEX.get(digit.checked_sub(1)? as usize).copied();
            let (Ok(pace), Some(steps)) = (u8::try_from(pace), directions.iter().map(side).collect()) else {
                return unreadable("A turncard has one digit for the pace, and directions from 1 to 6.");
            };
            Action::Turncard { pace: (pace != 0).then_some(pace), steps }
        }
        Some(Kind::StandingMove(wire::Move { to, pace })) => {
            Action::Standing(Box::new(Action::Move { to: reference(&to)?, pace: optional(pace, word)? }))
        }
        Some(Kind::StandingPursue(wire::Pursue { target })) => {
            Action::Standing(Box::new(Action::Pursue { target: reference(&target)? }))
        }
        Some(Kind::Hold(_)) => Action::Hold,
        Some(Kind::Pursue(wire::Pursue { target })) => Action::Pursue { target: reference(&target)? },
        Some(Kind::Attack(wire::Attack { at })) => Action::Attack { at: reference(&at)? },
        Some(Kind::Load(wire::Carry { passenger, .. })) => Action::Load { passenger: reference(&passenger)? },
        Some(Kind::Unload(wire::Carry { passenger, to })) => {
            Action::Unload { passenger: reference(&passenger)?, to: optional(to, |to| reference(&to))? }
        }
        Some(Kind::Airlift(wire::Carry { passenger, to })) => {
            Action::Airlift { passenger: reference(&passenger)?, to: reference(&to)? }
        }
        Some(Kind::Airdrop(wire::Carry { passenger, to })) => {
            Action::Airdrop { passenger: reference(&passenger)?, to: reference(&to)? }
        }
        Some(Kind::Set(set)) => Action::Set { word: word(set.word)? },
        Some(Kind::Split(split)) => Action::Split { suffix: word(split.suffix)?, troops: troops(split.troops)? },
        Some(Kind::Build(build)) => {
            return Ok(Order::Build { at: reference(&build.at)?, troops: troops(build.troops)? });
        }
        Some(Kind::MovePeople(wire::MovePeople { from, to, count })) => {
            return Ok(Order::MovePeople { from: reference(&from)?, to: reference(&to)?, count });
        }
        Some(Kind::Steer(wire::Steer { step })) => Action::Steer { step: reference(&step)? },
        Some(Kind::Stop(_)) => Action::Stop,
        Some(Kind::ForceMarch(_)) => Action::ForceMarch,
        Some(Kind::Anchor(_)) => Action::Anchor,
        Some(Kind::Group(wire::Group { leader })) => Action::Group { leader: reference(&leader)? },
        Some(Kind::CastFlight(cast)) => Action::CastFlight { target: reference(&cast.passenger)? },
        Some(Kind::CastTeleport(cast)) => {
            Action::CastTeleport { target: reference(&cast.passenger)?, to: reference(&cast.to)? }
        }
        Some(Kind::Transfer(wire::Transfer { goods, amount })) => Action::Transfer { goods: word(goods)?, amount },
        Some(Kind::Retreat(wire::Retreat { to })) => Action::Retreat { to: optional(to, |to| reference(&to))? },
        Some(Kind::Merge(wire::Merge { other })) => Action::Merge { other: reference(&other)? },
    };
    let is_move = matches!(action, Action::Move { .. } | Action::Go { .. } | Action::Steer { .. } | Action::Stop);
    Ok(Order::Unit {
        unit: reference(unit)?,
        action: if anyway && is_move { Action::Anyway(Box::new(action)) } else { action },
    })
}

pub fn write_command(Command { faction, order, origin }: &Command) -> internal::Command {
    let order = Some(write(faction.as_ref(), order));
    internal::Command {
        order,
        file: origin.file.to_string(),
        line: origin.line,
        ordinal: origin.ordinal,
        by_faction: !origin.by_game_master,
    }
}

pub fn passed_over(PassedOver { file, line, text, why }: PassedOver) -> v1::PassedOver {
    v1::PassedOver { file: file.to_string(), line, text, why }
}

/// Refuses an order that [`commands`] could not read back, since once recorded it would hold up its campaign for good.
pub fn storable(Command { faction, order, .. }: &Command) -> Result<(), Refusal> {
    read(write(faction.as_ref(), order)).1.map(drop)
}

/// Reads back commands that a service wrote.
pub fn commands(written: impl IntoIterator<Item = internal::Command>) -> Result<Vec<Command>, Status> {
    let (mut file, written) = (Arc::<str>::from(""), written.into_iter());
    // Collecting results would forget the length, and a turn may have a million.
    let mut commands = Vec::with_capacity(written.size_hint().0);
    for command in written {
        if *file != *command.file {
            file = command.file.into();
        }
        let (faction, order) = read(command.order.unwrap_or_default());
        let origin = Origin {
            file: file.clone(),
            line: command.line,
            ordinal: command.ordinal,
            by_game_master: !command.by_faction,
        };
        commands.push(Command { faction, order: order.map_err(|why| Failure::Damaged.because(why))?, origin });
    }
    Ok(commands)
}

pub fn verdict(Verdict { origin, faction, text, ruling }: Verdict) -> v1::Verdict {
    let (reason, rule) =
        ruling.cause.map(|(reason, rule)| (reason.code().to_owned(), rule.to_string())).unwrap_or_default();
    let outcome = match ruling.outcome {
        Outcome::Done => v1::Outcome::Done,
        Outcome::Partial => v1::Outcome::Partial,
        Outcome::Refused => v1::Outcome::Refused,
        Outcome::Accepted => v1::Outcome::Accepted,
    };
    v1::Verdict {
        file: origin.file.to_string(),
        line: origin.line,
        faction: faction.map(|id| id.to_string()).unwrap_or_default(),
        outcome: outcome.into(),
        reason,
        rule,
        message: ruling.message,
        text,
        warnings: ruling.warnings,
        ends_at: ruling.ends_at.map(String::from).unwrap_or_default(),
        seat: String::new(),
    }
}

pub fn ruling(verdict: Verdict) -> internal::Ruling {
    internal::Ruling { ordinal: verdict.origin.ordinal, verdict: Some(self::verdict(verdict)) }
}

/// The verdicts in the sequence of their orders.
pub fn in_sequence(mut rulings: Vec<internal::Ruling>) -> Vec<v1::Verdict> {
    rulings.sort_by_key(|ruling| ruling.ordinal);
    rulings.into_iter().filter_map(|ruling| ruling.verdict).collect()
}
