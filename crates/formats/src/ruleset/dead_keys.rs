//! Finding what a ruleset says that would have no effect.

use std::collections::BTreeSet;

use daymarch_engine::mechanics::ALL;
use daymarch_engine::model::{Condition, Effect, Rule, Words};
use daymarch_engine::play::{BATTLES, Need};
use daymarch_engine::{Phase, Ruleset};

use super::mechanics::wanted;
use crate::document::{Node, Table};

/// A key, a rule or a phase that has no effect, with a sentence that says why.
pub(super) struct Dead<'d> {
    pub node: Node<'d>,
    pub why: String,
}

fn dead<'d>(node: Node<'d>, name: &str, what: &str) -> Dead<'d> {
    Dead { node, why: format!("{name} has no effect: it needs {what}.") }
}

/// `rules` must have been read from `file` with no defect.
pub(super) fn find<'d>(file: Table<'d>, rules: &Ruleset) -> Vec<Dead<'d>> {
    let of_rules =
        file.each("rule").into_iter().zip(&rules.rules).filter_map(|(node, rule)| of_rule(node, rule, rules));
    let mut found = of_mechanics(file, rules);
    found.extend(of_rules);
    found.extend(of_words(file, rules));
    found.extend(of_phases(file, rules));
    found
}

fn child<'d>(table: Node<'d>, key: &str) -> Option<Node<'d>> {
    table.entries().into_iter().find(|entry| entry.key == key)
}

fn of_mechanics<'d>(file: Table<'d>, rules: &Ruleset) -> Vec<Dead<'d>> {
    let mut found = Vec::new();
    for (mechanic, table) in
        ALL.iter().flat_map(|mechanic| file.each(mechanic.key).into_iter().map(move |table| (mechanic, table)))
    {
        for &(key, need) in mechanic.key_needs.iter().filter(|(_, need)| !need.is_met(rules)) {
            if key.is_empty() {
                found.push(dead(table, &format!("`[{}]`", mechanic.key), &wanted(need)));
                break;
            }
            found.extend(child(table, key).map(|node| dead(node, &format!("`{}.{key}`", mechanic.key), &wanted(need))));
        }
        step_conditions(table, &mut found);
    }
    for link in file.each("link") {
        let asked = link.entries().into_iter().flat_map(|entry| entry.items()).filter(Node::is_table);
        let nested =
            asked.flat_map(|condition| condition.entries()).filter(|test| ["link", "zone"].contains(&test.key));
        found.extend(
            nested.map(|test| {
                dead(test, &format!("The condition `{}`", test.key), "a step, and `both` asks about places")
            }),
        );
    }
    found
}

/// A mechanic asks its conditions of a unit or a place, and never of a step.
fn step_conditions<'d>(node: Node<'d>, found: &mut Vec<Dead<'d>>) {
    for item in node.items() {
        match item.raw().get_ref().as_table().map(|table| table.len()) {
            Some(1)
                if let Some(test) = ["edge", "link", "zone"].into_iter().find_map(|key| child(item, key))
                    && test.items().iter().all(Node::is_text) =>
            {
                found.push(dead(
                    test,
                    &format!("The condition `{}`", test.key),
                    "a step, so it belongs in a `[[rule]]`",
                ));
            }
            Some(_) => item.entries().into_iter().for_each(|entry| step_conditions(entry, found)),
            None if item.raw().get_ref().is_array() => step_conditions(item, found),
            None => {}
        }
    }
}

/// The mechanics that would give a key such as `troops.stamina` its effect, unless the game has one of them.
fn readers(key: &str, rules: &Ruleset) -> Option<String> {
    any_of(ALL.iter().filter(|mechanic| mechanic.reads.contains(&key)).map(|mechanic| mechanic.key), rules)
}

fn any_of<'k>(mechanics: impl Iterator<Item = &'k str> + Clone, rules: &Ruleset) -> Option<String> {
    let is_read = mechanics.clone().any(|key| rules.has(key));
    (!is_read).then(|| mechanics.map(|key| format!("`[{key}]`")).collect::<Vec<_>>().join(" or "))
}

fn of_rule<'d>(node: Node<'d>, rule: &Rule, rules: &Ruleset) -> Option<Dead<'d>> {
    let asks_edge = rule.when.asks(|condition| matches!(condition, Condition::Road | Condition::River));
    let asks_step = rule.when.asks(|condition| matches!(condition, Condition::Link(_) | Condition::Zone(_)));
    let has = |test: fn(&Effect) -> bool| rules.rules.iter().any(|other| test(&other.effect));
    let (key, what) = match rule.effect {
        Effect::Sees(_) | Effect::Hides(_) => {
            let key = if matches!(rule.effect, Effect::Sees(_)) { "sees" } else { "hides" };
            let on_a_step =
                (asks_edge || asks_step).then(|| "conditions on the unit and its place, not on a step".to_owned());
            (key, readers(&format!("rule.{key}"), rules).or(on_a_step))
        }
        Effect::Daring(_) => ("daring", readers("rule.daring", rules)),
        Effect::Attack(_) | Effect::Defence(_) | Effect::Exposure(_) => {
            let key = ["attack", "defence", "exposure"].into_iter().find(|key| child(node, key).is_some())?;
            let on_a_step =
                asks_step.then(|| "conditions other than `link` and `zone`, which ask about a march".to_owned());
            (key, (!BATTLES.is_met(rules)).then(|| wanted(BATTLES)).or(on_a_step))
        }
        Effect::Extra(_) | Effect::Extras(_) => (
            "extra",
            (!has(|effect| matches!(effect, Effect::Base(_)))).then(|| "a rule with a `base` to add to".to_owned()),
        ),
        _ => ("", None),
    };
    if let Some(what) = what {
        return Some(dead(node, &format!("This rule's `{key}`"), &what));
    }
    let bans = |other: &&Rule| matches!(other.effect, Effect::Forbid(_) | Effect::NoStop(_) | Effect::Halts);
    let banning: BTreeSet<_> = rules.rules.iter().filter(bans).map(|other| &other.id).collect();
    let (node, clause) =
        child(node, "lifts")?.items().into_iter().zip(&rule.lifts).find(|(_, clause)| !banning.contains(clause))?;
    Some(dead(node, &format!("Lifting {clause}"), "a rule of that clause with `forbid`, `no-stop` or `halts`"))
}

/// A troop's `attack` and `defence` are never dead, since a game master can settle battles by them.
fn of_words<'d>(file: Table<'d>, rules: &Ruleset) -> Vec<Dead<'d>> {
    let has_battles = BATTLES.is_met(rules);
    let troops = file.entries("troops").into_iter().map(|troop| ("troops", troop));
    let tables = troops.chain(file.each("pace").into_iter().map(|pace| ("pace", pace)));
    let tables = tables.chain(file.each("traits").into_iter().map(|group| ("traits", group)));
    let entries = tables.flat_map(|(part, table)| table.entries().into_iter().map(move |entry| (part, table, entry)));
    let found = entries.filter_map(|(part, table, entry)| {
        let what = match (part, entry.key) {
            ("troops", "toughness") if !has_battles => None,
            ("troops", "hits") => (!has_battles).then(|| wanted(BATTLES)),
            ("troops", key @ ("toughness" | "stamina" | "price" | "weight" | "carries"))
            | ("pace", key @ ("fatigue" | "hard")) => readers(&format!("{part}.{key}"), rules),
            ("pace", "turncard") => (!rules.movement.turncards).then(|| "`movement.turncards`".to_owned()),
            ("traits", "chosen") if entry.flag() == Some(true) => {
                let of = child(table, "of")?.text();
                (of == Some("faction")).then(|| "traits of a unit, since only those can be `set`".to_owned())
            }
            _ => None,
        };
        Some(dead(entry, &format!("`{}` in `{part}`", entry.key), &what?))
    });
    found.collect()
}

fn of_phases<'d>(file: Table<'d>, rules: &Ruleset) -> Vec<Dead<'d>> {
    let nodes =
        file.get("turn").and_then(|turn| child(turn, "phases")).map(|phases| phases.items()).unwrap_or_default();
    let (phases, is_live) = (&rules.turn.phases, rules.turn.mode.is_live());
    let found = nodes.into_iter().zip(phases).enumerate().filter_map(|(at, (node, &phase))| {
        let is_repeat = phases[..at].contains(&phase);
        let needs_it = |need: &Need| matches!(need, Need::Phase(own) if *own == phase);
        let what = match phase {
            _ if is_repeat && is_live && phase.is_ordered() => Some("sealed turns in order to come twice".to_owned()),
            Phase::Muster | Phase::Scouting => None,
            Phase::Upkeep if rules.movement.stopping > 0 => None,
            Phase::Sail if is_live || rules.movement.fleets.is_none() => {
                Some("sealed turns and `movement.fleets`".to_owned())
            }
            Phase::Sail => phases[..at].contains(&Phase::March).then(|| "to come before `march`".to_owned()),
            Phase::NavalBattle => (rules.features.sea == Words::NONE).then(|| "`pitched.sea`".to_owned()),
            _ => any_of(
                ALL.iter().filter(|mechanic| mechanic.needs.iter().any(needs_it)).map(|mechanic| mechanic.key),
                rules,
            ),
        };
        Some(dead(node, &format!("The phase `{}`", phase.word()), &what?))
    });
    found.collect()
}
