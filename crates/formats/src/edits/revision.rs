//! Replacing the ruleset of a world that is in play.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::model::{BoardKind, Detail, Revision, TagKind, Value};
use daymarch_engine::turn::Editor;
use daymarch_engine::{Dice, Ruleset, World};

use super::{Edited, conclude, listed};
use crate::scenario::soundness;
use crate::wording::Worded;
use crate::{Defects, Source, ruleset};

/// Replaces the ruleset, if the world as it stands is sound under the new one.
pub fn revise(world: World, ruleset: &Source, dice: Dice) -> Result<Edited, Defects> {
    replace(world, Revision(ruleset::read(ruleset)?.into()), ruleset, dice)
}

/// Makes a revision that a campaign has accepted, whatever would be refused in a new one.
pub fn replay_revision(world: World, ruleset: &Source, dice: Dice) -> Result<Edited, Defects> {
    replace(world, Revision(ruleset::read_stored(ruleset)?.into()), ruleset, dice)
}

fn replace(world: World, revision: Revision, ruleset: &Source, dice: Dice) -> Result<Edited, Defects> {
    let summary = summary(world.rules(), &revision.0);
    let (mut editor, mut faults) = (Editor::new(world.clone(), dice), misfits(&world, &revision));
    if faults.is_empty() {
        editor.revise(revision);
        let old = unsound(&world);
        faults = first_of_each(unsound(editor.world()).difference(&old));
    }
    conclude(editor, summary, ruleset, faults.into_iter().map(|fault| (0, fault)).collect())
}

/// Why the world cannot even be put in the new ruleset's words.
fn misfits(world: &World, revision: &Revision) -> Vec<String> {
    let (old, new) = (world.rules(), &revision.0);
    let mut faults = Vec::from_iter(soundness::board_kind(new, BoardKind::of(world.board().shape())).err());
    if old.turn.mode.is_live() != new.turn.mode.is_live() {
        let [from, to] = [old, new].map(|rules| if rules.turn.mode.is_live() { "live" } else { "sealed" });
        faults.push(format!("The campaign's turns are {from}, and cannot become {to}."));
    }
    for battle in world.waiting_battles().filter(|battle| !new.can_resume(battle.engagement.kind)) {
        faults.push(format!("The battle `{}` waits, and these rules could not fight it.", battle.question));
    }
    for ((kind, word), user) in revision.missing_words(world) {
        let holder = match user {
            Detail::Unit(title) => format!("unit {}", title.id),
            Detail::Faction(id, _) => format!("faction {id}"),
            place => format!("place {}", place.words()),
        };
        faults.push(format!("The {kind} `{word}` is gone, but {holder} has it."));
    }
    faults
}

/// Each thing that a scenario could not have, and who has it.
fn unsound(world: &World) -> BTreeSet<(String, String)> {
    let (vocabulary, board) = (&world.rules().vocabulary, world.board());
    let mut found = BTreeSet::new();
    let mut note = |faults: Vec<String>, holder: &dyn Fn() -> String| {
        found.extend(faults.into_iter().map(|fault| (fault, holder())));
    };
    let mut kinds = BTreeSet::new();
    for place in board.places().filter(|place| kinds.insert(board.kind(*place))) {
        let words = board.terrain(place).without(vocabulary.derived());
        let written = vocabulary.terrain_words(words).collect::<Vec<_>>().join(" ");
        note(soundness::terrain(vocabulary, words, Some(&written)), &|| format!("place {}", board.name(place)));
    }
    for ((place, value), figure) in &world.sparse().stocks {
        let value = Value { min: 0, ..vocabulary.place_values[value.index()].clone() };
        note(out_of_bounds(&[value], &[*figure]), &|| format!("place {}", board.name(*place)));
    }
    for faction in world.factions().map(|faction| world.faction(faction)) {
        let holder = || format!("faction {}", faction.id);
        note(soundness::traits(vocabulary, TagKind::FactionTrait, faction.traits).1, &holder);
        note(out_of_bounds(&vocabulary.faction_values, &faction.values), &holder);
    }
    for (id, unit) in world.units() {
        let holder = || format!("unit {}", unit.id);
        let checks = [soundness::troops(vocabulary, &unit.troops), soundness::placement(world, id)];
        note(checks.into_iter().filter_map(Result::err).collect(), &holder);
        note(soundness::traits(vocabulary, TagKind::UnitTrait, unit.traits).1, &holder);
        note(out_of_bounds(&vocabulary.unit_values, &unit.values), &holder);
    }
    found
}

fn out_of_bounds(declared: &[Value], figures: &[i32]) -> Vec<String> {
    let beyond = declared.iter().zip(figures).filter(|(value, figure)| !(value.min..=value.max).contains(figure));
    beyond.map(|(value, _)| format!("`{}` must be from {} to {}.", value.word, value.min, value.max)).collect()
}

/// A fault is told once, however many have it.
fn first_of_each<'f>(faults: impl Iterator<Item = &'f (String, String)>) -> Vec<String> {
    let mut holders = BTreeMap::<_, (_, usize)>::new();
    faults.for_each(|(fault, holder)| holders.entry(fault).or_insert((holder, 0)).1 += 1);
    let sentence = |(fault, (first, count))| match count {
        1 => format!("The rules do not fit {first}. {fault}"),
        _ => format!("The rules do not fit {first}, and {} more. {fault}", count - 1),
    };
    holders.into_iter().map(sentence).collect()
}

fn summary(old: &Ruleset, new: &Ruleset) -> Vec<String> {
    let mut summary = vec![format!("The ruleset {} is replaced by {}.", old.name, new.name)];
    let (before, after) = (words(old), words(new));
    for (verb, changed) in [("added", after.difference(&before)), ("removed", before.difference(&after))] {
        let changed: Vec<_> = changed.cloned().collect();
        summary.extend((!changed.is_empty()).then(|| format!("Words {verb}: {}.", listed(&changed))));
    }
    summary
}

fn words(rules: &Ruleset) -> BTreeSet<String> {
    let vocabulary = &rules.vocabulary;
    let values = [&vocabulary.unit_values, &vocabulary.faction_values, &vocabulary.place_values];
    let traits = vocabulary.tags_of(TagKind::UnitTrait) | vocabulary.tags_of(TagKind::FactionTrait);
    let mut words = BTreeSet::new();
    words.extend(vocabulary.terrain.iter().map(|terrain| format!("terrain `{}`", terrain.word)));
    words.extend(vocabulary.troops.iter().map(|troop| format!("troop `{}`", troop.word)));
    words.extend(vocabulary.tag_words(traits).map(|word| format!("trait `{word}`")));
    words.extend(values.into_iter().flatten().map(|value| format!("value `{}`", value.word)));
    words.extend(vocabulary.paces.iter().map(|pace| format!("pace `{}`", pace.word)));
    words
}
