//! The territories, factions or units of the sheets: their ids, and what else other rows may call them.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Id;

use super::record::{Cell, Record, is_nothing, without_fraction};
use super::remarks::Remarks;
use super::table::Table;
use crate::defect::{excerpt, unknown};
use crate::import::naming::Ids;
use crate::position::Origin;
use crate::position::columns::{Column, Kind, key};
use crate::scenario::soundness;

pub(super) struct Member<'r> {
    pub id: String,
    /// Whether the id was made from the name.
    pub is_coined: bool,
    pub name: String,
    pub record: Record<'r>,
}

pub(super) struct Roll<'r> {
    what: &'static str,
    pub members: Vec<Member<'r>>,
    ids: Ids,
    /// By the ids that the sheets give.
    by_id: BTreeMap<Id, usize>,
    /// By the [`key`] of each name, id and number.
    by_key: BTreeMap<String, BTreeSet<usize>>,
}

/// The keys of all that these columns mention.
pub(super) fn mentions(tables: &[Table<'_>], columns: &[Column]) -> BTreeSet<String> {
    let cells = tables.iter().flat_map(|table| &table.records).flat_map(|record| &record.cells);
    let cells = cells.filter(|cell| columns.contains(&cell.column));
    cells.flat_map(|cell| [cell.words(), cell.items(&[';', '\n'])].concat()).map(|item| key(&item.text)).collect()
}

impl<'r> Roll<'r> {
    pub fn new(what: &'static str) -> Self {
        Self { what, members: Vec::new(), ids: Ids::default(), by_id: BTreeMap::new(), by_key: BTreeMap::new() }
    }

    /// Rows of different tables that name one territory or faction are joined. A name that stands alone in its row is a
    /// remark or a subheading, unless it is among the `mentions`.
    pub fn read(what: &'static str, tables: Vec<Table<'r>>, mentions: &BTreeSet<String>, remarks: &Remarks) -> Self {
        let mut roll = Self::new(what);
        for table in tables {
            let mut own_rows = BTreeMap::new();
            for record in table.records {
                if let [only] = &record.cells[..]
                    && !mentions.contains(&key(&only.text))
                    && (only.column != Column::Id || table.kind == Kind::Forces || only.text.contains(' '))
                {
                    remarks.warn(&record.origin, format!("This row is passed over. It has no {what}, only one cell."));
                    continue;
                }
                let origin = record.origin.clone();
                match roll.namesake(&record, table.kind) {
                    Some(at) if table.kind == Kind::Forces || own_rows.contains_key(&at) => {
                        let Origin { file, line } = own_rows.get(&at).unwrap_or(&roll.members[at].record.origin);
                        remarks
                            .defect(&origin, format!("This {what} has the same id or name as that at {file}:{line}."));
                    }
                    Some(at) => {
                        own_rows.insert(at, origin);
                        let others = record.cells.into_iter().filter(|cell| !is_label(cell));
                        roll.members[at].record.cells.extend(others);
                    }
                    None if table.kind != Kind::Forces && !record.cells.iter().any(is_label) => {
                        remarks.defect(&origin, format!("This row does not name its {what}."));
                    }
                    None => _ = own_rows.insert(roll.enter(record, table.kind), origin),
                }
            }
        }
        // Only now, so that no id is made which a later row gives.
        (0..roll.members.len()).for_each(|at| roll.coin(at));
        roll
    }

    /// Adds one that only other rows speak of.
    pub fn declare(&mut self, cell: &Cell<'r>) -> usize {
        let name = Cell { column: Column::Name, ..cell.clone() };
        let at = self.enter(Record { origin: cell.origin.clone(), cells: vec![name] }, Kind::Factions);
        self.coin(at);
        at
    }

    /// The member that a row gives again. Units may share a name, and so may any that have their own ids.
    fn namesake(&self, record: &Record<'_>, kind: Kind) -> Option<usize> {
        let named = |cell: &Cell<'_>| self.by_key.get(&key(&cell.text))?.first().copied();
        let name = record.get(Column::Name).filter(|_| kind != Kind::Forces);
        match given_id(record, kind) {
            Some(id) => self.by_id.get(&Id::new(id)).copied().or_else(|| {
                name.and_then(named).filter(|at| self.members[*at].is_coined && !self.members[*at].name.is_empty())
            }),
            None => name.and_then(named),
        }
    }

    fn enter(&mut self, record: Record<'r>, kind: Kind) -> usize {
        let (at, given) = (self.members.len(), given_id(&record, kind).map(String::from));
        for cell in record.cells.iter().filter(|cell| is_label(cell)) {
            self.by_key.entry(key(without_fraction(&cell.text))).or_default().insert(at);
        }
        self.by_id.extend(given.iter().map(|id| (Id::new(id), at)));
        let id = given.clone().filter(|id| soundness::id(&Id::new(id)).is_ok()).inspect(|id| self.ids.reserve(id));
        let name = record.get(Column::Name).map(|cell| cell.text.clone());
        let name = name.filter(|_| record.get(Column::Id).is_some() || id.is_none());
        let name = name.or(given.filter(|_| id.is_none())).unwrap_or_default();
        self.members.push(Member { is_coined: id.is_none(), id: id.unwrap_or_default(), name, record });
        at
    }

    fn coin(&mut self, at: usize) {
        let member = &mut self.members[at];
        if member.is_coined {
            let source = member.record.get(Column::Id).map_or(&member.name, |cell| &cell.text);
            member.id = self.ids.coin(source, self.what);
            self.by_key.entry(key(&member.id)).or_default().insert(at);
        }
    }

    /// The members that a text may mean.
    pub fn matches(&self, text: &str) -> Vec<usize> {
        let text = without_fraction(text);
        if let Some(at) = self.by_id.get(&Id::new(text)) {
            return vec![*at];
        }
        let alike = self.by_key.get(&key(text)).filter(|_| !key(text).is_empty()).into_iter().flatten().copied();
        let exact: Vec<_> = alike.clone().filter(|at| self.members[*at].name == text).collect();
        if exact.is_empty() { alike.collect() } else { exact }
    }

    /// The one that a cell names, if it names any.
    pub fn find(&self, cell: &Cell<'_>) -> Option<usize> {
        match self.matches(&cell.text)[..] {
            [only] => Some(only),
            [] if is_nothing(&cell.text) || cell.remarks.is_full() => None,
            [] => {
                let titles = self.members.iter().map(|one| if one.name.is_empty() { &one.id } else { &one.name });
                cell.fail(unknown(self.what, &cell.text, titles))
            }
            [one, other, ..] => {
                let (text, one, other) = (excerpt(&cell.text), &self.members[one].id, &self.members[other].id);
                cell.fail(format!("`{text}` could be the {} `{one}` or `{other}`.", self.what))
            }
        }
    }

    /// The items of a list. A comma parts two, unless it is in a name.
    pub fn items<'c>(&self, cell: &Cell<'c>) -> Vec<Cell<'c>> {
        let parts = |item: Cell<'c>| if self.matches(&item.text).is_empty() { item.items(&[',']) } else { vec![item] };
        if self.matches(&cell.text).is_empty() {
            cell.items(&[';', '\n']).into_iter().flat_map(parts).collect()
        } else {
            vec![cell.clone()]
        }
    }

    pub fn find_all(&self, cell: &Cell<'_>) -> Vec<usize> {
        self.items(cell).iter().filter_map(|item| self.find(item)).collect()
    }
}

fn is_label(cell: &Cell<'_>) -> bool {
    matches!(cell.column, Column::Id | Column::Name | Column::Number)
}

/// A row's id. With no column for it, a number may stand in place of a name.
fn given_id<'c>(record: &'c Record<'_>, kind: Kind) -> Option<&'c str> {
    let text = |column| record.get(column).map(|cell| without_fraction(&cell.text));
    let is_number = |name: &&str| {
        let is_like_one = kind == Kind::Forces && name.contains(char::is_numeric) && Id::new(name).is_well_formed();
        is_like_one || name.chars().all(char::is_numeric)
    };
    text(Column::Id).or_else(|| text(Column::Name).map_or(text(Column::Number), |name| Some(name).filter(is_number)))
}
