//! Works, such as roads, that a unit adds to one of its faction's places out of the goods that are there.

use super::order_pool::pay_one_order;
use super::prelude::*;
use super::stowage::Stowage;

pub const CONSTRUCT: &Verb = &Verb::new("construct", Phase::Muster)
    .takes(&[("word", Slot::Word("what to construct, such as road"))])
    .feature("works")
    .usage("UNIT construct WORK", "add it to the place where the unit is");

pub struct Works {
    rule: RuleId,
    kinds: Vec<Work>,
}

struct Work {
    terrain: Words,
    /// Who can construct it, and where.
    at: When,
    /// In the values of a place.
    price: Vec<(ValueId, i32)>,
}

causes! {
    enum Why<'a> {
        NoSuchWork { word: &'a str, hint: Nearest } = "`{word}` is nothing that can be constructed.{hint}",
        NotOwned { at: Place } = "{at} is not the faction's own.",
        HasOne { at: Place, word: &'a str } = "{at} has a {word} already.",
        Unsuited { unit: UnitId, word: &'a str, at: Place } = "{unit} cannot construct a {word} at {at}.",
        Spent { unit: UnitId } = "{unit} has no movement left to work with.",
        TooDear { word: &'a str, price: i32, goods: &'a str, at_hand: i64 } =
            "A {word} takes {price} {goods}, and the unit and its place have {at_hand}.",
        Constructs { unit: UnitId, word: &'a str, at: Place, price: Vec<String> } =
            "{unit} constructs a {word} at {at}, for {price}.",
    }
}

impl Mechanic for Works {
    const KEY: &str = "works";
    const RULEBOOK: &[(&str, &str)] = &[
        ("", "A unit with some movement left can spend it all on a work in its faction's own place."),
        ("terrain", "the work is: {}"),
        ("at", "it can be constructed where {}"),
        ("price", "it takes, from the unit's goods and then from the place's: {}"),
    ];
    const KEY_NEEDS: &[(&str, Need)] =
        &[("", Need::That(|rules| rules.get::<Self>().is_some_and(|own| !own.kinds.is_empty()), "some `kinds`"))];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(CONSTRUCT, Self::construct)];

    fn read(params: &Params<'_>) -> Self {
        let kinds = params.list("kinds", |table| Params::read(Some(table), params.vocabulary, Work::read));
        Self { rule: params.rule("rule"), kinds }
    }

    fn offer(&self, menu: &mut Menu<'_>, _: UnitId) {
        let vocabulary = &menu.lens.rules().vocabulary;
        for work in &self.kinds {
            if let Some(choice) = menu.offer(CONSTRUCT.with("word", work.word(vocabulary).to_owned())) {
                choice.price.payments = Payment::all(&vocabulary.place_values, &work.price);
            }
        }
    }
}

impl Work {
    fn read(params: &Params<'_>) -> Self {
        let vocabulary = params.vocabulary;
        let terrain = params.need("terrain").and_then(|field| {
            let word = field.terrain(field.text()?)?;
            if !vocabulary.terrain_groups.iter().any(|group| group.words.meets(word)) {
                field.note_defect("That word follows from the ground around a place, so nobody can construct it.");
            }
            Some(word)
        });
        let goods = |entry: &dyn Field, word: &str| entry.value(&vocabulary.place_values, word);
        let price = params.get("price").map(|price| price.figures(goods, 1, 1_000_000_000)).unwrap_or_default();
        Self { terrain: terrain.unwrap_or_default(), at: params.when("at"), price }
    }

    fn word<'v>(&self, vocabulary: &'v Vocabulary) -> &'v str {
        self.terrain.indexes().next().map_or("", |at| &vocabulary.terrain[at].word)
    }

    /// A place's terrain with the work, which takes the place of the other words of its group.
    fn added_to(&self, vocabulary: &Vocabulary, terrain: Words) -> Words {
        let others = vocabulary.terrain_groups.iter().filter(|group| !group.words.meets(self.terrain));
        terrain & others.map(|group| group.words).collect() | self.terrain
    }
}

impl Works {
    fn construct(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, word, rule) = (stage.at_rest(stage.subject(command)?)?, command.order.word("word"), &self.rule);
        let (known, rules, at) = (stage.known(unit), stage.world.shared_rules(), stage.world.unit(unit).at);
        let (vocabulary, here) = (&rules.vocabulary, situation(known, unit, at));
        let Some(work) = self.kinds.iter().find(|work| work.word(vocabulary) == word.to_lowercase()) else {
            let hint = nearest(word, self.kinds.iter().map(|work| work.word(vocabulary)));
            return known.refuse(Reason::UnknownWord, &RuleId::ORDERS, Why::NoSuchWork { word, hint });
        };
        let word = work.word(vocabulary);
        if here.owner != Relation::Own {
            return known.refuse(Reason::NotOwned, rule, Why::NotOwned { at });
        }
        if here.terrain.meets(work.terrain) {
            return known.refuse(Reason::BadDestination, rule, Why::HasOne { at, word });
        }
        if !work.at.holds(&here) {
            return known.refuse(Reason::Unfit, rule, Why::Unsuited { unit, word, at });
        }
        if Profile::of(&stage.world, unit).unspent == Points::ZERO {
            return known.refuse(Reason::OutOfPoints, rule, Why::Spent { unit });
        }
        let hold = |stored| {
            let goods = rules.get::<Stowage>()?.goods.iter().find(|goods| goods.stored == stored)?;
            Some((goods.carried, stage.world.unit(unit).value(goods.carried)))
        };
        let bills: Vec<_> = work.price.iter().map(|&(stored, price)| (stored, price, hold(stored))).collect();
        for &(stored, price, hold) in &bills {
            let at_hand = i64::from(stage.world.stock(at, stored)) + hold.map_or(0, |(_, carried)| carried.into());
            if at_hand < price.into() {
                let goods = &vocabulary.place_values[stored.index()].word;
                return known.refuse(Reason::CannotAfford, rule, Why::TooDear { word, price, goods, at_hand });
            }
        }

        pay_one_order(stage, unit)?;
        for (stored, mut price, hold) in bills {
            if let Some((value, carried)) = hold {
                stage.set_value(unit, value, (carried - price).max(0), rule, Reason::Ordered);
                price -= carried.min(price);
            }
            stage.set_stock(at, stored, stage.world.stock(at, stored) - price, rule, Reason::Ordered);
        }
        stage.exhaust(unit, rule);
        let terrain = work.added_to(vocabulary, here.terrain);
        stage.record(Fact::TerrainSet { places: vec![at], terrain }, rule, Reason::Ordered);
        Ok(stage.done(Why::Constructs { unit, word, at, price: bill(&vocabulary.place_values, &work.price) }))
    }
}
