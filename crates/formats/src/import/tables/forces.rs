//! The rows of forces.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Id;
use daymarch_engine::model::{TroopId, Troops, Vocabulary};

use super::atlas::Atlas;
use super::factions::Factions;
use super::record::{Cell, Record, is_nothing};
use super::remarks::Remarks;
use super::roll::{Member, Roll};
use super::table::Table;
use crate::defect::{excerpt, unknown};
use crate::english::singular;
use crate::limits::{FIGURE, TROOPS};
use crate::position::columns::{Column, Kind, key};
use crate::position::{Force, Post};

pub(super) fn read<'r>(
    mut tables: Vec<Table<'r>>,
    atlas: &mut Atlas<'r>,
    factions: &mut Factions<'r>,
    vocabulary: &Vocabulary,
    remarks: &'r Remarks,
) -> Vec<Force> {
    tables.retain_mut(|table| complete(table, factions, vocabulary, remarks).is_some());
    let roll = Roll::read("unit", tables, &BTreeSet::new(), remarks);
    let read = |member: &Member<'r>| {
        let record = &member.record;
        let missing = |what: &str| remarks.fail::<usize>(&record.origin, format!("This unit has no {what}."));
        let troops = troops(record, vocabulary);
        if troops.as_ref().is_some_and(Troops::is_empty) {
            remarks.warn(&record.origin, "This row is passed over. It has no troops.");
            return None;
        }
        let faction = match record.get(Column::Faction) {
            Some(cell) if !factions.is_nobody(cell) => factions.find(cell),
            _ => missing("faction"),
        };
        let says = |column| record.get(column).filter(|cell| !is_nothing(&cell.text));
        let post = match (says(Column::Aboard), says(Column::Location).or(says(Column::X).and(says(Column::Y)))) {
            (Some(cell), _) => roll.find(cell).map(|carrier| Post::Aboard(roll.members[carrier].id.clone())),
            (None, Some(_)) => atlas.locate(record, Column::Location).map(Post::At),
            (None, None) => missing("location").map(Post::At),
        };
        let entry = record.entry(&member.id, &member.name, Kind::Forces, vocabulary);
        let arrives = record.get(Column::Arrives).and_then(|cell| cell.whole(1..=FIGURE));
        Some(Force { entry, faction: faction?, post: post?, troops: troops?, arrives })
    };
    let mut forces: Vec<_> = roll.members.iter().filter_map(read).collect();
    let coined = roll.members.iter().filter(|member| member.is_coined).map(|member| Id::new(&member.id)).collect();
    renumber(&mut forces, &coined);
    forces
}

/// Checks that a table has the columns that it needs. One that is called after a faction needs none for that.
fn complete<'r>(
    table: &mut Table<'r>,
    factions: &Factions<'r>,
    vocabulary: &Vocabulary,
    remarks: &'r Remarks,
) -> Option<()> {
    let lacks = |what: &str| remarks.fail(&table.origin, format!("These forces have no column for their {what}."));
    if !table.has(|column| matches!(column, Column::Troop(_) | Column::Troops | Column::Type)) {
        let words = Vec::from_iter(vocabulary.troops.iter().map(|troop| troop.word.as_str()));
        return lacks(&format!("troops. Head one with each that they have: {}", words.join(", ")));
    }
    if !table.has(|column| matches!(column, Column::Location | Column::Aboard | Column::X)) {
        return lacks("`Location`");
    }
    if table.has(|column| column == Column::Faction) {
        return Some(());
    }
    if factions.roll.matches(&table.label).is_empty() {
        return lacks("`Faction`, and their sheet is not called after one");
    }
    for Record { origin, cells } in table.records.iter_mut().filter(|record| record.cells.len() > 1) {
        let (origin, text) = (origin.clone(), table.label.clone());
        cells.push(Cell { remarks, origin, column: Column::Faction, heading: "Faction".into(), text });
    }
    Some(())
}

/// Nothing if any of them cannot be read.
fn troops(record: &Record<'_>, vocabulary: &Vocabulary) -> Option<Troops> {
    let count = |cell: &Cell<'_>| if is_nothing(&cell.text) { Some(0) } else { cell.whole(0..=TROOPS) };
    let mut lines = Vec::new();
    for cell in &record.cells {
        match cell.column {
            Column::Troop(troop) => lines.push(count(cell).map(|count| (troop, count))),
            Column::Type => lines.push(troop(cell, vocabulary).zip(record.get(Column::Count).map_or(Some(1), count))),
            Column::Troops => lines.extend(cell.words().iter().map(|item| counted(item, vocabulary))),
            _ => {}
        }
    }
    lines.into_iter().collect()
}

/// `3 infantry`, `3 x infantry`, `infantry=3`, or `infantry` for one.
fn counted(item: &Cell<'_>, vocabulary: &Vocabulary) -> Option<(TroopId, u32)> {
    let words = item.text.split([' ', '=', ':', '×']).filter(|word| !["", "x"].contains(word));
    let is_number = |word: &&str| !word.trim_end_matches('x').contains(char::is_alphabetic);
    let (numbers, words): (Vec<_>, Vec<_>) = words.partition(is_number);
    let count = match numbers[..] {
        [] => 1,
        [number] if !words.is_empty() && !is_nothing(number) => {
            item.part(number.trim_end_matches('x')).whole(0..=TROOPS)?
        }
        _ => return item.fail(format!("`{}` is not a count and a troop, such as `3 infantry`.", excerpt(&item.text))),
    };
    Some((troop(&item.part(&words.join(" ")), vocabulary)?, count))
}

fn troop(cell: &Cell<'_>, vocabulary: &Vocabulary) -> Option<TroopId> {
    let words = || vocabulary.troops.iter().map(|troop| &troop.word);
    let alike = || words().position(|word| singular(&key(word)) == singular(&key(&cell.text)));
    let found = vocabulary.find_troop(&cell.text).or_else(|| alike().map(|at| TroopId(at as u16)));
    found.or_else(|| cell.fail(unknown("troop", &cell.text, words())))
}

/// Of the units whose ids are `coined`, numbers those that have no name, and those whose id another faction's split
/// could make too, as red's `Guard` could make blue's `guard-cavalry`.
fn renumber(forces: &mut [Force], coined: &BTreeSet<Id>) {
    let owners: BTreeMap<_, _> = forces.iter().map(|force| (Id::new(&force.entry.id), force.faction)).collect();
    let is_unfit = |Force { entry, faction, .. }: &Force| {
        let mut stems = entry.id.match_indices('-').map(|(at, _)| Id::new(&entry.id[..at]));
        entry.name.is_empty() || stems.any(|stem| owners.get(&stem).is_some_and(|owner| owner != faction))
    };
    let unfit = forces.iter().filter(|force| coined.contains(&Id::new(&force.entry.id)) && is_unfit(force));
    let unfit = unfit.map(|force| force.entry.id.clone()).collect();
    Force::renumber(forces, unfit);
}
