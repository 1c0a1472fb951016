//! What comes each turn of owning a place, or of standing in it.

use std::collections::BTreeSet;

use super::prelude::*;

pub struct Boon {
    rule: RuleId,
    at: When,
    /// How many such places a faction needs.
    places: usize,
    gift: Gift,
}

enum Gift {
    FactionValue(Gain),
    FactionTrait(Tags),
    PlaceValue(Gain),
    Value(Gain),
    Trait(Tags),
}

struct Gain {
    value: ValueId,
    amount: i32,
    /// It adds nothing beyond this.
    most: i32,
}

const GIFTS: [&str; 5] = ["faction-value", "faction-trait", "place-value", "value", "trait"];

impl Mechanic for Boon {
    const KEY: &str = "boon";
    const PRESENCE: Presence = Presence::Repeated;
    const RULEBOOK: &[(&str, &str)] = &[
        ("at", "it is given as each turn ends, where {}"),
        ("places", "the faction must own {} such places"),
        ("faction-value", "each such place adds to its owner's `{}`"),
        ("faction-trait", "the owner gains the trait `{}`, and keeps it"),
        ("place-value", "each such place that has an owner gains `{}`"),
        ("value", "it adds to the `{}` of a unit there"),
        ("trait", "a unit there gains the trait `{}`, and keeps it"),
        ("amount", "it adds {}"),
        ("most", "up to {}"),
    ];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Close, Self::give)];

    fn read(params: &Params<'_>) -> Self {
        let gain = |value| Gain {
            value,
            amount: params.number("amount", 1, 1_000_000),
            most: params.maybe_number("most", 1, 1_000_000_000).unwrap_or(i32::MAX),
        };
        let mut given = GIFTS.into_iter().filter_map(|key| Some((key, params.get(key)?)));
        let gift = match given.next().map(|(key, _)| key) {
            Some(key @ "faction-value") => Gift::FactionValue(gain(params.faction_value(key))),
            Some(key @ "faction-trait") => Gift::FactionTrait(params.tags(key, TagKind::FactionTrait)),
            Some(key @ "place-value") => Gift::PlaceValue(gain(params.place_value(key))),
            Some(key @ "trait") => Gift::Trait(params.tags(key, TagKind::UnitTrait)),
            _ => Gift::Value(gain(params.value("value"))),
        };
        given.for_each(|(_, second)| second.note_defect("A boon gives one thing. Write another `[[boon]]` for this."));
        let (at, has_unit) = (params.when("at"), matches!(gift, Gift::Value(_) | Gift::Trait(_)));
        if let Some(field) = params.get("at").filter(|_| !has_unit && at.asks_of(params.vocabulary.unit_tags())) {
            field.note_defect("A boon for a faction or a place can ask nothing of a unit.");
        }
        let places = (!has_unit).then(|| params.maybe_number("places", 1u32, 1_000_000)).flatten().unwrap_or(1);
        Self { rule: params.rule("rule"), at, places: places as usize, gift }
    }
}

impl Gain {
    fn after(&self, before: i32, times: usize, declared: &[Value]) -> i32 {
        let more = self.amount.saturating_mul(times.try_into().unwrap_or(i32::MAX));
        before.saturating_add(more).min(self.most).min(declared[self.value.index()].max).max(before)
    }
}

impl Boon {
    /// Who gains one of a unit's values by it, and where, if that is what it gives.
    pub fn raises(&self, value: ValueId) -> Option<&When> {
        matches!(&self.gift, Gift::Value(gain) if gain.value == value).then_some(&self.at)
    }

    fn give(&self, stage: &mut Stage, _: &[Command]) {
        let (world, rule) = (stage.world.clone(), &self.rule);
        let vocabulary = &world.rules().vocabulary;
        match &self.gift {
            Gift::FactionValue(gain) => {
                for (faction, places) in self.owners(&world) {
                    let before = world.faction(faction).values[gain.value.index()];
                    let to = gain.after(before, places, &vocabulary.faction_values);
                    if to != before {
                        stage.record(Fact::FactionValueSet { faction, value: gain.value, to }, rule, Reason::Boon);
                    }
                }
            }
            Gift::FactionTrait(tags) => {
                for (faction, _) in self.owners(&world) {
                    let before = world.faction(faction).traits;
                    let traits = gained(vocabulary, before, *tags);
                    if traits != before {
                        stage.record(Fact::FactionTraitsSet { faction, traits }, rule, Reason::Boon);
                    }
                }
            }
            Gift::PlaceValue(gain) => {
                let owners: BTreeSet<_> = self.owners(&world).into_iter().map(|(faction, _)| faction).collect();
                for (place, _) in self.holdings(&world).filter(|(_, owner)| owners.contains(owner)) {
                    let to = gain.after(world.stock(place, gain.value), 1, &vocabulary.place_values);
                    stage.set_stock(place, gain.value, to, rule, Reason::Boon);
                }
            }
            Gift::Value(gain) => {
                for unit in self.visitors(&world) {
                    let to = gain.after(world.unit(unit).value(gain.value), 1, &vocabulary.unit_values);
                    stage.set_value(unit, gain.value, to, rule, Reason::Boon);
                }
            }
            Gift::Trait(tags) => {
                for unit in self.visitors(&world) {
                    let traits = gained(vocabulary, world.unit(unit).traits, *tags);
                    if traits != world.unit(unit).traits {
                        stage.set_traits(unit, traits, rule, Reason::Boon);
                    }
                }
            }
        }
    }

    /// The places of this kind that have an owner, and who that is.
    fn holdings(&self, world: &World) -> impl Iterator<Item = (Place, FactionId)> {
        let owned = world.board().places().filter_map(|place| Some((place, world.owner(place)?)));
        owned.filter(|&(place, faction)| {
            let (terrain, owner) = (world.board().terrain(place), Relation::Own);
            self.at.holds(&Situation { terrain, owner, ..Situation::of(world.circumstances(faction)) })
        })
    }

    /// The factions that own enough such places, and how many.
    fn owners(&self, world: &World) -> Vec<(FactionId, usize)> {
        let mut counts = vec![0; world.factions().len()];
        self.holdings(world).for_each(|(_, faction)| counts[faction.index()] += 1);
        world.factions().zip(counts).filter(|(_, places)| *places >= self.places).collect()
    }

    fn visitors(&self, world: &World) -> Vec<UnitId> {
        // The ground is asked about first, since a unit's profile takes work.
        let may_suit = |place| self.at.admits_terrain(world.board().terrain(place));
        let near = world.units().filter(|(_, unit)| unit.carrier.is_none() && may_suit(unit.at));
        let there = near.filter(|(id, unit)| self.at.holds(&situation(Lens::truth(world), *id, unit.at)));
        world.by_id(there.map(|(id, _)| id))
    }
}

/// A trait of an exclusive group takes the place of the group's others.
fn gained(vocabulary: &Vocabulary, traits: Tags, more: Tags) -> Tags {
    let rivals = vocabulary.trait_groups.iter().filter(|group| group.exclusive && group.tags.meets(more));
    traits.without(rivals.map(|group| group.tags).collect()) | more
}
