//! An order file to fill in. All but its three heading lines are comments, so as it stands it orders nothing.

use std::collections::BTreeMap;
use std::fmt::Display;

use daymarch_api::v1::get_steps_response::Step;
use daymarch_api::v1::{CampaignStatus, Settings, Unit};
use daymarch_convert::shown;
use daymarch_engine::mechanics::aircraft::Aircraft;
use daymarch_engine::mechanics::attack::ATTACK;
use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::model::Direction;
use daymarch_engine::{Id, Lens, Ruleset};

use crate::phrases::{self, points};
use crate::status::deadline;
use crate::text::{sanitize, table};

const HOW_TO_FILL_IN: &str =
    "# To give an order, take the # from a unit's last line and complete it, or write a line of your own.";

/// A template as a mail has it: all comments, with nothing to fill in, since a reply quotes it and quotations are not read.
pub fn for_mail(template: Vec<String>) -> impl Iterator<Item = String> {
    let lines = template.into_iter().filter(|line| line != HOW_TO_FILL_IN);
    lines.filter_map(|line| match line.strip_prefix('#') {
        Some(order) if order.starts_with(|c| c != ' ') => Some(format!("#   For example: {order}")),
        None if !line.is_empty() => None,
        _ => Some(line),
    })
}

/// The file's lines, for those of the faction's units that a seat `commands`.
pub fn template(lens: Lens<'_>, status: &CampaignStatus, commands: impl Fn(&Id) -> bool) -> Vec<String> {
    let (world, CampaignStatus { name: campaign, faction, settings, .. }) = (lens.world(), status);
    let deadline = deadline(status.deadline, settings.as_ref().map_or("", Settings::schedule));
    let mut lines =
        vec![format!("campaign {campaign}"), format!("turn {}", world.turn()), format!("faction {faction}")];
    lines.extend(deadline.into_iter().flat_map(|deadline| [String::new(), format!("# Deadline: {deadline}")]));
    let seasons = phrases::seasons(world.turn(), &shown::tags(lens.rules(), world.seasons()));
    lines.extend(seasons.iter().chain(&status.notes).map(|note| format!("# {note}")));
    lines.extend([
        String::new(),
        HOW_TO_FILL_IN.into(),
        "# A unit with no order stays where it is, or goes on with its standing order.".into(),
    ]);
    let own = world.by_id(lens.faction().into_iter().flat_map(|faction| world.units_of(faction)));
    for unit in own.into_iter().filter(|unit| commands(&world.unit(*unit).id)) {
        lines.push(String::new());
        lines.extend(entry(lens, &shown::unit(lens, unit)));
    }
    lines.extend([String::new(), format!("# The orders of {}:", lens.rules().name)]);
    // An order with no unit, which starts with a word of its own, is for the faction's first seat.
    let is_first = !status.seats.iter().any(|seat| seat.id == status.seat && !seat.units.is_empty());
    let forms = forms(lens.rules()).into_iter().filter(|[form, _]| is_first || form.starts_with(char::is_uppercase));
    lines.extend(table(forms).into_iter().map(|line| format!("# {line}")));
    // No name can start a line of its own, and so leave its comment.
    lines.iter().map(|line| sanitize(line)).collect()
}

fn entry(lens: Lens<'_>, unit: &Unit) -> Vec<String> {
    let Unit { id, at, aboard, standing, .. } = unit;
    let name = if unit.name.is_empty() { String::new() } else { format!(" \"{}\"", unit.name) };
    let (troops, left) = (figures(&unit.troops).join(" "), points(unit.points.unwrap_or_default()));
    let qualities = [figures(&unit.values), unit.traits.clone()].concat().join(" ");
    let mut lines = vec![format!("# {id}{name} at {at}: {troops}, points={left} {qualities}")];
    lines.extend(unit.group_points.map(|left| format!("#   With its group it has {} points.", points(left))));
    if !standing.is_empty() {
        lines.push(format!("#   Its order `{standing}` goes on unless you give it another; `{id} hold` ends it."));
    }
    if !unit.loses.is_empty() {
        lines.push(format!("#   In its battles, these are lost first: {}.", unit.loses.join(", ")));
    }
    if unit.locked {
        lines.push("#   It is locked in a battle that waits for the table, and takes no orders.".into());
        return lines;
    }
    if !aboard.is_empty() {
        lines.extend([format!("#   It is aboard {aboard}."), format!("#{aboard} unload {id} PLACE")]);
        return lines;
    }
    let steps = shown::steps(lens, id).map(|known| known.steps).unwrap_or_default();
    let steps: Vec<_> = steps.iter().map(|step| neighbour(lens.rules(), step)).collect();
    lines.extend(steps.chunks(4).map(|steps| format!("#   {}", steps.join(" | "))));
    lines.push(format!("#{id} move PLACE"));
    lines
}

/// As orders write them, but for those that are 0.
fn figures<N: Display + Default + PartialEq>(figures: &BTreeMap<String, N>) -> Vec<String> {
    figures
        .iter()
        .filter(|(_, figure)| **figure != N::default())
        .map(|(word, figure)| format!("{word}={figure}"))
        .collect()
}

/// `ne 5,6 costs 2`, after the direction's digit in a game that has turncards.
fn neighbour(rules: &Ruleset, Step { place, direction, cost, reason, .. }: &Step) -> String {
    let position = Direction::FLAT_HEX.iter().position(|side| side.word() == direction);
    let digit = position.filter(|_| rules.movement.turncards).map(|at| format!("{}=", at + 1));
    let price =
        if reason.is_empty() { format!("costs {}", points(*cost)) } else { reason.to_lowercase().replace('_', " ") };
    format!("{}{direction} {place}: {price}", digit.unwrap_or_default()).trim_start().into()
}

/// How each kind of order that the game has is written, and what it does.
fn forms(rules: &Ruleset) -> Vec<[String; 2]> {
    let mut forms = Vec::new();
    for verb in rules.verbs() {
        let options = (verb == ATTACK).then(|| attack_options(rules)).into_iter().flatten();
        forms.extend([verb.usage].into_iter().chain(options).map(|usage| usage.map(String::from)));
    }
    let vocabulary = &rules.vocabulary;
    let paces: Vec<_> = vocabulary.paces.iter().map(|pace| pace.word.as_str()).collect();
    if paces.len() > 1 {
        forms.push(["UNIT move PLACE pace=PACE".into(), format!("likewise `go`; one of: {}", paces.join(" "))]);
    }
    let traits: Vec<_> = vocabulary.tag_words(vocabulary.chosen_traits()).collect();
    if !traits.is_empty() {
        forms.push(["TRAIT".into(), format!("one of: {}", traits.join(" "))]);
    }
    forms.push(["petition TEXT".into(), "ask the game master for what the rules do not cover".into()]);
    forms
}

/// What can end the line of an attack in this game.
fn attack_options(rules: &Ruleset) -> impl Iterator<Item = [&'static str; 2]> {
    let break_off = ["UNIT attack PLACE break-off=N", "give up once N troops are lost"];
    let land = ["UNIT attack PLACE land=PLACE", "where its aircraft are to land afterwards"];
    Attack::can_break_off(rules).then_some(break_off).into_iter().chain(rules.get::<Aircraft>().map(|_| land))
}
