//! Reading the sheets of an `.xlsx`, `.ods` or `.xls` file as the text that their cells show.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xls, XlsOptions, Xlsx};
use csv::StringRecord;

use super::Row;
use super::archive::{self, Format};
use crate::defect::excerpt;
use crate::limits::SHEET_CELLS;
use crate::{Defect, composed};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) struct Worksheet {
    /// With that of its file.
    pub name: String,
    pub tab: String,
    pub is_hidden: bool,
    /// One empty row stands for any run of them.
    pub rows: Vec<Row>,
}

pub(crate) fn is_workbook(data: &[u8]) -> bool {
    data.starts_with(ZIP) || data.starts_with(COMPOUND_FILE)
}

pub(crate) fn read(file: &str, data: &[u8]) -> Result<Vec<Worksheet>, Defect> {
    let mut book = Book { file, sheets: Vec::new(), filled: BTreeMap::new(), cells: 0, bytes: 0 };
    book.open(data).map(|()| book.sheets).map_err(|why| Defect {
        file: file.into(),
        line: 0,
        message: format!("This cannot be read as a workbook: {}.", excerpt(why.to_string().trim_end_matches('.'))),
    })
}

struct Book<'f> {
    file: &'f str,
    sheets: Vec<Worksheet>,
    /// The rows of the sheet that is being read.
    filled: BTreeMap<u32, Vec<String>>,
    /// Of all sheets so far, with the empty cells to the left of filled ones.
    cells: u64,
    bytes: u64,
}

impl Book<'_> {
    fn open(&mut self, data: &[u8]) -> anyhow::Result<()> {
        if data.starts_with(COMPOUND_FILE) {
            archive::check(0, data.len() as u64)?;
            let mut options = XlsOptions::default();
            options.max_cells = SHEET_CELLS;
            return self.take_ranges(Xls::new_with_options(Cursor::new(data), options)?);
        }
        match archive::measure(data)? {
            Format::OpenDocument => self.take_ranges(Ods::new(Cursor::new(data))?),
            Format::Excel => self.take_cells(Xlsx::new(Cursor::new(data))?),
        }
    }

    /// Cell by cell, since a range would hold all that lies between two cells in opposite corners.
    fn take_cells(&mut self, mut book: Xlsx<Cursor<&[u8]>>) -> anyhow::Result<()> {
        for sheet in worksheets(&book) {
            let mut cells = book.worksheet_cells_reader(&sheet.name)?;
            while let Some(cell) = cells.next_cell()? {
                self.put(cell.get_position(), &cell.get_value().clone().into())?;
            }
            self.close(sheet);
        }
        Ok(())
    }

    fn take_ranges<'d, R>(&mut self, mut book: R) -> anyhow::Result<()>
    where
        R: Reader<Cursor<&'d [u8]>, Error: std::error::Error + Send + Sync + 'static>,
    {
        for sheet in worksheets(&book) {
            let range = book.worksheet_range(&sheet.name)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                self.put((top + row as u32, left + column as u32), value)?;
            }
            self.close(sheet);
        }
        Ok(())
    }

    fn put(&mut self, (row, column): (u32, u32), value: &Data) -> anyhow::Result<()> {
        let text = shown(value);
        if text.trim().is_empty() {
            return Ok(());
        }
        let (cells, column) = (self.filled.entry(row).or_default(), column as usize);
        let width = cells.len().max(column + 1);
        self.cells += (width - cells.len()) as u64;
        self.bytes += text.len() as u64;
        archive::check(self.cells, self.bytes)?;
        cells.resize(width, String::new());
        cells[column] = text;
        Ok(())
    }

    fn close(&mut self, sheet: calamine::Sheet) {
        let mut rows = Vec::<Row>::new();
        for (index, cells) in std::mem::take(&mut self.filled) {
            if let Some(&(last, _)) = rows.last().filter(|(last, _)| *last < index) {
                rows.push((last + 1, StringRecord::new()));
            }
            rows.push((index.saturating_add(1), cells.into()));
        }
        let name = format!("{}, sheet {}", self.file, excerpt(&sheet.name));
        self.sheets.push(Worksheet { name, tab: sheet.name, is_hidden: sheet.visible != SheetVisible::Visible, rows });
    }
}

/// Charts and macros have tabs too.
fn worksheets<'d>(book: &impl Reader<Cursor<&'d [u8]>>) -> Vec<calamine::Sheet> {
    book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).cloned().collect()
}

fn shown(value: &Data) -> String {
    match value {
        // A formula's result may be a hair off the whole number that its cell shows.
        Data::Float(number) if (number - number.round()).abs() < 1e-9 => number.round().to_string(),
        // A date is stored as a number, for which it must not pass.
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::String(text) => composed(&text.replace("\r\n", "\n")).into_owned(),
        other => other.to_string(),
    }
}
