//! Finding what a ruleset says that would have no effect.

use std::collections::BTreeSet;

use daymarch_engine::mechanics::ALL;
use daymarch_engine::model::{Condition, Effect, Rule, Words};
use daymarch_engine::play::{BATTLES, Need};
use daymarch_engine::{Phase, Ruleset};

use super::contradictions::{Calendar, is_contradictory};
use super::flat;
use super::mechanics::wanted;
use super::pruning::{citations, mentions};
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
    let calendar = Calendar::of(&rules.vocabulary);
    let of_rules = file.each("rule").into_iter().zip(&rules.rules);
    let of_rules = of_rules.filter_map(|(node, rule)| of_rule(node, rule, rules, &calendar));
    let mut found = of_mechanics(file, rules);
    found.extend(of_rules);
    found.extend(of_words(file, rules));
    found.extend(of_declarations(file));
    found.extend(of_clauses(file));
    found.extend(of_phases(file, rules));
    found.extend(out_of_sequence(file, rules));
    let mut noted = BTreeSet::new();
    found.retain(|dead| noted.insert(dead.node.raw().span().start));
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
        let is_met = |need: &Need| match need {
            Need::Key(key) => child(table, key).is_some_and(|other| other.raw().get_ref().as_bool() != Some(false)),
            need => need.is_met(rules),
        };
        for &(key, need) in mechanic.key_needs.iter().filter(|(_, need)| !is_met(need)) {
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
        let nested = asked
            .flat_map(|condition| condition.entries())
            .filter(|test| ["link", "zone", "against"].contains(&test.key));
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
                if let Some(test) =
                    ["edge", "link", "zone", "against"].into_iter().find_map(|key| child(item, key))
                    && test.items().iter().all(Node::is_text) =>
            {
                found.push(dead(
                    test,
                    &format!("The condition `{}`", test.key),
                    "a step or a battle, so it belongs in a `[[rule]]`",
                ));
            }
            Some(_) => item.entries().into_iter().for_each(|entry| step_conditions(entry, found)),
            None if item.raw().get_ref().is_array() => step_conditions(item, found),
            None => {}
        }
    }
}

/// The mechanics that could give a key such as `troops.stamina` its effect, unless one of the game's does.
fn readers(key: &str, rules: &Ruleset) -> Option<String> {
    let others = ALL.iter().filter(|mechanic| mechanic.reads.contains(&key) && !rules.has(mechanic.key));
    any_of(others.map(|mechanic| mechanic.key), rules).filter(|_| !rules.reads(key))
}

fn any_of<'k>(mechanics: impl Iterator<Item = &'k str> + Clone, rules: &Ruleset) -> Option<String> {
    let is_read = mechanics.clone().any(|key| rules.has(key));
    (!is_read).then(|| mechanics.map(|key| format!("`[{key}]`")).collect::<Vec<_>>().join(" or "))
}

fn of_rule<'d>(node: Node<'d>, rule: &Rule, rules: &Ruleset, calendar: &Calendar) -> Option<Dead<'d>> {
    let asks_edge = rule.when.asks(|condition| matches!(condition, Condition::Road | Condition::River));
    let asks_step = rule.when.asks(|condition| matches!(condition, Condition::Link(_) | Condition::Zone(_)));
    let has = |test: fn(&Effect) -> bool| rules.rules.iter().any(|other| test(&other.effect));
    let overridden = || {
        let overrides =
            |other: &Rule| matches!(other.effect, Effect::Override(_)) && other.when.follows_from(&rule.when);
        rules.rules.iter().any(overrides).then(|| "some step that no `override` prices".to_owned())
    };
    let is_for_battle = matches!(rule.effect, Effect::Attack(_) | Effect::Defence(_) | Effect::Exposure(_));
    if !is_for_battle && rule.when.asks(|condition| matches!(condition, Condition::Against(_))) {
        return Some(dead(node, "This rule", "`attack`, `defence` or `exposure`, since `against` asks about a battle"));
    }
    if calendar.rules_out(&rule.when) || is_contradictory(&rule.when, &rules.vocabulary) {
        return Some(dead(node, "This rule", "conditions that can all hold at once"));
    }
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
        Effect::Extra(_) | Effect::Extras(_) => {
            let lacks_base = !has(|effect| matches!(effect, Effect::Base(_)));
            ("extra", lacks_base.then(|| "a rule with a `base` to add to".to_owned()).or_else(overridden))
        }
        Effect::Override(cost) => {
            let is_lower = |other: &Rule| {
                other.when.follows_from(&rule.when) && matches!(other.effect, Effect::Override(lower) if lower < cost)
            };
            (
                "override",
                rules.rules.iter().any(is_lower).then(|| "some step that no lower `override` prices".to_owned()),
            )
        }
        Effect::Sight(radius) => {
            let is_longer = |other: &Rule| other.when.follows_from(&rule.when) && other.effect.sight() > Some(radius);
            let what = "a unit to which no rule gives a longer one. Limit that rule with `not`";
            ("sight", rules.rules.iter().any(is_longer).then(|| what.to_owned()))
        }
        Effect::Base(_) => ("base", overridden()),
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
    let (has_battles, lacks) = (BATTLES.is_met(rules), |table, key| child(table, key).is_none());
    let troops = file.entries("troops").into_iter().map(|troop| ("troops", troop));
    let tables = troops.chain(file.each("pace").into_iter().map(|pace| ("pace", pace)));
    let tables = tables.chain(file.each("traits").into_iter().map(|group| ("traits", group)));
    let entries = tables.flat_map(|(part, table)| table.entries().into_iter().map(move |entry| (part, table, entry)));
    let found = entries.filter_map(|(part, table, entry)| {
        let what = match (part, entry.key) {
            ("troops", "toughness") if !has_battles => None,
            ("troops", "hits") if !has_battles => Some(wanted(BATTLES)),
            ("troops", "hits") if lacks(table, "attack") && lacks(table, "defence") => {
                Some("`attack` or `defence`".to_owned())
            }
            ("pace", "hard") if lacks(table, "fatigue") => Some("`fatigue`".to_owned()),
            ("troops", key @ ("weight" | "carries")) if rules.reads(&format!("troops.{key}")) => {
                let troop = rules.vocabulary.find_troop(&table.key.to_lowercase())?;
                let role = if key == "weight" { "is carried" } else { "carries others" };
                (!rules.reads_of(&format!("troops.{key}"), troop))
                    .then(|| format!("a unit with `{}` that {role}", table.key))
            }
            ("troops", key @ ("toughness" | "stamina" | "price" | "weight" | "carries"))
            | ("pace", key @ ("fatigue" | "hard")) => readers(&format!("{part}.{key}"), rules),
            ("pace", "turncard") => (!rules.movement.turncards).then(|| "`movement.turncards`".to_owned()),
            ("traits", "chosen" | "shared") if child(table, "of")?.text() == Some("faction") => {
                Some("traits of a unit".to_owned())
            }
            ("traits", "shared") if rules.movement.indivisible => Some("units that can split".to_owned()),
            _ => None,
        };
        Some(dead(entry, &format!("`{}` in `{part}`", entry.key), &what?))
    });
    found.collect()
}

/// Clauses that nothing cites, and that are `about` a key which the ruleset lacks.
fn of_clauses(file: Table<'_>) -> Vec<Dead<'_>> {
    let cited = citations(file.node.raw());
    let is_cited = |clause: &Node<'_>| {
        child(*clause, "id").and_then(|id| id.text()).is_some_and(|id| cited.contains(&id.to_lowercase()))
    };
    let found = file.each("clause").into_iter().filter(|clause| !is_cited(clause)).filter_map(|clause| {
        let path = child(clause, "about")?.text()?;
        let is_there = path.split('.').try_fold(file.node, |table, key| table.is_table().then(|| child(table, key))?);
        let why = format!("This clause is about `{path}`, which the ruleset does not have.");
        is_there.is_none().then_some(Dead { node: clause, why })
    });
    found.collect()
}

fn of_phases<'d>(file: Table<'d>, rules: &Ruleset) -> Vec<Dead<'d>> {
    let (phases, is_live) = (&rules.turn.phases, rules.turn.mode.is_live());
    let found = phase_nodes(file).into_iter().zip(phases).enumerate().filter_map(|(at, (node, &phase))| {
        let is_repeat = phases[..at].contains(&phase);
        let needs_it = |need: &Need| matches!(need, Need::Phase(own) if *own == phase);
        let what = match phase {
            _ if is_repeat && is_live && phase.is_ordered() => Some("sealed turns in order to come twice".to_owned()),
            Phase::Muster | Phase::Scouting => None,
            Phase::Upkeep if rules.movement.stopping > 0 => None,
            Phase::Sail if is_live || rules.movement.fleets.is_none() => {
                Some("sealed turns and `movement.fleets`".to_owned())
            }
            Phase::Sail => None,

            Phase::NavalBattle => (rules.features.sea == Words::NONE).then(|| "`pitched.sea`".to_owned()),
            _ => any_of(
                ALL.iter()
                    .filter(|mechanic| {
                        mechanic.may_use.contains(&phase)
                            || mechanic
                                .needs
                                .iter()
                                .chain(mechanic.key_needs.iter().map(|(_, need)| need))
                                .any(needs_it)
                    })
                    .map(|mechanic| mechanic.key),
                rules,
            ),
        };
        Some(dead(node, &format!("The phase `{}`", phase.word()), &what?))
    });
    found.collect()
}

fn phase_nodes(file: Table<'_>) -> Vec<Node<'_>> {
    file.get("turn").and_then(|turn| child(turn, "phases")).map(|phases| phases.items()).unwrap_or_default()
}

/// Phases that come before what they act on. Live orders come before them all.
fn out_of_sequence<'d>(file: Table<'d>, rules: &Ruleset) -> Vec<Dead<'d>> {
    let (nodes, phases) = (phase_nodes(file), &rules.turn.phases);
    let pairs = ALL.iter().filter(|mechanic| rules.has(mechanic.key)).flat_map(|mechanic| mechanic.sequence);
    let found =
        pairs.filter(|(first, _)| !(rules.turn.mode.is_live() && first.is_ordered())).filter_map(|(first, then)| {
            let (earliest, latest) =
                (phases.iter().position(|phase| phase == first)?, phases.iter().rposition(|phase| phase == then)?);
            let why = format!(
                "The phase `{}` needs to come after `{}`, or it misses what that does.",
                then.word(),
                first.word()
            );
            (latest < earliest).then(|| Dead { node: nodes[latest], why })
        });
    found.collect()
}

/// What is declared, and never asked for or reached.
fn of_declarations(file: Table<'_>) -> Vec<Dead<'_>> {
    let mut found = Vec::new();
    for part in ["season", "link"] {
        let asked = mentions(file.node.raw(), &|key| key == part);
        let is_asked = |node: &Node<'_>| {
            child(*node, "word").and_then(|word| word.text()).is_some_and(|word| asked.contains(word))
        };
        let unasked = file.each(part).into_iter().filter(|node| !is_asked(node));
        found.extend(unasked.map(|node| dead(node, &format!("This `[[{part}]]`"), "a condition that asks for it")));
    }
    if let Some((columns, results)) =
        file.get("odds-table").and_then(|table| child(table, "columns").zip(child(table, "results")))
    {
        let listed = mentions(columns.raw(), &|_| true);
        let unlisted = results.entries().into_iter().filter(|result| !listed.contains(&result.key.to_lowercase()));
        found.extend(
            unlisted.map(|result| dead(result, &format!("The result `{}`", result.key), "a column that has it")),
        );
    }
    let mut earlier = Vec::<BTreeSet<String>>::new();
    for formula in file.each("formula") {
        let conditions = child(formula, "when")
            .iter()
            .flat_map(Node::items)
            .map(|test| flat::inline(test.raw().get_ref()))
            .collect();
        if earlier.iter().any(|wider| wider.is_subset(&conditions)) {
            found.push(dead(formula, "This `[[formula]]`", "a unit that no earlier one fits"));
        }
        earlier.push(conditions);
    }
    found
}
