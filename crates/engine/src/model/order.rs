//! Orders as players give them: by public ids and names, not yet checked against any world.

use std::fmt;
use std::sync::Arc;

use super::board::Direction;
use super::faction::Stance;
use super::id::Id;
use super::spelling::{doubled, plain};
use super::verb::{Slot, Verb};

/// A unit or a place, as an order refers to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ref {
    Id(Id),
    /// A quoted name.
    Name(String),
}

impl Ref {
    pub fn id(id: &str) -> Self {
        Self::Id(Id::new(id))
    }
}

/// A verb with its arguments. It displays as a line of order text, which reads back as the same order.
///
/// ```
/// use daymarch_engine::mechanics::carriage::LOAD;
/// use daymarch_engine::model::Ref;
///
/// let order = LOAD.with("passenger", Ref::id("12")).by(Ref::id("20"));
/// assert_eq!(order.to_string(), "20 load 12");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub verb: &'static Verb,
    pub unit: Option<Ref>,
    /// One for each of the verb's slots.
    pub args: Box<[Arg]>,
    /// Whether the move may end where the unit cannot survive.
    pub anyway: bool,
}

macro_rules! args {
    ($($variant:ident($type:ty),)*) => {
        /// What fills one of a verb's [slots](Slot).
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Arg {
            Absent,
            $($variant($type),)*
        }

        $(impl From<$type> for Arg {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        })*
    };
}

args! {
    Ref(Ref),
    Refs(Vec<Ref>),
    Word(String),
    Words(Vec<String>),
    Stance(Stance),
    Troops(Vec<(String, u32)>),
    Number(i64),
    Directions(Vec<Direction>),
}

impl Arg {
    fn references(&self) -> &[Ref] {
        match self {
            Self::Ref(reference) => std::slice::from_ref(reference),
            Self::Refs(references) => references,
            _ => &[],
        }
    }
}

impl<T: Into<Self>> From<Option<T>> for Arg {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, T::into)
    }
}

/// Where an order was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub file: Arc<str>,
    pub line: u32,
    /// Its position among all the orders that are judged together.
    pub ordinal: u32,
    /// Whether it may name a foreign unit by its true id. A faction knows only the ids that it is shown.
    pub by_game_master: bool,
}

impl Origin {
    /// That of a standing order from an earlier turn. It has no line, and comes after all that have.
    pub fn standing() -> Self {
        Self { file: "standing".into(), line: 0, ordinal: u32::MAX, by_game_master: false }
    }

    pub fn is_standing(&self) -> bool {
        self.ordinal == u32::MAX
    }
}

/// An order, and who gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// With none, the order is given by whoever owns its unit.
    pub faction: Option<Id>,
    pub order: Order,
    pub origin: Origin,
}

impl Verb {
    /// An order with no unit and no arguments yet.
    pub fn order(&'static self) -> Order {
        Order { verb: self, unit: None, args: self.slots.iter().map(|_| Arg::Absent).collect(), anyway: false }
    }

    pub fn with(&'static self, slot: &str, arg: impl Into<Arg>) -> Order {
        self.order().with(slot, arg)
    }
}

/// Arguments are set and read by the name of their slot. To use a slot that the verb lacks is a bug, and panics.
impl Order {
    pub fn with(mut self, slot: &str, arg: impl Into<Arg>) -> Self {
        let at = self.verb.slots.iter().position(|(name, _)| *name == slot).unwrap_or_else(|| self.lacks(slot));
        self.args[at] = arg.into();
        self
    }

    pub fn by(self, unit: Ref) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// Absent, if the verb has no such slot.
    pub fn arg(&self, slot: &str) -> &Arg {
        self.verb.slots.iter().position(|(name, _)| *name == slot).map_or(&Arg::Absent, |at| &self.args[at])
    }

    pub fn maybe_reference(&self, slot: &str) -> Option<&Ref> {
        if let Arg::Ref(reference) = self.arg(slot) { Some(reference) } else { None }
    }

    pub fn reference(&self, slot: &str) -> &Ref {
        self.maybe_reference(slot).unwrap_or_else(|| self.lacks(slot))
    }

    pub fn references_in(&self, slot: &str) -> &[Ref] {
        self.arg(slot).references()
    }

    pub fn words(&self, slot: &str) -> &[String] {
        if let Arg::Words(words) = self.arg(slot) { words } else { &[] }
    }

    pub fn maybe_number(&self, slot: &str) -> Option<i64> {
        if let Arg::Number(number) = self.arg(slot) { Some(*number) } else { None }
    }

    pub fn maybe_word(&self, slot: &str) -> Option<&str> {
        if let Arg::Word(word) = self.arg(slot) { Some(word) } else { None }
    }

    pub fn word(&self, slot: &str) -> &str {
        self.maybe_word(slot).unwrap_or_else(|| self.lacks(slot))
    }

    pub fn number(&self, slot: &str) -> i64 {
        self.maybe_number(slot).unwrap_or_else(|| self.lacks(slot))
    }

    pub fn stance(&self, slot: &str) -> Stance {
        if let Arg::Stance(stance) = self.arg(slot) { *stance } else { self.lacks(slot) }
    }

    pub fn troops(&self, slot: &str) -> &[(String, u32)] {
        if let Arg::Troops(troops) = self.arg(slot) { troops } else { self.lacks(slot) }
    }

    fn lacks(&self, slot: &str) -> ! {
        panic!("`{}` has no such argument as `{slot}`", self.verb.name)
    }
}

impl Order {
    /// The units and places in some kinds of slot.
    pub fn references(&self, is_wanted: impl Fn(Slot) -> bool) -> impl Iterator<Item = &Ref> {
        let args = self.verb.slots.iter().zip(&self.args).filter(move |((_, slot), _)| is_wanted(*slot));
        args.flat_map(|(_, arg)| arg.references())
    }

    /// Its own unit, and then the same.
    pub fn units_mut(&mut self, is_wanted: impl Fn(Slot) -> bool) -> impl Iterator<Item = &mut Ref> {
        let others = self.verb.slots.iter().zip(&mut self.args).flat_map(move |((_, slot), arg)| match arg {
            Arg::Ref(reference) if is_wanted(*slot) => std::slice::from_mut(reference),
            Arg::Refs(references) if is_wanted(*slot) => references,
            _ => &mut [],
        });
        self.unit.iter_mut().chain(others)
    }

    /// The unit that it is aimed at, which alone may be another faction's.
    pub fn target(&self) -> Option<&Ref> {
        self.references(|slot| matches!(slot, Slot::Target(_))).next()
    }

    /// Its text, without the unit.
    pub fn action(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let (mut gap, (start, mut late)) =
                ("", if self.verb.has_unit { (self.verb.name, None) } else { self.verb.words() });
            if self.verb.is_spelt() {
                f.write_str(start)?;
                gap = " ";
            }
            let mut word = |word: fmt::Arguments<'_>, is_apart: bool| {
                f.write_str(if is_apart { std::mem::replace(&mut gap, " ") } else { "" })?;
                f.write_fmt(word)
            };
            for ((name, slot), arg) in self.verb.slots.iter().zip(&self.args) {
                match slot {
                    _ if *arg == Arg::Absent => continue,
                    Slot::Partners if !arg.references().is_empty() => word(format_args!("with"), true)?,
                    Slot::NamedCount | Slot::NamedPlace => word(format_args!("{}=", name.replace('_', "-")), true)?,
                    _ => {}
                }
                match arg {
                    Arg::Absent => Ok(()),
                    Arg::Ref(place) if *slot == Slot::NamedPlace => word(format_args!("{place}"), false),
                    Arg::Number(count) if *slot == Slot::NamedCount => word(format_args!("{count}"), false),
                    Arg::Words(words) => words.iter().try_for_each(|text| word(format_args!("{text}"), true)),
                    Arg::Ref(reference) => word(format_args!("{reference}"), true),
                    Arg::Refs(steps) => steps.iter().try_for_each(|step| word(format_args!("{step}"), true)),
                    Arg::Word(pace) if *slot == Slot::Pace => word(format_args!("pace={pace}"), true),
                    Arg::Word(text) => word(format_args!("{text}"), true),
                    Arg::Stance(stance) => word(format_args!("{}", stance.word()), true),
                    Arg::Troops(all) => all.iter().try_for_each(|(troop, n)| word(format_args!("{troop}={n}"), true)),
                    Arg::Number(amount) if *slot == Slot::Amount => word(format_args!("={amount}"), false),
                    Arg::Number(number) => word(format_args!("{number}"), true),
                    Arg::Directions(steps) => {
                        steps.iter().filter_map(|step| step.digit()).try_for_each(|n| word(format_args!("{n}"), true))
                    }
                }?;
                late.take().into_iter().try_for_each(|second| word(format_args!("{second}"), true))?;
            }
            f.write_str(if self.anyway { " anyway" } else { "" })
        })
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has = |name: &str, marks: &str| name.chars().any(|c| marks.contains(plain(c)));
        match self {
            Self::Id(id) => id.fmt(f),
            // Beside a spreadsheet's delimiter, a double quote would pass for a cell's.
            Self::Name(name) if has(name, "\"") && !has(name, "',;|\t") => write!(f, "'{name}'"),
            Self::Name(name) => write!(f, "\"{}\"", doubled(name)),
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unit.iter().try_for_each(|unit| write!(f, "{unit} "))?;
        self.action().fmt(f)
    }
}
