//! Putting the engine's causes into words. Every verdict, question and warning that a player reads is worded here.

use std::fmt::Write;

use daymarch_engine::Refusal;
use daymarch_engine::model::{Cause, Detail};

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
            Self::Unit(id) | Self::Faction(id) => text.push_str(id.as_str()),
            Self::Place(written) | Self::Text(written) => text.push_str(written),
            Self::Points(points, scale) => text.push_str(&points.show(*scale)),
            Self::Number(number) => _ = write!(text, "{number}"),
            Self::Troops(troops) => {
                text.push_str(
                    &Vec::from_iter(troops.iter().map(|(troop, count)| format!("{troop}={count}"))).join(" "),
                );
            }
            Self::Reason(reason) => text.push_str(reason.meaning()),
            Self::Rule(rule) => text.push_str(rule.as_str()),
            Self::Words(words) => text.push_str(&words.join(", ")),
            Self::Nearest(word) => text.extend(word.as_deref().map(daymarch_text::suggestion)),
            Self::Cause(cause) => cause.write(text),
        }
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
