//! The `[[unit]]` entries of a scenario.

use daymarch_engine::model::Troops;
use daymarch_engine::model::{TagKind, Vocabulary};
use daymarch_engine::{Board, Faction, Id, Place, Points, Ruleset, Unit, UnitId, World};

use super::factions::{FactionIndex, traits, values};
use super::map::place;
use super::{name, new_id, soundness};
use crate::composed;
use crate::document::{Node, Table};
use crate::limits::TROOPS;
use crate::ruleset::Vocab;

/// A unit as written. It has no `unit` if that is too broken to be put on the board.
struct Entry<'d> {
    id: Id,
    table: Table<'d>,
    unit: Option<Unit>,
}

/// The units, sorted by id, and the node that places each.
pub(super) fn read<'d>(
    file: Table<'d>,
    rules: &Ruleset,
    board: Option<&Board>,
    factions: &[Faction],
) -> (Vec<Unit>, Vec<Node<'d>>) {
    let (listed, by_id) = (file.each("unit"), FactionIndex::of(factions));
    let mut entries: Vec<_> = listed.into_iter().filter_map(|node| entry(node, rules, board, &by_id)).collect();
    entries.sort_by(|a, b| a.id.cmp(&b.id));
    entries.dedup_by(|later, first| {
        let repeated = later.id == first.id;
        if let Some(node) = later.table.get("id").filter(|_| repeated) {
            node.defect(format!("There is already a unit `{}`, at line {}.", first.id, first.table.node.line()));
        }
        repeated
    });

    let mut carriers = Vec::new();
    for index in 0..entries.len() {
        let Some(node) = entries[index].table.get("aboard") else { continue };
        match (carrier(node, &entries, index), &mut entries[index].unit) {
            (Some((id, at)), Some(unit)) => {
                unit.at = at;
                carriers.push((unit.id.clone(), id));
            }
            (_, unit) => *unit = None,
        }
    }
    let placed = entries
        .into_iter()
        .filter_map(|Entry { table, unit, .. }| Some((unit?, table.get("at").or(table.get("aboard"))?)));
    let (mut units, nodes): (Vec<Unit>, _) = placed.unzip();
    for (passenger, carrier) in carriers {
        if let [Ok(passenger), Ok(carrier)] =
            [passenger, carrier].map(|id| units.binary_search_by(|unit| unit.id.cmp(&id)))
        {
            units[passenger].carrier = Some(UnitId(carrier as u32));
        }
    }
    (units, nodes)
}

fn entry<'d>(node: Node<'d>, rules: &Ruleset, board: Option<&Board>, by_id: &FactionIndex) -> Option<Entry<'d>> {
    let vocabulary = &rules.vocabulary;
    let table = node.table(&["id", "faction", "troops", "at", "aboard", "name", "traits", "values"])?;
    let faction = table.need("faction").and_then(|node| by_id.find(node, node.label()?));
    let at = match (table.get("at"), table.get("aboard")) {
        (Some(at), None) => at.place().and_then(|id| place(board?, at, &id)),
        (None, Some(_)) => Some(Place(0)),
        _ => node.fail("A unit has either `at` or `aboard`."),
    };
    let troops = table.need("troops").and_then(|node| troops(node, vocabulary));
    let (traits, values) = (traits(table, vocabulary, TagKind::UnitTrait), values(table, &vocabulary.unit_values));
    let (name, id) = (name(table).map(Into::into), new_id(table)?);
    let unit = faction.zip(at).zip(troops).map(|((faction, at), troops)| Unit {
        id: id.clone(),
        name,
        faction,
        at,
        carrier: None,
        troops,
        traits,
        values,
        spent: Points::ZERO,
        pace: None,
    });
    Some(Entry { id, table, unit })
}

fn troops(node: Node<'_>, vocabulary: &Vocabulary) -> Option<Troops> {
    let line = |entry: &Node<'_>| vocabulary.troop_named(*entry, entry.key).zip(entry.number(0..=TROOPS));
    let lines: Vec<_> = node.entries().iter().map(line).collect();
    let troops: Troops = lines.into_iter().collect::<Option<_>>().filter(|_| node.is_table())?;
    node.check(soundness::troops(vocabulary, &troops)).map(|()| troops)
}

/// The id and place of the carrier that an entry is aboard.
fn carrier(node: Node<'_>, entries: &[Entry<'_>], passenger: usize) -> Option<(Id, Place)> {
    let written = node.label()?;
    let id = Id::new(&composed(written));
    let Ok(index) = entries.binary_search_by(|entry| entry.id.cmp(&id)) else {
        // Suggesting a near id costs a pass over all units, too much to repeat in a huge file.
        return node.unknown("unit", written, entries.iter().take(1000).map(|entry| entry.id.as_str()));
    };
    if entries[index].table.get("aboard").is_some() {
        return node.fail(format!("`{id}` is itself aboard, so it can carry nothing."));
    }
    let carrier = entries[index].unit.as_ref()?;
    if entries[passenger].unit.as_ref()?.faction != carrier.faction {
        return node.fail(format!("`{id}` belongs to another faction."));
    }
    Some((id, carrier.at))
}

/// Notes units that stand or ride where the rules would never have let them, or that have another faction's ids.
pub(super) fn check_placement(world: &World, nodes: &[Node<'_>]) {
    for ((id, unit), node) in world.slots().zip(nodes) {
        node.check(soundness::placement(world, id));
        node.check(soundness::unclaimed(world, unit.faction, &unit.id));
        soundness::oddities(world, id).into_iter().for_each(|oddity| node.warn(oddity));
    }
}
