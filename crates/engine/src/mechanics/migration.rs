//! Moving a place's value to another of the faction's places.

use std::collections::BTreeSet;

use super::prelude::*;
use super::stowage::restocked;

pub const MOVE_PEOPLE: &Verb = &Verb::new("move-people", Phase::Muster)
    .takes(&[("from", Slot::Place), ("to", Slot::Place), ("count", Slot::Count("a number of people"))])
    .for_faction()
    .usage("move-people PLACE PLACE COUNT", "between two of your places");

pub struct Migration {
    pub rule: RuleId,
    pub value: ValueId,
    pub range: u32,
    /// The ground that cannot be crossed.
    pub closed: Vec<When>,
}

causes! {
    enum Why {
        NotOwned { place: Place } = "{place} is not the faction's own.",
        OutOfRange { range: u32 } = "People move from 1 to {range} places.",
        NoWay { from: Place, to: Place } = "People cannot get from {from} to {to}.",
        Moved { count: i64, from: Place, to: Place } = "{count} people move from {from} to {to}.",
    }
}

impl Mechanic for Migration {
    const KEY: &str = "migration";
    const TITLE: &str = "Moving people";
    const RULEBOOK: &[(&str, &str)] =
        &[("value", "people are the value `{}`"), ("range", "farthest that they move: {}")];
    const KEY_NEEDS: &[(&str, Need)] = &[(
        "closed",
        Need::That(
            |rules| {
                rules
                    .get::<Self>()
                    .is_some_and(|own| !own.closed.iter().any(|closed| closed.asks_of(rules.vocabulary.unit_tags())))
            },
            NO_UNIT,
        ),
    )];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(MOVE_PEOPLE, Self::move_people)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            value: params.place_value("value"),
            range: params.number("range", 1, 16),
            closed: params.any("closed"),
        }
    }

    fn offer_faction(&self, menu: &mut Menu<'_>) {
        let (lens, word) = (menu.lens, &menu.lens.rules().vocabulary.place_values[self.value.index()].word);
        for (&(from, value), &stock) in &lens.world().sparse().stocks {
            if value != self.value || lens.owner(from) != Some(menu.faction) {
                continue;
            }
            let around = lens.board().disc(from, self.range).into_iter().map(|(to, _)| to);
            let order = MOVE_PEOPLE.with("from", menu.name(from)).with("count", 1);
            if let Some(choice) = menu.try_at(around, |to| order.clone().with("to", to)) {
                choice.limits = vec![Limit { word: word.clone(), least: 1, most: stock }];
            }
        }
    }
}

impl Migration {
    fn move_people(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (faction, order, rule) = (stage.commander(command)?, &command.order, &self.rule);
        let (known, count) = (Lens::of(&stage.world, faction), order.number("count"));
        let (from, to) = (known.find_place(order.reference("from"))?, known.find_place(order.reference("to"))?);
        if let Some(place) = [from, to].into_iter().find(|place| known.tenure(faction, *place) != Relation::Own) {
            return known.refuse(Reason::NotOwned, rule, Why::NotOwned { place });
        }
        if from == to || known.board().distance(from, to) > self.range {
            return known.refuse(Reason::OutOfRange, rule, Why::OutOfRange { range: self.range });
        }
        if !self.reach(known, faction, from).contains(&to) {
            return known.refuse(Reason::NoRoute, rule, Why::NoWay { from, to });
        }
        let (left, arrived) =
            (restocked(known, from, self.value, -count, rule)?, restocked(known, to, self.value, count, rule)?);
        stage.set_stock(from, self.value, left, rule, Reason::Ordered);
        stage.set_stock(to, self.value, arrived, rule, Reason::Ordered);
        Ok(stage.done(Why::Moved { count, from, to }))
    }

    fn reach(&self, lens: Lens<'_>, faction: FactionId, from: Place) -> BTreeSet<Place> {
        let (board, people) = (lens.board(), Situation::of(lens.world().circumstances(faction)));
        let is_open = |place: &Place| {
            let ground = Situation { terrain: board.terrain(*place), owner: lens.tenure(faction, *place), ..people };
            lens.knows(*place) && !self.closed.iter().any(|closed| closed.holds(&ground))
        };
        (0..self.range).fold(BTreeSet::from([from]), |reached, _| {
            reached.iter().flat_map(|place| board.neighbours(*place).filter(is_open).chain([*place])).collect()
        })
    }
}
