//! A report's parts, as values for the template.

use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, Clause, Event, Faction, Outcome, Question, Unit, Verdict};
use daymarch_convert::shown;
use daymarch_formats::english;
use minijinja::{Value, context};

use super::list;
use super::maps::Maps;
use crate::battle::{account, has_strengths, modifier, wound};
use crate::names::{Names, called};
use crate::news::means;
use crate::outline::{Fight, Line, March, Outline, is_own};
use crate::phrases::{outcome, points, qualities, troops, unit_qualities};
use crate::remarks::Remark;
use crate::sheet;

/// Each faction's name and colour, by its id.
pub fn factions(outline: &Outline<'_>, maps: &Maps<'_>) -> Value {
    Value::from_pairs(
        outline
            .report
            .factions
            .iter()
            .map(|Faction { id, name, .. }| (id, context!(name => called(name, id), colour => maps.colour(id)))),
    )
}

/// The turn at a glance.
pub fn tally(outline: &Outline<'_>) -> Value {
    let report = outline.report;
    let fell_short = |verdict: &&Verdict| matches!(verdict.outcome(), Outcome::Partial | Outcome::Refused);
    context! {
        held => report.places.iter().filter(|place| !place.owner.is_empty() && is_own(report, &place.owner)).count(),
        won => outline.battles.iter().filter(|fight| is_won_by(fight.battle, &report.faction) == Some(true)).count(),
        short => report.orders.iter().filter(fell_short).count(),
    }
}

/// Whether the faction was on the winning side. Nothing, if it was a draw, and for the game master.
fn is_won_by(battle: &Battle, faction: &str) -> Option<bool> {
    let attacked = |faction: &str| battle.attackers.iter().any(|fighter| fighter.faction == faction);
    (!battle.winner.is_empty() && !faction.is_empty()).then(|| attacked(&battle.winner) == attacked(faction))
}

pub fn battle(Fight { battle, course }: &Fight<'_>, own: &str) -> Value {
    let fighter = |one: &Fighter| {
        let Fighter { unit, faction, troops: had, lost, .. } = one;
        context! {
            faction,
            unit => called(&one.title, unit),
            had => troops(had),
            lost => (!lost.is_empty()).then(|| troops(lost)),
            wound => wound(one),
            fate => match shown::found_no_retreat(one) {
                true => Some("destroyed for want of a retreat"),
                false => (one.destroyed || had == lost).then_some("destroyed"),
            },
            strength => points(one.strength),
            modifiers => list(&one.modifiers, |one| context!(says => modifier(one), rule => &one.rule)),
        }
    };
    context! {
        at => called(&battle.place_name, &battle.at),
        headline => shown::result(battle),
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

/// The sheet of a battle for the table, if the question is one.
pub fn battle_sheet(Question { id, text, sheet, retreats, proposals, put_off, .. }: &Question) -> Option<Value> {
    let battle = sheet.as_ref()?;
    let fighter = |one: &Fighter| {
        context! {
            faction => &one.faction,
            unit => sheet::fighter(one),
            troops => list(&one.troops, |(troop, count)| Value::from(english::counted((*count).into(), troop))),
            strength => points(one.strength),
            modifiers => one.modifiers.iter().map(modifier).collect::<Vec<_>>().join(", "),
        }
    };
    Some(context! {
        id,
        put_off => *put_off,
        title => sheet::title(battle),
        occasion => sheet::occasion(text),
        attack => points(battle.attack),
        defence => points(battle.defence),
        attackers => list(&battle.attackers, fighter),
        defenders => list(&battle.defenders, fighter),
        retreats => list(retreats, |retreat| Value::from(&retreat.message)),
        proposals => list(proposals, |proposal| Value::from(&proposal.message)),
    })
}

pub fn verdict(verdict: &Verdict) -> Value {
    let Verdict { faction, text, message, reason, rule, warnings, .. } = verdict;
    context!(faction, text, outcome => outcome(verdict), message, reason, rule, warnings => warnings.clone())
}

pub fn movement(event: &Event, names: &Names) -> Value {
    let Event { unit, places, cost, rule, .. } = event;
    let places = list(names.way(places), Value::from);
    context!(unit => names.unit(unit), means => means(event), places, cost => cost.map(points), rule)
}

pub fn line(Line { says, rule }: &Line<'_>) -> Value {
    context!(says, rule => *rule)
}

pub fn unit(unit: &Unit, names: &Names) -> Value {
    let Unit { title, faction, standing, .. } = unit;
    context! {
        title, faction, standing,
        at => names.place(&unit.at),
        aboard => names.unit(&unit.aboard),
        leader => names.unit(&unit.leader),
        troops => troops(&unit.troops),
        loses => unit.loses.join(", "),
        points => unit.group_points.or(unit.points).map(points),
        leads => unit.group_points.is_some(),
        qualities => unit_qualities(unit),
    }
}

pub fn remark(Remark { about, text, is_secret }: Remark<'_>) -> Value {
    context!(about, is_secret, lines => list(text.lines(), Value::from))
}

pub fn assets(faction: &Faction) -> Value {
    context!(faction => &faction.id, words => qualities(&faction.values, &faction.traits))
}

pub fn march(march: &March<'_>, map: Option<Value>, names: &Names) -> Value {
    context!(army => unit(march.army, names), summary => march.summary(names), sightings => march.sightings.clone(), map)
}

pub fn clause(Clause { id, says, house, house_part }: &Clause) -> Value {
    context!(id, says, house => *house, house_part)
}
