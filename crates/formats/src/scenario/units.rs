//! The `[[unit]]` entries of a scenario.

use daymarch_engine::model::{TagKind, Troops};
use daymarch_engine::state::{Parts, Reinforcement};
use daymarch_engine::{Board, Faction, Id, Place, Points, Ruleset, Unit, UnitId, World};

use super::factions::{FactionIndex, traits, values};
use super::map::place;
use super::{name, new_id, notes, soundness};
use crate::composed;
use crate::document::{Node, Table};
use crate::limits::{FIGURE, TROOPS};
use crate::ruleset::Vocab;

const KEYS: &[&str] =
    &["id", "faction", "troops", "at", "aboard", "name", "traits", "values", "arrives", "note", "secret_note"];

/// A unit as written. It has no `unit` if that is too broken to be put on the board.
struct Entry<'d> {
    id: Id,
    table: Table<'d>,
    unit: Option<Unit>,
    /// The first turn in which it is there.
    arrives: u32,
}

/// A unit that is sound enough to be put on the board, and the node that places it.
pub(super) struct Listed<'d> {
    unit: Unit,
    node: Node<'d>,
    arrives: u32,
    aboard: Option<Id>,
}

/// Sorted by id. `turn` is the first.
pub(super) fn read<'d>(
    file: Table<'d>,
    turn: u32,
    rules: &Ruleset,
    board: Option<&Board>,
    factions: &[Faction],
) -> Vec<Listed<'d>> {
    let (listed, by_id) = (file.each("unit"), FactionIndex::of(factions));
    let mut entries: Vec<_> = listed.into_iter().filter_map(|node| entry(node, turn, rules, board, &by_id)).collect();
    entries.sort_by(|a, b| a.id.cmp(&b.id));
    entries.dedup_by(|later, first| {
        let repeated = later.id == first.id;
        if let Some(node) = later.table.get("id").filter(|_| repeated) {
            node.defect(format!("There is already a unit `{}`, at line {}.", first.id, first.table.node.line()));
        }
        repeated
    });

    let carriers: Vec<_> =
        (0..entries.len()).map(|index| Some(carrier(entries[index].table.get("aboard")?, &entries, index))).collect();
    let listed = entries.into_iter().zip(carriers).filter_map(|(Entry { table, unit, arrives, .. }, carrier)| {
        let (unit, node) = (unit?, table.get("at").or(table.get("aboard"))?);
        Some(match carrier {
            None => Listed { unit, node, arrives, aboard: None },
            Some(carrier) => carrier.map(|(id, at, arrives)| Listed {
                unit: Unit { at, ..unit },
                node,
                arrives,
                aboard: Some(id),
            })?,
        })
    });
    listed.collect()
}

/// Some of the listed units, each aboard its carrier.
fn boarded(listed: &[&Listed<'_>]) -> Vec<Unit> {
    let slot = |id: &Id| listed.binary_search_by(|other| other.unit.id.cmp(id)).ok().map(|at| UnitId(at as u32));
    listed.iter().map(|one| Unit { carrier: one.aboard.as_ref().and_then(slot), ..one.unit.clone() }).collect()
}

/// Puts the units into parts that have none, or schedules them. Notes those that stand or ride where the rules would
/// never have let them, or that have another faction's ids.
pub(super) fn deploy(listed: &[Listed<'_>], mut parts: Parts) -> Parts {
    let (present, later): (Vec<_>, Vec<_>) = listed.iter().partition(|one| one.arrives == parts.turn);
    parts.units = boarded(&present);
    let world = World::new(parts.clone());
    for ((id, _), Listed { node, .. }) in world.slots().zip(&present) {
        node.check(soundness::placement(&world, id));
        soundness::oddities(&world, id).into_iter().for_each(|oddity| node.warn(oddity));
    }
    // Reinforcements wait for room, so only what is wrong with one by itself counts.
    let everyone = if later.is_empty() {
        world
    } else {
        World::new(Parts { units: boarded(&Vec::from_iter(listed)), ..parts.clone() })
    };
    for ((id, unit), Listed { node, arrives, .. }) in everyone.slots().zip(listed) {
        node.check(soundness::unclaimed(&everyone, unit.faction, &unit.id));
        if *arrives > parts.turn {
            unit.carrier.and_then(|_| node.check(soundness::placement(&everyone, id)));
            soundness::oddities(&everyone, id).into_iter().for_each(|oddity| node.warn(oddity));
        }
    }
    let due =
        |one: &Listed<'_>| Reinforcement { turn: one.arrives, unit: one.unit.clone(), aboard: one.aboard.clone() };
    parts.sparse.due = later.into_iter().map(|one| (one.unit.id.clone(), due(one))).collect();
    parts
}

fn entry<'d>(
    node: Node<'d>,
    first_turn: u32,
    rules: &Ruleset,
    board: Option<&Board>,
    by_id: &FactionIndex,
) -> Option<Entry<'d>> {
    let vocabulary = &rules.vocabulary;
    let table = node.table(KEYS)?;
    let arrives = table.get("arrives").and_then(|turn| turn.number(1..=FIGURE)).unwrap_or(1).max(first_turn);
    let faction = table.need("faction").and_then(|node| by_id.find(node, node.label()?));
    let at = match (table.get("at"), table.get("aboard")) {
        (Some(at), None) => at.place().and_then(|id| place(board?, at, &id)),
        (None, Some(_)) => Some(Place(0)),
        _ => node.fail("A unit has either `at` or `aboard`."),
    };
    let troops = table.need("troops").and_then(|node| troops(node, rules));
    let (traits, values) = (traits(table, vocabulary, TagKind::UnitTrait), values(table, &vocabulary.unit_values));
    let (name, notes, id) = (name(table).map(Into::into), notes(table), new_id(table)?);
    let unit = faction.zip(at).zip(troops).map(|((faction, at), troops)| Unit {
        id: id.clone(),
        name,
        notes,
        faction,
        at,
        carrier: None,
        troops,
        traits,
        values,
        spent: Points::ZERO,
        pace: None,
    });
    Some(Entry { id, table, unit, arrives })
}

fn troops(node: Node<'_>, rules: &Ruleset) -> Option<Troops> {
    let line = |entry: &Node<'_>| rules.vocabulary.troop_named(*entry, entry.key).zip(entry.number(0..=TROOPS));
    let lines: Vec<_> = node.entries().iter().map(line).collect();
    let troops: Troops = lines.into_iter().collect::<Option<_>>().filter(|_| node.is_table())?;
    node.check(soundness::troops(&rules.vocabulary, &troops)).map(|()| troops)
}

/// The id, the place and the first turn of the carrier that an entry is aboard.
fn carrier(node: Node<'_>, entries: &[Entry<'_>], passenger: usize) -> Option<(Id, Place, u32)> {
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
    let arrives = entries[index].arrives;
    if entries[passenger].table.get("arrives").is_some() && entries[passenger].arrives != arrives {
        return node.fail(format!("A passenger arrives with its carrier, and `{id}` is there from turn {arrives}."));
    }
    Some((id, carrier.at, arrives))
}
