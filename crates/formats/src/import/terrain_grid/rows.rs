//! The cells of a sheet of terrain names.

use std::collections::BTreeMap;

use crate::Defects;
use crate::limits::{CELLS, TILES};
use crate::spreadsheet::Sheet;

/// The least rectangle around the cells that are filled.
#[derive(Default)]
pub(super) struct Rows {
    pub width: usize,
    /// Row by row, as indexes into `names`.
    pub cells: Vec<usize>,
    /// In the sequence in which they first appear. That of an empty cell is empty.
    pub names: Vec<Name>,
}

pub(super) struct Name {
    /// As it is first written.
    pub text: String,
    pub line: u32,
    pub count: usize,
}

/// A name as it is compared.
pub(super) fn key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Rows {
    pub fn read(sheet: Sheet<'_>) -> Result<Self, Defects> {
        let refuse = |message| Defects::one(sheet.name(), 0, message);
        let (mut lines, mut columns) = (None, None);
        for (row, (_, record)) in sheet.rows().enumerate() {
            for (column, _) in record.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
                lines = Some(including(lines, row));
                columns = Some(including(columns, column));
            }
        }
        let Some(([top, bottom], [left, right])) = lines.zip(columns) else { return Ok(Self::default()) };
        let mut rows = Self { width: right - left + 1, ..Self::default() };
        if rows.width.saturating_mul(bottom - top + 1) > CELLS {
            return Err(refuse(format!("A map may have {CELLS} places at most.")));
        }

        let mut indexes = BTreeMap::new();
        for (line, record) in sheet.rows().take(bottom + 1).skip(top) {
            for text in (left..=right).map(|column| record.get(column).unwrap_or_default().trim()) {
                let index = *indexes.entry(key(text)).or_insert_with(|| {
                    rows.names.push(Name { text: text.to_owned(), line, count: 0 });
                    rows.names.len() - 1
                });
                if index == TILES {
                    return Err(refuse(format!("This is no map: its cells have more than {TILES} different texts.")));
                }
                rows.names[index].count += 1;
                rows.cells.push(index);
            }
        }
        Ok(rows)
    }
}

fn including(range: Option<[usize; 2]>, at: usize) -> [usize; 2] {
    range.map_or([at, at], |[first, last]| [first.min(at), last.max(at)])
}
