//! The `[[rule]]` entries of a ruleset file, and the conditions that mechanics use too.

use daymarch_engine::model::{Condition, Effect, Relation, Rule, TagKind, When, Words, ZoneEnd};
use daymarch_engine::{Points, Reason};

use super::names::fraction;
use super::vocabulary::targets;
use super::{Names, Vocab};
use crate::defect::excerpt;
use crate::document::{Node, Table};

const EFFECTS: &[&str] = &[
    "base",
    "extra",
    "override",
    "scale",
    "surcharge",
    "forbid",
    "no-stop",
    "captures",
    "allowance",
    "sight",
    "sees",
    "hides",
    "defence",
    "daring",
    "share",
    "strands",
    "exposure",
    "attack",
    "halts",
];

/// The reasons that a rule may give for a ban.
const BANS: [Reason; 5] =
    [Reason::ClosedTerrain, Reason::ForeignGround, Reason::CannotStop, Reason::Immobile, Reason::Fatal];

pub(super) fn read(node: Node<'_>, names: Names<'_>, has_zones: bool) -> Option<Rule> {
    let rule = node.table(&[&["id", "says", "when", "lifts", "floor"], EFFECTS].concat())?;
    rule.need("says").and_then(|says| says.text());
    let id = rule.need("id").and_then(|id| names.clause(id));
    let when = rule.get("when").map(|list| when(list, names)).unwrap_or_default();
    let lifts = rule.each("lifts").into_iter().filter_map(|id| names.clause(id)).collect();
    let effect = match EFFECTS.iter().filter_map(|key| rule.get(key)).collect::<Vec<_>>()[..] {
        [only] => effect(only, rule, names)?,
        _ => return node.fail(format!("A rule has exactly one of: {}.", EFFECTS.join(", "))),
    };
    if matches!(effect, Effect::Allowance(_) | Effect::Sight(_) | Effect::Daring(_)) && !when.is_about_unit() {
        return node.fail("This effect belongs to the unit, so its conditions cannot ask about the ground.");
    }
    if !has_zones && when.asks(|condition| matches!(condition, Condition::Zone(_))) {
        return node.fail("The condition `zone` needs `[zones]`.");
    }
    if let Some(floor) = rule.get("floor").filter(|_| !matches!(effect, Effect::Scale { .. })) {
        return floor.fail("`floor` goes with `scale`.");
    }
    Some(Rule { id: id?, when, effect, lifts })
}

fn effect(node: Node<'_>, rule: Table<'_>, names: Names<'_>) -> Option<Effect> {
    let cost = |node: Node<'_>| match names.points(node)? {
        Points::ZERO => node.fail("A step cannot be free."),
        points => Some(points),
    };
    let ban = || node.choice(&BANS.map(|reason| (reason.code(), reason)));
    Some(match node.key {
        "base" => {
            let figures = node.entries().into_iter().filter_map(|entry| {
                let (word, cost) = (names.vocabulary.terrain_word(entry, entry.key), cost(entry));
                word.zip(cost)
            });
            Effect::Base(figures.collect())
        }
        "extra" if node.is_table() => {
            let figure = |entry: Node<'_>| names.vocabulary.terrain_word(entry, entry.key).zip(names.points(entry));
            Effect::Extras(node.entries().into_iter().filter_map(figure).collect())
        }
        "extra" => Effect::Extra(names.points(node)?),
        "share" => fraction(node).map(|(times, over)| Effect::Share { times, over })?,
        "exposure" => Effect::Exposure(node.number(1..=1000)?),
        "strands" if node.flag()? => Effect::Strands,
        "override" => Effect::Override(cost(node)?),
        "scale" => {
            let floor = rule.get("floor").and_then(|floor| names.points(floor)).unwrap_or_default();
            fraction(node).map(|(times, over)| Effect::Scale { times, over, floor })?
        }
        "surcharge" => Effect::Surcharge(names.points(node)?),
        "forbid" => Effect::Forbid(ban()?),
        "no-stop" => Effect::NoStop(ban()?),
        "captures" if node.flag()? => Effect::Captures,
        "halts" if node.flag()? => Effect::Halts,
        "attack" => Effect::Attack(node.number(1..=1000)?),
        "captures" | "strands" | "halts" => return node.fail(format!("`{}` can only be true.", node.key)),
        "allowance" => Effect::Allowance(names.points(node)?),
        "sight" => Effect::Sight(node.number(0..=16)?),
        "sees" => Effect::Sees(node.number(-100..=100)?),
        "hides" => Effect::Hides(node.number(-100..=100)?),
        "defence" => Effect::Defence(node.number(1..=1000)?),
        _ => Effect::Daring(node.number(0..=1000)?),
    })
}

pub(super) fn when(list: Node<'_>, names: Names<'_>) -> When {
    When(list.items().into_iter().filter_map(|node| condition(node, names)).collect())
}

fn condition(node: Node<'_>, names: Names<'_>) -> Option<Condition> {
    node.table(&[
        "mover", "class", "trait", "faction", "pace", "terrain", "edge", "owner", "link", "zone", "season", "against",
        "not",
    ])?;
    let [test] = node.entries()[..] else {
        return node.fail(
            "A condition has one key: write several as a list, like [{ mover = \"land\" }, { edge = \"road\" }].",
        );
    };
    match test.key {
        "mover" => tagged(test, TagKind::Mover, names),
        "class" => tagged(test, TagKind::Class, names),
        "trait" => tagged(test, TagKind::UnitTrait, names),
        "faction" => tagged(test, TagKind::FactionTrait, names),
        "pace" => tagged(test, TagKind::Pace, names),
        "season" => Some(Condition::Tagged(names.vocabulary.tag_set(test, TagKind::Season))),
        "zone" => {
            let ends = test.items().into_iter().filter_map(|item| item.choice(&ZoneEnd::WORDS));
            Some(Condition::Zone(ends.fold(0, |all, end| all | names.vocabulary.zone_bit(end))))
        }
        "against" => Some(Condition::Against(targets(names.vocabulary, test))),
        "terrain" => Some(Condition::Terrain(names.vocabulary.terrain_set(test))),
        "edge" => {
            Some(if test.choice(&[("road", true), ("river", false)])? { Condition::Road } else { Condition::River })
        }
        "owner" => {
            Some(Condition::Owner(test.items().iter().filter_map(|item| item.choice(&Relation::WORDS)).collect()))
        }
        "link" => {
            let links: Vec<_> =
                names.vocabulary.links.iter().map(String::as_str).zip((0..).map(|bit: u8| 1 << bit)).collect();
            Some(Condition::Link(
                test.items().iter().filter_map(|item| item.choice(&links)).fold(0, |all, bit: u8| all | bit),
            ))
        }
        "not" => condition(test, names).map(|inner| Condition::Not(Box::new(inner))),
        _ => None,
    }
}

/// Any of some tags. In a word, `{terrain}` stands for each word of the place's terrain.
fn tagged(node: Node<'_>, kind: TagKind, names: Names<'_>) -> Option<Condition> {
    const SLOT: &str = "{terrain}";
    let vocabulary = names.vocabulary;
    if !node.items().iter().any(|item| item.is_text() && item.text().is_some_and(|word| word.contains(SLOT))) {
        return Some(Condition::Tagged(vocabulary.tag_set(node, kind)));
    }
    let mut pairs = Vec::new();
    for item in node.items() {
        let (pattern, before) = (item.text()?, pairs.len());
        for (index, terrain) in vocabulary.terrain.iter().enumerate() {
            pairs.extend(
                vocabulary.tag(kind, &pattern.replace(SLOT, &terrain.word)).map(|tag| (Words::only(index), tag)),
            );
        }
        if pairs.len() == before {
            item.defect(format!("No declared trait matches `{}`.", excerpt(pattern)));
        }
    }
    Some(Condition::TaggedFor(pairs))
}
