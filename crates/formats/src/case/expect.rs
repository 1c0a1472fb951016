//! The `expect` tables of a case file.

use std::ops::RangeInclusive;

use daymarch_engine::model::{TagKind, Tags, TroopId, ValueId};
use daymarch_engine::{FactionId, Id, Lens, Place, Points, World};

use crate::composed;
use crate::document::{Node, Table};
use crate::ruleset::{Names, Vocab};
use crate::scenario::place;
use crate::wording::Worded;

pub(super) struct Expectation {
    pub line: u32,
    /// The keys that it stands under, for messages.
    pub about: String,
    pub query: Query,
    pub answer: Answer,
}

/// Something that can be asked of a moment in a case.
pub(super) enum Query {
    Unit(Id, Aspect),
    Owner(Place),
    PlaceValue(Place, ValueId),
    FactionValue(FactionId, ValueId),
    /// Whether the faction has explored, and whether it sees, the place.
    Knowledge(FactionId, Place),
    RememberedOwner(FactionId, Place),
    SeenUnits(FactionId),
    /// The reasons that the faction was given for what befell it.
    Told(FactionId),
    /// The foreign units that it has learnt of in battles.
    Fought(FactionId),
    Verdicts,
    Checks,
    Battles,
    Questions,
    /// The battles that have been put off.
    Waiting,
}

pub(super) enum Aspect {
    At,
    Aboard,
    Leader,
    Standing,
    Gone,
    Troop(TroopId),
    Value(ValueId),
    Trait(Tags),
    Points,
    Left,
    Reach,
    Cost(Place),
    Route(Place),
    Scouted,
    /// Those of the scouted that saw it in return.
    SeenBack,
}

pub(super) enum Answer {
    Text(String),
    Number(RangeInclusive<i64>),
    /// As many lines as this, each with at least the words of its pattern.
    Patterns(Vec<String>),
}

/// What an entry asks of a unit and what it expects, as far as each could be read.
type Reading = (Option<Aspect>, Option<Answer>);

struct Reader<'w> {
    world: &'w World,
    names: Names<'w>,
    found: Vec<Expectation>,
}

pub(super) fn read(node: Node<'_>, world: &World, names: Names<'_>) -> Vec<Expectation> {
    let mut reader = Reader { world, names, found: Vec::new() };
    let Some(table) =
        node.table(&["units", "factions", "places", "owners", "orders", "checks", "battles", "questions", "waiting"])
    else {
        return Vec::new();
    };
    table.entries("units").into_iter().for_each(|unit| _ = reader.unit(unit));
    table.entries("factions").into_iter().for_each(|faction| _ = reader.faction(faction));
    table.entries("places").into_iter().for_each(|place| _ = reader.place_values(place));
    for entry in table.entries("owners") {
        reader.add(entry, "owners", reader.place(entry).map(Query::Owner), text(entry));
    }
    let lists = [
        ("orders", Query::Verdicts),
        ("checks", Query::Checks),
        ("battles", Query::Battles),
        ("questions", Query::Questions),
        ("waiting", Query::Waiting),
    ];
    for (key, query) in lists {
        if let Some(list) = table.get(key) {
            reader.add(list, "expect", Some(query), Some(Answer::Patterns(labels(list))));
        }
    }
    reader.found
}

fn text(node: Node<'_>) -> Option<Answer> {
    node.label().map(|text| Answer::Text(composed(text).into_owned()))
}

fn flag(node: Node<'_>) -> Option<Answer> {
    node.flag().map(|flag| Answer::Text(flag.to_string()))
}

fn labels(list: Node<'_>) -> Vec<String> {
    list.list().iter().filter_map(|item| Some(composed(item.label()?).into_owned())).collect()
}

/// A list whose sequence does not matter.
fn set(mut items: Vec<String>) -> Option<Answer> {
    items.sort_by_cached_key(|item| Id::new(item));
    Some(Answer::Text(items.join(" ")))
}

/// A number, or `[least, most]`.
fn number(node: Node<'_>) -> Option<Answer> {
    let bounds: Option<Vec<_>> = node.items().iter().map(|bound| bound.number(i64::MIN..=i64::MAX)).collect();
    match bounds?[..] {
        [only] => Some(Answer::Number(only..=only)),
        [least, most] => Some(Answer::Number(least..=most)),
        _ => node.fail("Expect a number, or [least, most]."),
    }
}

impl Reader<'_> {
    fn add(&mut self, node: Node<'_>, under: &str, query: Option<Query>, answer: Option<Answer>) {
        let about = format!("{under}.{}", node.key);
        self.found.extend(query.zip(answer).map(|(query, answer)| Expectation {
            line: node.line(),
            about,
            query,
            answer,
        }));
    }

    fn place(&self, entry: Node<'_>) -> Option<Place> {
        place(self.world.board(), entry, entry.key)
    }

    fn points(&self, node: Node<'_>) -> Option<String> {
        self.names.points(node).map(|points: Points| points.show(self.names.scale))
    }

    /// A cost, or `false` for no way.
    fn cost(&self, node: Node<'_>) -> Option<Answer> {
        if node.is_flag() { flag(node) } else { self.points(node).map(Answer::Text) }
    }

    fn unit(&mut self, node: Node<'_>) -> Option<()> {
        let keys = [
            "at",
            "aboard",
            "leader",
            "standing",
            "gone",
            "troops",
            "values",
            "traits",
            "points",
            "left",
            "reach",
            "costs",
            "routes",
            "scouted",
            "seen-back",
        ];
        let (table, vocabulary) = (node.table(&keys)?, self.names.vocabulary);
        let (id, under) = (Id::new(&composed(node.key)), format!("units.{}", node.key));
        let mut found = Vec::new();
        for entry in node.entries() {
            let mut one = |aspect, answer| found.push((entry, Some(aspect), answer));
            match entry.key {
                "at" => one(Aspect::At, text(entry)),
                "standing" => one(Aspect::Standing, text(entry)),
                "aboard" => one(Aspect::Aboard, text(entry)),
                "leader" => one(Aspect::Leader, text(entry)),
                "gone" => one(Aspect::Gone, flag(entry)),
                "points" => one(Aspect::Points, self.cost(entry)),
                "left" => one(Aspect::Left, self.cost(entry)),
                "reach" => one(Aspect::Reach, set(labels(entry))),
                "scouted" => one(Aspect::Scouted, set(labels(entry))),
                "seen-back" => one(Aspect::SeenBack, set(labels(entry))),
                _ => {}
            }
        }
        let mut each = |key, read: &dyn Fn(Node<'_>) -> Reading| {
            found.extend(table.entries(key).into_iter().map(|entry| {
                let (aspect, answer) = read(entry);
                (entry, aspect, answer)
            }));
        };
        each("troops", &|entry| (vocabulary.troop_named(entry, entry.key).map(Aspect::Troop), number(entry)));
        each("values", &|entry| {
            (Names::value(&vocabulary.unit_values, entry, entry.key).map(Aspect::Value), number(entry))
        });
        each("traits", &|entry| {
            (vocabulary.tag_named(entry, TagKind::UnitTrait, entry.key).map(Aspect::Trait), flag(entry))
        });
        each("costs", &|entry| (self.place(entry).map(Aspect::Cost), self.cost(entry)));
        each("routes", &|entry| (self.place(entry).map(Aspect::Route), self.cost(entry)));
        for (entry, aspect, answer) in found {
            self.add(entry, &under, aspect.map(|aspect| Query::Unit(id.clone(), aspect)), answer);
        }
        Some(())
    }

    fn place_values(&mut self, node: Node<'_>) -> Option<()> {
        let (table, place, under) = (node.table(&["values"])?, self.place(node)?, format!("places.{}", node.key));
        for entry in table.entries("values") {
            let value = Names::value(&self.names.vocabulary.place_values, entry, entry.key);
            self.add(entry, &under, value.map(|value| Query::PlaceValue(place, value)), number(entry));
        }
        Some(())
    }

    fn faction(&mut self, node: Node<'_>) -> Option<()> {
        let table: Table<'_> = node.table(&["places", "owners", "values", "sees", "told", "fought"])?;
        let faction = Lens::truth(self.world).find_faction(&Id::new(&composed(node.key)));
        let (faction, under) =
            (faction.map_or_else(|why| node.fail(why.cause.words()), Some)?, format!("factions.{}", node.key));
        for entry in table.entries("places") {
            let known = entry.called("state").choice(&[("seen", ()), ("remembered", ()), ("unknown", ())]);
            self.add(
                entry,
                &under,
                self.place(entry).map(|place| Query::Knowledge(faction, place)),
                known.and(text(entry)),
            );
        }
        for entry in table.entries("owners") {
            self.add(entry, &under, self.place(entry).map(|place| Query::RememberedOwner(faction, place)), text(entry));
        }
        for entry in table.entries("values") {
            let value = Names::value(&self.names.vocabulary.faction_values, entry, entry.key);
            self.add(entry, &under, value.map(|value| Query::FactionValue(faction, value)), number(entry));
        }
        if let Some(list) = table.get("sees") {
            self.add(list, &under, Some(Query::SeenUnits(faction)), set(labels(list)));
        }
        if let Some(list) = table.get("fought") {
            self.add(list, &under, Some(Query::Fought(faction)), Some(Answer::Patterns(labels(list))));
        }
        if let Some(list) = table.get("told") {
            self.add(list, &under, Some(Query::Told(faction)), Some(Answer::Patterns(labels(list))));
        }
        Some(())
    }
}
