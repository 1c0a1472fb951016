//! The `[[faction]]` entries of a scenario, and the traits and values that units have too.

use std::collections::BTreeMap;

use daymarch_engine::model::{Stance, Values};
use daymarch_engine::model::{TagKind, Tags, Value, Vocabulary};
use daymarch_engine::{Board, Faction, FactionId, Id, Place, Ruleset};

use super::map::place;
use super::{name, new_id, soundness};
use crate::composed;
use crate::document::{Node, Table};
use crate::limits::FACTIONS;
use crate::ruleset::{Names, Vocab};

/// Factions by id.
pub(super) struct FactionIndex(BTreeMap<Id, FactionId>);

impl FactionIndex {
    pub fn of(factions: &[Faction]) -> Self {
        Self(factions.iter().enumerate().map(|(at, faction)| (faction.id.clone(), FactionId(at as u16))).collect())
    }

    pub fn find(&self, node: Node<'_>, id: &str) -> Option<FactionId> {
        let found = self.0.get(&Id::new(&composed(id))).copied();
        found.or_else(|| node.unknown("faction", id, self.0.keys().map(Id::as_str)))
    }
}

pub(super) struct Factions<'d> {
    pub factions: Vec<Faction>,
    /// By place.
    pub owners: Vec<Option<FactionId>>,
    /// Each is a faction, and one to which it offers its sight.
    pub shares: Vec<(FactionId, FactionId)>,
    pub briefings: Vec<(Id, Node<'d>)>,
}

pub(super) fn read<'d>(file: Table<'d>, rules: &Ruleset, board: Option<&Board>) -> Factions<'d> {
    const KEYS: &[&str] = &["id", "name", "colour", "briefing", "owns", "stance", "shares", "traits", "values"];
    let mut briefings = Vec::new();
    let vocabulary = &rules.vocabulary;
    let (mut factions, mut tables, mut seen) = (Vec::new(), Vec::new(), BTreeMap::new());
    for node in file.each("faction") {
        let Some(table) = node.table(KEYS) else { continue };
        let (traits, values) =
            (traits(table, vocabulary, TagKind::FactionTrait), values(table, &vocabulary.faction_values));
        let Some(id) = new_id(table) else { continue };
        if let Some(first) = seen.insert(id.clone(), node) {
            table
                .get("id")
                .unwrap_or(node)
                .defect(format!("There is already a faction `{id}`, at line {}.", first.line()));
        } else if factions.len() == FACTIONS {
            node.defect(format!("A scenario may have {FACTIONS} factions at most."));
            break;
        } else {
            briefings.extend(table.get("briefing").map(|node| (id.clone(), node)));
            factions.push(Faction {
                is_removed: false,
                protected_through: None,
                id,
                name: name(table).unwrap_or_default(),
                colour: table.get("colour").and_then(|node| node.check(node.text()?.parse().map_err(String::from))),
                traits,
                values,
                stances: BTreeMap::new(),
            });
            tables.push(table);
        }
    }

    let by_id = FactionIndex::of(&factions);
    let mut owners = vec![None; board.map_or(0, Board::slots)];
    let (mut shares, mut listed) = (Vec::new(), 0);
    'factions: for (faction, table) in (0..u16::MAX).map(FactionId).zip(tables) {
        for entry in table.entries("stance") {
            let stance = entry.called("stance").choice(&Stance::SPELLINGS);
            match (by_id.find(entry, entry.key), stance) {
                (Some(toward), _) if toward == faction => entry.defect("A stance is toward another faction."),
                (Some(toward), Some(stance @ (Stance::Allied | Stance::War))) => {
                    factions[faction.index()].stances.insert(toward, stance);
                }
                _ => {}
            }
        }
        for node in table.each("shares") {
            match node.label().and_then(|id| by_id.find(node, id)) {
                Some(with) if with == faction => node.defect("A faction cannot share its sight with itself."),
                with => shares.extend(with.map(|with| (faction, with))),
            }
        }
        let Some(board) = board else { continue };
        for node in table.each("owns") {
            let (places, mut disputed) = (holding(board, node).unwrap_or_default(), None);
            if node.check(soundness::count_listed(&mut listed, &places)).is_none() {
                break 'factions;
            }
            for place in places {
                let rival = owners[place.index()].replace(faction).filter(|owner| *owner != faction);
                disputed = disputed.or(rival.map(|rival: FactionId| (place, rival)));
            }
            if let Some((place, rival)) = disputed {
                node.defect(format!("{} already belongs to `{}`.", board.name(place), factions[rival.index()].id));
            }
        }
    }
    Factions { factions, owners, shares, briefings }
}

/// A place, or the places of a rectangle, whose corners may be holes.
fn holding(board: &Board, node: Node<'_>) -> Option<Vec<Place>> {
    let text = &*node.place()?;
    let (Some((first, last)), Some(grid)) = (text.split_once(".."), board.grid()) else {
        return place(board, node, text).map(|place| vec![place]);
    };
    node.check(soundness::rectangle(board, grid, [first, last]))
}

pub(super) fn traits(table: Table<'_>, vocabulary: &Vocabulary, kind: TagKind) -> Tags {
    let written = table.get("traits").map(|node| vocabulary.tag_set(node, kind)).unwrap_or_default();
    let (traits, faults) = soundness::traits(vocabulary, kind, written);
    faults.into_iter().for_each(|fault| table.get("traits").unwrap_or(table.node).defect(fault));
    traits
}

pub(super) fn values(table: Table<'_>, declared: &[Value]) -> Values {
    let mut values: Values = declared.iter().map(|value| value.default).collect();
    for entry in table.entries("values") {
        if let Some(index) = Names::value(declared, entry, entry.key).map(|value| value.index())
            && let Some(figure) = entry.number(declared[index].min..=declared[index].max)
        {
            values[index] = figure;
        }
    }
    values
}
