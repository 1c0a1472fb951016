//! The cells of a spreadsheet that was saved as text, with commas, semicolons or tabs between them.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord};

use crate::limits::{CELLS, TILES};
use crate::{Defects, Source};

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
    pub fn read(sheet: &Source) -> Result<Self, Defects> {
        let refuse = |message| Defects::one(&sheet.name, 0, message);
        let (mut lines, mut columns) = (None, None);
        for (row, (_, record)) in records(sheet).enumerate() {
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
        for (line, record) in records(sheet).take(bottom + 1).skip(top) {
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

/// Each row with its line, less the line with which a file tells Excel its delimiter.
fn records(sheet: &Source) -> impl Iterator<Item = (u32, StringRecord)> {
    let count = |delimiter: &u8| sheet.text.bytes().filter(|byte| byte == delimiter).count();
    let delimiter = [b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');
    let reader =
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(sheet.text.as_bytes());
    // Text in memory has no errors to give, when rows may have any length.
    let records = reader.into_records().flatten().skip_while(|record| record.get(0) == Some("sep="));
    let is_blank_line = |record: &StringRecord| record.len() == 1 && record[0].trim().is_empty();
    records.filter(move |record| !is_blank_line(record)).map(|record| {
        // A record's position is where the last one ended, which is above any blank lines.
        let (line, byte) = record.position().map_or((0, 0), |position| (position.line(), position.byte()));
        let blank = sheet.text.as_bytes()[byte as usize..].iter().take_while(|byte| **byte == b'\n').count();
        (line as u32 + blank as u32, record)
    })
}
