//! An allowance that is worked out from the slowest troop's figure, in whole points, rounding down.

use super::prelude::*;

/// Of a game's formulas, the first that applies to a unit counts.
pub struct Formula {
    when: When,
    terms: Vec<Term>,
}

enum Term {
    TimesValue(ValueId),
    TimesFactionValue(ValueId),
    /// The figure of whichever of these traits the unit has.
    TimesTrait(Vec<(Tags, u64)>),
    Over(u64),
    AtLeast(u64),
}

impl Mechanic for Formula {
    const KEY: &str = "formula";
    const PRESENCE: Presence = Presence::Repeated;
    const HOOKS: &[Hook<Self>] = hooks![ProfileRule];

    fn read(params: &Params<'_>) -> Self {
        params.rule("rule");
        Self { when: params.who("when"), terms: params.list("terms", |term| Term::read(term, params.vocabulary)) }
    }
}

impl Term {
    fn read(table: &dyn Field, vocabulary: &Vocabulary) -> Option<Self> {
        let entries = table.entries()?;
        table.allow_only(&["times-value", "times-faction-value", "times-trait", "over", "at-least"]);
        let [term] = &entries[..] else {
            table.note_defect("A term has one key.");
            return None;
        };
        Some(match term.key() {
            "times-value" => Self::TimesValue(term.value(&vocabulary.unit_values, term.text()?)?),
            "times-faction-value" => Self::TimesFactionValue(term.value(&vocabulary.faction_values, term.text()?)?),
            "times-trait" => Self::TimesTrait(term.figures(|entry, word| entry.tag(TagKind::UnitTrait, word), 0, 1000)),
            "over" => Self::Over(term.number(1, 1_000_000)?),
            _ => Self::AtLeast(term.number(0, 1_000_000)?),
        })
    }
}

impl ProfileRule for Formula {
    fn allowance(&self, world: &World, unit: &Unit, tags: Tags, usual: Points) -> Option<Points> {
        if !self.when.holds(&Situation::of(tags)) {
            return None;
        }
        let (scale, figure) = (world.rules().scale, |value: i32| u64::from(value.max(0).cast_unsigned()));
        let whole = self.terms.iter().fold(u64::from(usual.0 / scale), |sum, term| match term {
            Term::TimesValue(value) => sum.saturating_mul(figure(unit.value(*value))),
            Term::TimesFactionValue(value) => {
                sum.saturating_mul(figure(world.faction(unit.faction).values[value.index()]))
            }
            Term::TimesTrait(figures) => {
                sum.saturating_mul(figures.iter().find(|(tag, _)| tags.meets(*tag)).map_or(1, |(_, n)| *n))
            }
            Term::Over(divisor) => sum / divisor,
            Term::AtLeast(least) => sum.max(*least),
        });
        Some(Points(whole.min(1_000_000) as u32 * scale))
    }
}
