//! Goods that pass between a unit and the place where it is, which its faction must own.

use super::prelude::*;
use super::regrouping::RegroupRule;

pub const TRANSFER: &Verb = &Verb::new("transfer", Phase::Load)
    .takes(&[("goods", Slot::Word("goods, such as materials=100")), ("amount", Slot::Amount)])
    .usage("UNIT transfer GOODS=AMOUNT", "take goods on; a negative amount leaves them");

pub struct Stowage {
    pub rule: RuleId,
    pub goods: Vec<Goods>,
}

pub struct Goods {
    pub carried: ValueId,
    pub stored: ValueId,
    /// How much each troop holds.
    pub holds: Vec<(TroopId, u64)>,
    /// Who cannot transfer them where, and the clause that says so.
    pub barred: Option<(When, RuleId)>,
}

causes! {
    enum Why<'a> {
        NoGoods { word: &'a str, hint: Nearest } = "This game has no goods `{word}`.{hint}",
        Barred { unit: UnitId, word: &'a str, at: Place } = "{unit} cannot transfer {word} at {at}.",
        NotOwned { at: Place } = "{at} is not the faction's own.",
        UnitCannot { unit: UnitId, word: &'a str, carried: i32, room: i64 } =
            "{unit} carries {word} {carried}, and has room for {room} in all.",
        PlaceCannot { place: Place, word: &'a str, held: i32, most: i32 } =
            "{place} has {word} {held}, and can have from 0 to {most}.",
        Carries { unit: UnitId, word: &'a str, to: i64, at: Place, stock: i32 } =
            "{unit} now carries {word} {to}, and {at} has {stock}.",
        RestTooSmall { unit: UnitId } = "What is left of {unit} could not carry its goods.",
    }
}

impl Mechanic for Stowage {
    const KEY: &str = "stowage";
    const TITLE: &str = "Carrying goods";
    const KEY_NEEDS: &[(&str, Need)] = &[("", Need::Phase(Phase::Load))];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(TRANSFER, Self::transfer)];
    const HOOKS: &[Hook<Self>] = hooks![RegroupRule, Observer];

    fn read(params: &Params<'_>) -> Self {
        let rule = params.rule("rule");
        Self { rule, goods: params.list("goods", |table| Params::read(Some(table), params.vocabulary, Goods::read)) }
    }

    fn offer(&self, menu: &mut Menu<'_>, _: UnitId) {
        for goods in &self.goods {
            let word = &menu.lens.rules().vocabulary.unit_values[goods.carried.index()].word;
            let transfer = |amount: i32| TRANSFER.with("goods", word.clone()).with("amount", i64::from(amount));
            let (least, most) = (-menu.most(|amount| transfer(-amount)), menu.most(transfer));
            if least < most
                && let Some(choice) = menu.offer(transfer(if most > 0 { most } else { least }))
            {
                choice.limits = vec![Limit { word: word.clone(), least, most }];
            }
        }
    }
}

impl Goods {
    fn read(params: &Params<'_>) -> Self {
        let holds = params.need("holds").map(|holds| holds.figures(|entry, word| entry.troop(word), 0, 1_000_000));
        Self {
            carried: params.value("value"),
            stored: params.place_value("value"),
            holds: holds.unwrap_or_default(),
            barred: params.has("barred").then(|| (params.when("barred"), params.rule("barred-rule"))),
        }
    }

    pub fn room(&self, troops: &Troops) -> u64 {
        self.holds.iter().map(|(troop, holds)| u64::from(troops.count(*troop)) * holds).sum()
    }
}

impl Stowage {
    fn transfer(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (unit, word, amount) =
            (stage.subject(command)?, command.order.word("goods"), command.order.number("amount"));
        let (known, own, at) = (stage.known(unit), stage.world.unit(unit), stage.world.unit(unit).at);
        let declared = |goods: &Goods| &known.rules().vocabulary.unit_values[goods.carried.index()];
        let Some(goods) = self.goods.iter().find(|goods| declared(goods).word == word.to_lowercase()) else {
            let hint = nearest(word, self.goods.iter().map(|goods| &declared(goods).word));
            return known.refuse(Reason::UnknownWord, &RuleId::ORDERS, Why::NoGoods { word, hint });
        };
        let (here, place_rule) =
            (situation(known, unit, at), goods.barred.as_ref().map_or(&self.rule, |(_, rule)| rule));
        if goods.barred.as_ref().is_some_and(|(barred, _)| barred.holds(&here)) {
            return known.refuse(Reason::BadDestination, place_rule, Why::Barred { unit, word, at });
        }
        if here.owner != Relation::Own {
            return known.refuse(Reason::NotOwned, place_rule, Why::NotOwned { at });
        }
        let room = goods.room(&own.troops).min(declared(goods).max.cast_unsigned().into()) as i64;
        let (carried, to) = (own.value(goods.carried), i64::from(own.value(goods.carried)) + amount);
        if to < 0 || amount > 0 && to > room {
            let reason = if to < 0 { Reason::CannotAfford } else { Reason::OverCapacity };
            return known.refuse(reason, &self.rule, Why::UnitCannot { unit, word, carried, room });
        }
        let stock = restocked(known, at, goods.stored, -amount, &self.rule)?;
        stage.set_stock(at, goods.stored, stock, &self.rule, Reason::Ordered);
        stage.set_value(unit, goods.carried, to as i32, &self.rule, Reason::Ordered);
        Ok(stage.done(Why::Carries { unit, word, to, at, stock }))
    }
}

/// What a place's value would be after a change, if the place has and can hold so much.
pub(super) fn restocked(
    lens: Lens<'_>,
    place: Place,
    value: ValueId,
    change: i64,
    rule: &RuleId,
) -> Result<i32, Refusal> {
    let (Value { word, max: most, .. }, held) =
        (&lens.rules().vocabulary.place_values[value.index()], lens.world().stock(place, value));
    let reason = if change < 0 { Reason::CannotAfford } else { Reason::OverCapacity };
    let to = i32::try_from(i64::from(held) + change).ok().filter(|to| (0..=*most).contains(to));
    to.ok_or_else(|| lens.refusal(reason, rule, Why::PlaceCannot { place, word, held, most: *most }))
}

impl RegroupRule for Stowage {
    fn may_split(&self, lens: Lens<'_>, unit: UnitId, rest: &Troops) -> Result<(), Refusal> {
        let whole = lens.world().unit(unit);
        let held =
            |goods: &Goods| goods.room(&whole.troops).min(whole.value(goods.carried).max(0).cast_unsigned().into());
        if self.goods.iter().any(|goods| goods.room(rest) < held(goods)) {
            return lens.refuse(Reason::OverCapacity, &RuleId::CARGO, Why::RestTooSmall { unit });
        }
        Ok(())
    }

    fn amounts(&self) -> Vec<ValueId> {
        self.goods.iter().map(|goods| goods.carried).collect()
    }
}

impl Observer for Stowage {
    /// Goods are lost with the room that held them.
    fn consequences(&self, world: &World, fact: &Fact) -> Vec<Event> {
        let Fact::Lost { unit, .. } = *fact else { return Vec::new() };
        let own = world.unit(unit);
        let spilt = self.goods.iter().filter(|_| !own.is_gone()).filter_map(|goods| {
            let to = i32::try_from(goods.room(&own.troops)).ok().filter(|room| *room < own.value(goods.carried))?;
            Some(Fact::ValueSet { unit, value: goods.carried, to })
        });
        spilt.map(|fact| Event { fact, rule: self.rule.clone(), cause: Reason::NoRoom }).collect()
    }
}
