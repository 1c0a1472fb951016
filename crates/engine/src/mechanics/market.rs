//! Wares that a unit buys where it stands, for itself, its place or its faction, out of the faction's values.

use std::collections::BTreeSet;

use super::benefit::{Benefit, Recipient};
use super::prelude::*;

pub const BUY: &Verb = &Verb::new("buy", Phase::Muster)
    .takes(&[("word", Slot::Word("what to buy"))])
    .feature("market")
    .usage("UNIT buy WARE", "buy a trait or goods where the unit is");

pub struct Market {
    pub rule: RuleId,
    wares: Vec<Ware>,
}

struct Ware {
    word: String,
    benefit: Benefit,
    /// Who can buy it, and where.
    at: When,
    /// In the values of a faction.
    price: Vec<(ValueId, i32)>,
}

causes! {
    enum Why<'a> {
        NoSuchWare { word: &'a str, hint: Nearest } = "`{word}` is not for sale in this game.{hint}",
        NotHere { unit: UnitId, word: &'a str, at: Place } = "{unit} cannot buy {word} at {at}.",
        Needless { word: &'a str } = "Buying {word} would add nothing.",
        TooDear { word: &'a str, price: i32, value: &'a str, held: i32 } =
            "Buying {word} takes {price} {value}, and the faction has {held}.",
        Buys { unit: UnitId, ware: &'a str, at: Place, price: Vec<String> } = "{unit} buys {ware} at {at}, for {price}.",
    }
}

impl Mechanic for Market {
    const KEY: &str = "market";
    const RULEBOOK: &[(&str, &str)] = &[
        ("at", "it is sold where {}"),
        ("price", "it costs the faction: {}"),
        ("faction-value", "the ware is the faction's `{}`"),
        ("faction-trait", "the faction can gain any of: {}"),
        ("place-value", "the ware is the place's `{}`"),
        ("value", "the ware is the unit's `{}`"),
        ("trait", "the unit can gain any of: {}"),
        ("amount", "one purchase adds {}"),
        ("most", "up to {}"),
    ];
    const KEY_NEEDS: &[(&str, Need)] =
        &[("", Need::That(|rules| rules.get::<Self>().is_some_and(|own| !own.wares.is_empty()), "some `wares`"))];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(BUY, Self::buy)];

    fn read(params: &Params<'_>) -> Self {
        let tables = params.list("wares", |table| Params::read(Some(table), params.vocabulary, Ware::read));
        Self { rule: params.rule("rule"), wares: tables.into_iter().flatten().collect() }
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let (lens, mut offered) = (menu.lens, BTreeSet::new());
        let (buyer, here) = (buyer(lens.world(), unit), situation(lens, unit, lens.world().unit(unit).at));
        for ware in self.wares.iter().filter(|ware| ware.at.holds(&here) && offered.insert(&ware.word)) {
            if let Some(choice) = menu.offer(BUY.with("word", ware.word.clone())) {
                choice.price.payments = Payment::all(&lens.rules().vocabulary.faction_values, &ware.price);
                choice.gain = ware.benefit.amount(lens.world(), buyer);
            }
        }
    }
}

impl Ware {
    fn read(params: &Params<'_>) -> Vec<Self> {
        let value = |entry: &dyn Field, word: &str| entry.value(&params.vocabulary.faction_values, word);
        let price = params.need("price").map(|price| price.figures(value, 1, 1_000_000_000)).unwrap_or_default();
        let (parts, at) = (Benefit::read(params).parts(params.vocabulary), params.when("at"));
        parts.into_iter().map(|(word, benefit)| Self { word, benefit, at: at.clone(), price: price.clone() }).collect()
    }
}

fn buyer(world: &World, unit: UnitId) -> Recipient {
    Recipient { faction: world.unit(unit).faction, place: Some(world.unit(unit).at), unit: Some(unit) }
}

impl Market {
    pub fn sells(&self, word: &str) -> bool {
        self.wares.iter().any(|ware| ware.word == word)
    }

    /// The wares whose price has just so much of a faction's value.
    pub fn wares_at(&self, value: ValueId, amount: i32) -> impl Iterator<Item = &str> {
        self.wares.iter().filter(move |ware| ware.price.contains(&(value, amount))).map(|ware| ware.word.as_str())
    }

    /// Of the tables that sell a ware, the first that suits the unit and its place counts.
    fn buy(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, word, rule) = (stage.at_rest(stage.subject(command)?)?, command.order.word("word"), &self.rule);
        let (known, at, faction) = (stage.known(unit), stage.world.unit(unit).at, stage.world.unit(unit).faction);
        let mut named = self.wares.iter().filter(|ware| ware.word == word.to_lowercase()).peekable();
        if named.peek().is_none() {
            let hint = nearest(word, self.wares.iter().map(|ware| &ware.word));
            return known.refuse(Reason::UnknownWord, &RuleId::ORDERS, Why::NoSuchWare { word, hint });
        }
        let Some(Ware { word, benefit, price, .. }) = named.find(|ware| ware.at.holds(&situation(known, unit, at)))
        else {
            return known.refuse(Reason::BadDestination, rule, Why::NotHere { unit, word, at });
        };
        let buyer = buyer(&stage.world, unit);
        if benefit.fact(&stage.world, buyer, 1).is_none() {
            return known.refuse(Reason::Unfit, rule, Why::Needless { word });
        }
        let held = |world: &World, value: ValueId| world.faction(faction).values[value.index()];
        if let Some(&(value, price)) = price.iter().find(|(value, price)| held(&stage.world, *value) < *price) {
            let (held, value) =
                (held(&stage.world, value), &known.rules().vocabulary.faction_values[value.index()].word);
            return known.refuse(Reason::CannotAfford, rule, Why::TooDear { word, price, value, held });
        }

        for &(value, price) in price {
            stage.record(
                Fact::FactionValueSet { faction, value, to: held(&stage.world, value) - price },
                rule,
                Reason::Ordered,
            );
        }
        let ware = &benefit.amount(&stage.world, buyer).map_or_else(|| word.clone(), |amount| amount.named());
        if let Some(fact) = benefit.fact(&stage.world, buyer, 1) {
            stage.record(fact, rule, Reason::Ordered);
        }
        let price = bill(&stage.world.rules().vocabulary.faction_values, price);
        Ok(stage.done(Why::Buys { unit, ware, at, price }))
    }
}
