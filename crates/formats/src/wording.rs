//! Putting the engine's causes into words. Every verdict, question and warning that a player reads is worded here.

use std::fmt::Write;

use daymarch_engine::Refusal;
use daymarch_engine::model::{Called, Cause, Detail, Id, Title};

use crate::english;

pub trait Worded {
    fn write(&self, text: &mut String);

    fn words(&self) -> String {
        let mut text = String::with_capacity(64);
        self.write(&mut text);
        text
    }
}

/// Its pattern, with each detail in its place. A detail's own text is never read as a pattern.
impl Worded for Cause {
    fn write(&self, text: &mut String) {
        let mut pattern = self.kind.pattern;
        while let Some((before, rest)) = pattern.split_once('{')
            && let Some((field, after)) = rest.split_once('}')
        {
            text.push_str(before);
            self.detail(field).into_iter().for_each(|detail| detail.write(text));
            pattern = after;
        }
        text.push_str(pattern);
    }
}

impl Worded for Detail {
    fn write(&self, text: &mut String) {
        match self {
            Self::Unit(title) => title.write(text),
            // A cause names a faction where an order or an answer needs its id.
            Self::Faction(id, name) if name.is_empty() => text.push_str(id.as_str()),
            Self::Faction(id, name) if *id == Id::new(name) => text.push_str(name),
            Self::Faction(id, name) => _ = write!(text, "{name} ({id})"),
            Self::Chance(thousandths) => _ = write!(text, "{}%", f64::from(*thousandths) / 10.0),
            Self::Place(written) | Self::Text(written) => text.push_str(written),
            Self::Points(points, scale) => text.push_str(&points.show(*scale)),
            Self::Number(number) => _ = write!(text, "{number}"),
            Self::Troops(troops) => text.push_str(&english::troops(troops.iter().map(|(word, count)| (word, count)))),
            Self::Reason(reason) => text.push_str(reason.meaning()),
            Self::Rule(rule) => text.push_str(rule.as_str()),
            Self::Words(words) => text.push_str(&words.join(", ")),
            Self::Nearest(word) => text.extend(word.as_deref().map(daymarch_text::suggestion)),
            Self::Cause(cause) => cause.write(text),
        }
    }
}

/// `Vanguard (2)`, `Light cavalry (7)`, or `Unit 7`.
impl Worded for Title {
    fn write(&self, text: &mut String) {
        match &self.called {
            Called::Name(name) => text.push_str(name),
            Called::Troops(word, count) => {
                let troops = english::plural(word, (*count).into());
                let mut letters = troops.chars().map(|letter| if letter == '-' { ' ' } else { letter });
                text.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
            }
            Called::Nothing => return text.extend(["Unit ", self.id.as_str()]),
        }
        text.extend([" (", self.id.as_str(), ")"]);
    }
}

/// With its code and its clause, for a reader who is not shown those apart.
impl Worded for Refusal {
    fn write(&self, text: &mut String) {
        self.cause.write(text);
        _ = write!(text, " ({}, {})", self.reason.code(), self.rule);
    }
}

#[cfg(test)]
mod tests {
    use daymarch_engine::model::CauseKind;

    use super::*;

    #[test]
    fn what_a_player_wrote_is_not_taken_for_a_pattern() {
        let kind = &CauseKind { name: "Two", fields: &["first", "second"], pattern: "{second}, then {first}." };
        let details = [Detail::Text("{second}".into()), Detail::Cause("{first} {".into())];
        assert_eq!(Cause { kind, details: details.into() }.words(), "{first} {, then {second}.");
    }
}
