//! What a boon gives and a market sells: a trait, or more of a value. It is no mechanic by itself.

use super::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Benefit {
    FactionValue(Gain),
    FactionTrait(Tags),
    PlaceValue(Gain),
    Value(Gain),
    Trait(Tags),
}

#[derive(Clone, Copy)]
pub(super) struct Gain {
    pub value: ValueId,
    amount: i32,
    /// It adds nothing beyond this.
    most: i32,
}

/// Who gets a benefit. A benefit for a unit or a place is nothing to one that names none.
#[derive(Clone, Copy)]
pub(super) struct Recipient {
    pub faction: FactionId,
    pub place: Option<Place>,
    pub unit: Option<UnitId>,
}

const KEYS: [&str; 5] = ["faction-value", "faction-trait", "place-value", "value", "trait"];

impl Benefit {
    pub fn read(params: &Params<'_>) -> Self {
        let gain = |value| Gain {
            value,
            amount: params.number("amount", 1, 1_000_000),
            most: params.maybe_number("most", 1, 1_000_000_000).unwrap_or(i32::MAX),
        };
        let mut given = KEYS.into_iter().filter_map(|key| Some((key, params.get(key)?)));
        let benefit = match given.next().map(|(key, _)| key) {
            Some(key @ "faction-value") => Self::FactionValue(gain(params.faction_value(key))),
            Some(key @ "faction-trait") => Self::FactionTrait(params.tags(key, TagKind::FactionTrait)),
            Some(key @ "place-value") => Self::PlaceValue(gain(params.place_value(key))),
            Some(key @ "trait") => Self::Trait(params.tags(key, TagKind::UnitTrait)),
            _ => Self::Value(gain(params.value("value"))),
        };
        given.for_each(|(_, second)| second.note_defect("A table gives one thing. Write another for this."));
        benefit
    }

    /// The change that it makes if it is given so many times over, unless the recipient has it all already.
    pub fn fact(self, world: &World, to: Recipient, times: usize) -> Option<Fact> {
        let (Recipient { faction, place, unit }, vocabulary) = (to, &world.rules().vocabulary);
        Some(match self {
            Self::FactionValue(gain @ Gain { value, .. }) => {
                let to = gain.after(world.faction(faction).values[value.index()], times, &vocabulary.faction_values)?;
                Fact::FactionValueSet { faction, value, to }
            }
            Self::FactionTrait(tags) => {
                Fact::FactionTraitsSet { faction, traits: gained(vocabulary, world.faction(faction).traits, tags)? }
            }
            Self::PlaceValue(gain @ Gain { value, .. }) => {
                let to = gain.after(world.stock(place?, value), times, &vocabulary.place_values)?;
                Fact::PlaceValueSet { place: place?, value, to }
            }
            Self::Value(gain @ Gain { value, .. }) => {
                let to = gain.after(world.unit(unit?).value(value), times, &vocabulary.unit_values)?;
                Fact::ValueSet { unit: unit?, value, to }
            }
            Self::Trait(tags) => {
                Fact::TraitsSet { unit: unit?, traits: gained(vocabulary, world.unit(unit?).traits, tags)? }
            }
        })
    }

    /// How much of a value it would add. Nothing for a trait.
    pub fn amount(self, world: &World, to: Recipient) -> Option<Payment> {
        let vocabulary = &world.rules().vocabulary;
        let (gain, before, declared) = match self {
            Self::FactionValue(gain) => {
                (gain, world.faction(to.faction).values[gain.value.index()], &vocabulary.faction_values)
            }
            Self::PlaceValue(gain) => (gain, world.stock(to.place?, gain.value), &vocabulary.place_values),
            Self::Value(gain) => (gain, world.unit(to.unit?).value(gain.value), &vocabulary.unit_values),
            Self::FactionTrait(_) | Self::Trait(_) => return None,
        };
        Some(Payment::of(&declared[gain.value.index()], gain.after(before, 1, declared)?.abs_diff(before).into()))
    }

    /// Each of its traits by itself, or else its value, with the word for that.
    pub fn parts(self, vocabulary: &Vocabulary) -> Vec<(String, Self)> {
        let each = |tags: Tags, benefit: fn(Tags) -> Self| {
            let words = vocabulary.tag_words(tags).map(str::to_owned);
            words.zip(tags.indexes().map(|at| benefit(Tags::only(at)))).collect()
        };
        // A ruleset with a defect may name no value.
        let whole = |gain: Gain, declared: &[Value]| {
            Vec::from_iter(declared.get(gain.value.index()).map(|value| (value.word.clone(), self)))
        };
        match self {
            Self::FactionValue(gain) => whole(gain, &vocabulary.faction_values),
            Self::FactionTrait(tags) => each(tags, Self::FactionTrait),
            Self::PlaceValue(gain) => whole(gain, &vocabulary.place_values),
            Self::Value(gain) => whole(gain, &vocabulary.unit_values),
            Self::Trait(tags) => each(tags, Self::Trait),
        }
    }
}

impl Gain {
    fn after(&self, before: i32, times: usize, declared: &[Value]) -> Option<i32> {
        let more = self.amount.saturating_mul(times.try_into().unwrap_or(i32::MAX));
        Some(before.saturating_add(more).min(self.most).min(declared[self.value.index()].max))
            .filter(|after| *after > before)
    }
}

/// A trait of an exclusive group takes the place of the group's others.
fn gained(vocabulary: &Vocabulary, traits: Tags, more: Tags) -> Option<Tags> {
    let rivals = vocabulary.trait_groups.iter().filter(|group| group.exclusive && group.tags.meets(more));
    Some(traits.without(rivals.map(|group| group.tags).collect()) | more).filter(|after| *after != traits)
}
