//! Finding the tables of a sheet, among its titles, totals and empty rows.

use std::sync::Arc;

use csv::StringRecord;

use super::headings::{Glossary, Header};
use super::record::{Cell, Record, is_nothing};
use super::remarks::Remarks;
use crate::Source;
use crate::defect::excerpt;
use crate::limits::{SHEET_CELLS, TITLE_ROWS};
use crate::position::Origin;
use crate::position::columns::{Column, Kind, key};
use crate::spreadsheet::{DELIMITERS, Row, Sheet, formula_error};

const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "grandtotal", "sum", "sums"];

pub(super) struct Table<'r> {
    pub kind: Kind,
    /// That of its headings.
    pub origin: Origin,
    /// The [label](Sheet::label) of its sheet.
    pub label: String,
    /// For each cell of a row: its column if that is read, and its heading.
    columns: Vec<(Option<Column>, Arc<str>)>,
    pub records: Vec<Record<'r>>,
}

fn filled_rows<'s>(sheet: Sheet<'s>) -> impl Iterator<Item = Row> + use<'s> {
    sheet.rows().filter(|(_, row)| row.iter().any(|cell| !is_nothing(cell) || cell.contains('#')))
}

fn first_header(sheet: Sheet<'_>, glossary: &Glossary) -> Option<(u32, Header)> {
    filled_rows(sheet).take(TITLE_ROWS).find_map(|(line, row)| Some((line, glossary.header(&row)?)))
}

/// A text's sheet. Its lists may have more semicolons than its rows have commas, so the headings tell the delimiter.
pub(super) fn sheet_of<'s>(source: &'s Source, glossary: &Glossary) -> Sheet<'s> {
    let sheets = DELIMITERS.into_iter().map(|delimiter| Sheet::Text(source, delimiter));
    let headed = sheets.filter_map(|sheet| Some((first_header(sheet, glossary)?.1.weight(), sheet)));
    headed.max_by_key(|(weight, _)| *weight).map_or_else(|| Sheet::text(source), |(_, sheet)| sheet)
}

pub(super) fn has_table(sheet: Sheet<'_>, glossary: &Glossary) -> bool {
    first_header(sheet, glossary).is_some()
}

/// Each row of headings begins a table.
pub(super) fn read<'r>(sheet: Sheet<'_>, glossary: &Glossary, remarks: &'r Remarks) -> Vec<Table<'r>> {
    let Some((first, _)) = first_header(sheet, glossary) else { return Vec::new() };
    let (file, mut tables, mut cells) = (Arc::<str>::from(sheet.name()), Vec::<Table<'_>>::new(), 0);
    let (mut headings, mut unheaded) = (StringRecord::new(), Vec::new());
    for (line, row) in filled_rows(sheet) {
        let origin = Origin { file: file.clone(), line };
        cells += row.len();
        if cells > SHEET_CELLS {
            remarks.defect(&origin, format!("A sheet of tables may have {SHEET_CELLS} cells at most."));
            break;
        }
        if line < first {
            remarks.warn(&origin, "This row is passed over, since it is above the headings.");
        } else if let Some(header) = if line == first { glossary.header(&row) } else { glossary.later_header(&row) } {
            if row != headings {
                let columns = glossary.columns(&header, &row, &origin, remarks).into_iter();
                let columns = columns.zip(row.iter().map(|heading| excerpt(heading.trim()).into())).collect();
                tables.push(Table { kind: header.kind, origin, label: sheet.label().into(), columns, records: vec![] });
                (headings, unheaded) = (row, Vec::new());
            }
        } else if let Some(table) = tables.last_mut() {
            if let Some(why) = misshapen(sheet, &row, table.columns.len()) {
                remarks.defect(&origin, why);
            }
            for stray in table.strays(&row) {
                if !unheaded.contains(&stray) {
                    remarks.warn(&origin, format!("Column {} is passed over. It has no heading.", stray + 1));
                    unheaded.push(stray);
                }
            }
            table.add(&row, origin, remarks);
        }
    }
    for table in tables.iter().filter(|table| table.records.is_empty()) {
        remarks.warn(&table.origin, "There are no rows under these headings.");
    }
    tables
}

/// Why the cells of a text's row may not be under their headings.
fn misshapen(sheet: Sheet<'_>, row: &StringRecord, width: usize) -> Option<String> {
    let Sheet::Text(source, delimiter) = sheet else { return None };
    let last = row.iter().next_back()?;
    if last.contains('\n') && source.text.strip_suffix(last).is_some_and(|before| before.ends_with('"')) {
        return Some("A quotation mark is not closed, so the rows below are part of this one.".into());
    }
    let advice =
        format!("Put quotation marks around a cell that has `{}` in it.", char::from(delimiter).escape_default());
    let is_long = row.iter().skip(width).any(|cell| !cell.trim().is_empty());
    is_long.then(|| format!("This row has more cells than there are headings. {advice}"))
}

fn is_note(cell: &Cell<'_>) -> bool {
    matches!(cell.column, Column::Note | Column::SecretNote | Column::Briefing)
}

/// Whether the row has figures under no name, or under that of a sum.
fn is_totals(cells: &[Cell<'_>]) -> bool {
    let is_total = |text: &str| TOTALS.contains(&key(text).as_str());
    let names = [Column::Id, Column::Number, Column::Name, Column::Location, Column::Aboard, Column::X];
    let is_text =
        |cell: &&Cell<'_>| cell.text.contains(char::is_alphabetic) && !is_nothing(&cell.text) && !is_note(cell);
    match &Vec::from_iter(cells.iter().filter(is_text).map(|cell| cell.text.as_str()))[..] {
        [] => !cells.iter().any(|cell| names.contains(&cell.column)),
        [only] => only.split_whitespace().any(is_total),
        [one, other] => is_total(one) != is_total(other) && !cells.iter().any(|cell| cell.column == Column::Location),
        _ => false,
    }
}

impl<'r> Table<'r> {
    pub fn has(&self, wanted: impl Fn(Column) -> bool) -> bool {
        self.columns.iter().filter_map(|(column, _)| *column).any(wanted)
    }

    /// The filled cells that have no heading.
    fn strays(&self, row: &StringRecord) -> Vec<usize> {
        let is_headed = |at: usize| self.columns.get(at).is_some_and(|(_, heading)| !heading.is_empty());
        (0..row.len()).filter(|at| !is_headed(*at) && !is_nothing(&row[*at])).collect()
    }

    fn add(&mut self, row: &StringRecord, origin: Origin, remarks: &'r Remarks) {
        let cell = |((column, heading), text): (&(Option<Column>, Arc<str>), &str)| {
            let text = Some(text.trim_matches(daymarch_text::is_blank)).filter(|text| !text.is_empty())?.into();
            Some(Cell { remarks, origin: origin.clone(), column: (*column)?, heading: heading.clone(), text })
        };
        let mut cells: Vec<_> = self.columns.iter().zip(row).filter_map(cell).collect();
        if cells.is_empty() {
            return remarks.warn(&origin, "This row is passed over. It has nothing in the columns that are read.");
        }
        if self.kind != Kind::Settings && is_totals(&cells) {
            return remarks.warn(&origin, "This row is passed over, as one of totals.");
        }
        let error = |cell: &Cell<'_>| formula_error(&cell.text).filter(|_| !is_note(cell));
        cells.retain(|cell| error(cell).map_or(Some(()), |why| cell.fail(why)).is_some());
        self.records.push(Record { origin, cells });
    }
}
