//! An order's arguments as the fields of a message. Verbs and their slots go by name, so a new verb needs nothing here.

use daymarch_api::v1::order::{self as wire, Kind};
use daymarch_engine::model::{Arg, Direction, Ref, Slot, Stance, Verb, undoubled};
use daymarch_engine::{Id, Order, Reason, Refusal, mechanics};
use daymarch_formats::composed;

const TURNCARD: &str = "A turncard has one digit for the pace, and directions from 1 to 6.";

macro_rules! convert_kinds {
    ($($variant:ident $name:literal $message:ident { $($field:ident)* })*) => {
        pub(super) fn write_kind(order: &Order) -> Option<Kind> {
            $(if is_named(order.verb, $name) {
                return Some(Kind::$variant(wire::$message { $($field: Field::write(order.arg(stringify!($field))),)* }));
            })*
            None
        }

        /// The order has no unit yet.
        pub(super) fn read_kind(kind: Kind) -> Result<Order, Refusal> {
            match kind {
                $(Kind::$variant(wire::$message { $($field),* }) => {
                    blank($name)$(.and_then(|order| fill(order, stringify!($field), $field)))*
                })*
            }
        }
    };
}

daymarch_api::with_order_kinds!(convert_kinds);

/// A field's name has an underscore where the verb's has a space or a hyphen.
fn is_named(verb: &Verb, field: &str) -> bool {
    verb.name.len() == field.len()
        && verb.name.bytes().zip(field.bytes()).all(|(own, byte)| own == byte || byte == b'_')
}

fn blank(field: &str) -> Result<Order, Refusal> {
    mechanics::verbs().iter().find(|verb| is_named(verb, field)).map_or_else(unknown_kind, |verb| Ok(verb.order()))
}

/// Verbs share messages, so one may have no slot for a field.
fn fill(order: Order, name: &str, field: impl Field) -> Result<Order, Refusal> {
    match order.verb.slots.iter().find(|(own, _)| *own == name) {
        Some((_, slot)) => Ok(order.with(name, field.read(*slot)?)),
        None => Ok(order),
    }
}

pub(super) fn unknown_kind() -> Result<Order, Refusal> {
    unreadable("The order has no kind that this server knows.")
}

/// A type that a field of an order's message has.
trait Field {
    fn write(arg: &Arg) -> Self;
    fn read(self, slot: Slot) -> Result<Arg, Refusal>;
}

impl Field for String {
    fn write(arg: &Arg) -> Self {
        match arg {
            Arg::Ref(reference) => reference.to_string(),
            Arg::Word(word) => word.clone(),
            Arg::Stance(stance) => stance.word().into(),
            _ => Self::new(),
        }
    }

    fn read(self, slot: Slot) -> Result<Arg, Refusal> {
        match slot {
            Slot::Pace | Slot::OptionalDestination | Slot::NamedPlace if self.is_empty() => Ok(Arg::Absent),
            Slot::Pace | Slot::Word(_) | Slot::Id(_) => word(self).map(Arg::from),
            Slot::Stance => match Stance::SPELLINGS.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(&self)) {
                Some((_, stance)) => Ok(stance.into()),
                None => unreadable("A stance is allied, neutral or war."),
            },
            _ => reference(&self).map(Arg::from),
        }
    }
}

impl Field for u32 {
    fn write(arg: &Arg) -> Self {
        if let Arg::Number(number) = arg { *number as Self } else { 0 }
    }

    fn read(self, slot: Slot) -> Result<Arg, Refusal> {
        match (slot, self) {
            (Slot::PaceDigit | Slot::NamedCount, 0) => Ok(Arg::Absent),
            (Slot::PaceDigit, 256..) => unreadable(TURNCARD),
            _ => Ok(Arg::Number(self.into())),
        }
    }
}

impl Field for i32 {
    fn write(arg: &Arg) -> Self {
        u32::write(arg).cast_signed()
    }

    fn read(self, _: Slot) -> Result<Arg, Refusal> {
        Ok(Arg::Number(self.into()))
    }
}

impl Field for Vec<String> {
    fn write(arg: &Arg) -> Self {
        match arg {
            Arg::Refs(references) => references.iter().map(Ref::to_string).collect(),
            Arg::Words(words) => words.clone(),
            _ => Self::new(),
        }
    }

    fn read(self, slot: Slot) -> Result<Arg, Refusal> {
        match slot {
            Slot::Partners | Slot::Words(_) if self.is_empty() => Ok(Arg::Absent),
            Slot::Words(_) => self.into_iter().map(word).collect::<Result<_, _>>().map(Arg::Words),
            _ => self.iter().map(|text| reference(text)).collect::<Result<_, _>>().map(Arg::Refs),
        }
    }
}

impl Field for Vec<u32> {
    fn write(arg: &Arg) -> Self {
        if let Arg::Directions(steps) = arg {
            steps.iter().filter_map(|step| step.digit()).collect()
        } else {
            Self::new()
        }
    }

    fn read(self, _: Slot) -> Result<Arg, Refusal> {
        let steps = self.into_iter().map(Direction::from_digit).collect::<Option<_>>();
        steps.map_or_else(|| unreadable(TURNCARD), |steps| Ok(Arg::Directions(steps)))
    }
}

impl Field for Vec<wire::TroopCount> {
    fn write(arg: &Arg) -> Self {
        let Arg::Troops(troops) = arg else { return Self::new() };
        troops.iter().map(|(troop, count)| wire::TroopCount { troop: troop.clone(), count: *count }).collect()
    }

    fn read(self, _: Slot) -> Result<Arg, Refusal> {
        self.into_iter().map(|line| Ok((word(line.troop)?, line.count))).collect::<Result<_, _>>().map(Arg::Troops)
    }
}

fn unreadable<T>(message: &str) -> Result<T, Refusal> {
    Err(Refusal::general(Reason::Unreadable, message))
}

/// A unit or place as a message gives it: an id, or a name inside double or single quotes.
pub fn reference(text: &str) -> Result<Ref, Refusal> {
    // Nearly all are plain ids and directions, and each is read several times on its way through the services.
    if (1..=Id::MAX_CHARS).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(Ref::id(text));
    }
    let text = &*composed(text);
    match ['"', '\''].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark)) {
        _ if text.len() > 2050 => unreadable("An id or a name is far too long."),
        Some(name) if let (true, (name, "")) = (text.starts_with('"'), undoubled(name)) => Ok(Ref::Name(name)),
        Some(name) => Ok(Ref::Name(name.to_owned())),
        None if text.split(',').all(|part| Id::new(part.trim()).is_well_formed()) => Ok(Ref::id(text)),
        None => unreadable("Give a unit or a place by its id, or by its name inside double quotes."),
    }
}

pub(super) fn word(text: String) -> Result<String, Refusal> {
    let text = composed(&text);
    if Id::new(&text).is_well_formed() {
        Ok(text.into())
    } else {
        unreadable(&format!("A word is letters, digits and hyphens, {} at most.", Id::MAX_CHARS))
    }
}

pub(super) fn optional<T>(text: String, read: impl FnOnce(String) -> Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    (!text.is_empty()).then(|| read(text)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(slot: Slot) -> Arg {
        match slot {
            Slot::Steps => vec![Ref::id("ne"), Ref::Name("Old Ford".into())].into(),
            Slot::Pace | Slot::Word(_) | Slot::Id(_) => "word".to_owned().into(),
            Slot::Stance => Stance::War.into(),
            Slot::Troops => vec![("infantry".to_owned(), 2)].into(),
            Slot::Count(_) | Slot::NamedCount | Slot::PaceDigit => 9.into(),
            Slot::Partners => vec![Ref::id("2")].into(),
            Slot::Words(_) => vec!["infantry".to_owned()].into(),
            Slot::Amount => (-9).into(),
            Slot::Directions => vec![Direction::South].into(),
            _ => Ref::id("4,7").into(),
        }
    }

    #[test]
    fn every_verb_has_a_message_with_a_field_for_each_of_its_slots() {
        for verb in mechanics::verbs() {
            let order = verb.slots.iter().fold(verb.order(), |order, (name, slot)| order.with(name, example(*slot)));
            assert_eq!(write_kind(&order).map(read_kind), Some(Ok(order)), "`{}` in orders.proto", verb.name);
        }
    }
}
