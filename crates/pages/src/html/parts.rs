//! A report's parts, as values for the template.

use std::collections::BTreeMap;
use std::fmt::Display;

use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, Clause, Event, Faction, Outcome, Question, Unit, Verdict};
use minijinja::{Value, context};

use super::list;
use super::maps::Maps;
use crate::battle::{account, has_strengths, modifier, wound};
use crate::outline::{Fight, Line, March, Outline, means};
use crate::phrases::{outcome, points};

/// `3 infantry, 1 tank`.
fn troops(troops: &BTreeMap<String, u32>) -> String {
    troops.iter().map(|(troop, count)| format!("{count} {troop}")).collect::<Vec<_>>().join(", ")
}

/// `morale 90`, and then the traits.
fn qualities<'q>(values: impl IntoIterator<Item = (&'q String, impl Display)>, traits: &[String]) -> Vec<String> {
    values.into_iter().map(|(word, figure)| format!("{word} {figure}")).chain(traits.iter().cloned()).collect()
}

/// Each faction's name and colour, by its id.
pub fn factions(outline: &Outline<'_>, maps: &Maps<'_>) -> Value {
    Value::from_pairs(outline.report.factions.iter().map(|Faction { id, name, .. }| {
        (id, context!(name => if name.is_empty() { id } else { name }, colour => maps.colour(id)))
    }))
}

/// The turn at a glance.
pub fn tally(outline: &Outline<'_>) -> Value {
    let report = outline.report;
    let fell_short = |verdict: &&Verdict| matches!(verdict.outcome(), Outcome::Partial | Outcome::Refused);
    context! {
        held => report.places.iter().filter(|place| place.owner == report.faction).count(),
        won => outline.battles.iter().filter(|fight| is_won_by(fight.battle, &report.faction) == Some(true)).count(),
        short => report.orders.iter().filter(fell_short).count(),
    }
}

/// Whether the faction was on the winning side. Nothing, if it was a draw.
fn is_won_by(battle: &Battle, faction: &str) -> Option<bool> {
    let attacked = |faction: &str| battle.attackers.iter().any(|fighter| fighter.faction == faction);
    (!battle.winner.is_empty()).then(|| attacked(&battle.winner) == attacked(faction))
}

pub fn battle(Fight { battle, course }: &Fight<'_>, own: &str) -> Value {
    let fighter = |one: &Fighter| {
        let Fighter { unit, faction, troops: had, lost, .. } = one;
        context! {
            unit, faction,
            had => troops(had),
            lost => troops(lost),
            wound => wound(one),
            is_destroyed => one.destroyed || had == lost,
            strength => points(one.strength),
            modifiers => list(&one.modifiers, |one| context!(says => modifier(one), rule => &one.rule)),
        }
    };
    context! {
        at => &battle.at,
        kind => battle.kind.replace('-', " "),
        result => is_won_by(battle, own).map(|is_won| if is_won { "victory" } else { "defeat" }),
        rule => &battle.rule,
        has_strengths => has_strengths(battle),
        account => account(battle),
        course => list(course, line),
        attackers => list(&battle.attackers, fighter),
        defenders => list(&battle.defenders, fighter),
        rounds => list(&battle.rounds, |round| context!(attacker => round.attacker, defender => round.defender)),
    }
}

pub fn question(Question { id, faction, text, choices, .. }: &Question) -> Value {
    context!(id, faction, text, choices => choices.clone())
}

pub fn verdict(verdict: &Verdict) -> Value {
    let Verdict { text, message, reason, rule, warnings, .. } = verdict;
    context!(text, outcome => outcome(verdict), message, reason, rule, warnings => warnings.clone())
}

pub fn movement(event: &Event) -> Value {
    let Event { unit, places, cost, rule, .. } = event;
    context!(unit, means => means(event), places => places.clone(), cost => cost.map(points), rule)
}

pub fn line(Line { says, rule }: &Line<'_>) -> Value {
    context!(says, rule => *rule)
}

pub fn unit(unit: &Unit) -> Value {
    let Unit { id, faction, name, at, aboard, leader, standing, .. } = unit;
    context! {
        id, faction, name, at, aboard, leader, standing,
        troops => troops(&unit.troops),
        loses => unit.loses.join(", "),
        points => unit.points.map(points),
        qualities => qualities(unit.values.iter().filter(|(_, figure)| **figure != 0), &unit.traits),
    }
}

pub fn assets(faction: &Faction) -> Vec<String> {
    qualities(&faction.values, &faction.traits)
}

pub fn march(march: &March<'_>, map: Option<Value>) -> Value {
    context!(army => unit(march.army), summary => march.summary(), sightings => march.sightings.clone(), map)
}

pub fn clause(Clause { id, says, house, house_part }: &Clause) -> Value {
    context!(id, says, house => *house, house_part)
}
