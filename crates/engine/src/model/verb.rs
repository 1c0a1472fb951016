//! Verbs: the kinds of order. The text parser, the API's messages and the order template all follow from these.

use super::phase::Phase;

/// A kind of order. Each is declared by the mechanic that carries it out.
#[derive(Debug)]
pub struct Verb {
    /// One word or two. The field of the API's `Order` has the same name, with underscores. In an order of the whole
    /// faction's, the second word follows the first argument: `give blue unit 12`.
    pub name: &'static str,
    pub phase: Phase,
    /// Its arguments as they are written, each under the name of its field in the API's message.
    pub slots: &'static [(&'static str, Slot)],
    /// Whether it follows a unit's id. If not, it is an order of the whole faction's, and begins its line.
    pub has_unit: bool,
    /// Whether it may end in `anyway`.
    pub may_be_reckless: bool,
    /// Whether it leaves the unit as it is, so that even one that is locked in a battle can be given it.
    pub is_idle: bool,
    /// Sealed orders of one phase are carried out by rank, then by unit, and then by their text.
    pub rank: u8,
    /// Whether sealed orders keep the sequence given in place of that of their text, so that the later one stands.
    pub keeps_sequence: bool,
    /// How it is written and what it does, for the order template.
    pub usage: [&'static str; 2],
    /// What a game without it is said to lack, if not just the verb.
    pub feature: Option<&'static str>,
}

/// A kind of argument. Any text says what was expected, for a line that has something else there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Another of the faction's units, which is only referred to.
    Unit(&'static str),
    /// Another of its units, which takes part, and so is not idle.
    Partner(&'static str),
    /// A partner that the faction has no longer afterwards, so the same seat must command it. It may follow `with`.
    Absorbed(&'static str),
    /// Any number of partners after `with`, all of which the same seat must command.
    Partners,
    /// A unit that may be another faction's.
    Target(&'static str),
    Place,
    /// A place that ends the line, and may follow `to` or `at`.
    Destination,
    OptionalDestination,
    /// Directions or adjacent places, to the end of the line.
    Steps,
    /// An optional `pace=WORD`.
    Pace,
    /// An optional `NAME=NUMBER` at the end of the line. The name is the slot's, with hyphens.
    NamedCount,
    /// Likewise `NAME=PLACE`.
    NamedPlace,
    /// Any number of the game's words, to the end of the line.
    Words(&'static str),
    /// One of the game's words.
    Word(&'static str),
    /// An id, which keeps its case.
    Id(&'static str),
    Stance,
    /// `TROOP=COUNT`, to the end of the line.
    Troops,
    Count(&'static str),
    /// `=NUMBER`, of either sign, after a word.
    Amount,
    /// A turncard's optional first digit.
    PaceDigit,
    /// A turncard's other digits.
    Directions,
}

impl Slot {
    pub fn is_unit(self) -> bool {
        matches!(self, Self::Unit(_) | Self::Partner(_) | Self::Absorbed(_) | Self::Partners | Self::Target(_))
    }

    /// Whether its units are given orders as much as the order's own is.
    pub fn is_commanded(self) -> bool {
        matches!(self, Self::Absorbed(_) | Self::Partners)
    }
}

impl Verb {
    /// An order for a unit, with no arguments.
    pub const fn new(name: &'static str, phase: Phase) -> Self {
        let (slots, has_unit, may_be_reckless, keeps_sequence, usage) = (&[], true, false, false, [name, ""]);
        Self {
            name,
            phase,
            slots,
            has_unit,
            may_be_reckless,
            is_idle: false,
            rank: 2,
            keeps_sequence,
            usage,
            feature: None,
        }
    }

    pub const fn takes(self, slots: &'static [(&'static str, Slot)]) -> Self {
        Self { slots, ..self }
    }

    pub const fn for_faction(self) -> Self {
        Self { has_unit: false, rank: 0, ..self }
    }

    pub const fn reckless(self) -> Self {
        Self { may_be_reckless: true, ..self }
    }

    pub const fn idle(self) -> Self {
        Self { is_idle: true, ..self }
    }

    pub const fn rank(self, rank: u8) -> Self {
        Self { rank, ..self }
    }

    pub const fn in_sequence(self) -> Self {
        Self { keeps_sequence: true, ..self }
    }

    pub const fn usage(self, form: &'static str, effect: &'static str) -> Self {
        Self { usage: [form, effect], ..self }
    }

    pub const fn feature(self, feature: &'static str) -> Self {
        Self { feature: Some(feature), ..self }
    }

    /// The words of its name: the first, and any second.
    pub fn words(&self) -> (&'static str, Option<&'static str>) {
        self.name.split_once(' ').map_or((self.name, None), |(first, second)| (first, Some(second)))
    }

    /// Whether its name is written. A turncard line is all digits.
    pub fn is_spelt(&self) -> bool {
        !matches!(self.slots, [.., (_, Slot::Directions)])
    }
}

impl PartialEq for Verb {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Verb {}
